#include "drivers/vulkan/context.h"
#include "pipe/bindings.h"

static const VkDeviceSize counter_offsets[PIPE_MAX_STREAM_TARGETS] = {0, 4, 8, 12};

pipe_stream_progress vulkan_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                                const pipe_stream_progress *start)
{
    vulkan_stream_state *state = &vulkan_context_of(pipe)->streams;
    for (unsigned i = 0; i < PIPE_MAX_STREAM_TARGETS; i++)
        pipe_range_assign(&state->targets[i], i < count ? &targets[i] : NULL);
    pipe_stream_progress reached = state->progress;
    state->target_count = count;
    state->has_recorded = false;
    state->progress = start ? *start : (pipe_stream_progress){0};
    if (state->progress.counters)
        refcount_acquire(&state->progress.counters->references);
    return reached;
}

static void find_room(const vulkan_context *ctx, const pipe_stream_layout *layout, const uint8_t *streams,
                      vulkan_capture *capture)
{
    const vulkan_stream_state *state = &ctx->streams;
    VkDeviceSize limit = ctx->screen->properties.transform_feedback.maxTransformFeedbackBufferSize;
    for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++) {
        if (!layout->strides[target])
            continue;
        unsigned stream = streams[target];
        uint32_t size = MIN(pipe_range_size(&state->targets[target]), limit);
        uint32_t capacity = size / (layout->strides[target] * sizeof(uint32_t));
        uint32_t room = capacity - MIN(capacity, state->progress.vertices[stream]);
        capture->room[stream] = capture->streams & BIT(stream) ? MIN(capture->room[stream], room) : room;
        capture->streams |= BIT(stream);
        capture->targets |= state->targets[target].buffer && layout->count ? BIT(target) : 0;
    }
}

static void declare_targets(vulkan_context *ctx, const pipe_stream_layout *layout, const uint8_t *streams,
                            vulkan_capture *capture)
{
    const vulkan_stream_state *state = &ctx->streams;
    bits_foreach (target, capture->targets) {
        const pipe_buffer_range *range = &state->targets[target];
        VkDeviceSize stride = layout->strides[target] * sizeof(uint32_t);
        uint32_t room = capture->room[streams[target]];
        /* Vulkan does not order what draws record, so only appending can do without a barrier. */
        if (!state->has_recorded)
            vulkan_use_resource(&ctx->recorder, range->buffer, VULKAN_WRITE);
        capture->buffers[target] = vulkan_use_resource(&ctx->recorder, range->buffer, VULKAN_WRITE_IN_PASS)->buffer;
        capture->offsets[target] = room ? range->offset + state->progress.vertices[streams[target]] * stride : 0;
        capture->sizes[target] = room * stride;
    }
}

static bool declare_counters(vulkan_context *ctx, const pipe_stream_layout *layout, vulkan_capture *capture)
{
    pipe_stream_progress *progress = &ctx->streams.progress;
    if (!progress->counters)
        progress->counters = pipe_buffer_create(&ctx->screen->base, PIPE_MAX_STREAM_TARGETS * sizeof(uint32_t), 0);
    if (!progress->counters)
        return false;
    VkBuffer counters = vulkan_use_resource(&ctx->recorder, progress->counters, VULKAN_WRITE)->buffer;
    memset(capture->counters, 0, sizeof(capture->counters));
    for (const pipe_stream_output *output = layout->outputs; output < layout->outputs + layout->count; output++) {
        if (!(capture->targets & BIT(output->target)))
            continue;
        capture->counters[output->target] = counters;
        progress->counter_offsets[output->stream] = counter_offsets[output->target];
        progress->vertex_sizes[output->stream] = layout->strides[output->target] * sizeof(uint32_t);
    }
    return true;
}

static bool plan_queries(vulkan_context *ctx, vulkan_capture *capture)
{
    pipe_query *const *active = ctx->queries.active;
    if (capture->is_counted_by_device && !ctx->screen->properties.transform_feedback.transformFeedbackQueries)
        return true;
    bits_foreach (stream, capture->streams) {
        pipe_query_type generated = PIPE_QUERY_PRIMITIVES_GENERATED + stream;
        if (active[generated] && !vulkan_counts_generated(ctx->screen, stream))
            capture->generated_types |= BIT(generated);
        bool is_watched = capture->generated_types & BIT(generated) || active[PIPE_QUERY_PRIMITIVES_WRITTEN + stream] ||
                          active[PIPE_QUERY_STREAM_OVERFLOW + stream] || active[PIPE_QUERY_ANY_STREAM_OVERFLOW];
        if (!is_watched || !capture->is_counted_by_device)
            continue;
        capture->watched_streams |= BIT(stream);
        if (!vulkan_reserve_span(ctx, VULKAN_COUNT_RECORDED + stream))
            return false;
    }
    return true;
}

