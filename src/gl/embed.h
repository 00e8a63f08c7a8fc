/*
 * All that a window system needs from the GL layer: contexts, drawables and entry points.
 *
 * A context is current in at most one thread; the window system sees to that. Failure is NULL or false.
 */
#pragma once

#include "pipe/screen.h"

typedef struct gl_context gl_context;
typedef struct gl_drawable gl_drawable;

typedef enum gl_api {
    GL_API_COMPATIBILITY,
    GL_API_CORE,
    GL_API_ES1,
    /* ES 2.0 and later. */
    GL_API_ES2,
    GL_API_COUNT,
} gl_api;

/* The highest version of an API that Eka offers on a screen, as major * 10 + minor; 0 for none. */
unsigned gl_highest_version(const pipe_screen *screen, gl_api api);

/* One layer of a texture or a renderbuffer, which is what an EGL image shares between contexts. */
typedef struct gl_shared_image {
    /* Holds a reference. */
    pipe_resource *resource;
    uint32_t level;
    uint32_t layer;
    uint32_t internal_format;
} gl_shared_image;

typedef struct gl_context_config {
    gl_api api;
    bool debug;
    bool forward_compatible;
    bool robust_access;
    bool lose_on_reset;
    bool no_error;
    /* GL_KHR_context_flush_control: the program does not count on a flush when it releases the context. */
    bool skips_release_flush;
    /* Whether it starts out drawing to a back buffer. */
    bool double_buffered;
    /* Copies what an EGL image holds, with a new reference, if `handle` is one. NULL for other window systems. */
    bool (*find_image)(void *handle, gl_shared_image *image);
} gl_context_config;

/* The context has its API's highest version. `share`, or NULL, is a context of the same screen. */
gl_context *gl_context_create(pipe_screen *screen, const gl_context_config *config, gl_context *share);
/* It must not be current in any thread. */
void gl_context_destroy(gl_context *ctx);

/*
 * Makes `ctx`, or NULL, the calling thread's context, and flushes the one before it. The drawables are both NULL for a
 * context without a default framebuffer. The context holds references to them.
 */
bool gl_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read);

typedef struct gl_visual {
    pixel_format color;
    /* FORMAT_NONE for no such buffer. */
    pixel_format depth_stencil;
    pixel_format accumulation;
    /* At least 1. */
    unsigned samples;
    bool double_buffered;
} gl_visual;

/* How the GL layer calls back into the window system, on the thread of a context. Each may be NULL. */
typedef struct gl_drawable_hooks {
    /* The front buffer was drawn to and then flushed, so it should be shown. */
    void (*show_front)(void *owner);
    /* The program set its viewport, as programs do when their window changed size. */
    void (*check_size)(void *owner);
    /* The last reference has gone. */
    void (*destroyed)(void *owner);
    /* The owner calls gl_drawable_lend_picture() after each swap, so there is no front buffer until a program uses it.
     */
    bool lends_picture;
} gl_drawable_hooks;

/* A default framebuffer. Its buffers are allocated when first used. */
gl_drawable *gl_drawable_create(pipe_screen *screen, const gl_visual *visual, unsigned width, unsigned height,
                                const gl_drawable_hooks *hooks, void *owner);
void gl_drawable_release(gl_drawable *drawable);
/* The buffers keep their lower left corners, until the next swap. */
void gl_drawable_resize(gl_drawable *drawable, unsigned width, unsigned height);

typedef enum gl_drawable_buffer {
    GL_DRAWABLE_FRONT,
    GL_DRAWABLE_BACK,
    GL_DRAWABLE_DEPTH_STENCIL,
} gl_drawable_buffer;

/*
 * Ends a frame: the back buffer's picture becomes the front buffer's. The back buffer keeps it too, since games take
 * their screenshots from there after a swap. `ctx` is the calling thread's, or NULL.
 */
bool gl_drawable_swap(gl_context *ctx, gl_drawable *drawable);
/* The same for a swap that changes no buffer, such as a pbuffer's. */
void gl_end_frame(gl_context *ctx);

/* Memory that holds the front buffer's picture until the next such call or resize; or NULL. */
void gl_drawable_lend_picture(gl_drawable *drawable, const pixel_rows *picture);

/* Finishes the drawing, and reads a whole buffer that exists, bottom row first. `ctx` is the calling thread's, or NULL.
 */
bool gl_drawable_read(gl_context *ctx, gl_drawable *drawable, gl_drawable_buffer buffer, const pixel_rows *destination);

/* Replaces the picture in the front buffer of a drawable that is bound to `ctx`. */
bool gl_drawable_write(gl_context *ctx, gl_drawable *drawable, const pixel_rows *source);

/* Copies part of the back buffer to the front. `ctx` is the calling thread's, or NULL. */
bool gl_drawable_copy_to_front(gl_context *ctx, gl_drawable *drawable, const pipe_rect *rect);

/*
 * Makes the colour buffer of a drawable the only image of the 2D texture that `ctx` has bound, and returns that
 * texture's name. The drawable's format is GL_RGBA8's or GL_RGB8's. Releasing leaves the texture without an image.
 */
uint32_t gl_drawable_bind_to_texture(gl_context *ctx, gl_drawable *drawable);
void gl_drawable_release_texture(gl_context *ctx, gl_drawable *drawable, uint32_t name);

typedef enum gl_image_source {
    GL_SOURCE_TEXTURE_2D,
    GL_SOURCE_TEXTURE_3D,
    GL_SOURCE_TEXTURE_CUBE,
    GL_SOURCE_RENDERBUFFER,
} gl_image_source;

typedef enum gl_share_status {
    GL_SHARE_DONE,
    GL_SHARE_BAD_OBJECT,
    GL_SHARE_BAD_LEVEL,
    GL_SHARE_ALREADY_SHARED,
    GL_SHARE_NO_MEMORY,
} gl_share_status;

/* `layer` is a cube's face or a 3D texture's slice. No other thread may be using `ctx`. */
gl_share_status gl_context_share_image(gl_context *ctx, gl_image_source source, uint32_t name, uint32_t level,
                                       uint32_t layer, gl_shared_image *image);

/* glFlush and glFinish, for the calling thread's context. A fence belongs to the caller. */
void gl_context_flush(gl_context *ctx, pipe_fence **fence);
void gl_context_finish(gl_context *ctx);

typedef void (*gl_function)(void);

/* The entry point of any name in gl.xml that an API has or may have, or NULL. It serves every context. */
gl_function gl_get_proc_address(const char *name);
