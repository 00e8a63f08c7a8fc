/* The host's access to resources: in place where their memory is mapped, and else through a staging buffer. */
#pragma once

#include "drivers/vulkan/transfer/region.h"

/* What stands in for a mapping's box. */
typedef struct pipe_staging {
    /* Holds a reference, since a mapping may outlast its batch, and even its context. */
    vulkan_storage *storage;
    VkDeviceSize offset;
    /* The texels in the texture's own format, where the device's copies have another; or NULL. */
    void *converted;
} pipe_staging;

bool vulkan_map(pipe_context *pipe, pipe_mapping *mapping);
bool vulkan_unmap(pipe_context *pipe, pipe_mapping *mapping);

/* Whether the caller will see what the box holds, or may leave some of it as it is. */
static inline bool mapping_needs_contents(const pipe_mapping *mapping)
{
    return mapping->flags & PIPE_MAP_READ || !(mapping->flags & (PIPE_MAP_DISCARD_BOX | PIPE_MAP_DISCARD_ALL));
}

static inline uint8_t *staging_data(const pipe_staging *staging)
{
    return staging->storage->allocation.data + staging->offset;
}

/* Sets `mapping->staging`, whose bytes begin `skew` after an aligned address. vulkan_map() frees it on failure. */
bool vulkan_create_staging(vulkan_recorder *recorder, pipe_mapping *mapping, VkDeviceSize size, unsigned skew);

/* Waits until the host can read what the device has copied to the storage. False when out of memory. */
bool vulkan_wait_for_download(vulkan_recorder *recorder, vulkan_storage *storage);

bool vulkan_map_buffer(vulkan_recorder *recorder, pipe_mapping *mapping);
bool vulkan_map_texture(vulkan_recorder *recorder, pipe_mapping *mapping);
/* These copy what was written to the staging buffer. False when out of memory. */
bool vulkan_write_back_buffer(vulkan_recorder *recorder, const pipe_mapping *mapping);
bool vulkan_write_back_texture(vulkan_recorder *recorder, const pipe_mapping *mapping);