bool vulkan_plan_capture(vulkan_context *ctx, const pipe_stream_layout *layout, vulkan_capture *capture)
{
    const vulkan_stream_state *state = &ctx->streams;
    capture->streams = 0;
    capture->targets = 0;
    capture->generated_types = 0;
    capture->watched_streams = 0;
    if (!layout || !state->target_count || ctx->is_internal ||
        !ctx->screen->features.transform_feedback.transformFeedback)
        return true;
    uint8_t streams[PIPE_MAX_STREAM_TARGETS] = {0};
    for (uint32_t i = 0; i < layout->count; i++)
        streams[layout->outputs[i].target] = layout->outputs[i].stream;
    find_room(ctx, layout, streams, capture);
    declare_targets(ctx, layout, streams, capture);
    capture->is_counted_by_device |= state->progress.counters || ctx->condition.is_set;
    return (!capture->is_counted_by_device || declare_counters(ctx, layout, capture)) && plan_queries(ctx, capture);
}

/* Beginning and ending take the same arguments. */
static void record_with_counters(vulkan_context *ctx, const vulkan_capture *capture,
                                 PFN_vkCmdBeginTransformFeedbackEXT command)
{
    if (capture->targets && capture->is_counted_by_device)
        command(ctx->recorder.commands, 0, floor_log2(capture->targets) + 1, capture->counters, counter_offsets);
    else if (capture->targets)
        command(ctx->recorder.commands, 0, 0, NULL, NULL);
}

void vulkan_begin_capture(vulkan_context *ctx, vulkan_capture *capture)
{
    const vulkan_functions *vk = &ctx->screen->vk;
    bits_foreach (target, capture->targets) {
        vk->CmdBindTransformFeedbackBuffersEXT(ctx->recorder.commands, target, 1, &capture->buffers[target],
                                               &capture->offsets[target], &capture->sizes[target]);
    }
    bits_foreach (stream, capture->watched_streams)
        capture->spans[stream] = vulkan_open_span(ctx, VULKAN_COUNT_RECORDED + stream);
    record_with_counters(ctx, capture, vk->CmdBeginTransformFeedbackEXT);
}

static void count_on_host(vulkan_context *ctx, const vulkan_capture *capture, unsigned stream)
{
    uint64_t made = capture->primitive_count;
    uint32_t recorded = MIN(made, capture->room[stream] / capture->corners);
    ctx->streams.progress.vertices[stream] += recorded * capture->corners;
    vulkan_add_to_query(ctx, PIPE_QUERY_PRIMITIVES_WRITTEN + stream, recorded);
    vulkan_add_to_query(ctx, PIPE_QUERY_STREAM_OVERFLOW + stream, recorded < made);
    vulkan_add_to_query(ctx, PIPE_QUERY_ANY_STREAM_OVERFLOW, recorded < made);
    if (capture->generated_types & BIT(PIPE_QUERY_PRIMITIVES_GENERATED + stream))
        vulkan_add_to_query(ctx, PIPE_QUERY_PRIMITIVES_GENERATED + stream, made);
}

static bool count_on_device(vulkan_context *ctx, const vulkan_capture *capture, unsigned stream)
{
    const vulkan_span *span = &capture->spans[stream];
    uint32_t types = BIT(PIPE_QUERY_PRIMITIVES_WRITTEN + stream) | BIT(PIPE_QUERY_STREAM_OVERFLOW + stream) |
                     BIT(PIPE_QUERY_ANY_STREAM_OVERFLOW) |
                     (capture->generated_types & BIT(PIPE_QUERY_PRIMITIVES_GENERATED + stream));
    bool succeeded = true;
    vulkan_close_span(ctx, span);
    bits_foreach (type, types)
        succeeded &= vulkan_add_span_to_query(ctx, type, span);
    vulkan_release_span(span);
    return succeeded;
}

bool vulkan_end_capture(vulkan_context *ctx, vulkan_capture *capture)
{
    record_with_counters(ctx, capture, ctx->screen->vk.CmdEndTransformFeedbackEXT);
    ctx->streams.has_recorded |= capture->targets != 0;
    bits_foreach (stream, capture->is_counted_by_device ? 0 : capture->streams)
        count_on_host(ctx, capture, stream);
    bool succeeded = true;
    bits_foreach (stream, capture->watched_streams)
        succeeded &= count_on_device(ctx, capture, stream);
    return succeeded;
}
