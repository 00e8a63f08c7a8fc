/*
 * Maps buffers. A write to one that the device is using renames it or is queued, and waits only if it can do neither.
 * One in the device's own memory moves to the host's, for good, once it is clear that the host keeps coming back to it.
 */
#include "drivers/vulkan/transfer/copy.h"
#include "drivers/vulkan/transfer/mapping.h"
#include "drivers/vulkan/transfer/upload.h"

/* Copying this much takes about as long as ending a render pass for a queued write does. */
#define MAX_COPIED_RENAME (64u << 10)
/* A buffer up to this size that is replaced between draws is being streamed. */
#define MAX_STREAMED_SIZE (8u << 20)
/* Moving a buffer with its contents waits for the device once, which pays after this many maps that held it up. */
#define COSTLY_MAPS_BEFORE_MOVE 3
#define MAX_MOVED_SIZE (64u << 20)

static bool discards_all(const pipe_mapping *mapping)
{
    return mapping->flags & PIPE_MAP_DISCARD_ALL ||
           (mapping->flags & PIPE_MAP_DISCARD_BOX && (uint32_t)mapping->box.width == mapping->resource->desc.width);
}

static bool is_unsynchronized(const pipe_mapping *mapping)
{
    return mapping->flags & PIPE_MAP_UNSYNCHRONIZED && !(mapping->flags & PIPE_MAP_DISCARD_ALL);
}

static bool read_back(vulkan_recorder *recorder, vulkan_storage *destination, VkDeviceSize destination_offset,
                      vulkan_storage *source, pipe_box box)
{
    return vulkan_copy_bytes(recorder, destination, destination_offset, source, box.x, box.width) &&
           vulkan_wait_for_download(recorder, destination);
}

static bool map_staging(vulkan_recorder *recorder, pipe_mapping *mapping, vulkan_storage *storage)
{
    const pipe_box *box = &mapping->box;
    if (!vulkan_create_staging(recorder, mapping, MAX(box->width, 1), box->x % VULKAN_MAP_ALIGNMENT))
        return false;

    pipe_staging *staging = mapping->staging;
    mapping->data = staging_data(staging);
    if (!mapping_needs_contents(mapping))
        return true;
    if (atomic_load(&storage->was_used) || !(mapping->flags & PIPE_MAP_WRITE))
        return read_back(recorder, staging->storage, staging->offset, storage, *box);
    memset(mapping->data, 0, box->width);
    return true;
}

/* Gives the buffer new storage that the host can reach, if it may and memory allows. Returns what it has then. */
static vulkan_storage *rename_buffer(vulkan_recorder *recorder, const pipe_mapping *mapping, vulkan_storage *old)
{
    pipe_resource *buffer = mapping->resource;
    if (!vulkan_resource_may_rename(buffer, recorder))
        return old;
    vulkan_storage *storage = vulkan_buffer_storage_create(recorder->screen, buffer->desc.width, VULKAN_PLACE_HOST);
    if (!storage)
        return old;

    bool is_filled = true;
    if (!discards_all(mapping) && old->allocation.data)
        memcpy(storage->allocation.data, old->allocation.data, buffer->desc.width);
    else if (!discards_all(mapping))
        is_filled = read_back(recorder, storage, 0, old, pipe_level_box(buffer, 0));
    if (is_filled)
        vulkan_resource_rename(buffer, recorder, storage);
    pipe_object_release(storage);
    return vulkan_resource_claim(buffer, recorder);
}

/* Counts the map, if it would hold the device up. Writes count only between draws, since loading a buffer ends. */
static bool should_move_to_host(vulkan_recorder *recorder, const pipe_mapping *mapping, vulkan_storage *storage)
{
    uint32_t size = mapping->resource->desc.width;
    bool ends_pass = !vulkan_can_upload_early(recorder, storage, is_unsynchronized(mapping));
    if (discards_all(mapping))
        return ends_pass && size <= MAX_STREAMED_SIZE;

    bool would_gain = mapping_needs_contents(mapping) ? size <= MAX_MOVED_SIZE : ends_pass && size <= MAX_COPIED_RENAME;
    bool recurs = atomic_exchange(&storage->was_drawn_from, false) || mapping->flags & PIPE_MAP_READ;
    return would_gain && recurs && !atomic_load(&storage->was_drawn_to) &&
           atomic_fetch_add(&storage->costly_maps, 1) + 1 >= COSTLY_MAPS_BEFORE_MOVE;
}

static bool is_ready(vulkan_recorder *recorder, const pipe_mapping *mapping, vulkan_storage *storage)
{
    return is_unsynchronized(mapping) || vulkan_is_idle(recorder, &storage->object, !(mapping->flags & PIPE_MAP_WRITE));
}

static bool should_rename(vulkan_recorder *recorder, const pipe_mapping *mapping, vulkan_storage *storage)
{
    if (!storage->allocation.data)
        return should_move_to_host(recorder, mapping, storage);
    if (!(mapping->flags & PIPE_MAP_WRITE) || is_ready(recorder, mapping, storage))
        return false;
    return discards_all(mapping) ||
           (mapping->resource->desc.width <= MAX_COPIED_RENAME && vulkan_is_idle(recorder, &storage->object, true));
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
    if (should_rename(recorder, mapping, storage))
        storage = rename_buffer(recorder, mapping, storage);
    if (!storage->allocation.data)
        return map_staging(recorder, mapping, storage);

    if (!is_ready(recorder, mapping, storage)) {
        if (can_queue_write(mapping))
            return map_staging(recorder, mapping, storage);
        vulkan_wait_for(recorder, &storage->object, !(mapping->flags & PIPE_MAP_WRITE), PIPE_WAIT_FOREVER);
    }
    mapping->data = storage->allocation.data + mapping->box.x;
    return true;
}

bool vulkan_write_back_buffer(vulkan_recorder *recorder, const pipe_mapping *mapping)
{
    if (!mapping->box.width)
        return true;
    const VkBufferCopy copy = {
        .srcOffset = mapping->staging->offset, .dstOffset = mapping->box.x, .size = mapping->box.width};
    const vulkan_upload upload = {
        .destination = vulkan_resource_claim(mapping->resource, recorder),
        .staging = mapping->staging->storage,
        .start = copy.dstOffset,
        .end = copy.dstOffset + copy.size,
        .is_unsynchronized = is_unsynchronized(mapping),
    };
    VkCommandBuffer commands = vulkan_begin_upload(recorder, &upload);
    if (!commands)
        return false;
    recorder->screen->vk.CmdCopyBuffer(commands, upload.staging->buffer, upload.destination->buffer, 1, &copy);
    return true;
}
