/* Maps buffers. A write to one that the device is using renames it or is queued, and waits only if it can do neither.
 */
#include "drivers/vulkan/transfer/copy.h"
#include "drivers/vulkan/transfer/mapping.h"

/* Copying this much takes about as long as ending a render pass for a queued write does. */
#define MAX_COPIED_RENAME (64u << 10)
/* A buffer up to this size that is replaced while in use is being streamed, and moves to the host's memory. */
#define MAX_STREAMED_SIZE (8u << 20)

static bool map_staging(vulkan_recorder *recorder, pipe_mapping *mapping, vulkan_storage *storage)
{
    const pipe_box *box = &mapping->box;
    if (!vulkan_create_staging(recorder, mapping, MAX(box->width, 1), box->x % VULKAN_MAP_ALIGNMENT))
        return false;

    pipe_staging *staging = mapping->staging;
    mapping->data = staging_data(staging);
    if (!mapping_needs_contents(mapping))
        return true;
    return vulkan_copy_bytes(recorder, staging->storage, staging->offset, storage, box->x, box->width) &&
           vulkan_wait_for(recorder, &staging->storage->object, true, PIPE_WAIT_FOREVER);
}

static bool rename_if_it_pays(vulkan_recorder *recorder, const pipe_mapping *mapping, vulkan_storage *storage)
{
    uint32_t size = mapping->resource->desc.width;
    bool discards_all = mapping->flags & PIPE_MAP_DISCARD_ALL ||
                        (mapping->flags & PIPE_MAP_DISCARD_BOX && (uint32_t)mapping->box.width == size);
    bool pays = storage->allocation.data
                    ? discards_all || (size <= MAX_COPIED_RENAME && vulkan_is_idle(recorder, &storage->object, true))
                    : discards_all && size <= MAX_STREAMED_SIZE;
    return pays && vulkan_resource_rename(mapping->resource, recorder, !discards_all);
}

/*
 * A persistent mapping must be the buffer itself. And after PIPE_MAP_DISCARD_ALL, callers write the rest of the buffer
 * unsynchronised, so earlier commands must be done with it.
 */
static bool can_queue_write(const pipe_mapping *mapping)
{
    return !mapping_needs_contents(mapping) && !(mapping->flags & PIPE_MAP_DISCARD_ALL) &&
           !(mapping->resource->desc.usage & PIPE_USAGE_PERSISTENT);
}

bool vulkan_map_buffer(vulkan_recorder *recorder, pipe_mapping *mapping)
{
    vulkan_storage *storage = vulkan_resource_claim(mapping->resource, recorder);
    bool writes = mapping->flags & PIPE_MAP_WRITE;
    bool is_ready = (mapping->flags & PIPE_MAP_UNSYNCHRONIZED && !(mapping->flags & PIPE_MAP_DISCARD_ALL)) ||
                    vulkan_is_idle(recorder, &storage->object, !writes);
    if (!is_ready && writes && rename_if_it_pays(recorder, mapping, storage)) {
        storage = vulkan_resource_claim(mapping->resource, recorder);
        is_ready = true;
    }
    if (!storage->allocation.data || (!is_ready && can_queue_write(mapping)))
        return map_staging(recorder, mapping, storage);

    if (!is_ready)
        vulkan_wait_for(recorder, &storage->object, !writes, PIPE_WAIT_FOREVER);
    mapping->data = storage->allocation.data + mapping->box.x;
    return true;
}

void vulkan_write_back_buffer(vulkan_recorder *recorder, const pipe_mapping *mapping)
{
    vulkan_copy_bytes(recorder, vulkan_resource_claim(mapping->resource, recorder), mapping->box.x,
                      mapping->staging->storage, mapping->staging->offset, mapping->box.width);
}
