#include <stdlib.h>

#include "drivers/vulkan/context.h"
#include "util/clock.h"

_Static_assert(PIPE_QUERY_TYPE_COUNT <= 32, "each type has a bit in counted_types");

/* For a query that the host keeps by itself, or that transform feedback adds to. */
#define NO_COUNTER VULKAN_COUNTER_COUNT

typedef struct query_term {
    vulkan_span span;
    /* Which of the span's values counts. */
    unsigned value_index;
} query_term;

struct pipe_query {
    pipe_query_type type;
    vulkan_counter counter;
    /* Without the terms that were not read yet. */
    uint64_t result;
    query_term *terms;
    uint32_t term_count;
    uint32_t term_capacity;
};

static const VkQueryPipelineStatisticFlagBits statistics[PIPE_QUERY_TYPE_COUNT] = {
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

bool vulkan_counts_generated(const vulkan_screen *screen, unsigned stream)
{
    const VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT *has = &screen->features.primitives_generated;
    return has->primitivesGeneratedQuery && has->primitivesGeneratedQueryWithRasterizerDiscard &&
           (stream == 0 || has->primitivesGeneratedQueryWithNonZeroStreams);
}

static vulkan_counter counter_of(const vulkan_screen *screen, pipe_query_type type)
{
    unsigned stream = type - PIPE_QUERY_PRIMITIVES_GENERATED;
    if (type == PIPE_QUERY_SAMPLES_PASSED)
        return VULKAN_COUNT_SAMPLES;
    if ((type == PIPE_QUERY_TIME_ELAPSED && screen->queue.timestamp_bits) ||
        (type == PIPE_QUERY_TIMESTAMP && vulkan_can_calibrate(screen)))
        return VULKAN_COUNT_TIME;
    if (stream < MAX(screen->base.caps.max_streams, 1) && vulkan_counts_generated(screen, stream))
        return VULKAN_COUNT_GENERATED + stream;
    bool has_statistic = statistics[type] || type == PIPE_QUERY_PRIMITIVES_GENERATED;
    return has_statistic && screen->features.core.pipelineStatisticsQuery ? VULKAN_COUNT_STATISTICS : NO_COUNTER;
}

static pipe_query *create_query(pipe_context *pipe, pipe_query_type type)
{
    pipe_query *query = malloc(sizeof(*query));
    if (query)
        *query = (pipe_query){.type = type, .counter = counter_of(vulkan_screen_of(pipe->screen), type)};
    return query;
}

static void drop_terms(pipe_query *query)
{
    while (query->term_count)
        vulkan_release_span(&query->terms[--query->term_count].span);
}

static bool reserve_term(pipe_query *query)
{
    if (query->term_count < query->term_capacity)
        return true;
    uint32_t capacity = MAX(query->term_capacity * 2, 2);
    query_term *terms = reallocarray(query->terms, capacity, sizeof(*terms));
    if (!terms)
        return false;
    query->terms = terms;
    query->term_capacity = capacity;
    return true;
}

/* All primitives reach the clipper, unless they are discarded. */
static VkQueryPipelineStatisticFlagBits choose_generated_statistic(const vulkan_draw_state *bound)
{
    if (bound->rasterizer->desc.discard_all && bound->shaders[STAGE_GEOMETRY])
        return statistics[PIPE_QUERY_GEOMETRY_PRIMITIVES];
    if (bound->rasterizer->desc.discard_all && !bound->shaders[STAGE_TESS_EVALUATION])
        return statistics[PIPE_QUERY_PRIMITIVES_SUBMITTED];
    return statistics[PIPE_QUERY_CLIPPING_INPUTS];
}

bool vulkan_prepare_queries(vulkan_context *ctx, uint32_t types)
{
    vulkan_query_state *state = &ctx->queries;
    types &= ctx->is_internal ? 0 : state->counted_types;
    VkQueryPipelineStatisticFlagBits statistic = 0;
    if (types & BIT(PIPE_QUERY_PRIMITIVES_GENERATED) && !vulkan_counts_generated(ctx->screen, 0))
        statistic = choose_generated_statistic(&ctx->bound);
    if (types != state->counting_types || statistic != state->generated_statistic)
        vulkan_pause_queries(ctx);
    state->counting_types = types;
    state->generated_statistic = statistic;

    bits_foreach (type, types) {
        if (!reserve_term(state->active[type]) || !vulkan_reserve_span(ctx, state->active[type]->counter))
            return false;
    }
    return true;
}

void vulkan_resume_queries(vulkan_context *ctx)
{
    vulkan_query_state *state = &ctx->queries;
    bits_foreach (type, state->running ? 0 : state->counting_types) {
        pipe_query *query = state->active[type];
        if (!(state->running & BIT(query->counter)))
            state->spans[query->counter] = vulkan_open_span(ctx, query->counter);
        state->running |= BIT(query->counter);
        uint32_t statistic = type == PIPE_QUERY_PRIMITIVES_GENERATED ? state->generated_statistic : statistics[type];
        query->terms[query->term_count++] = (query_term){.span = vulkan_copy_span(&state->spans[query->counter]),
                                                         .value_index = statistic ? floor_log2(statistic) : 0};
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

bool vulkan_add_span_to_query(vulkan_context *ctx, pipe_query_type type, const vulkan_span *span)
{
    pipe_query *query = ctx->queries.active[type];
    if (!query || !reserve_term(query))
        return !query;
    bool counts_recorded = type >= PIPE_QUERY_PRIMITIVES_WRITTEN && type < PIPE_QUERY_STREAM_OVERFLOW;
    query->terms[query->term_count++] =
        (query_term){.span = vulkan_copy_span(span),
                     .value_index = counts_recorded ? VULKAN_PRIMITIVES_RECORDED : VULKAN_PRIMITIVES_MADE};
    return true;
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
    drop_terms(query);
    free(query->terms);
    free(query);
}

static void read_device_clock(vulkan_context *ctx, pipe_query *query)
{
    if (vulkan_begin_command(&ctx->recorder) && reserve_term(query) && vulkan_reserve_span(ctx, VULKAN_COUNT_TIME) &&
        vulkan_order_command(&ctx->recorder))
        query->terms[query->term_count++] = (query_term){.span = vulkan_open_span(ctx, VULKAN_COUNT_TIME)};
}

static uint64_t time_when_finished(pipe_context *pipe)
{
    pipe->finish(pipe);
    return clock_nanoseconds();
}

static void begin_query(pipe_context *pipe, pipe_query *query)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    drop_terms(query);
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
    if (query->type == PIPE_QUERY_TIMESTAMP)
        drop_terms(query);
    if (query->counter == VULKAN_COUNT_TIME)
        read_device_clock(ctx, query);
    else if (query->type == PIPE_QUERY_TIME_ELAPSED)
        query->result = time_when_finished(pipe) - query->result;
    else if (query->type == PIPE_QUERY_TIMESTAMP)
        query->result = time_when_finished(pipe);
}

static uint64_t value_of_term(const pipe_query *query, uint32_t index, const uint64_t *values)
{
    if (query->type == PIPE_QUERY_TIME_ELAPSED && index == 0)
        return -values[0];
    if (query->type >= PIPE_QUERY_STREAM_OVERFLOW && query->type <= PIPE_QUERY_ANY_STREAM_OVERFLOW)
        return values[VULKAN_PRIMITIVES_MADE] > values[VULKAN_PRIMITIVES_RECORDED];
    return values[query->terms[index].value_index];
}

static bool get_query_result(pipe_context *pipe, pipe_query *query, bool wait, uint64_t *result)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    uint64_t values[VULKAN_STATISTIC_COUNT];
    uint64_t sum = 0;
    /* The last span is the last to be ready. */
    for (uint32_t i = query->term_count; i-- > 0;) {
        if (!vulkan_read_span(ctx, &query->terms[i].span, wait, values))
            return false;
        sum += value_of_term(query, i, values);
    }
    if (query->counter != VULKAN_COUNT_TIME)
        query->result += sum;
    else if (query->type == PIPE_QUERY_TIME_ELAPSED && query->term_count == 2)
        query->result = vulkan_duration(ctx->screen, sum);
    else if (query->type == PIPE_QUERY_TIMESTAMP && query->term_count == 1)
        query->result = vulkan_host_time(ctx->screen, &ctx->queries.calibration, sum);
    drop_terms(query);
    *result = query->result;
    return true;
}

/* The device cannot add spans up, nor pick one of their values. And a result that is ready costs the host nothing. */
static bool store_query_result(pipe_context *pipe, pipe_query *query, const pipe_buffer_range *range)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    bool has_one_value = query->counter == VULKAN_COUNT_SAMPLES ||
                         (query->counter >= VULKAN_COUNT_GENERATED && query->counter < VULKAN_COUNT_RECORDED);
    return has_one_value && query->term_count == 1 && range->offset % range->size == 0 &&
           !vulkan_is_idle(&ctx->recorder, query->terms->span.batch_mark, false) &&
           vulkan_store_span(ctx, &query->terms->span, range);
}

void vulkan_init_query_functions(pipe_context *pipe)
{
    pipe->create_query = create_query;
    pipe->destroy_query = destroy_query;
    pipe->begin_query = begin_query;
    pipe->end_query = end_query;
    pipe->get_query_result = get_query_result;
    pipe->store_query_result = store_query_result;
}
