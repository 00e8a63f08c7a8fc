/* Fills a texture's levels from the largest down. */
#include "drivers/vulkan/transfer/blit.h"
#include "drivers/vulkan/transfer/copy.h"

static VkOffset3D far_corner(const texture_region *region)
{
    VkExtent3D extent = region_extent(region);
    return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, (int32_t)extent.depth};
}

static bool halve_level(vulkan_recorder *recorder, pipe_resource *texture, unsigned level)
{
    const vulkan_format *format = vulkan_format_of(texture);
    const texture_region from = region_of_level(texture, level);
    const texture_region to = region_of_level(texture, level + 1);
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

static bool convert_level(pipe_context *pipe, pipe_resource *destination, pipe_resource *source, unsigned level)
{
    const texture_region to = region_of_level(destination, level);
    const texture_region from = region_of_level(source, level);
    return vulkan_convert_on_host(pipe, &to, &from);
}

static bool generate_in_other_format(pipe_context *pipe, pipe_resource *texture, unsigned first_level,
                                     unsigned last_level)
{
    pipe_resource_desc desc = texture->desc;
    desc.format = BLIT_DETOUR_FORMAT;
    desc.usage = 0;
    pipe_resource *detour = pipe->screen->create_resource(pipe->screen, &desc);
    bool succeeded = detour && convert_level(pipe, detour, texture, first_level);
    for (unsigned level = first_level; succeeded && level < last_level; level++)
        succeeded =
            halve_level(vulkan_recorder_of(pipe), detour, level) && convert_level(pipe, texture, detour, level + 1);
    pipe_resource_release(detour);
    return succeeded;
}

/* Few devices can blit depth, and all can draw it. */
static bool draw_depth_level(pipe_context *pipe, pipe_resource *texture, unsigned level)
{
    pipe_box from = pipe_level_box(texture, level);
    pipe_box to = pipe_level_box(texture, level + 1);
    for (int32_t layer = 0; layer < to.depth; layer++) {
        const pipe_blit blit = {
            .source = {texture, texture->desc.format, level, layer, 1},
            .destination = {texture, texture->desc.format, level + 1, layer, 1},
            .source_rect = {0, 0, from.width, from.height},
            .destination_rect = {0, 0, to.width, to.height},
            .scissor = {0, 0, to.width, to.height},
            .aspects = PIPE_ASPECT_DEPTH,
        };
        if (!vulkan_blit(pipe, &blit))
            return false;
    }
    return true;
}

bool vulkan_generate_mipmaps(pipe_context *pipe, pipe_resource *texture, unsigned first_level, unsigned last_level)
{
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    bool is_depth = format_describe(texture->desc.format)->has_depth;
    if (!is_depth && (vulkan_format_of(texture)->image_features & needed) != needed)
        return generate_in_other_format(pipe, texture, first_level, last_level);
    for (unsigned level = first_level; level < last_level; level++) {
        if (is_depth ? !draw_depth_level(pipe, texture, level) : !halve_level(vulkan_recorder_of(pipe), texture, level))
            return false;
    }
    return true;
}
