#include "drivers/vulkan/context.h"

#include <stdlib.h>

#include "drivers/vulkan/draw/draw.h"
#include "drivers/vulkan/draw/shared.h"
#include "drivers/vulkan/transfer.h"

static vulkan_context *context_of_recorder(vulkan_recorder *recorder)
{
    return CONTAINER_OF(recorder, vulkan_context, recorder);
}

static void end_rendering(vulkan_recorder *recorder)
{
    vulkan_pause_queries(context_of_recorder(recorder));
}

/* The next command buffer inherits no state, and this one's transient memory goes with it. */
static void end_batch(vulkan_recorder *recorder)
{
    vulkan_context *ctx = context_of_recorder(recorder);
    vulkan_end_span_batch(&ctx->spans);
    ctx->batch_number++;
    ctx->stale |= VULKAN_STALE_ALL & ~(VULKAN_STALE_PROGRAM | VULKAN_STALE_PIPELINE);
    ctx->recorded = (vulkan_recorded_state){0};
    ctx->descriptors.copied_stages = 0;
    memset(ctx->descriptors.bound, 0, sizeof(ctx->descriptors.bound));
}

static void destroy_context(pipe_context *pipe)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    vulkan_finish_blits(pipe);
    pipe_uploader_free(&ctx->uploader);
    vulkan_forget_conversions(&ctx->conversions);
    pipe_resource_release(ctx->condition.result);
    vulkan_unbind_all(pipe);
    vulkan_recorder_finish(&ctx->recorder);

    for (size_t i = 0; i < ARRAY_SIZE(ctx->clear_shaders); i++)
        pipe_object_release(ctx->clear_shaders[i]);
    vulkan_span_source_finish(&ctx->spans);
    vulkan_free_descriptor_pools(&ctx->descriptors);
    vulkan_program_table_finish(&ctx->programs);
    vulkan_save_pipeline_cache(ctx->screen);
    free(ctx);
}

pipe_context *vulkan_context_create(pipe_screen *screen)
{
    vulkan_context *ctx = vulkan_is_lost(vulkan_screen_of(screen)) ? NULL : calloc(1, sizeof(*ctx));
    if (!ctx)
        return NULL;
    ctx->base = (pipe_context){
        .screen = screen,
        .destroy = destroy_context,
        .bind_stream_targets = vulkan_bind_stream_targets,
        .draw = vulkan_draw,
        .dispatch = vulkan_dispatch,
        .clear = vulkan_clear,
        .draw_indirect = vulkan_draw_indirect,
        .dispatch_indirect = vulkan_dispatch_indirect,
        .set_condition = vulkan_set_condition,
    };
    ctx->screen = vulkan_screen_of(screen);
    ctx->batch_number = 1;
    ctx->stale = VULKAN_STALE_ALL;
    ctx->bound.dynamic.sample_mask = UINT32_MAX;
    ctx->uploader.pipe = &ctx->base;
    list_init(&ctx->descriptors.pools);

    ctx->recorder = (vulkan_recorder){.screen = ctx->screen, .end_rendering = end_rendering, .end_batch = end_batch};
    vulkan_recorder_init(&ctx->recorder);
    vulkan_init_binding_functions(&ctx->base);
    vulkan_init_query_functions(&ctx->base);
    vulkan_init_transfer_functions(&ctx->base);
    return &ctx->base;
}
