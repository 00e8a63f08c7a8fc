/* Clearing one buffer of the draw framebuffer. */
#pragma once

#include "gl/types.h"

/* For glClearBuffer's three vector forms. `type` is that of the values. */
void gl_clear_buffer(gl_context *ctx, GLenum buffer, GLint index, GLenum type, const void *values);
