/* The buffers of a default framebuffer. Any thread may call these. embed.h has the window system's half. */
#pragma once

#include "gl/framebuffer/framebuffer.h"

/* The colour buffers come first, as gl_drawable_buffer numbers them. */
typedef enum gl_drawable_slot {
    DRAWABLE_DEPTH_STENCIL = GL_DRAWABLE_DEPTH_STENCIL,
    DRAWABLE_ACCUMULATION,
    DRAWABLE_SLOT_COUNT,
} gl_drawable_slot;

struct gl_drawable {
    refcount references;
    pipe_screen *screen;
    gl_visual visual;
    gl_drawable_hooks hooks;
    void *owner;

    /* Guards the rest. */
    pthread_mutex_t lock;
    unsigned width;
    unsigned height;
    pipe_resource *buffers[DRAWABLE_SLOT_COUNT];
    /* From before a resize, which may come in the middle of a frame. Each lasts until its successor is made. */
    pipe_resource *resized_buffers[DRAWABLE_SLOT_COUNT];
    /* What a new front buffer starts with, unless its `data` is NULL. */
    pixel_rows lent_picture;
};

/* FORMAT_NONE for a buffer that the visual lacks. */
pixel_format gl_drawable_format(const gl_drawable *drawable, unsigned slot);

/*
 * With the lock held: makes `surface` hold a buffer, which is allocated if need be; an empty drawable's has one pixel.
 * Leaves it alone if the visual has no such buffer. With a context, a resized buffer keeps what it still has room for.
 * Returns false when out of memory.
 */
bool gl_drawable_get_surface(gl_context *ctx, gl_drawable *drawable, unsigned slot, gl_surface *surface);

/* The same with no context, taking the lock itself. A single-buffered drawable's back buffer is its front buffer. */
bool gl_drawable_hold_buffer(gl_drawable *drawable, gl_drawable_buffer buffer, gl_surface *surface);
