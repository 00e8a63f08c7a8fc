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

static bool blit_level(vulkan_recorder *recorder, const pipe_surface *base, unsigned level)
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
    recorder->screen->vk.CmdBlitImage(recorder->commands, storage->image, VULKAN_IMAGE_LAYOUT, storage->image,
                                      VULKAN_IMAGE_LAYOUT, 1, &blit, VK_FILTER_LINEAR);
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

static bool generate_in_other_texture(pipe_context *pipe, const pipe_surface *base, unsigned last_level,
                                      pixel_format format)
{
    pipe_resource_desc desc = base->texture->desc;
    desc.format = format;
    desc.usage = 0;
    pipe_surface detour = *base;
    detour.format = format;
    detour.texture = pipe->screen->create_resource(pipe->screen, &desc);
    bool succeeded = detour.texture && move_level(pipe, &detour, base, base->level) &&
                     vulkan_generate_mipmaps(pipe, &detour, last_level);
    for (unsigned level = base->level + 1; succeeded && level <= last_level; level++)
        succeeded = move_level(pipe, base, &detour, level);
    pipe_resource_release(detour.texture);
    return succeeded;
}

static bool draw_level(pipe_context *pipe, const pipe_surface *base, unsigned level)
{
    pipe_box from = pipe_mipmap_box(base, level);
    pipe_box to = pipe_mipmap_box(base, level + 1);
    unsigned merged_slices = from.depth > to.depth ? 2 : 1;
    for (int32_t layer = to.z; layer < to.z + to.depth; layer++) {
        const pipe_blit blit = {
            .source = {base->texture, base->format, level, layer * merged_slices, merged_slices},
            .destination = {base->texture, base->format, level + 1, layer, 1},
            .source_rect = {0, 0, from.width, from.height},
            .destination_rect = {0, 0, to.width, to.height},
            .scissor = {0, 0, to.width, to.height},
            .aspects = format_describe(base->format)->has_depth ? PIPE_ASPECT_DEPTH : PIPE_ASPECT_COLOR,
            .filter = PIPE_FILTER_LINEAR,
        };
        if (!vulkan_draw_blit(pipe, &blit))
            return false;
    }
    return true;
}

/* A device cannot filter depth in its blits, nor some colours at all. */
static bool can_blit_levels(const vulkan_format *format)
{
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                        VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    return format->aspects == VK_IMAGE_ASPECT_COLOR_BIT && (format->image_features & needed) == needed;
}

bool vulkan_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level)
{
    bool blits = can_blit_levels(&vulkan_screen_of(pipe->screen)->formats[base->format]);
    /* The device blits an image only in the format that it was made with. */
    if (blits && base->format != base->texture->desc.format)
        return generate_in_other_texture(pipe, base, last_level, base->format);
    if (!blits && !format_describe(base->format)->has_depth && !vulkan_can_draw_to(base))
        return generate_in_other_texture(pipe, base, last_level, BLIT_DETOUR_FORMAT);

    for (unsigned level = base->level; level < last_level; level++) {
        bool succeeded = blits ? blit_level(vulkan_recorder_of(pipe), base, level) : draw_level(pipe, base, level);
        if (!succeeded)
            return false;
    }
    return true;
}
