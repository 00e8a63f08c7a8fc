/*
 * A Vulkan query cannot outlast a render pass, and only one of each type may run. So the device counts in short spans,
 * which all active queries of that type share, and a query's result is the sum over its spans.
 */
#pragma once

#include "drivers/vulkan/draw/span.h"

typedef struct vulkan_query_state {
    pipe_query *active[PIPE_QUERY_TYPE_COUNT];
    /* A bit for each pipe_query_type that is active and that the device counts. */
    uint32_t counted_types;
    /* A bit for each vulkan_counter whose span is open. */
    uint32_t running;
    vulkan_span spans[VULKAN_COUNTER_COUNT];
} vulkan_query_state;

void vulkan_init_query_functions(pipe_context *pipe);

/* Follows vulkan_begin_command(), and makes sure that resuming cannot fail. False when out of memory. */
bool vulkan_prepare_queries(vulkan_context *ctx);
/* Just before a draw or a dispatch: opens the spans that active queries need. */
void vulkan_resume_queries(vulkan_context *ctx);
/* Closes them. */
void vulkan_pause_queries(vulkan_context *ctx);

/* Adds to the active query of that type, if there is one. */
void vulkan_add_to_query(vulkan_context *ctx, pipe_query_type type, uint64_t amount);
