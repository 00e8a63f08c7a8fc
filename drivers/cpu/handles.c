#include "drivers/cpu/handles.h"

#include <stdlib.h>

static void destroy_handle(void *object)
{
    resident_handle *handle = object;
    atomic_fetch_sub(&cpu_resource_of(handle->view->resource)->mappings, 1);
    pipe_object_release(handle->view);
    pipe_object_release(handle->sampler);
    free(handle);
}

static resident_handle *create_handle(pipe_context *pipe, pipe_view *view, pipe_sampler *sampler, bool is_written)
{
    resident_handle *handle = calloc(1, sizeof(*handle));
    if (!handle)
        return NULL;

    /* The handle keeps the address of the texels, as a mapping does. */
    cpu_resource_use(pipe, view->resource);
    atomic_fetch_add(&cpu_resource_of(view->resource)->mappings, 1);
    pipe_object_init(&handle->object, destroy_handle);
    handle->view = pipe_object_exchange(NULL, view);
    handle->sampler = pipe_object_exchange(NULL, sampler);
    handle->is_written = is_written;
    handle->key = make_sampler_key(view, sampler);
    describe_texture(view, sampler, &handle->texture);
    return handle;
}

static void destroy_table(void *object)
{
    handle_table *table = object;
    for (uint32_t i = 0; i < table->capacity; i++)
        pipe_object_release(table->handles[i]);
    pipe_object_release(table->kernels);
    free(table);
}

/* Leaves the context with a table that has this many places, and that no scene holds. */
static bool own_table(cpu_context *ctx, uint32_t count)
{
    handle_table *old = ctx->handles;
    uint32_t old_capacity = old ? old->capacity : 0;
    if (old && count <= old_capacity && atomic_load(&old->object.references.owners) == 1)
        return true;

    size_t capacity = count <= old_capacity ? old_capacity : MIN(count + (size_t)count / 4, UINT32_MAX);
    handle_table *table = calloc(1, sizeof(*table) + capacity * sizeof(resident_handle *));
    if (!table)
        return false;
    table->kernels = old ? pipe_object_exchange(NULL, old->kernels) : lookup_kernels_create();
    if (!table->kernels) {
        free(table);
        return false;
    }
    pipe_object_init(&table->object, destroy_table);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        table->handles[i] = pipe_object_exchange(NULL, old->handles[i]);
    pipe_object_release(old);
    ctx->handles = table;
    return true;
}

bool cpu_set_handle(pipe_context *pipe, uint32_t index, pipe_view *view, pipe_sampler *sampler, bool is_written)
{
    cpu_context *ctx = cpu_context_of(pipe);
    const resident_handle *old = find_resident_handle(ctx->handles, index);
    if (old ? old->view == view && old->sampler == sampler && old->is_written == is_written : !view)
        return true;

    resident_handle *handle = view ? create_handle(pipe, view, sampler, is_written) : NULL;
    if ((view && !handle) || !own_table(ctx, index + 1)) {
        pipe_object_release(handle);
        return false;
    }
    pipe_object_release(ctx->handles->handles[index]);
    ctx->handles->handles[index] = handle;
    ctx->stale |= STALE_ALL_RESOURCES;
    return true;
}

static bool hold_storages(cpu_scene *scene, const handle_table *table, bool stores)
{
    for (uint32_t i = 0; i < table->capacity; i++) {
        const resident_handle *handle = table->handles[i];
        if (!handle)
            continue;
        scene_access access = SCENE_READS | (stores && handle->is_written ? SCENE_WRITES | SCENE_STORES : 0);
        if (!scene_hold(scene, cpu_resource_of(handle->view->resource)->storage, access))
            return false;
    }
    return true;
}

bool snapshot_handles(cpu_context *ctx, shader_stage stage, kernel_resources *resources)
{
    if (!ctx->handles && !own_table(ctx, 0))
        return false;
    resources->handles = ctx->handles;
    if (stage == STAGE_COMPUTE)
        return true;

    bool stores = stage == STAGE_FRAGMENT && cpu_shader_usage(ctx->stages[stage].shader)->writes_handles;
    if (!stores && scene_access_of(ctx->scene, ctx->handles))
        return true;
    return hold_storages(ctx->scene, ctx->handles, stores) && scene_hold(ctx->scene, ctx->handles, SCENE_KEEPS);
}

void wait_for_handles(cpu_context *ctx)
{
    for (uint32_t i = 0; ctx->handles && i < ctx->handles->capacity; i++) {
        if (ctx->handles->handles[i])
            cpu_resource_synchronize(&ctx->base, ctx->handles->handles[i]->view->resource, false);
    }
}
