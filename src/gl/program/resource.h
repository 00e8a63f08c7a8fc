/* What the queries of attributes, outputs and uniforms share: GL's names for types, and its rules for names. */
#pragma once

#include "compiler/types/type.h"
#include "gl/types.h"

/* GL_FLOAT_VEC3, GL_SAMPLER_2D and so on, for a type that is no aggregate. */
GLenum gl_type_enum(const shader_type *type);

/* A name with its last subscript taken off. */
typedef struct gl_subscript {
    size_t base_length;
    uint32_t index;
} gl_subscript;

/* Whether the name ends in a subscript as GL 4.6, 7.3.1.1 spells them: decimal, with no sign, space or leading zero. */
bool gl_parse_subscript(const char *name, gl_subscript *subscript);

/* Copies a name out as gl_copy_string() does, with "[0]" behind that of an array. */
void gl_copy_resource_name(GLchar *destination, GLsizei capacity, GLsizei *length, const char *name, bool is_array);
