/* The calling thread's access to resources that scenes may be using. */
#include "drivers/cpu/context.h"
#include "drivers/cpu/scheduler.h"
#include "util/fork_guard.h"

/* Copying this much takes about as long as finishing a light scene early does. */
#define MAX_COPIED_RENAME ((size_t)1 << 20)

void cpu_resource_change_user(pipe_context *pipe, cpu_resource *resource)
{
    cpu_screen *screen = cpu_context_of(pipe)->screen;
    fork_guard_enter();
    pthread_mutex_lock(&screen->rename_lock);
    atomic_store(&resource->user, atomic_load(&resource->user) ? (const void *)resource : pipe);
    pthread_mutex_unlock(&screen->rename_lock);
    fork_guard_leave();
}

void cpu_resource_synchronize(pipe_context *pipe, pipe_resource *resource, bool writes)
{
    cpu_resource_use(pipe, resource);
    cpu_context *ctx = cpu_context_of(pipe);
    cpu_storage *storage = cpu_resource_of(resource)->storage;
    if (unsubmitted_access(ctx, storage) & (writes ? SCENE_READS | SCENE_WRITES : SCENE_WRITES))
        cpu_submit_scene(ctx);
    scheduler_wait(ctx->screen, atomic_load(writes ? &storage->last_use : &storage->last_write), THREAD_POOL_FOREVER);

    if (writes && storage->has_memos) {
        memset(storage->memos, 0, storage->memo_count * sizeof(tile_memo));
        storage->has_memos = false;
    }
}

/* Whether unfinished work reads the storage, and none writes it. */
static bool is_only_read(const cpu_context *ctx, cpu_storage *storage)
{
    uint64_t finished = atomic_load(&ctx->screen->finished_scenes);
    uint32_t access = unsubmitted_access(ctx, storage);
    if ((access & SCENE_WRITES) || atomic_load(&storage->last_write) > finished)
        return false;
    return access || atomic_load(&storage->last_use) > finished;
}

static rename_contents contents_after_rename(const pipe_mapping *mapping)
{
    pipe_box whole = pipe_level_box(mapping->resource, 0);
    bool is_whole = mapping->resource->desc.target == PIPE_TARGET_BUFFER
                        ? mapping->box.width == whole.width
                        : mapping->resource->desc.levels == 1 && memcmp(&mapping->box, &whole, sizeof(whole)) == 0;
    if (is_whole && (mapping->flags & (PIPE_MAP_DISCARD_ALL | PIPE_MAP_DISCARD_BOX)))
        return RENAME_TO_ANYTHING;
    return mapping->flags & PIPE_MAP_DISCARD_ALL ? RENAME_TO_ZEROS : RENAME_TO_COPY;
}

static void rename_if_it_pays(cpu_context *ctx, const pipe_mapping *mapping)
{
    cpu_resource *resource = cpu_resource_of(mapping->resource);
    rename_contents contents = contents_after_rename(mapping);
    bool is_pinned = (resource->base.desc.usage & PIPE_USAGE_PERSISTENT) || atomic_load(&resource->mappings);
    if (is_pinned || (contents == RENAME_TO_COPY && resource->size > MAX_COPIED_RENAME) ||
        !is_only_read(ctx, resource->storage))
        return;

    fork_guard_enter();
    pthread_mutex_lock(&ctx->screen->rename_lock);
    bool is_renamed = atomic_load(&resource->user) == ctx && cpu_resource_rename(resource, contents);
    pthread_mutex_unlock(&ctx->screen->rename_lock);
    fork_guard_leave();
    if (!is_renamed)
        return;

    ctx->stale |= STALE_ATTRIBUTES | STALE_ALL_RESOURCES;
    /* The scene is now all that keeps the old storage. */
    if (ctx->scene)
        ctx->scene->bytes_used += resource->size;
}

static uint8_t *address_of(const cpu_resource *resource, unsigned level, const int32_t origin[3], unsigned sample)
{
    if (resource->base.desc.target == PIPE_TARGET_BUFFER)
        return resource->storage->data + origin[0];
    return cpu_resource_image(resource, level, origin[2], sample) +
           (size_t)origin[1] * resource->levels[level].row_pitch +
           format_row_bytes(resource->base.desc.format, origin[0]);
}

static bool map(pipe_context *pipe, pipe_mapping *mapping)
{
    cpu_resource *resource = cpu_resource_of(mapping->resource);
    bool writes = mapping->flags & PIPE_MAP_WRITE;
    cpu_resource_use(pipe, mapping->resource);
    if (!(mapping->flags & PIPE_MAP_UNSYNCHRONIZED) || (mapping->flags & PIPE_MAP_DISCARD_ALL) ||
        resource->storage->memos) {
        if (writes)
            rename_if_it_pays(cpu_context_of(pipe), mapping);
        cpu_resource_synchronize(pipe, mapping->resource, writes);
    }

    const pipe_box *box = &mapping->box;
    mapping->data = address_of(resource, mapping->level, (int32_t[]){box->x, box->y, box->z}, 0);
    mapping->row_stride = resource->levels[mapping->level].row_pitch;
    mapping->layer_stride = resource->levels[mapping->level].image_pitch;
    atomic_fetch_add(&resource->mappings, 1);
    return true;
}

static bool unmap(UNUSED pipe_context *pipe, pipe_mapping *mapping)
{
    atomic_fetch_sub(&cpu_resource_of(mapping->resource)->mappings, 1);
    return true;
}

static bool copy(pipe_context *pipe, pipe_resource *destination, unsigned destination_level,
                 const int32_t destination_origin[3], pipe_resource *source, unsigned source_level, const pipe_box *box)
{
    cpu_resource_synchronize(pipe, source, false);
    cpu_resource_synchronize(pipe, destination, true);
    const cpu_resource *from = cpu_resource_of(source);
    const cpu_resource *to = cpu_resource_of(destination);
    if (source->desc.target == PIPE_TARGET_BUFFER) {
        memmove(to->storage->data + destination_origin[0], from->storage->data + box->x, box->width);
        return true;
    }

    size_t row_bytes = format_row_bytes(source->desc.format, box->width);
    for (int32_t z = 0; z < box->depth; z++) {
        for (unsigned sample = 0; sample < source->desc.samples; sample++) {
            for (int32_t y = 0; y < box->height; y++) {
                int32_t to_origin[3] = {destination_origin[0], destination_origin[1] + y, destination_origin[2] + z};
                int32_t from_origin[3] = {box->x, box->y + y, box->z + z};
                memmove(address_of(to, destination_level, to_origin, sample),
                        address_of(from, source_level, from_origin, sample), row_bytes);
            }
        }
    }
    return true;
}

void cpu_init_transfer_functions(pipe_context *pipe)
{
    pipe->map = map;
    pipe->unmap = unmap;
    pipe->copy = copy;
}
