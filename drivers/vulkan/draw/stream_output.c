#include "drivers/vulkan/context.h"

pipe_stream_progress vulkan_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                                const pipe_stream_progress *start)
{
    vulkan_stream_state *state = &vulkan_context_of(pipe)->streams;
    for (unsigned i = 0; i < PIPE_MAX_STREAM_TARGETS; i++) {
        pipe_buffer_range wanted = i < count ? targets[i] : (pipe_buffer_range){0};
        pipe_resource_assign(&state->targets[i].buffer, wanted.buffer);
        state->targets[i] = wanted;
    }
    pipe_stream_progress reached = state->progress;
    state->target_count = count;
    state->progress = start ? *start : (pipe_stream_progress){0};
    return reached;
}

/* In vertices. */
static uint32_t capacity_of(const pipe_buffer_range *range, uint32_t stride)
{
    if (!range->buffer || range->offset >= range->buffer->desc.width)
        return 0;
    return MIN(range->size, range->buffer->desc.width - range->offset) / stride;
}

bool vulkan_plan_capture(vulkan_context *ctx, const pipe_stream_layout *layout, vulkan_capture *capture)
{
    const vulkan_stream_state *state = &ctx->streams;
    if (!layout || !state->target_count || ctx->is_internal ||
        !ctx->screen->features.transform_feedback.transformFeedback)
        return true;
    uint8_t streams[PIPE_MAX_STREAM_TARGETS] = {0};
    for (uint32_t i = 0; i < layout->count; i++)
        streams[layout->outputs[i].target] = layout->outputs[i].stream;

    for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++) {
        if (!layout->strides[target])
            continue;
        unsigned stream = streams[target];
        uint32_t capacity = capacity_of(&state->targets[target], layout->strides[target] * sizeof(uint32_t));
        uint32_t room = capacity - MIN(capacity, state->progress.vertices[stream]);
        capture->room[stream] = capture->streams & BIT(stream) ? MIN(capture->room[stream], room) : room;
        capture->streams |= BIT(stream);
        capture->targets |= state->targets[target].buffer && layout->count ? BIT(target) : 0;
    }

    bits_foreach (target, capture->targets) {
        const pipe_buffer_range *range = &state->targets[target];
        VkDeviceSize stride = layout->strides[target] * sizeof(uint32_t);
        uint32_t room = capture->room[streams[target]];
        capture->buffers[target] = vulkan_use_resource(&ctx->recorder, range->buffer, VULKAN_WRITE_IN_PASS)->buffer;
        capture->offsets[target] = room ? range->offset + state->progress.vertices[streams[target]] * stride : 0;
        capture->sizes[target] = room * stride;
    }
    bits_foreach (stream, capture->is_counted_by_device ? capture->streams : 0) {
        if (!vulkan_reserve_span(ctx, VULKAN_COUNT_RECORDED + stream))
            return false;
    }
    return true;
}

void vulkan_begin_capture(vulkan_context *ctx, vulkan_capture *capture)
{
    const vulkan_functions *vk = &ctx->screen->vk;
    VkCommandBuffer commands = ctx->recorder.commands;
    bits_foreach (target, capture->targets) {
        vk->CmdBindTransformFeedbackBuffersEXT(commands, target, 1, &capture->buffers[target],
                                               &capture->offsets[target], &capture->sizes[target]);
    }
    bits_foreach (stream, capture->is_counted_by_device ? capture->streams : 0)
        capture->spans[stream] = vulkan_open_span(ctx, VULKAN_COUNT_RECORDED + stream);
    if (capture->targets)
        vk->CmdBeginTransformFeedbackEXT(commands, 0, 0, NULL, NULL);
}

static void advance_stream(vulkan_context *ctx, const vulkan_capture *capture, unsigned stream, uint64_t primitives)
{
    uint32_t recorded = MIN(primitives, capture->room[stream] / capture->corners);
    ctx->streams.progress.vertices[stream] += recorded * capture->corners;
    vulkan_add_to_query(ctx, PIPE_QUERY_PRIMITIVES_WRITTEN + stream, recorded);
    vulkan_add_to_query(ctx, PIPE_QUERY_STREAM_OVERFLOW + stream, recorded < primitives);
    vulkan_add_to_query(ctx, PIPE_QUERY_ANY_STREAM_OVERFLOW, recorded < primitives);
}

void vulkan_end_capture(vulkan_context *ctx, vulkan_capture *capture)
{
    if (capture->targets)
        ctx->screen->vk.CmdEndTransformFeedbackEXT(ctx->recorder.commands, 0, 0, NULL, NULL);
    bits_foreach (stream, capture->is_counted_by_device ? capture->streams : 0)
        vulkan_close_span(ctx, &capture->spans[stream]);

    bits_foreach (stream, capture->streams) {
        uint64_t counts[VULKAN_STATISTIC_COUNT] = {0};
        if (capture->is_counted_by_device) {
            vulkan_read_span(ctx, &capture->spans[stream], true, counts);
            vulkan_release_span(&capture->spans[stream]);
        }
        advance_stream(ctx, capture, stream, capture->is_counted_by_device ? counts[1] : capture->primitive_count);
    }
}
