#include "drivers/cpu/stream_output.h"

#include "drivers/cpu/context.h"

stream_copies *plan_stream_copies(arena *pool, const pipe_stream_layout *layout, const uint8_t *outputs)
{
    stream_copies *copies = ARENA_NEW(pool, stream_copies);
    for (unsigned target = 0; target < PIPE_MAX_STREAM_TARGETS; target++)
        copies->strides[target] = layout->strides[target] * sizeof(uint32_t);
    for (const pipe_stream_output *output = layout->outputs; output < layout->outputs + layout->count; output++) {
        /* What the shader never writes is undefined, and the target keeps what it had. */
        if (outputs[output->slot] & BIT(output->component)) {
            copies->items[copies->count++] = (stream_copy){
                .from = varying_index(outputs, output->slot, output->component) * sizeof(uint32_t),
                .to = output->offset * sizeof(uint32_t),
                .target = output->target,
            };
        }
    }
    return copies;
}

uint32_t cpu_set_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                uint32_t first_vertex)
{
    cpu_context *ctx = cpu_context_of(pipe);
    stream_output *stream = &ctx->stream;
    for (unsigned i = 0; i < PIPE_MAX_STREAM_TARGETS; i++) {
        pipe_buffer_range wanted = i < count ? targets[i] : (pipe_buffer_range){0};
        cpu_resource_use(pipe, wanted.buffer);
        pipe_resource_assign(&stream->targets[i].buffer, wanted.buffer);
        stream->targets[i] = wanted;
    }
    uint32_t reached = stream->next_vertex;
    stream->target_count = count;
    stream->next_vertex = first_vertex;
    ctx->stale |= STALE_VERTEX_VARIANT;
    return reached;
}

void prepare_stream_targets(pipe_context *pipe, const stream_copies *copies)
{
    stream_output *stream = &cpu_context_of(pipe)->stream;
    stream->capacity = UINT32_MAX;
    for (unsigned i = 0; i < PIPE_MAX_STREAM_TARGETS; i++) {
        const pipe_buffer_range *range = &stream->targets[i];
        if (!copies->strides[i])
            continue;
        if (!range->buffer || range->offset >= range->buffer->desc.width) {
            stream->capacity = 0;
            return;
        }
        cpu_resource_synchronize(pipe, range->buffer, true);
        stream->data[i] = cpu_resource_of(range->buffer)->storage->data + range->offset;
        uint32_t size = MIN(range->size, range->buffer->desc.width - range->offset);
        stream->capacity = MIN(stream->capacity, size / copies->strides[i]);
    }
}
