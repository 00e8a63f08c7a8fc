/* Fills a texture's levels from the largest down. */
#include "drivers/vulkan/transfer/blit.h"
#include "drivers/vulkan/transfer/copy.h"
#include "pipe/rect.h"

static VkOffset3D far_corner(const texture_region *region)
{
    VkExtent3D extent = region_extent(region);
    return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, (int32_t)extent.depth};
}

static texture_region region_of_mipmap(const pipe_surface *base, unsigned level)
{
    return (texture_region){base->texture, base->format, level, pipe_mipmap_box(base, level)};
}

static bool halve_level(vulkan_recorder *recorder, const pipe_surface *base, unsigned level)
{
    const vulkan_format *format = vulkan_format_of(base->texture);
    const texture_region from = region_of_mipmap(base, level);
    const texture_region to = region_of_mipmap(base, level + 1);
    vulkan_storage *storage = region_storage(&from);
    if (!begin_transfer(recorder, storage, storage))
        return false;

    const VkImageBlit blit = {
        .srcSubresource = region_layers(&from, format->aspects),
        .srcOffsets[1] = far_corner(&from),
        .dstSubresource = region_layers(&to, format->aspects),
        .dstOffsets[1] = far_corner(&to),
    };
    bool filters = format->image_features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    recorder->screen->vk.CmdBlitImage(recorder->commands, storage->image, VULKAN_IMAGE_LAYOUT, storage->image,
                                      VULKAN_IMAGE_LAYOUT, 1, &blit, filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    return true;
}

static bool move_level(pipe_context *pipe, const pipe_surface *destination, const pipe_surface *source, unsigned level)
{
    const texture_region to = region_of_mipmap(destination, level);
    const texture_region from = region_of_mipmap(source, level);
    if (to.format == from.format && vulkan_can_copy_texels(&to, &from))
        return vulkan_copy_texels(vulkan_recorder_of(pipe), &to, &from, VK_IMAGE_ASPECT_COLOR_BIT);
    return vulkan_convert_on_host(pipe, &to, &from);
}

/* The device blits an image only in the format that it was made with, and not in every format. */
static bool generate_in_other_texture(pipe_context *pipe, const pipe_surface *base, unsigned last_level,
                                      pixel_format format)
{
    pipe_resource_desc desc = base->texture->desc;
    desc.format = format;
    desc.usage = 0;
    pipe_surface detour = *base;
    detour.format = format;
    detour.texture = pipe->screen->create_resource(pipe->screen, &desc);
    bool succeeded = detour.texture && move_level(pipe, &detour, base, base->level);
    for (unsigned level = base->level; succeeded && level < last_level; level++)
        succeeded = halve_level(vulkan_recorder_of(pipe), &detour, level) && move_level(pipe, base, &detour, level + 1);
    pipe_resource_release(detour.texture);
    return succeeded;
}

static bool draw_level(pipe_context *pipe, const pipe_surface *base, unsigned level)
{
    pipe_box from = pipe_mipmap_box(base, level);
    pipe_box to = pipe_mipmap_box(base, level + 1);
    for (int32_t layer = to.z; layer < to.z + to.depth; layer++) {
        const pipe_blit blit = {
            .source = {base->texture, base->format, level, layer, 1},
            .destination = {base->texture, base->format, level + 1, layer, 1},
            .source_rect = {0, 0, from.width, from.height},
            .destination_rect = {0, 0, to.width, to.height},
            .scissor = {0, 0, to.width, to.height},
            .aspects = format_describe(base->format)->has_depth ? PIPE_ASPECT_DEPTH : PIPE_ASPECT_COLOR,
            .filter = PIPE_FILTER_LINEAR,
        };
        if (!vulkan_blit(pipe, &blit))
            return false;
    }
    return true;
}

bool vulkan_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level)
{
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    VkFormatFeatureFlags features = vulkan_screen_of(pipe->screen)->formats[base->format].image_features;
    bool can_blit = (features & needed) == needed;
    /* A device cannot filter depth in a blit, nor some colours at all. A draw can, but only within a layer. */
    bool draws = format_describe(base->format)->has_depth ||
                 (!(features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) &&
                  features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT && base->texture->desc.target != PIPE_TARGET_3D);
    if (!draws && (!can_blit || base->format != base->texture->desc.format))
        return generate_in_other_texture(pipe, base, last_level, can_blit ? base->format : BLIT_DETOUR_FORMAT);
    for (unsigned level = base->level; level < last_level; level++) {
        if (draws ? !draw_level(pipe, base, level) : !halve_level(vulkan_recorder_of(pipe), base, level))
            return false;
    }
    return true;
}
