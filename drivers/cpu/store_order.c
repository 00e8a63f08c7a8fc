/* Orders the stores of shaders after the earlier work that uses the same resources. */
#include "drivers/cpu/handles.h"

/*
 * Scenes render one after another, so a fragment shader's stores need only a scene in which nothing else uses the
 * resource. Any other stage runs at once, and the caller finishes its work, so nothing later has to wait for it.
 */
static void prepare_resource_for_stores(cpu_context *ctx, shader_stage stage, pipe_resource *resource)
{
    cpu_storage *storage = cpu_resource_of(resource)->storage;
    uint32_t access = ctx->scene ? scene_access_of(ctx->scene, storage) : 0;
    if (stage == STAGE_FRAGMENT && (access & SCENE_STORES))
        return;
    if (stage != STAGE_FRAGMENT || storage->has_memos)
        cpu_resource_synchronize(&ctx->base, resource, true);
    else if (access)
        cpu_submit_scene(ctx);
}

void prepare_for_stores(cpu_context *ctx, shader_stage stage)
{
    if (!has_side_effects(ctx, stage))
        return;
    const stage_bindings *bindings = &ctx->stages[stage];
    const nir_usage *usage = cpu_shader_usage(bindings->shader);
    bits_foreach (index, usage->written_storage_buffers) {
        if (bindings->storage[index].buffer)
            prepare_resource_for_stores(ctx, stage, bindings->storage[index].buffer);
    }
    bits_foreach (unit, usage->written_image_units) {
        if (bindings->images[unit])
            prepare_resource_for_stores(ctx, stage, bindings->images[unit]->resource);
    }
    for (uint32_t i = 0; usage->writes_handles && ctx->handles && i < ctx->handles->capacity; i++) {
        const resident_handle *handle = ctx->handles->handles[i];
        if (handle && handle->is_written)
            prepare_resource_for_stores(ctx, stage, handle->view->resource);
    }
}
