#include <stdlib.h>

#include "drivers/vulkan/context.h"
#include "util/clock.h"

_Static_assert(PIPE_QUERY_TYPE_COUNT <= 32, "each type has a bit in counted_types");

/* For a query that the host keeps by itself. */
#define NO_COUNTER VULKAN_COUNTER_COUNT

struct pipe_query {
    pipe_query_type type;
    vulkan_counter counter;
    /* Which of a span's values counts. */
    unsigned value_index;
    /* Without the spans that were not read yet. */
    uint64_t result;
    vulkan_span *spans;
    uint32_t span_count;
    uint32_t span_capacity;
};

static const VkQueryPipelineStatisticFlagBits statistics[PIPE_QUERY_TYPE_COUNT] = {
    /* For a device that cannot count these by themselves. */
    [PIPE_QUERY_PRIMITIVES_GENERATED] = VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT,
    [PIPE_QUERY_VERTICES_SUBMITTED] = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT,
    [PIPE_QUERY_PRIMITIVES_SUBMITTED] = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT,
    [PIPE_QUERY_VERTEX_INVOCATIONS] = VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT,
    [PIPE_QUERY_TESS_CONTROL_PATCHES] = VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT,
    [PIPE_QUERY_TESS_EVALUATION_INVOCATIONS] =
        VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT,
    [PIPE_QUERY_GEOMETRY_INVOCATIONS] = VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT,
    [PIPE_QUERY_GEOMETRY_PRIMITIVES] = VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT,
    [PIPE_QUERY_CLIPPING_INPUTS] = VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT,
    [PIPE_QUERY_CLIPPING_OUTPUTS] = VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT,
    [PIPE_QUERY_FRAGMENT_INVOCATIONS] = VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
    [PIPE_QUERY_COMPUTE_INVOCATIONS] = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT,
};

static vulkan_counter counter_of(const vulkan_screen *screen, pipe_query_type type)
{
    const VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT *generated = &screen->features.primitives_generated;
    unsigned stream = type - PIPE_QUERY_PRIMITIVES_GENERATED;
    if (type == PIPE_QUERY_SAMPLES_PASSED)
        return VULKAN_COUNT_SAMPLES;
    if (type == PIPE_QUERY_TIME_ELAPSED && screen->queue.timestamp_bits)
        return VULKAN_COUNT_TIME;
    if (stream < MAX(screen->base.caps.max_streams, 1) && generated->primitivesGeneratedQueryWithRasterizerDiscard &&
        (stream == 0 || generated->primitivesGeneratedQueryWithNonZeroStreams))
        return VULKAN_COUNT_GENERATED + stream;
    return statistics[type] && screen->features.core.pipelineStatisticsQuery ? VULKAN_COUNT_STATISTICS : NO_COUNTER;
}

static pipe_query *create_query(pipe_context *pipe, pipe_query_type type)
{
    pipe_query *query = malloc(sizeof(*query));
    if (!query)
        return NULL;
    *query = (pipe_query){.type = type, .counter = counter_of(vulkan_screen_of(pipe->screen), type)};
    if (query->counter == VULKAN_COUNT_STATISTICS)
        query->value_index = floor_log2(statistics[type]);
    return query;
}

static void drop_spans(pipe_query *query)
{
    while (query->span_count)
        vulkan_release_span(&query->spans[--query->span_count]);
}

static bool reserve_span(vulkan_context *ctx, pipe_query *query)
{
    if (query->span_count == query->span_capacity) {
        uint32_t capacity = MAX(query->span_capacity * 2, 2);
        vulkan_span *spans = reallocarray(query->spans, capacity, sizeof(*spans));
        if (!spans)
            return false;
        query->spans = spans;
        query->span_capacity = capacity;
    }
    return vulkan_reserve_span(ctx, query->counter);
}

bool vulkan_prepare_queries(vulkan_context *ctx)
{
    bits_foreach (type, ctx->is_internal ? 0 : ctx->queries.counted_types) {
        if (!reserve_span(ctx, ctx->queries.active[type]))
            return false;
    }
    return true;
}

