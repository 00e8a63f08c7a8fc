#include "drivers/cpu/stream_output.h"

#include "drivers/cpu/context.h"
#include "pipe/bindings.h"

stream_copies *plan_stream_copies(arena *pool, const pipe_stream_layout *layout, const uint8_t *outputs)
{
    stream_copies *copies = ARENA_NEW(pool, stream_copies);
    for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++)
        copies->strides[target] = layout->strides[target] * sizeof(uint32_t);

    uint32_t count = 0;
    for (unsigned stream = 0; stream < PIPE_MAX_STREAMS; stream++) {
        for (const pipe_stream_output *output = layout->outputs; output < layout->outputs + layout->count; output++) {
            copies->target_streams[output->target] = output->stream;
            /* What the shader never writes is undefined, and the target keeps what it had. */
            if (output->stream != stream || !(outputs[output->slot] & BIT(output->component)))
                continue;
            copies->items[count++] = (stream_copy){
                .from = varying_index(outputs, output->slot, output->component) * sizeof(uint32_t),
                .to = output->offset * sizeof(uint32_t),
                .target = output->target,
            };
        }
        copies->starts[stream + 1] = count;
    }
    return copies;
}

pipe_stream_progress cpu_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                             const pipe_stream_progress *start)
{
    cpu_context *ctx = cpu_context_of(pipe);
    stream_output *output = &ctx->stream;
    for (unsigned i = 0; i < PIPE_MAX_STREAM_TARGETS; i++) {
        pipe_range_assign(&output->targets[i], i < count ? &targets[i] : NULL);
        cpu_resource_use(pipe, output->targets[i].buffer);
    }
    pipe_stream_progress reached = output->progress;
    output->target_count = count;
    output->progress = start ? *start : (pipe_stream_progress){0};
    ctx->stale |= STALE_VERTEX_VARIANT;
    return reached;
}

/* Returns the vertices that the target holds. */
static uint32_t prepare_target(pipe_context *pipe, unsigned target, uint32_t stride)
{
    stream_output *output = &cpu_context_of(pipe)->stream;
    const pipe_buffer_range *range = &output->targets[target];
    uint32_t size = pipe_range_size(range);
    if (!size)
        return 0;
    cpu_resource_synchronize(pipe, range->buffer, true);
    output->data[target] = cpu_resource_of(range->buffer)->storage->data + range->offset;
    return size / stride;
}

void prepare_stream_targets(pipe_context *pipe, const stream_copies *copies)
{
    stream_output *output = &cpu_context_of(pipe)->stream;
    memset(output->capacities, 0, sizeof(output->capacities));
    output->recorded_streams = 0;
    output->overflowed_streams = 0;
    for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++) {
        if (!copies->strides[target])
            continue;
        unsigned stream = copies->target_streams[target];
        uint32_t capacity = prepare_target(pipe, target, copies->strides[target]);
        if (!(output->recorded_streams & BIT(stream)) || capacity < output->capacities[stream])
            output->capacities[stream] = capacity;
        output->recorded_streams |= BIT(stream);
    }
}

uint32_t stream_advance(stream_output *output, unsigned stream, unsigned corner_count, uint64_t primitive_count)
{
    uint32_t first = output->progress.vertices[stream];
    uint32_t room = stream_room(output, stream, first, corner_count, primitive_count);
    output->progress.vertices[stream] += room * corner_count;
    if (room < primitive_count)
        output->overflowed_streams |= output->recorded_streams & BIT(stream);
    return first;
}
