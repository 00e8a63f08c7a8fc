/* Parts of textures, as Vulkan's transfer commands name them. */
#pragma once

#include "drivers/vulkan/context.h"

/* A box of one level. */
typedef struct texture_region {
    pipe_resource *texture;
    /* How its texels are read, where that matters. */
    pixel_format format;
    uint32_t level;
    pipe_box box;
} texture_region;

static inline vulkan_recorder *vulkan_recorder_of(pipe_context *pipe)
{
    return &vulkan_context_of(pipe)->recorder;
}

static inline const vulkan_format *vulkan_format_of(const pipe_resource *texture)
{
    return &vulkan_screen_of(texture->screen)->formats[texture->desc.format];
}

static inline texture_region region_of_surface(const pipe_surface *surface, pipe_rect rect)
{
    pipe_box box = {rect.x0, rect.y0, (int32_t)surface->first_layer, rect.x1 - rect.x0, rect.y1 - rect.y0, 1};
    return (texture_region){surface->texture, surface->format, surface->level, box};
}

/* A box's z counts the slices of a 3D texture, and the layers of any other. */
static inline bool region_has_slices(const texture_region *region)
{
    return region->texture->desc.target == PIPE_TARGET_3D;
}

static inline VkImageSubresourceLayers region_layers(const texture_region *region, VkImageAspectFlags aspects)
{
    if (region_has_slices(region))
        return (VkImageSubresourceLayers){aspects, region->level, 0, 1};
    return (VkImageSubresourceLayers){aspects, region->level, region->box.z, region->box.depth};
}

static inline VkOffset3D region_offset(const texture_region *region)
{
    return (VkOffset3D){region->box.x, region->box.y, region_has_slices(region) ? region->box.z : 0};
}

static inline VkExtent3D region_extent(const texture_region *region)
{
    return (VkExtent3D){region->box.width, region->box.height, region_has_slices(region) ? region->box.depth : 1};
}

static inline bool regions_overlap(const texture_region *first, const texture_region *second)
{
    const pipe_box *a = &first->box;
    const pipe_box *b = &second->box;
    return first->texture == second->texture && first->level == second->level && a->x < b->x + b->width &&
           b->x < a->x + a->width && a->y < b->y + b->height && b->y < a->y + a->height && a->z < b->z + b->depth &&
           b->z < a->z + a->depth;
}

/* Begins a command outside any render pass, which reads one storage and writes another, or the same. */
static inline bool begin_transfer(vulkan_recorder *recorder, vulkan_storage *destination, vulkan_storage *source)
{
    if (!vulkan_begin_command(recorder))
        return false;
    vulkan_use_storage(recorder, source, VULKAN_READ);
    vulkan_use_storage(recorder, destination, VULKAN_WRITE);
    return vulkan_order_transfer(recorder);
}

/* A texture keeps its storage. */
static inline vulkan_storage *region_storage(const texture_region *region)
{
    return vulkan_resource_of(region->texture)->storage;
}
