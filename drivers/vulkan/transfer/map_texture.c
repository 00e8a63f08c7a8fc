/*
 * Maps textures, always through staging, since their tiling is the device's secret. The device copies depth and stencil
 * as separate planes, and a widened texture in the format that it is stored in. The host converts those.
 */
#include <stdlib.h>

#include "drivers/vulkan/transfer/mapping.h"
#include "drivers/vulkan/transfer/upload.h"

#define MAX_PLANES 2
#define PLANE_ALIGNMENT 4

typedef struct plane {
    VkImageAspectFlags aspect;
    pixel_format format;
    VkDeviceSize offset;
} plane;

typedef struct plane_layout {
    plane planes[MAX_PLANES];
    unsigned count;
    VkDeviceSize size;
} plane_layout;

static size_t image_bytes(pixel_format format, const pipe_box *box)
{
    return format_row_bytes(format, box->width) * box->height;
}

static void add_plane(plane_layout *layout, VkImageAspectFlags aspect, pixel_format format, const pipe_box *box)
{
    layout->planes[layout->count++] = (plane){aspect, format, layout->size};
    layout->size += ALIGN_UP(image_bytes(format, box) * box->depth, PLANE_ALIGNMENT);
}

static pixel_format without_stencil(pixel_format format)
{
    if (format == FORMAT_Z24_UNORM_S8_UINT)
        return FORMAT_Z24X8_UNORM;
    return format == FORMAT_Z32_FLOAT_S8X24_UINT ? FORMAT_Z32_FLOAT : format;
}

static plane_layout lay_out_planes(const pipe_mapping *mapping)
{
    const format_info *info = format_describe(mapping->resource->desc.format);
    pixel_format stored = vulkan_format_of(mapping->resource)->stored;
    plane_layout layout = {0};
    if (info->has_depth)
        add_plane(&layout, VK_IMAGE_ASPECT_DEPTH_BIT, without_stencil(stored), &mapping->box);
    if (info->has_stencil)
        add_plane(&layout, VK_IMAGE_ASPECT_STENCIL_BIT, FORMAT_S8_UINT, &mapping->box);
    if (!layout.count)
        add_plane(&layout, VK_IMAGE_ASPECT_COLOR_BIT, stored, &mapping->box);
    return layout;
}

/* format_convert() multiplies by a rounded reciprocal, after which some depths would read back one step off. */
static void widen_depths(float *depths, const uint32_t *pixels, size_t count)
{
    const uint32_t maximum = BIT(24) - 1;
    for (size_t i = 0; i < count; i++)
        depths[i] = (float)((double)(pixels[i] & maximum) / maximum);
}

static void convert_planes(const pipe_mapping *mapping, const plane_layout *layout, bool to_device)
{
    const pipe_box *box = &mapping->box;
    pixel_rows own = {format_linear(mapping->resource->desc.format), mapping->data, (ptrdiff_t)mapping->row_stride};
    for (const plane *part = layout->planes; part < layout->planes + layout->count; part++) {
        pixel_rows staged = {format_linear(part->format), staging_data(mapping->staging) + part->offset,
                             (ptrdiff_t)format_row_bytes(part->format, box->width)};
        unsigned rows = box->height * box->depth;
        if (!to_device)
            format_convert(&own, &staged, box->width, rows);
        else if (without_stencil(own.format) == FORMAT_Z24X8_UNORM && staged.format == FORMAT_Z32_FLOAT)
            widen_depths(staged.data, own.data, (size_t)box->width * rows);
        else
            format_convert(&staged, &own, box->width, rows);
    }
}

static void describe_copies(const pipe_mapping *mapping, const plane_layout *layout,
                            VkBufferImageCopy copies[MAX_PLANES])
{
    const texture_region region = {.texture = mapping->resource, .level = mapping->level, .box = mapping->box};
    for (unsigned i = 0; i < layout->count; i++) {
        copies[i] = (VkBufferImageCopy){
            .bufferOffset = mapping->staging->offset + layout->planes[i].offset,
            .imageSubresource = region_layers(&region, layout->planes[i].aspect),
            .imageOffset = region_offset(&region),
            .imageExtent = region_extent(&region),
        };
    }
}

static bool download_planes(vulkan_recorder *recorder, const pipe_mapping *mapping, const plane_layout *layout)
{
    vulkan_storage *texture = vulkan_resource_of(mapping->resource)->storage;
    vulkan_storage *staging = mapping->staging->storage;
    if (!begin_transfer(recorder, staging, texture))
        return false;
    VkBufferImageCopy copies[MAX_PLANES];
    describe_copies(mapping, layout, copies);
    recorder->screen->vk.CmdCopyImageToBuffer(recorder->commands, texture->image, VULKAN_IMAGE_LAYOUT, staging->buffer,
                                              layout->count, copies);
    return vulkan_wait_for_download(recorder, staging);
}

static bool upload_planes(vulkan_recorder *recorder, const pipe_mapping *mapping, const plane_layout *layout)
{
    /* Layers are numbered through all levels. */
    uint64_t first_layer = (uint64_t)mapping->level * mapping->resource->desc.depth + mapping->box.z;
    const vulkan_upload upload = {
        .destination = vulkan_resource_of(mapping->resource)->storage,
        .staging = mapping->staging->storage,
        .start = first_layer,
        .end = first_layer + mapping->box.depth,
    };
    VkCommandBuffer commands = vulkan_begin_upload(recorder, &upload);
    if (!commands)
        return false;
    VkBufferImageCopy copies[MAX_PLANES];
    describe_copies(mapping, layout, copies);
    recorder->screen->vk.CmdCopyBufferToImage(commands, upload.staging->buffer, upload.destination->image,
                                              VULKAN_IMAGE_LAYOUT, layout->count, copies);
    return true;
}

bool vulkan_map_texture(vulkan_recorder *recorder, pipe_mapping *mapping)
{
    pixel_format format = mapping->resource->desc.format;
    plane_layout layout = lay_out_planes(mapping);
    mapping->row_stride = format_row_bytes(format, mapping->box.width);
    mapping->layer_stride = image_bytes(format, &mapping->box);
    if (!vulkan_create_staging(recorder, mapping, MAX(layout.size, 1), 0))
        return false;

    pipe_staging *staging = mapping->staging;
    mapping->data = staging_data(staging);
    if (layout.size && layout.planes[0].format != format) {
        mapping->data = staging->converted = calloc(mapping->layer_stride, mapping->box.depth);
        if (!mapping->data)
            return false;
    }
    if (!layout.size || !mapping_needs_contents(mapping))
        return true;

    if (!download_planes(recorder, mapping, &layout))
        return false;
    if (staging->converted)
        convert_planes(mapping, &layout, false);
    return true;
}

bool vulkan_write_back_texture(vulkan_recorder *recorder, const pipe_mapping *mapping)
{
    plane_layout layout = lay_out_planes(mapping);
    if (mapping->staging->converted)
        convert_planes(mapping, &layout, true);
    return !layout.size || upload_planes(recorder, mapping, &layout);
}
