/* Chooses how to blit: by a copy, by a resolve, or by a draw, perhaps with a texture between the two surfaces. */
#include "drivers/vulkan/transfer/blit.h"

#include <stdlib.h>

#include "drivers/vulkan/transfer/copy.h"
#include "pipe/rect.h"

/* Makes the scissor just the pixels to write, and returns whether there are any. */
static bool clip(pipe_blit *blit)
{
    blit_axis x;
    blit_axis y;
    blit_map_axes(blit, &x, &y);
    blit->scissor = (pipe_rect){x.first, y.first, x.end, y.end};
    return !rect_is_empty(blit->scissor);
}

static int64_t width_of(const pipe_rect *rect)
{
    return (int64_t)rect->x1 - rect->x0;
}

static int64_t height_of(const pipe_rect *rect)
{
    return (int64_t)rect->y1 - rect->y0;
}

static bool is_scaled(const pipe_blit *blit)
{
    return llabs(width_of(&blit->source_rect)) != llabs(width_of(&blit->destination_rect)) ||
           llabs(height_of(&blit->source_rect)) != llabs(height_of(&blit->destination_rect));
}

/* Whether pixels only move, all by the same distance. */
static bool is_shift(const pipe_blit *blit)
{
    return blit->source.format == blit->destination.format &&
           width_of(&blit->source_rect) == width_of(&blit->destination_rect) &&
           height_of(&blit->source_rect) == height_of(&blit->destination_rect);
}

static uint32_t aspects_of(pixel_format format)
{
    const format_info *info = format_describe(format);
    uint32_t aspects = (info->has_depth ? PIPE_ASPECT_DEPTH : 0) | (info->has_stencil ? PIPE_ASPECT_STENCIL : 0);
    return aspects ? aspects : PIPE_ASPECT_COLOR;
}

/* Its texture is NULL when out of memory. */
static pipe_surface create_surface(pipe_screen *screen, pixel_format format, pipe_rect size, unsigned samples)
{
    const pipe_resource_desc desc = {
        .target = PIPE_TARGET_2D,
        .format = format,
        .width = width_of(&size),
        .height = height_of(&size),
        .depth = 1,
        .levels = 1,
        .samples = samples,
    };
    return (pipe_surface){.texture = screen->create_resource(screen, &desc), .format = format, .layer_count = 1};
}

/* Makes a new surface of a part of another. */
static pipe_surface copy_to_new_surface(pipe_context *pipe, const pipe_surface *source, pipe_rect rect,
                                        unsigned samples)
{
    const pipe_rect size = {0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0};
    pipe_blit blit = {
        .source = *source,
        .destination = create_surface(pipe->screen, source->format, size, samples),
        .source_rect = rect,
        .destination_rect = size,
        .scissor = size,
        .aspects = aspects_of(source->format),
    };
    if (blit.destination.texture && !vulkan_blit(pipe, &blit))
        pipe_resource_assign(&blit.destination.texture, NULL);
    return blit.destination;
}

static bool blit_from_copy(pipe_context *pipe, pipe_blit blit, unsigned samples)
{
    blit.source = copy_to_new_surface(pipe, &blit.source, rect_of_surface(&blit.source), samples);
    bool succeeded = blit.source.texture && vulkan_blit(pipe, &blit);
    pipe_resource_release(blit.source.texture);
    return succeeded;
}

static bool blit_through_host(pipe_context *pipe, pipe_blit blit)
{
    const texture_region to = region_of_surface(&blit.destination, blit.scissor);
    blit.destination = create_surface(pipe->screen, BLIT_DETOUR_FORMAT, rect_of_surface(&blit.destination), 1);
    const texture_region drawn = region_of_surface(&blit.destination, blit.scissor);
    bool succeeded = drawn.texture && vulkan_draw_blit(pipe, &blit) && vulkan_convert_on_host(pipe, &to, &drawn);
    pipe_resource_release(drawn.texture);
    return succeeded;
}

/* The command takes each image in its own format, and devices need not support it for integers as GL means it. */
static bool can_resolve(const texture_region *to, const texture_region *from)
{
    const vulkan_format *stored = vulkan_format_of(from->texture);
    return from->texture->desc.samples > 1 && to->texture->desc.samples == 1 &&
           stored->aspects == VK_IMAGE_ASPECT_COLOR_BIT && !format_describe(from->format)->is_integer &&
           from->format == from->texture->desc.format && to->format == to->texture->desc.format &&
           vulkan_image_type(to->texture->desc.target) == VK_IMAGE_TYPE_2D;
}

/* Lavapipe 22 copies both depth and stencil when it is asked for one. */
static bool can_copy_aspects(const pipe_resource *texture, uint32_t aspects)
{
    return aspects == aspects_of(texture->desc.format) ||
           vulkan_screen_of(texture->screen)->properties.v12.driverID != VK_DRIVER_ID_MESA_LLVMPIPE;
}

