/* The clearing commands that share a function. */
#pragma once

#include "gl/types.h"

/* EXT_texture_integer: the clear colour keeps the bits of these. */
void gl_set_integer_clear_color(gl_context *ctx, const GLint color[4]);

/* For glClearBuffer's three vector forms. `type` is that of the values. */
void gl_clear_buffer(gl_context *ctx, GLenum buffer, GLint index, GLenum type, const void *values);
