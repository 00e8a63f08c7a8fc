/* A context's framebuffer bindings. framebuffer.h has the objects. */
#pragma once

#include "gl/types.h"

typedef struct gl_framebuffer gl_framebuffer;
typedef struct gl_renderbuffer gl_renderbuffer;

typedef struct gl_framebuffer_state {
    /* Never NULL. */
    gl_framebuffer *draw;
    gl_framebuffer *read;
    /* What the name 0 means for each binding. */
    gl_framebuffer *default_draw;
    gl_framebuffer *default_read;
    gl_renderbuffer *renderbuffer;
    /* GL_FRAMEBUFFER_SRGB. */
    bool encodes_srgb;
    /* The default framebuffer's front buffer was drawn to since the last flush. */
    bool is_front_stale;
    float accumulation_clear[4];
} gl_framebuffer_state;

bool gl_framebuffers_init(gl_context *ctx);
void gl_framebuffers_free(gl_context *ctx);