static bool resolve(vulkan_recorder *recorder, const texture_region *to, const texture_region *from)
{
    if (!begin_transfer(recorder, region_storage(to), region_storage(from)))
        return false;
    const VkImageResolve region = {
        .srcSubresource = region_layers(from, VK_IMAGE_ASPECT_COLOR_BIT),
        .srcOffset = region_offset(from),
        .dstSubresource = region_layers(to, VK_IMAGE_ASPECT_COLOR_BIT),
        .dstOffset = region_offset(to),
        .extent = region_extent(from),
    };
    recorder->screen->vk.CmdResolveImage(recorder->commands, region_storage(from)->image, VULKAN_IMAGE_LAYOUT,
                                         region_storage(to)->image, VULKAN_IMAGE_LAYOUT, 1, &region);
    return true;
}

bool vulkan_can_draw_to(const pipe_surface *surface)
{
    VkFormatFeatureFlags features = vulkan_view_format(surface->texture, surface->format)->image_features;
    VkImageUsageFlags usage = vulkan_resource_of(surface->texture)->storage->image_usage;
    return features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT && usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

static bool blit_by_drawing(pipe_context *pipe, const pipe_blit *blit)
{
    const pipe_surface *from = &blit->source;
    const pipe_surface *to = &blit->destination;
    /* GL leaves an overlap undefined, but programs scroll this way. */
    if (from->texture == to->texture && from->level == to->level &&
        (from->first_layer == to->first_layer || from->texture->desc.target == PIPE_TARGET_3D))
        return blit_from_copy(pipe, *blit, from->texture->desc.samples);
    if (from->texture->desc.samples > 1 && blit->filter == PIPE_FILTER_LINEAR)
        return blit_from_copy(pipe, *blit, 1);
    if (blit->aspects == PIPE_ASPECT_COLOR && !vulkan_can_draw_to(to))
        return blit_through_host(pipe, *blit);
    return vulkan_draw_blit(pipe, blit);
}

bool vulkan_blit(pipe_context *pipe, const pipe_blit *request)
{
    _Static_assert((int)PIPE_ASPECT_COLOR == VK_IMAGE_ASPECT_COLOR_BIT &&
                       (int)PIPE_ASPECT_DEPTH == VK_IMAGE_ASPECT_DEPTH_BIT &&
                       (int)PIPE_ASPECT_STENCIL == VK_IMAGE_ASPECT_STENCIL_BIT,
                   "aspects need no translation");
    pipe_blit blit = *request;
    blit.source.layer_count = 1;
    blit.aspects &= aspects_of(blit.source.format) & aspects_of(blit.destination.format);
    if (!blit.aspects || !clip(&blit))
        return true;
    if (!is_scaled(&blit) || blit.aspects & PIPE_ASPECT_STENCIL || format_describe(blit.source.format)->is_integer)
        blit.filter = PIPE_FILTER_NEAREST;
    if (!is_shift(&blit))
        return blit_by_drawing(pipe, &blit);

    const texture_region to = region_of_surface(&blit.destination, blit.scissor);
    texture_region from = region_of_surface(&blit.source, blit.scissor);
    from.box.x = (int32_t)((int64_t)from.box.x + blit.source_rect.x0 - blit.destination_rect.x0);
    from.box.y = (int32_t)((int64_t)from.box.y + blit.source_rect.y0 - blit.destination_rect.y0);
    if (vulkan_can_copy_texels(&to, &from) && can_copy_aspects(to.texture, blit.aspects))
        return vulkan_copy_texels(vulkan_recorder_of(pipe), &to, &from, blit.aspects);
    if (can_resolve(&to, &from))
        return resolve(vulkan_recorder_of(pipe), &to, &from);
    return blit_by_drawing(pipe, &blit);
}

static bool read_one_sample(pipe_context *pipe, const pipe_surface *surface, pipe_rect rect, const pixel_rows *rows)
{
    const texture_region region = region_of_surface(surface, rect);
    pipe_mapping mapping = {
        .resource = region.texture, .level = region.level, .box = region.box, .flags = PIPE_MAP_READ};
    if (!pipe->map(pipe, &mapping))
        return false;
    const pixel_rows source = {surface->format, mapping.data, (ptrdiff_t)mapping.row_stride};
    format_convert(rows, &source, region.box.width, region.box.height);
    pipe->unmap(pipe, &mapping);
    return true;
}

bool vulkan_read_pixels(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                        const pixel_rows *destination)
{
    pipe_rect inner = rect_intersection(*rect, rect_of_surface(surface));
    if (rect_is_empty(inner))
        return true;
    const pixel_rows rows = pixel_rows_offset(destination, inner.x0 - rect->x0, inner.y0 - rect->y0);
    if (surface->texture->desc.samples == 1)
        return read_one_sample(pipe, surface, inner, &rows);

    pipe_surface resolved = copy_to_new_surface(pipe, surface, inner, 1);
    bool succeeded = resolved.texture && read_one_sample(pipe, &resolved, rect_of_surface(&resolved), &rows);
    pipe_resource_release(resolved.texture);
    return succeeded;
}
