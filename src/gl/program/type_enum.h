/* GL's names for the types of the shading language (GL 4.6, table 7.3). */
#pragma once

#include "compiler/types/type.h"
#include "gl/types.h"

/* GL_FLOAT_VEC3, GL_SAMPLER_2D and so on, for a type that is no aggregate. */
GLenum gl_type_enum(const shader_type *type);
