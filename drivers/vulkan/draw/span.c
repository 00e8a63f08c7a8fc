#include "drivers/vulkan/draw/span.h"

#include <stdlib.h>

#include "drivers/vulkan/context.h"

#define POOL_SPANS 128

typedef struct vulkan_span_pool {
    vulkan_object object;
    vulkan_screen *screen;
    VkQueryPool handle;
    vulkan_counter counter;
    uint32_t used;
} vulkan_span_pool;

static VkQueryType query_type(vulkan_counter counter)
{
    static const VkQueryType types[] = {
        [VULKAN_COUNT_SAMPLES] = VK_QUERY_TYPE_OCCLUSION,
        [VULKAN_COUNT_STATISTICS] = VK_QUERY_TYPE_PIPELINE_STATISTICS,
        [VULKAN_COUNT_TIME] = VK_QUERY_TYPE_TIMESTAMP,
    };
    if (counter >= VULKAN_COUNT_RECORDED)
        return VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT;
    return counter >= VULKAN_COUNT_GENERATED ? VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT : types[counter];
}

static unsigned stream_of(vulkan_counter counter)
{
    return counter >= VULKAN_COUNT_GENERATED ? (counter - VULKAN_COUNT_GENERATED) % PIPE_MAX_STREAMS : 0;
}

static void destroy_pool(void *object)
{
    vulkan_span_pool *pool = object;
    pool->screen->vk.DestroyQueryPool(pool->screen->device, pool->handle, NULL);
    free(pool);
}

static vulkan_span_pool *create_pool(vulkan_screen *screen, vulkan_counter counter)
{
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = query_type(counter),
        .queryCount = POOL_SPANS,
        .pipelineStatistics = counter == VULKAN_COUNT_STATISTICS ? low_bits(VULKAN_STATISTIC_COUNT) : 0,
    };
    vulkan_span_pool *pool = calloc(1, sizeof(*pool));
    if (!pool || !vulkan_check(screen, screen->vk.CreateQueryPool(screen->device, &info, NULL, &pool->handle))) {
        free(pool);
        return NULL;
    }
    screen->vk.ResetQueryPool(screen->device, pool->handle, 0, POOL_SPANS);
    vulkan_object_init(&pool->object, destroy_pool);
    pool->screen = screen;
    pool->counter = counter;
    return pool;
}

void vulkan_end_span_batch(vulkan_span_source *source)
{
    pipe_object_release(source->batch_mark);
    source->batch_mark = NULL;
}

void vulkan_span_source_finish(vulkan_span_source *source)
{
    vulkan_end_span_batch(source);
    for (vulkan_counter counter = 0; counter < VULKAN_COUNTER_COUNT; counter++)
        pipe_object_release(source->pools[counter]);
}

bool vulkan_reserve_span(vulkan_context *ctx, vulkan_counter counter)
{
    vulkan_span_source *source = &ctx->spans;
    vulkan_span_pool **pool = &source->pools[counter];
    if (!*pool || (*pool)->used == POOL_SPANS) {
        pipe_object_release(*pool);
        *pool = create_pool(ctx->screen, counter);
    }
    if (!source->batch_mark) {
        source->batch_mark = malloc(sizeof(vulkan_object));
        if (source->batch_mark)
            vulkan_object_init(source->batch_mark, free);
    }
    if (!*pool || !source->batch_mark)
        return false;
    vulkan_keep(&ctx->recorder, &(*pool)->object);
    vulkan_keep(&ctx->recorder, source->batch_mark);
    return true;
}

vulkan_span vulkan_open_span(vulkan_context *ctx, vulkan_counter counter)
{
    const vulkan_screen *screen = ctx->screen;
    VkCommandBuffer commands = ctx->recorder.commands;
    vulkan_span_pool *pool = ctx->spans.pools[counter];
    vulkan_span span = {pool, pool->used++, ctx->spans.batch_mark};
    bool is_precise = counter == VULKAN_COUNT_SAMPLES && screen->features.core.occlusionQueryPrecise;
    if (counter == VULKAN_COUNT_TIME)
        screen->vk.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool->handle, span.index);
    else if (stream_of(counter))
        screen->vk.CmdBeginQueryIndexedEXT(commands, pool->handle, span.index, 0, stream_of(counter));
    else
        screen->vk.CmdBeginQuery(commands, pool->handle, span.index, is_precise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    return vulkan_copy_span(&span);
}

void vulkan_close_span(vulkan_context *ctx, const vulkan_span *span)
{
    const vulkan_span_pool *pool = span->pool;
    if (stream_of(pool->counter))
        ctx->screen->vk.CmdEndQueryIndexedEXT(ctx->recorder.commands, pool->handle, span->index,
                                              stream_of(pool->counter));
    else
        ctx->screen->vk.CmdEndQuery(ctx->recorder.commands, pool->handle, span->index);
}

vulkan_span vulkan_copy_span(const vulkan_span *span)
{
    return (vulkan_span){pipe_object_acquire(span->pool), span->index, pipe_object_acquire(span->batch_mark)};
}

void vulkan_release_span(const vulkan_span *span)
{
    pipe_object_release(span->pool);
    pipe_object_release(span->batch_mark);
}

bool vulkan_store_span(vulkan_context *ctx, const vulkan_span *span, const pipe_buffer_range *range)
{
    vulkan_recorder *recorder = &ctx->recorder;
    if (!vulkan_begin_command(recorder))
        return false;
    vulkan_keep(recorder, &span->pool->object);
    VkBuffer buffer = vulkan_use_resource(recorder, range->buffer, VULKAN_WRITE)->buffer;
    if (!vulkan_order_transfer(recorder))
        return false;
    VkQueryResultFlags flags =
        VK_QUERY_RESULT_WAIT_BIT | (range->size == sizeof(uint64_t) ? VK_QUERY_RESULT_64_BIT : 0);
    ctx->screen->vk.CmdCopyQueryPoolResults(recorder->commands, span->pool->handle, span->index, 1, buffer,
                                            range->offset, range->size, flags);
    return true;
}

bool vulkan_read_span(vulkan_context *ctx, const vulkan_span *span, bool wait, uint64_t values[VULKAN_STATISTIC_COUNT])
{
    vulkan_screen *screen = ctx->screen;
    if (!vulkan_wait_for(&ctx->recorder, span->batch_mark, false, wait ? PIPE_WAIT_FOREVER : 0))
        return false;
    size_t size = VULKAN_STATISTIC_COUNT * sizeof(*values);
    memset(values, 0, size);
    if (!screen->queue.is_lost) {
        vulkan_check(screen,
                     screen->vk.GetQueryPoolResults(screen->device, span->pool->handle, span->index, 1, size, values,
                                                    size, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    }
    return true;
}
