/*
 * Framebuffer objects, which belong to one context, and renderbuffers, which contexts share. A default framebuffer is
 * a framebuffer object whose images come from a drawable.
 */
#pragma once

#include "gl/context.h"
#include "gl/texture/image.h"

struct gl_renderbuffer {
    gl_object object;
    gl_image image;
};

typedef enum gl_attachment_point {
    /* In a default framebuffer, the colour attachments are the gl_drawable_buffers. */
    ATTACHMENT_COLOR0,
    ATTACHMENT_DEPTH = MAX_DRAW_BUFFERS,
    ATTACHMENT_STENCIL,
    ATTACHMENT_COUNT,
} gl_attachment_point;

/* At most one of the objects is set. */
typedef struct gl_attachment {
    gl_renderbuffer *renderbuffer;
    gl_texture *texture;
    uint32_t level;
    uint32_t face;
    uint32_t layer;
    bool is_layered;
} gl_attachment;

/* What an attachment comes to. All of it is 0 where there is none. */
typedef struct gl_surface {
    /* Holds a reference. Its format is sRGB if the image is, whatever GL_FRAMEBUFFER_SRGB says. */
    pipe_surface pipe;
    const gl_internal_format *format;
} gl_surface;

/* What follows from a framebuffer's state. Unless it is complete, all but the status is 0. */
typedef struct gl_framebuffer_setup {
    GLenum status;
    uint32_t width;
    uint32_t height;
    /* Both 0 unless the framebuffer is layered, or multisampled. */
    uint32_t layers;
    uint32_t samples;
    /* By draw buffer. With GL_FRONT_AND_BACK, the first two both stand for draw buffer 0. */
    gl_surface colors[MAX_DRAW_BUFFERS];
    gl_surface read_color;
    gl_surface depth;
    gl_surface stencil;
    /* Only one aspect of a packed image may be attached, so these say which tests apply. */
    uint8_t depth_bits;
    uint8_t stencil_bits;
    /* Bits for the colours that exist, and for those of some kinds. */
    uint8_t color_mask;
    uint8_t integer_mask;
    uint8_t float_mask;
    uint8_t snorm_mask;
    bool is_front_and_back;
    bool draws_to_front;
} gl_framebuffer_setup;

/* What a framebuffer without attachments has, in the order of the enums. */
typedef struct gl_framebuffer_defaults {
    uint32_t width;
    uint32_t height;
    uint32_t layers;
    uint32_t samples;
    uint32_t has_fixed_sample_locations;
} gl_framebuffer_defaults;

struct gl_framebuffer {
    gl_object object;
    gl_attachment attachments[ATTACHMENT_COUNT];
    GLenum draw_buffers[MAX_DRAW_BUFFERS];
    GLenum read_buffer;
    gl_framebuffer_defaults defaults;

    /* Of a default framebuffer. Until the program chooses its buffers, they follow the drawable's kind. */
    gl_drawable *drawable;
    bool has_chosen_buffers;

    /* The gl_image_epoch for which `setup` holds, or 0. */
    uint64_t epoch;
    gl_framebuffer_setup setup;
};

extern const gl_object_class gl_framebuffer_class;
extern const gl_object_class gl_renderbuffer_class;

static inline bool gl_framebuffer_is_default(const gl_framebuffer *framebuffer)
{
    return framebuffer->object.name == 0;
}

/* The framebuffer that is bound to GL_FRAMEBUFFER or its kin. NULL comes with GL_INVALID_ENUM. */
gl_framebuffer *gl_framebuffer_of_target(gl_context *ctx, GLenum target);

/* The bound renderbuffer. NULL comes with an error. */
gl_renderbuffer *gl_renderbuffer_of_target(gl_context *ctx, GLenum target);

/* To be called after any change to a framebuffer. */
void gl_framebuffer_changed(gl_context *ctx, gl_framebuffer *framebuffer);

/* Detaches a texture or a renderbuffer from the bound framebuffers, as deleting it does. */
void gl_framebuffers_detach(gl_context *ctx, const gl_object *object);

/* NULL if nothing is attached. */
const gl_image *gl_attachment_image(const gl_attachment *attachment);

/* The attachment points, as bits, that a valid argument of glDrawBuffer or glReadBuffer selects. */
uint32_t gl_framebuffer_buffer_points(const gl_framebuffer *framebuffer, GLenum buffer);

void gl_framebuffer_derive_setup(gl_context *ctx, gl_framebuffer *framebuffer);

/* Valid until the next call for the same framebuffer. It sets DIRTY_FRAMEBUFFER if the draw framebuffer's changed. */
static inline const gl_framebuffer_setup *gl_framebuffer_get_setup(gl_context *ctx, gl_framebuffer *framebuffer)
{
    if (UNLIKELY(framebuffer->epoch != atomic_load_explicit(&gl_image_epoch, memory_order_relaxed)))
        gl_framebuffer_derive_setup(ctx, framebuffer);
    return &framebuffer->setup;
}

static inline const gl_framebuffer_setup *gl_draw_setup(gl_context *ctx)
{
    return gl_framebuffer_get_setup(ctx, ctx->framebuffers.draw);
}

/* Raises GL_INVALID_FRAMEBUFFER_OPERATION, and says why the framebuffer is not complete. */
__attribute__((cold)) void gl_error_incomplete(gl_context *ctx, const gl_framebuffer *framebuffer);

/* To be called before anything is drawn or cleared. False comes with an error. */
static inline bool gl_check_draw_framebuffer(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    if (UNLIKELY(setup->status != GL_FRAMEBUFFER_COMPLETE)) {
        gl_error_incomplete(ctx, ctx->framebuffers.draw);
        return false;
    }
    ctx->framebuffers.is_front_stale |= setup->draws_to_front;
    return true;
}

/* That the read framebuffer is complete; and for reading pixels, no multisampled object. NULL comes with an error. */
const gl_framebuffer_setup *gl_check_read_complete(gl_context *ctx);
const gl_framebuffer_setup *gl_check_read_framebuffer(gl_context *ctx);

/* The draw framebuffer's bounds, within the first scissor box if the test is on. */
pipe_rect gl_draw_bounds(gl_context *ctx);

/* Gives the default framebuffers their drawables, which are both NULL for none. */
void gl_bind_drawables(gl_context *ctx, gl_drawable *draw, gl_drawable *read);

/* These call the draw drawable's hooks: after a flush, and when the viewport is set. */
void gl_framebuffer_flushed(gl_context *ctx);
void gl_framebuffer_check_size(gl_context *ctx);

/* For glClear's GL_ACCUM_BUFFER_BIT. */
void gl_clear_accumulation(gl_context *ctx);
