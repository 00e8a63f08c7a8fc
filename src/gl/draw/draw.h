/* The checks that come before any drawing. */
#pragma once

#include "gl/types.h"

/* Whether the context has this primitive mode, which is then also a primitive_mode. Raises GL_INVALID_ENUM if not. */
bool gl_check_primitive_mode(gl_context *ctx, GLenum mode);

/*
 * Whether primitives of a valid mode may be drawn now: the framebuffer is complete, and the program and transform
 * feedback accept them. Raises the error if not. It does not look at vertex arrays.
 */
bool gl_check_draw_state(gl_context *ctx, GLenum mode);
