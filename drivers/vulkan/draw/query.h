/*
 * A Vulkan query cannot outlast a render pass, and only one of each type may run. So the device counts in short spans,
 * which all active queries of that type share, and a query's result is the sum over its spans.
 */
#pragma once

#include "drivers/vulkan/recorder.h"

typedef struct vulkan_context vulkan_context;

/* The things that the device can count at one time. */
typedef enum vulkan_counter {
    VULKAN_COUNT_SAMPLES,
    VULKAN_COUNT_STATISTICS,
    VULKAN_COUNT_TIME,
    /* These two have one for each stream. */
    VULKAN_COUNT_GENERATED,
    VULKAN_COUNT_RECORDED = VULKAN_COUNT_GENERATED + PIPE_MAX_STREAMS,
    VULKAN_COUNTER_COUNT = VULKAN_COUNT_RECORDED + PIPE_MAX_STREAMS,
} vulkan_counter;

/* One Vulkan query. It holds a reference to its pool. */
typedef struct vulkan_span {
    struct vulkan_query_pool *pool;
    uint32_t index;
} vulkan_span;

typedef struct vulkan_query_state {
    pipe_query *active[PIPE_QUERY_TYPE_COUNT];
    /* A bit for each pipe_query_type that is active and that the device counts. */
    uint32_t counted_types;
    /* A bit for each vulkan_counter whose span is open. */
    uint32_t running;
    vulkan_span spans[VULKAN_COUNTER_COUNT];
    /* Where each counter's next span comes from. */
    struct vulkan_query_pool *pools[VULKAN_COUNTER_COUNT];
    /* Stands for the open batch, which keeps it; or NULL. */
    vulkan_object *batch_mark;
} vulkan_query_state;

void vulkan_init_query_functions(pipe_context *pipe);
void vulkan_finish_queries(vulkan_query_state *state);

/* Just before a draw or a dispatch: opens the spans that active queries need. False when out of memory. */
bool vulkan_resume_queries(vulkan_context *ctx);
/* Closes them. */
void vulkan_pause_queries(vulkan_context *ctx);

/* Adds to the active query of that type, if there is one. */
void vulkan_add_to_query(vulkan_context *ctx, pipe_query_type type, uint64_t amount);
