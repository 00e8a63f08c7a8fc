/* Specifying images from the read framebuffer (GL 4.6, 8.6). */
#include "gl/pixel/pixel.h"
#include "gl/state_tracker/images.h"
#include "gl/texture/image_calls.h"

static unsigned channel_mask(pixel_format format)
{
    unsigned mask = 0;
    for (unsigned c = 0; c < 4; c++)
        mask |= format_describe(format)->swizzle[c] <= SWIZZLE_W ? BIT(c) : 0;
    return mask;
}

/* ES neither makes up components nor converts between kinds of them (ES 3.0, 3.8.5). */
static bool es_can_copy(const gl_internal_format *format, pixel_format source)
{
    const format_info *to = format_describe(format->format);
    const format_info *from = format_describe(source);
    bool is_unsized_from_float = format->flags & INTERNAL_UNSIZED && from->channels[0].type == CHANNEL_FLOAT;
    return gl_base_is_color(format->base) && !(channel_mask(format->format) & ~channel_mask(source)) &&
           (to->channels[0].type == from->channels[0].type || is_unsized_from_float) && to->is_srgb == from->is_srgb &&
           to->layout == FORMAT_LAYOUT_PLAIN;
}

static const gl_surface *check_source(gl_context *ctx, const gl_framebuffer_setup *setup,
                                      const gl_internal_format *format)
{
    const gl_surface *surface = gl_check_read_surface(ctx, setup, gl_client_format_of(format->format).kind);
    if (surface && gl_is_es(ctx) && !es_can_copy(format, surface->pipe.format)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the read buffer does not convert to format 0x%04x", format->name);
        return NULL;
    }
    return surface && gl_check_can_encode(ctx, format) ? surface : NULL;
}

/* A blit needs no copy in between, but knows nothing of pixel transfer, compression or borders. */
static bool can_blit(const gl_context *ctx, const gl_image *image, gl_texture_target target)
{
    const pipe_resource_desc *desc = &image->resource->desc;
    return desc->usage & gl_format_target_usage(desc->format) && !image->blocks && !image->shape.border &&
           target != TEXTURE_1D_ARRAY && !gl_transfer_applies(ctx, gl_client_format_of(desc->format).kind);
}

static bool blit_to_image(gl_context *ctx, const gl_image *image, const pipe_box *box, const gl_surface *surface,
                          const pipe_box *from)
{
    const format_info *info = format_describe(image->shape.format->format);
    pipe_blit blit = {
        .source = surface->pipe,
        .destination = gl_image_surface(image, box->z),
        .source_rect = {from->x, from->y, from->x + from->width, from->y + from->height},
        .destination_rect = {box->x, box->y, box->x + box->width, box->y + box->height},
        .aspects = PIPE_ASPECT_COLOR,
    };
    blit.source.format = format_linear(blit.source.format);
    blit.scissor = blit.destination_rect;
    if (info->has_depth || info->has_stencil)
        blit.aspects = (info->has_depth ? PIPE_ASPECT_DEPTH : 0) | (info->has_stencil ? PIPE_ASPECT_STENCIL : 0);
    return st_blit(ctx, &blit);
}

static bool read_to_image(gl_context *ctx, gl_image *image, gl_texture_target target, const pipe_box *api_box,
                          const gl_surface *surface, const pipe_box *from)
{
    gl_client_image pixels;
    if (!gl_read_surface(ctx, surface, from, &pixels))
        return false;
    if (target == TEXTURE_1D_ARRAY)
        pixels.image_stride = pixels.row_stride;
    pipe_box box = gl_box_from_api(target, api_box);
    bool succeeded = gl_image_write(ctx, image, &box, &pixels);
    gl_client_image_close(ctx, &pixels);
    return succeeded;
}

/* `box` is the API's. Texels whose source lies outside the framebuffer are left as they are. */
static void copy_to_image(gl_context *ctx, const gl_image_target *place, GLint level, pipe_box box,
                          const gl_framebuffer_setup *setup, const gl_surface *surface, GLint x, GLint y)
{
    gl_image *image = gl_texture_image(place->texture, place->face, level);
    pipe_box from = {x, y, 0, box.width, box.height, 1};
    if (image->resource && gl_clip_to_framebuffer(setup, &from)) {
        box = (pipe_box){box.x + (from.x - x), box.y + (from.y - y), box.z, from.width, from.height, 1};
        if (!(can_blit(ctx, image, place->target) ? blit_to_image(ctx, image, &box, surface, &from)
                                                  : read_to_image(ctx, image, place->target, &box, surface, &from)))
            return;
    }
    gl_texture_level_written(ctx, place->texture, level);
}

void gl_copy_tex_image(gl_context *ctx, const gl_image_call *call, GLenum internal_format, GLint border, GLint x,
                       GLint y)
{
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE, &place) ||
        !gl_check_level(ctx, place.target, call->level))
        return;
    const gl_framebuffer_setup *setup = gl_check_read_framebuffer(ctx);
    if (!setup)
        return;
    gl_image_shape shape = {.format = gl_find_texture_format(ctx, internal_format), .internal_format = internal_format};
    if (!shape.format || shape.format->name != internal_format) {
        gl_error_enum(ctx, internal_format, "an internal format that can be copied to");
        return;
    }
    pipe_box size = gl_box_from_api(place.target, &call->box);
    if (!gl_check_new_image(ctx, &place, call->level, &size, border, &shape))
        return;
    const gl_surface *surface = check_source(ctx, setup, shape.format);
    if (!surface)
        return;
    /* In ES the result is as renderable as a sized image. */
    if (gl_is_es(ctx) && shape.format->flags & INTERNAL_UNSIZED && !gl_base_is_legacy(shape.format->base))
        shape.format = gl_internal_format_like(shape.format->format);

    /* The setup holds the source, even if that is the image being replaced. */
    pipe_box box = gl_box_with_border(place.target, &shape);
    if (gl_specify_image(ctx, &place, call->level, &shape))
        copy_to_image(ctx, &place, call->level, gl_box_from_api(place.target, &box), setup, surface, x, y);
}

void gl_copy_tex_sub_image(gl_context *ctx, const gl_image_call *call, GLint x, GLint y)
{
    gl_image_target place;
    if (!gl_check_image_target(ctx, call, TARGET_SINGLE_SAMPLE | TARGET_CUBE_LAYERS, &place))
        return;
    const gl_framebuffer_setup *setup = gl_check_read_framebuffer(ctx);
    pipe_box box = gl_call_box(&place, call);
    const gl_image *image = setup ? gl_check_sub_image(ctx, &place, call->level, &box) : NULL;
    const gl_surface *surface = image ? check_source(ctx, setup, image->shape.format) : NULL;
    if (surface)
        copy_to_image(ctx, &place, call->level, gl_box_from_api(place.target, &box), setup, surface, x, y);
}
