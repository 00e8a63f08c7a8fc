/* A span is one Vulkan query, which is used once. Only the context's thread may call. */
#pragma once

#include "drivers/vulkan/recorder.h"

typedef struct vulkan_context vulkan_context;

/* The things that the device can count at one time. */
typedef enum vulkan_counter {
    VULKAN_COUNT_SAMPLES,
    /* A value for each VkQueryPipelineStatisticFlagBits. */
    VULKAN_COUNT_STATISTICS,
    /* It is only opened, and gives the device's clock. */
    VULKAN_COUNT_TIME,
    /* These two have one for each stream. */
    VULKAN_COUNT_GENERATED,
    VULKAN_COUNT_RECORDED = VULKAN_COUNT_GENERATED + PIPE_MAX_STREAMS,
    VULKAN_COUNTER_COUNT = VULKAN_COUNT_RECORDED + PIPE_MAX_STREAMS,
} vulkan_counter;

#define VULKAN_STATISTIC_COUNT 11

/* The values of VULKAN_COUNT_RECORDED. */
enum {
    VULKAN_PRIMITIVES_RECORDED,
    VULKAN_PRIMITIVES_MADE,
};

/* It holds a reference to each of its two objects. */
typedef struct vulkan_span {
    struct vulkan_span_pool *pool;
    uint32_t index;
    /* Is idle once the span's batch has finished. A pool serves many batches, so it cannot tell. */
    vulkan_object *batch_mark;
} vulkan_span;

typedef struct vulkan_span_source {
    struct vulkan_span_pool *pools[VULKAN_COUNTER_COUNT];
    /* Of the open batch, or NULL. */
    vulkan_object *batch_mark;
} vulkan_span_source;

void vulkan_end_span_batch(vulkan_span_source *source);
void vulkan_span_source_finish(vulkan_span_source *source);

/* Follows vulkan_begin_command(), and lets the command open one span of this counter. False when out of memory. */
bool vulkan_reserve_span(vulkan_context *ctx, vulkan_counter counter);
vulkan_span vulkan_open_span(vulkan_context *ctx, vulkan_counter counter);
void vulkan_close_span(vulkan_context *ctx, const vulkan_span *span);

vulkan_span vulkan_copy_span(const vulkan_span *span);
void vulkan_release_span(const vulkan_span *span);

/* Has the device write the one value of a span that is closed. False when out of memory. */
bool vulkan_store_span(vulkan_context *ctx, const vulkan_span *span, const pipe_buffer_range *range);

/* Returns whether the values were ready. Those of a lost device are zeros. */
bool vulkan_read_span(vulkan_context *ctx, const vulkan_span *span, bool wait, uint64_t values[VULKAN_STATISTIC_COUNT]);