void vulkan_resume_queries(vulkan_context *ctx)
{
    vulkan_query_state *state = &ctx->queries;
    bits_foreach (type, ctx->is_internal || state->running ? 0 : state->counted_types) {
        pipe_query *query = state->active[type];
        if (!(state->running & BIT(query->counter)))
            state->spans[query->counter] = vulkan_open_span(ctx, query->counter);
        state->running |= BIT(query->counter);
        query->spans[query->span_count++] = vulkan_copy_span(&state->spans[query->counter]);
    }
}

void vulkan_pause_queries(vulkan_context *ctx)
{
    bits_foreach (counter, ctx->queries.running) {
        vulkan_close_span(ctx, &ctx->queries.spans[counter]);
        vulkan_release_span(&ctx->queries.spans[counter]);
    }
    ctx->queries.running = 0;
}

void vulkan_add_to_query(vulkan_context *ctx, pipe_query_type type, uint64_t amount)
{
    if (ctx->queries.active[type])
        ctx->queries.active[type]->result += amount;
}

static void set_active(vulkan_context *ctx, pipe_query *query, bool is_active)
{
    vulkan_query_state *state = &ctx->queries;
    state->active[query->type] = is_active ? query : NULL;
    if (query->counter == NO_COUNTER || query->counter == VULKAN_COUNT_TIME)
        return;
    vulkan_pause_queries(ctx);
    state->counted_types = (state->counted_types & ~BIT(query->type)) | (is_active ? BIT(query->type) : 0);
}

static void destroy_query(pipe_context *pipe, pipe_query *query)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    if (ctx->queries.active[query->type] == query)
        set_active(ctx, query, false);
    drop_spans(query);
    free(query->spans);
    free(query);
}

static void read_device_clock(vulkan_context *ctx, pipe_query *query)
{
    if (vulkan_begin_command(&ctx->recorder) && reserve_span(ctx, query) && vulkan_order_command(&ctx->recorder))
        query->spans[query->span_count++] = vulkan_open_span(ctx, VULKAN_COUNT_TIME);
}

static uint64_t time_when_finished(pipe_context *pipe)
{
    pipe->finish(pipe);
    return clock_nanoseconds();
}

static void begin_query(pipe_context *pipe, pipe_query *query)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    drop_spans(query);
    query->result = 0;
    set_active(ctx, query, true);
    if (query->counter == VULKAN_COUNT_TIME)
        read_device_clock(ctx, query);
    else if (query->type == PIPE_QUERY_TIME_ELAPSED)
        query->result = time_when_finished(pipe);
}

static void end_query(pipe_context *pipe, pipe_query *query)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    set_active(ctx, query, false);
    if (query->counter == VULKAN_COUNT_TIME)
        read_device_clock(ctx, query);
    else if (query->type == PIPE_QUERY_TIME_ELAPSED)
        query->result = time_when_finished(pipe) - query->result;
    else if (query->type == PIPE_QUERY_TIMESTAMP)
        query->result = time_when_finished(pipe);
}

static uint64_t to_nanoseconds(const vulkan_screen *screen, uint64_t ticks)
{
    ticks &= low_bits(screen->queue.timestamp_bits);
    return (uint64_t)((double)ticks * screen->properties.core.limits.timestampPeriod);
}

static bool get_query_result(pipe_context *pipe, pipe_query *query, bool wait, uint64_t *result)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    uint64_t values[VULKAN_STATISTIC_COUNT];
    uint64_t sum = 0;
    /* The last span is the last to be ready. */
    for (uint32_t i = query->span_count; i-- > 0;) {
        if (!vulkan_read_span(ctx, &query->spans[i], wait, values))
            return false;
        bool is_start_time = query->counter == VULKAN_COUNT_TIME && i == 0;
        sum += is_start_time ? -values[0] : values[query->value_index];
    }
    if (query->counter == VULKAN_COUNT_TIME)
        sum = query->span_count == 2 ? to_nanoseconds(ctx->screen, sum) : 0;
    drop_spans(query);
    query->result += sum;
    *result = query->result;
    return true;
}

void vulkan_init_query_functions(pipe_context *pipe)
{
    pipe->create_query = create_query;
    pipe->destroy_query = destroy_query;
    pipe->begin_query = begin_query;
    pipe->end_query = end_query;
    pipe->get_query_result = get_query_result;
}
