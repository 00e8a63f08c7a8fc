/* Chooses how to blit: by a copy, by a resolve, or by a draw, perhaps with a texture between the two surfaces. */
#include "drivers/vulkan/transfer/blit.h"

#include <stdlib.h>

#include "drivers/vulkan/transfer/copy.h"

/* One axis of a blit. */
typedef struct blit_axis {
    int32_t source_start;
    int32_t source_end;
    int32_t source_size;
    int32_t start;
    int32_t end;
} blit_axis;

static bool has_source(const blit_axis *axis, int32_t pixel)
{
    double scale = ((double)axis->source_end - axis->source_start) / ((double)axis->end - axis->start);
    double position = axis->source_start + (pixel + 0.5 - axis->start) * scale;
    return position >= 0 && position < axis->source_size;
}

/* Narrows a range to the pixels that are in the destination, and whose centres map into the source. */
static bool clip_axis(blit_axis axis, int32_t size, int32_t *first, int32_t *end)
{
    *first = MAX(MAX(*first, 0), MIN(axis.start, axis.end));
    *end = MIN(MIN(*end, size), MAX(axis.start, axis.end));
    while (*first < *end && !has_source(&axis, *first))
        ++*first;
    while (*first < *end && !has_source(&axis, *end - 1))
        --*end;
    return *first < *end && axis.source_start != axis.source_end;
}

/* Makes the scissor just the pixels to write, and returns whether there are any. */
static bool clip(pipe_blit *blit)
{
    const pipe_rect *from = &blit->source_rect;
    const pipe_rect *to = &blit->destination_rect;
    pipe_box source = pipe_level_box(blit->source.texture, blit->source.level);
    pipe_box destination = pipe_level_box(blit->destination.texture, blit->destination.level);
    pipe_rect *scissor = &blit->scissor;
    return clip_axis((blit_axis){from->x0, from->x1, source.width, to->x0, to->x1}, destination.width, &scissor->x0,
                     &scissor->x1) &&
           clip_axis((blit_axis){from->y0, from->y1, source.height, to->y0, to->y1}, destination.height, &scissor->y0,
                     &scissor->y1);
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

static pipe_rect whole_of(const pipe_surface *surface)
{
    pipe_box box = pipe_level_box(surface->texture, surface->level);
    return (pipe_rect){0, 0, box.width, box.height};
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
    blit.source = copy_to_new_surface(pipe, &blit.source, whole_of(&blit.source), samples);
    bool succeeded = blit.source.texture && vulkan_blit(pipe, &blit);
    pipe_resource_release(blit.source.texture);
    return succeeded;
}

static bool blit_through_host(pipe_context *pipe, pipe_blit blit)
{
    const texture_region to = region_of_surface(&blit.destination, blit.scissor);
    blit.destination = create_surface(pipe->screen, BLIT_DETOUR_FORMAT, whole_of(&blit.destination), 1);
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

    bool can_draw =
        vulkan_view_format(to->texture, to->format)->image_features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT &&
        vulkan_resource_of(to->texture)->storage->image_usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return can_draw || blit->aspects != PIPE_ASPECT_COLOR ? vulkan_draw_blit(pipe, blit)
                                                          : blit_through_host(pipe, *blit);
}

bool vulkan_blit(pipe_context *pipe, const pipe_blit *request)
{
    _Static_assert((int)PIPE_ASPECT_COLOR == VK_IMAGE_ASPECT_COLOR_BIT &&
                       (int)PIPE_ASPECT_DEPTH == VK_IMAGE_ASPECT_DEPTH_BIT &&
                       (int)PIPE_ASPECT_STENCIL == VK_IMAGE_ASPECT_STENCIL_BIT,
                   "aspects need no translation");
    pipe_blit blit = *request;
    blit.aspects &= aspects_of(blit.source.format) & aspects_of(blit.destination.format);
    if (!blit.aspects || !clip(&blit))
        return true;
    VkFormatFeatureFlags features = vulkan_view_format(blit.source.texture, blit.source.format)->image_features;
    if (!is_scaled(&blit) || blit.aspects != PIPE_ASPECT_COLOR ||
        !(features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        blit.filter = PIPE_FILTER_NEAREST;
    if (!is_shift(&blit))
        return blit_by_drawing(pipe, &blit);

    const texture_region to = region_of_surface(&blit.destination, blit.scissor);
    texture_region from = region_of_surface(&blit.source, blit.scissor);
    from.box.x = (int32_t)((int64_t)from.box.x + blit.source_rect.x0 - blit.destination_rect.x0);
    from.box.y = (int32_t)((int64_t)from.box.y + blit.source_rect.y0 - blit.destination_rect.y0);
    if (vulkan_can_copy_texels(&to, &from))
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
    pipe_rect whole = whole_of(surface);
    pipe_rect inner = {MAX(rect->x0, 0), MAX(rect->y0, 0), MIN(rect->x1, whole.x1), MIN(rect->y1, whole.y1)};
    if (inner.x0 >= inner.x1 || inner.y0 >= inner.y1)
        return true;
    const pixel_rows rows = pixel_rows_offset(destination, inner.x0 - rect->x0, inner.y0 - rect->y0);
    if (surface->texture->desc.samples == 1)
        return read_one_sample(pipe, surface, inner, &rows);

    pipe_surface resolved = copy_to_new_surface(pipe, surface, inner, 1);
    bool succeeded = resolved.texture && read_one_sample(pipe, &resolved, whole_of(&resolved), &rows);
    pipe_resource_release(resolved.texture);
    return succeeded;
}
