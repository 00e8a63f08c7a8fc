/* The equations of KHR_blend_equation_advanced. Drivers blend in order, so they need no barrier. */
#pragma once

#include "gl/context.h"

/* The pipe_blend_op, or -1 for any other enum. */
int gl_advanced_equation_to_pipe(GLenum equation);

/* While blending is on: why the equations forbid a draw, or NULL. */
const char *gl_find_advanced_blend_fault(gl_context *ctx);
