/* Turns a clear into the bits that it sets in each word of a tile. */
#include "drivers/cpu/context.h"
#include "drivers/cpu/shader/pixel.h"

static void describe_depth_stencil(const pipe_clear *clear, pixel_format format, uint32_t *values, uint32_t *masks)
{
    const format_info *info = format_describe(format);
    if (info->has_depth && clear->clears_depth) {
        uint32_t pixel[PIXEL_MAX_WORDS] = {0};
        format_pack_depth(format, pixel, &clear->depth, 1);
        values[DEPTH_WORD] = pixel[0] & low_bits(info->channels[info->swizzle[0]].bits);
        masks[DEPTH_WORD] = UINT32_MAX;
    }
    if (info->has_stencil) {
        values[STENCIL_WORD] = clear->stencil;
        masks[STENCIL_WORD] = clear->stencil_mask == UINT8_MAX ? UINT32_MAX : clear->stencil_mask;
    }
}

bool cpu_clear(pipe_context *pipe, const pipe_clear *clear)
{
    cpu_context *ctx = cpu_context_of(pipe);
    const pipe_framebuffer *framebuffer = &ctx->framebuffer;
    pipe_rect whole = {0, 0, (int32_t)framebuffer->width, (int32_t)framebuffer->height};
    scene_clear record = {.rect = rect_intersection(clear->rect, whole)};
    if (rect_is_empty(record.rect))
        return true;

    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        const pipe_surface *surface = &framebuffer->colors[i];
        if (surface->texture && clear->color_masks[i]) {
            format_pack_colors(surface->format, record.values[i], &clear->color, 1);
            pixel_bits_of_components(surface->format, clear->color_masks[i], record.masks[i]);
        }
    }
    if (framebuffer->depth_stencil.texture) {
        describe_depth_stencil(clear, framebuffer->depth_stencil.format, record.values[DEPTH_STENCIL_ATTACHMENT],
                               record.masks[DEPTH_STENCIL_ATTACHMENT]);
    }

    if (ctx->scene && scene_is_full(ctx->scene))
        cpu_submit_scene(ctx);
    return cpu_open_scene(ctx) && scene_add_clear(ctx->scene, &record);
}
