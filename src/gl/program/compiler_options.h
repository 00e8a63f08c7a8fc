/* What the compiler and the linker must know of a context: its language, its extensions, and its device's caps. */
#pragma once

#include "compiler/glsl/glsl.h"
#include "compiler/link/link.h"
#include "gl/types.h"

glsl_options gl_glsl_options(gl_context *ctx);
link_options gl_link_options(gl_context *ctx);
/* As spirv_request has them. */
uint32_t gl_missing_spirv_features(const gl_context *ctx);

/* For glGetStringi of GL_SHADING_LANGUAGE_VERSION and GL_SPIR_V_EXTENSIONS. The string is NULL beyond the last. */
const char *gl_indexed_program_string(const gl_context *ctx, GLenum name, GLuint index);
uint32_t gl_program_string_count(const gl_context *ctx, GLenum name);
