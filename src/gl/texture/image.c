#include "gl/texture/image.h"

#include <stdlib.h>

#include "gl/context.h"
#include "gl/pixel/client_image.h"
#include "gl/state_tracker/images.h"

atomic_uint_fast64_t gl_image_epoch = 1;

/* Formats that are stored alike count as equal, as GL_RGBA and GL_RGBA8 do for the programs that mix them. */
bool gl_shapes_equal(const gl_image_shape *a, const gl_image_shape *b)
{
    return a->format && b->format && a->format->format == b->format->format && a->format->base == b->format->base &&
           a->width == b->width && a->height == b->height && a->depth == b->depth && a->border == b->border &&
           a->samples == b->samples && a->has_varying_sample_locations == b->has_varying_sample_locations;
}

uint64_t gl_compressed_size(pixel_format format, const pipe_box *box)
{
    return (uint64_t)format_row_bytes(format, box->width) * format_row_count(format, box->height) * box->depth;
}

void gl_image_reset(gl_image *image)
{
    if (image->resource)
        gl_images_changed();
    pipe_resource_release(image->resource);
    if (!image->is_view)
        free(image->blocks);
    *image = (gl_image){0};
}

pixel_format gl_image_format(const gl_image *image)
{
    return image->is_view ? gl_format_storage(image->shape.format) : image->resource->desc.format;
}

pipe_surface gl_image_surface(const gl_image *image, unsigned layer)
{
    return (pipe_surface){
        .texture = image->resource,
        .format = format_linear(gl_image_format(image)),
        .level = image->level,
        .first_layer = image->first_layer + layer,
        .layer_count = 1,
    };
}

pipe_resource *gl_image_create_resource(gl_context *ctx, const gl_image_shape *shape, pipe_target target,
                                        unsigned depth, unsigned levels)
{
    pipe_screen *screen = ctx->screen;
    pipe_resource_desc desc = {
        .target = target,
        .format = gl_format_storage(shape->format),
        .width = shape->width,
        .height = shape->height,
        .depth = depth,
        .levels = levels,
        .samples = MAX(shape->samples, 1),
    };
    /* GL does not say beforehand what an image is for. */
    const uint32_t usages[] = {PIPE_USAGE_SAMPLED, PIPE_USAGE_IMAGE, gl_format_target_usage(desc.format)};
    for (size_t i = 0; i < ARRAY_SIZE(usages); i++)
        desc.usage |= screen->supports_format(screen, desc.format, usages[i], desc.samples) ? usages[i] : 0;

    pipe_resource *resource = desc.usage ? screen->create_resource(screen, &desc) : NULL;
    if (!resource)
        gl_error_out_of_memory(ctx);
    return resource;
}

bool gl_image_define(gl_context *ctx, gl_image *image, const gl_image_shape *shape, pipe_resource *resource,
                     unsigned level, unsigned first_layer)
{
    gl_image defined = {.shape = *shape, .level = level, .first_layer = first_layer};
    if (resource && gl_format_is_compressed(shape->format)) {
        pipe_box box = gl_shape_box(shape);
        defined.blocks = calloc(1, gl_compressed_size(shape->format->format, &box));
        if (!defined.blocks) {
            gl_error_out_of_memory(ctx);
            return false;
        }
    }
    pipe_resource_assign(&defined.resource, resource);
    gl_image_reset(image);
    *image = defined;
    gl_images_changed();
    return true;
}

bool gl_clip_to_image(const gl_image *image, const pipe_box *box, pipe_box *inner)
{
    *inner = (pipe_box){.x = MAX(box->x, 0), .y = MAX(box->y, 0), .z = MAX(box->z, 0)};
    inner->width = MIN(box->x + box->width, image->shape.width) - inner->x;
    inner->height = MIN(box->y + box->height, image->shape.height) - inner->y;
    inner->depth = MIN(box->z + box->depth, image->shape.depth) - inner->z;
    return inner->width > 0 && inner->height > 0 && inner->depth > 0;
}

/* Where a slice of `inner` lies in the client image of `box`. */
static pipe_box client_slice(const pipe_box *box, const pipe_box *inner, int32_t slice)
{
    return (pipe_box){inner->x - box->x, inner->y - box->y, inner->z - box->z + slice, inner->width, inner->height, 1};
}

