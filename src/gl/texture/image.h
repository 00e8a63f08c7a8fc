/* An image: one level of one face of a texture, or a renderbuffer. It lives in some layers of a level of a resource. */
#pragma once

#include <stdatomic.h>

#include "gl/texture/internal_format.h"
#include "pipe/context.h"

typedef struct gl_client_image gl_client_image;

typedef struct gl_image_shape {
    /* NULL for an image that was never specified. */
    const gl_internal_format *format;
    /* As the program named it. */
    GLenum internal_format;
    /* Without the border, whose texels Eka drops. Layers always count as depth, in a 1D array too. */
    int32_t width;
    int32_t height;
    int32_t depth;
    uint8_t border;
    /* 0 unless it is multisampled. */
    uint8_t samples;
    bool has_varying_sample_locations;
} gl_image_shape;

typedef struct gl_image {
    gl_image_shape shape;
    /* NULL for an image that is empty, or a proxy's. */
    pipe_resource *resource;
    uint32_t level;
    uint32_t first_layer;
    /* A compressed image's blocks, without padding. The resource holds them decoded. */
    uint8_t *blocks;
    /* It belongs to a texture view, so it borrows its blocks, and its format may not be its resource's. */
    bool is_view;
    /* The resource is also an EGL image's, so it must not be used for the next image of the same shape. */
    bool is_shared;
} gl_image;

/* Changes whenever any image or drawable gets another shape or resource, which is how framebuffers notice. */
extern atomic_uint_fast64_t gl_image_epoch;

static inline void gl_images_changed(void)
{
    atomic_fetch_add(&gl_image_epoch, 1);
}

static inline bool gl_shape_is_empty(const gl_image_shape *shape)
{
    return !shape->format || !shape->width || !shape->height || !shape->depth;
}

static inline pipe_box gl_shape_box(const gl_image_shape *shape)
{
    return (pipe_box){.width = shape->width, .height = shape->height, .depth = shape->depth};
}

bool gl_shapes_equal(const gl_image_shape *a, const gl_image_shape *b);

/* The bytes of a box of a compressed format. */
uint64_t gl_compressed_size(pixel_format format, const pipe_box *box);

/* Returns the image to its unspecified state. */
void gl_image_reset(gl_image *image);

/* One layer of the image, without sRGB encoding. It holds no reference. */
pipe_surface gl_image_surface(const gl_image *image, unsigned layer);

/* Cuts a box down to the texels that the image stores. Returns whether there are any. */
bool gl_clip_to_image(const gl_image *image, const pipe_box *box, pipe_box *inner);

/* How the image sees its resource's texels. */
pixel_format gl_image_format(const gl_image *image);

/* From here on, false and NULL come with GL_OUT_OF_MEMORY. */

/* A resource whose first level has this shape, and `depth` slices or layers. */
pipe_resource *gl_image_create_resource(gl_context *ctx, const gl_image_shape *shape, pipe_target target,
                                        unsigned depth, unsigned levels);

/* Gives the image a shape, and a place for it unless `resource` is NULL. On failure the image is as it was. */
bool gl_image_define(gl_context *ctx, gl_image *image, const gl_image_shape *shape, pipe_resource *resource,
                     unsigned level, unsigned first_layer);

/* These move the texels of a box, which is the client image's size. What lies outside the image is skipped. */
bool gl_image_write(gl_context *ctx, gl_image *image, const pipe_box *box, const gl_client_image *source);
bool gl_image_read(gl_context *ctx, const gl_image *image, const pipe_box *box, const gl_client_image *destination);

/* The same for the blocks of a box that lies within a compressed image. */
bool gl_image_write_blocks(gl_context *ctx, gl_image *image, const pipe_box *box, const gl_client_image *source);
void gl_image_read_blocks(const gl_image *image, const pipe_box *box, const gl_client_image *destination);

/* After the driver wrote a box of the resource: compresses it, if the image is compressed. */
bool gl_image_recompress(gl_context *ctx, gl_image *image, const pipe_box *written);
