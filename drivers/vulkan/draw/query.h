/*
 * A Vulkan query cannot outlast a render pass, and only one of each type may run. So the device counts in short spans,
 * which all active queries of that type share, and a query's result is the sum over its spans.
 */
#pragma once

#include "drivers/vulkan/draw/clock.h"
#include "drivers/vulkan/draw/span.h"

/* Of all types, these alone count a draw again that is run a second time for other fragments. */
#define VULKAN_FRAGMENT_QUERIES (BIT(PIPE_QUERY_SAMPLES_PASSED) | BIT(PIPE_QUERY_FRAGMENT_INVOCATIONS))
#define VULKAN_GEOMETRY_SHADER_QUERIES (BIT(PIPE_QUERY_GEOMETRY_INVOCATIONS) | BIT(PIPE_QUERY_GEOMETRY_PRIMITIVES))

typedef struct vulkan_query_state {
    pipe_query *active[PIPE_QUERY_TYPE_COUNT];
    /* A bit for each pipe_query_type that is active and that the device counts. */
    uint32_t counted_types;
    /* Those of them that count the current command. */
    uint32_t counting_types;
    /* What stands in for the primitives that it generates, on a device that cannot count those. */
    VkQueryPipelineStatisticFlagBits generated_statistic;
    /* A bit for each vulkan_counter whose span is open. */
    uint32_t running;
    vulkan_span spans[VULKAN_COUNTER_COUNT];
    vulkan_calibration calibration;
} vulkan_query_state;

void vulkan_init_query_functions(pipe_context *pipe);

/* Whether the device counts the primitives that a stream generates, with or without rasterising or recording them. */
bool vulkan_counts_generated(const vulkan_screen *screen, unsigned stream);

/*
 * Follows vulkan_begin_command(), and makes sure that resuming cannot fail. `types` has a bit for each pipe_query_type
 * that is to count the command. False when out of memory.
 */
bool vulkan_prepare_queries(vulkan_context *ctx, uint32_t types);
/* Just before a draw or a dispatch: opens the spans that active queries need. */
void vulkan_resume_queries(vulkan_context *ctx);
/* Closes them. */
void vulkan_pause_queries(vulkan_context *ctx);

/* These add to the active query of that type, if there is one. The span is of VULKAN_COUNT_RECORDED. */
void vulkan_add_to_query(vulkan_context *ctx, pipe_query_type type, uint64_t amount);
bool vulkan_add_span_to_query(vulkan_context *ctx, pipe_query_type type, const vulkan_span *span);