bool gl_image_write(gl_context *ctx, gl_image *image, const pipe_box *box, const gl_client_image *source)
{
    pipe_box inner;
    pipe_mapping mapping;
    if (!source->data || !gl_clip_to_image(image, box, &inner))
        return true;
    bool keeps_an_aspect = image->shape.format->base == GL_DEPTH_STENCIL && source->format.kind != PIXELS_DEPTH_STENCIL;
    if (!st_image_map(ctx, image, &inner, PIPE_MAP_WRITE | (keeps_an_aspect ? PIPE_MAP_READ : PIPE_MAP_DISCARD_BOX),
                      &mapping))
        return false;
    for (int32_t z = 0; z < inner.depth; z++) {
        pixel_rows rows = st_mapped_rows(image, &mapping, z);
        pipe_box slice = client_slice(box, &inner, z);
        gl_unpack_rows(ctx, &rows, source, &slice);
    }
    st_image_unmap(ctx, &mapping);
    return gl_image_recompress(ctx, image, &inner);
}

bool gl_image_read(gl_context *ctx, const gl_image *image, const pipe_box *box, const gl_client_image *destination)
{
    pipe_box inner;
    pipe_mapping mapping;
    if (!destination->data || !gl_clip_to_image(image, box, &inner))
        return true;
    if (!st_image_map(ctx, image, &inner, PIPE_MAP_READ, &mapping))
        return false;
    for (int32_t z = 0; z < inner.depth; z++) {
        pixel_rows rows = st_mapped_rows(image, &mapping, z);
        pipe_box slice = client_slice(box, &inner, z);
        gl_pack_rows(ctx, destination, &slice, &rows, 0);
    }
    st_image_unmap(ctx, &mapping);
    return true;
}

static pixel_rows block_rows(const gl_image *image, const pipe_box *box, int32_t slice)
{
    pixel_format format = format_linear(image->shape.format->format);
    pipe_box earlier = {.width = image->shape.width, .height = image->shape.height, .depth = box->z + slice};
    pixel_rows rows = {format, image->blocks + gl_compressed_size(format, &earlier),
                       (ptrdiff_t)format_row_bytes(format, image->shape.width)};
    return pixel_rows_offset(&rows, box->x, box->y);
}

bool gl_image_write_blocks(gl_context *ctx, gl_image *image, const pipe_box *box, const gl_client_image *source)
{
    pipe_mapping mapping;
    if (!source->data || !box->width || !box->height || !box->depth)
        return true;
    if (!st_image_map(ctx, image, box, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &mapping))
        return false;
    for (int32_t z = 0; z < box->depth; z++) {
        pixel_rows kept = block_rows(image, box, z);
        pixel_rows given = gl_client_rows(source, kept.format, 0, 0, z);
        pixel_rows texels = st_mapped_rows(image, &mapping, z);
        format_convert(&kept, &given, box->width, box->height);
        /* ASTC decodes to other bits when they are sRGB. */
        given.format = image->shape.format->format;
        texels.format = gl_format_storage(image->shape.format);
        format_convert(&texels, &given, box->width, box->height);
    }
    st_image_unmap(ctx, &mapping);
    return true;
}

void gl_image_read_blocks(const gl_image *image, const pipe_box *box, const gl_client_image *destination)
{
    for (int32_t z = 0; z < box->depth; z++) {
        pixel_rows kept = block_rows(image, box, z);
        pixel_rows wanted = gl_client_rows(destination, kept.format, 0, 0, z);
        format_convert(&wanted, &kept, box->width, box->height);
    }
}

/* The blocks that a box touches. */
static pipe_box round_to_blocks(const gl_image *image, const pipe_box *box)
{
    const format_info *info = format_describe(image->shape.format->format);
    pipe_box rounded = *box;
    rounded.x -= box->x % info->block_width;
    rounded.y -= box->y % info->block_height;
    rounded.width = MIN(ALIGN_UP(box->x + box->width, info->block_width), image->shape.width) - rounded.x;
    rounded.height = MIN(ALIGN_UP(box->y + box->height, info->block_height), image->shape.height) - rounded.y;
    return rounded;
}

bool gl_image_recompress(gl_context *ctx, gl_image *image, const pipe_box *written)
{
    pipe_mapping mapping;
    if (!image->blocks || !format_can_encode(image->shape.format->format))
        return true;
    pipe_box box = round_to_blocks(image, written);
    if (!st_image_map(ctx, image, &box, PIPE_MAP_READ | PIPE_MAP_WRITE, &mapping))
        return false;
    for (int32_t z = 0; z < box.depth; z++) {
        pixel_rows blocks = block_rows(image, &box, z);
        pixel_rows texels = st_mapped_rows(image, &mapping, z);
        format_convert(&blocks, &texels, box.width, box.height);
        format_convert(&texels, &blocks, box.width, box.height);
    }
    st_image_unmap(ctx, &mapping);
    return true;
}
