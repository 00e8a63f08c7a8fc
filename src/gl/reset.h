/* Context resets (GL 4.6, 2.3.2). Only a context that asked to hear of them has its shaders' time limited. */
#pragma once

#include "gl/types.h"

typedef struct gl_reset_state {
    /* Nearly all commands now raise GL_CONTEXT_LOST. */
    bool is_lost;
    /* What glGetGraphicsResetStatus is still to tell. */
    GLenum status;
} gl_reset_state;

bool gl_reset_init(gl_context *ctx);

/* Loses the context if it was reset, or another of its share group was. */
void gl_notice_reset(gl_context *ctx);

GLenum gl_take_reset_status(gl_context *ctx);
