#include "drivers/vulkan/transfer/copy.h"

bool vulkan_copy_bytes(vulkan_recorder *recorder, vulkan_storage *destination, VkDeviceSize destination_offset,
                       vulkan_storage *source, VkDeviceSize source_offset, VkDeviceSize size)
{
    if (!size)
        return true;
    if (!begin_transfer(recorder, destination, source))
        return false;
    const VkBufferCopy copy = {.srcOffset = source_offset, .dstOffset = destination_offset, .size = size};
    recorder->screen->vk.CmdCopyBuffer(recorder->commands, source->buffer, destination->buffer, 1, &copy);
    return true;
}

static bool is_1d(const pipe_resource *texture)
{
    return vulkan_image_type(texture->desc.target) == VK_IMAGE_TYPE_1D;
}

bool vulkan_can_copy_texels(const texture_region *destination, const texture_region *source)
{
    pixel_format to = destination->texture->desc.format;
    pixel_format from = source->texture->desc.format;
    const vulkan_format *to_stored = vulkan_format_of(destination->texture);
    const vulkan_format *from_stored = vulkan_format_of(source->texture);
    bool are_colors_as_given = (to_stored->aspects | from_stored->aspects) == VK_IMAGE_ASPECT_COLOR_BIT &&
                               to_stored->stored == to && from_stored->stored == from;
    return (to == from || are_colors_as_given) && is_1d(destination->texture) == is_1d(source->texture) &&
           destination->texture->desc.samples == source->texture->desc.samples && !regions_overlap(destination, source);
}

bool vulkan_copy_texels(vulkan_recorder *recorder, const texture_region *destination, const texture_region *source,
                        VkImageAspectFlags aspects)
{
    vulkan_storage *to = region_storage(destination);
    vulkan_storage *from = region_storage(source);
    if (!begin_transfer(recorder, to, from))
        return false;

    const VkImageCopy copy = {
        .srcSubresource = region_layers(source, aspects),
        .srcOffset = region_offset(source),
        .dstSubresource = region_layers(destination, aspects),
        .dstOffset = region_offset(destination),
        .extent = region_extent(region_has_slices(source) ? source : destination),
    };
    recorder->screen->vk.CmdCopyImage(recorder->commands, from->image, VULKAN_IMAGE_LAYOUT, to->image,
                                      VULKAN_IMAGE_LAYOUT, 1, &copy);
    return true;
}

static bool map_region(pipe_context *pipe, const texture_region *region, uint32_t flags, pipe_mapping *mapping)
{
    *mapping = (pipe_mapping){.resource = region->texture, .level = region->level, .box = region->box, .flags = flags};
    return pipe->map(pipe, mapping);
}

bool vulkan_convert_on_host(pipe_context *pipe, const texture_region *destination, const texture_region *source)
{
    pipe_mapping from;
    pipe_mapping to;
    if (!map_region(pipe, source, PIPE_MAP_READ, &from))
        return false;
    bool succeeded = map_region(pipe, destination, PIPE_MAP_WRITE | PIPE_MAP_DISCARD_BOX, &to);
    if (succeeded) {
        /* A mapping's layers follow each other without a gap. */
        format_convert(&(pixel_rows){destination->format, to.data, (ptrdiff_t)to.row_stride},
                       &(pixel_rows){source->format, from.data, (ptrdiff_t)from.row_stride}, source->box.width,
                       source->box.height * source->box.depth);
        succeeded = pipe->unmap(pipe, &to);
    }
    pipe->unmap(pipe, &from);
    return succeeded;
}

bool vulkan_copy(pipe_context *pipe, pipe_resource *destination, unsigned destination_level,
                 const int32_t destination_origin[3], pipe_resource *source, unsigned source_level, const pipe_box *box)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    if (source->desc.target == PIPE_TARGET_BUFFER) {
        return vulkan_copy_bytes(recorder, vulkan_resource_claim(destination, recorder), destination_origin[0],
                                 vulkan_resource_claim(source, recorder), box->x, box->width);
    }
    if (!box->width || !box->height || !box->depth)
        return true;

    /* Both are seen in one format, so no bit changes. */
    const texture_region from = {source, source->desc.format, source_level, *box};
    const texture_region to = {
        destination,
        source->desc.format,
        destination_level,
        {destination_origin[0], destination_origin[1], destination_origin[2], box->width, box->height, box->depth},
    };
    if (vulkan_can_copy_texels(&to, &from))
        return vulkan_copy_texels(recorder, &to, &from, vulkan_format_of(source)->aspects);
    /* The host cannot reach samples, so that copy fails, unless it overlaps: GL leaves the result of that undefined. */
    if (source->desc.samples > 1)
        return regions_overlap(&to, &from);
    return vulkan_convert_on_host(pipe, &to, &from);
}
