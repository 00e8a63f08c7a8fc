/* What textures, framebuffers and pixel operations ask of the pipe context. False comes with GL_OUT_OF_MEMORY. */
#pragma once

#include "gl/texture/image.h"

/* Maps a box of an image, with pipe_map_flags. The caller keeps `mapping` until it unmaps. */
bool st_image_map(gl_context *ctx, const gl_image *image, const pipe_box *box, uint32_t flags, pipe_mapping *mapping);
void st_image_unmap(gl_context *ctx, pipe_mapping *mapping);

/* One slice of a mapped box, without sRGB encoding. */
static inline pixel_rows st_mapped_rows(const gl_image *image, const pipe_mapping *mapping, unsigned slice)
{
    return (pixel_rows){
        .format = format_linear(gl_image_format(image)),
        .data = (char *)mapping->data + slice * mapping->layer_stride,
        .stride = (ptrdiff_t)mapping->row_stride,
    };
}

/* Copies texels as they are, between boxes of one size. */
bool st_image_copy(gl_context *ctx, const gl_image *destination, const pipe_box *destination_box,
                   const gl_image *source, const pipe_box *source_box);

/* Copies an image into a resource, and makes it live there. */
bool st_image_move(gl_context *ctx, gl_image *image, pipe_resource *resource, unsigned level, unsigned first_layer);

/* Copies the corner that two plain 2D textures of one format have in common. */
bool st_copy_overlap(gl_context *ctx, pipe_resource *destination, pipe_resource *source);

bool st_blit(gl_context *ctx, const pipe_blit *blit);
bool st_generate_mipmaps(gl_context *ctx, const pipe_surface *base, unsigned last_level);

/* After a clear: clears the layers that some attachments have beyond the framebuffer's. Raises no error. */
bool st_clear_extra_layers(gl_context *ctx, const pipe_clear *clear);

/* Reads without decoding sRGB. */
bool st_read_pixels(gl_context *ctx, const pipe_surface *surface, const pipe_rect *rect, const pixel_rows *destination);

/*
 * These work on a drawable's buffers through `ctx`, or if that is NULL through a pipe context of their own. They leave
 * sRGB as it is, and raise no error.
 */
bool st_read_drawable(gl_context *ctx, pipe_resource *buffer, const pixel_rows *destination);
bool st_write_drawable(gl_context *ctx, pipe_resource *buffer, const pixel_rows *source);
bool st_copy_drawable(gl_context *ctx, pipe_resource *destination, pipe_resource *source, const pipe_rect *rect);
