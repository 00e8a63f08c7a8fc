/* Reading texels and compressed blocks back (GL 4.6, 8.11.4). */
#include "gl/texture/image_calls.h"

/* A box of one level, within each face that is addressed. */
typedef struct texture_region {
    gl_image_target place;
    unsigned level;
    pipe_box box;
} texture_region;

static const gl_image *region_image(const texture_region *region, unsigned face)
{
    return gl_texture_image(region->place.texture, region->place.face + face, region->level);
}

/* A call of no dimensions reads the whole level. One of three may name any texture, whatever it has. */
static bool check_region(gl_context *ctx, const gl_image_call *call, texture_region *region)
{
    gl_image_target *place = &region->place;
    gl_image_call any = *call;
    if (call->target != GL_TEXTURE_CUBE_MAP)
        any.dimensions = 0;
    if (!gl_check_image_target(ctx, &any, TARGET_SINGLE_SAMPLE | TARGET_CUBE_LAYERS, place) ||
        !gl_check_level(ctx, place->target, call->level))
        return false;
    region->level = call->level;
    const gl_image_shape *shape = &region_image(region, 0)->shape;
    region->box = call->dimensions ? gl_call_box(place, call) : gl_box_with_border(place->target, shape);
    /* Unlike an upload, this may name the nothing of a level that was never specified. */
    if (!shape->format)
        return gl_check_box_size(ctx, &region->box) && gl_check_box_within(ctx, &region->box, &(pipe_box){0});
    return gl_check_sub_image(ctx, place, call->level, &region->box) != NULL;
}

static bool check_can_read(gl_context *ctx, const gl_internal_format *format, gl_pixel_kind kind)
{
    bool wants_stencil = kind == PIXELS_STENCIL || kind == PIXELS_DEPTH_STENCIL;
    if (kind == PIXELS_COLOR_INDEX || (kind == PIXELS_STENCIL && !gl_has(ctx, ARB_texture_stencil8))) {
        gl_error(ctx, GL_INVALID_ENUM, "textures cannot be read as indices");
        return false;
    }
    if (wants_stencil && !format_describe(format->format)->has_stencil) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image has no stencil");
        return false;
    }
    return kind == PIXELS_STENCIL || gl_check_pixel_kind(ctx, format, kind);
}

static void read_texels(gl_context *ctx, const texture_region *region, GLenum format, GLenum type, int64_t capacity,
                        void *pixels)
{
    gl_client_format layout;
    const gl_internal_format *stored = region_image(region, 0)->shape.format;
    if (!gl_check_client_format(ctx, format, type, &layout) || !stored || !check_can_read(ctx, stored, layout.kind))
        return;
    gl_client_image destination = gl_lay_out_texels(&ctx->pixel.pack, &layout, &region->place, &region->box);
    if (!gl_client_image_open_destination(ctx, &destination, pixels, capacity))
        return;
    pthread_mutex_lock(&region->place.texture->lock);
    for (unsigned face = 0; face < region->place.face_count && destination.data; face++) {
        if (!gl_image_read(ctx, region_image(region, face), &region->box, &destination))
            break;
        destination.data += destination.image_stride;
    }
    pthread_mutex_unlock(&region->place.texture->lock);
    gl_client_image_close(ctx, &destination);
}

static void read_blocks(gl_context *ctx, const texture_region *region, int64_t capacity, void *blocks)
{
    const gl_image_shape *shape = &region_image(region, 0)->shape;
    if (!gl_check_is_compressed(ctx, shape, false))
        return;
    pipe_box size = region->box;
    size.depth *= (int32_t)region->place.face_count;
    unsigned dimensions = region->place.face_count > 1 ? 3 : gl_texture_targets[region->place.target].dimensions;
    gl_client_image destination;
    if (!gl_client_blocks_lay_out(ctx, &ctx->pixel.pack, shape->format->format, dimensions, &size, &destination) ||
        !gl_client_image_open_destination(ctx, &destination, blocks, capacity))
        return;
    for (unsigned face = 0; face < region->place.face_count && destination.data; face++) {
        gl_image_read_blocks(region_image(region, face), &region->box, &destination);
        destination.data += destination.image_stride;
    }
    gl_client_image_close(ctx, &destination);
}

void gl_get_texels(gl_context *ctx, const gl_image_call *call, GLenum format, GLenum type, int64_t capacity,
                   void *pixels)
{
    texture_region region;
    if (check_region(ctx, call, &region))
        read_texels(ctx, &region, format, type, capacity, pixels);
}

void gl_get_blocks(gl_context *ctx, const gl_image_call *call, int64_t capacity, void *blocks)
{
    texture_region region;
    if (check_region(ctx, call, &region))
        read_blocks(ctx, &region, capacity, blocks);
}
