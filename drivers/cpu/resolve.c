/* Finds the blits that a scene's tiles can do as they end, which spares reading every sample back from memory. */
#include "drivers/cpu/blit.h"
#include "drivers/cpu/blit_filter.h"
#include "drivers/cpu/context.h"

static bool same_rect(pipe_rect a, pipe_rect b)
{
    return memcmp(&a, &b, sizeof(a)) == 0;
}

static bool is_plain_resolve(const pipe_blit *blit)
{
    pixel_format format = blit->source.format;
    return blit->source.texture->desc.samples > 1 && blit->destination.texture->desc.samples == 1 &&
           blit->aspects == PIPE_ASPECT_COLOR && blit->destination.format == format && blit_is_bytewise(format) &&
           format_describe(format)->block_bytes == sizeof(uint32_t) &&
           same_rect(blit->source_rect, blit->destination_rect) && !rect_is_empty(blit->source_rect);
}

static bool writes_whole_tiles(const pipe_blit *blit, const pipe_framebuffer *framebuffer)
{
    pipe_rect rect = blit->destination_rect;
    pipe_box size = pipe_level_box(blit->destination.texture, blit->destination.level);
    pipe_rect limit = {0, 0, MIN(size.width, (int32_t)framebuffer->width),
                       MIN(size.height, (int32_t)framebuffer->height)};
    return same_rect(rect_intersection(rect, rect_intersection(blit->scissor, limit)), rect) &&
           rect.x0 % TILE_SIZE == 0 && (rect.x1 % TILE_SIZE == 0 || rect.x1 == size.width) &&
           rect.y0 % TILE_SIZE == 0 && (rect.y1 % TILE_SIZE == 0 || rect.y1 == size.height);
}

bool try_to_resolve_in_scene(pipe_context *pipe, const pipe_blit *blit)
{
    cpu_context *ctx = cpu_context_of(pipe);
    if (!ctx->scene || !is_plain_resolve(blit) || !writes_whole_tiles(blit, &ctx->framebuffer))
        return false;

    cpu_resource_use(pipe, blit->destination.texture);
    if (unsubmitted_access(ctx, cpu_resource_of(blit->destination.texture)->storage))
        return false;
    for (unsigned target = 0; target < PIPE_MAX_COLOR_TARGETS; target++) {
        if (same_surface(&ctx->framebuffer.colors[target], &blit->source) &&
            scene_add_resolve(ctx->scene, target, &blit->destination, blit->destination_rect)) {
            cpu_submit_scene(ctx);
            return true;
        }
    }
    return false;
}
