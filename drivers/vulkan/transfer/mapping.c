#include "drivers/vulkan/transfer/mapping.h"

#include <stdlib.h>

#include "drivers/vulkan/process.h"

/* Larger uploads get a buffer of their own, so that no transient one stays large. */
#define MAX_TRANSIENT_UPLOAD ((VkDeviceSize)256 << 10)
/* A copy's offset must be a multiple of its texel's size, which may be 12. */
#define STAGING_ALIGNMENT (3 * VULKAN_MAP_ALIGNMENT)

static vulkan_placement place_staging(const pipe_mapping *mapping)
{
    if (!mapping_needs_contents(mapping))
        return VULKAN_PLACE_UPLOAD;
    return mapping->flags & PIPE_MAP_WRITE ? VULKAN_PLACE_HOST : VULKAN_PLACE_DOWNLOAD;
}

bool vulkan_create_staging(vulkan_recorder *recorder, pipe_mapping *mapping, VkDeviceSize size, unsigned skew)
{
    pipe_staging *staging = mapping->staging = calloc(1, sizeof(*staging));
    if (!staging)
        return false;

    staging->offset = skew;
    if (mapping_needs_contents(mapping) || size > MAX_TRANSIENT_UPLOAD) {
        staging->storage = vulkan_buffer_storage_create(recorder->screen, size + skew, place_staging(mapping));
        return staging->storage != NULL;
    }

    vulkan_transient transient;
    if (!vulkan_begin_command(recorder) ||
        !vulkan_reserve_transient(recorder, size + skew, (VkDeviceSize)STAGING_ALIGNMENT, &transient))
        return false;
    staging->storage = pipe_object_acquire(transient.storage);
    staging->offset += transient.offset;
    return true;
}

bool vulkan_wait_for_download(vulkan_recorder *recorder, vulkan_storage *storage)
{
    vulkan_wait_for(recorder, &storage->object, true, PIPE_WAIT_FOREVER);
    return vulkan_show_to_host(recorder->screen, &storage->allocation);
}

static void free_staging(pipe_mapping *mapping)
{
    if (!mapping->staging)
        return;
    pipe_object_release(mapping->staging->storage);
    free(mapping->staging->converted);
    free(mapping->staging);
    mapping->staging = NULL;
}

static bool maps_buffer(const pipe_mapping *mapping)
{
    return mapping->resource->desc.target == PIPE_TARGET_BUFFER;
}

bool vulkan_map(pipe_context *pipe, pipe_mapping *mapping)
{
    vulkan_recorder *recorder = vulkan_recorder_of(pipe);
    mapping->staging = NULL;
    if (!vulkan_is_ours(recorder->screen))
        return false;
    bool is_mapped =
        maps_buffer(mapping) ? vulkan_map_buffer(recorder, mapping) : vulkan_map_texture(recorder, mapping);
    if (!is_mapped) {
        free_staging(mapping);
        return false;
    }
    atomic_fetch_add(&vulkan_resource_of(mapping->resource)->mappings, 1);
    if (mapping->flags & PIPE_MAP_WRITE)
        atomic_store_explicit(&vulkan_resource_of(mapping->resource)->version, 0, memory_order_relaxed);
    return true;
}

static bool write_back(vulkan_recorder *recorder, const pipe_mapping *mapping)
{
    if (!mapping->staging || !(mapping->flags & PIPE_MAP_WRITE))
        return true;
    if (!vulkan_is_ours(recorder->screen))
        return false;
    return maps_buffer(mapping) ? vulkan_write_back_buffer(recorder, mapping)
                                : vulkan_write_back_texture(recorder, mapping);
}

bool vulkan_unmap(pipe_context *pipe, pipe_mapping *mapping)
{
    bool is_written = write_back(vulkan_recorder_of(pipe), mapping);
    free_staging(mapping);
    atomic_fetch_sub(&vulkan_resource_of(mapping->resource)->mappings, 1);
    return is_written;
}
