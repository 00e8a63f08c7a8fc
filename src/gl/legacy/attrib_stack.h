/* The stacks of glPushAttrib and glPushClientAttrib (GL 2.1, 6.1.15). */
#pragma once

#include "gl/types.h"

void gl_attrib_stack_free(gl_context *ctx);
void gl_client_attrib_stack_free(gl_context *ctx);
