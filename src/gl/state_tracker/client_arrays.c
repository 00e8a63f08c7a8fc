/* Vertex arrays in the program's own memory. It may change them once a draw returns, so each draw copies its part. */
#include "gl/state_tracker/state_tracker.h"
#include "pipe/indices.h"

#define SPAN_ALIGNMENT 16

/* Bytes of the program's memory, and where their copy lies. */
typedef struct client_span {
    uintptr_t start;
    uintptr_t end;
    size_t copy_offset;
} client_span;

static client_span span_of(const gl_vertex_binding *binding, uint32_t extent, const pipe_draw *draw,
                           pipe_vertex_range range)
{
    if (binding->divisor) {
        range.lowest = draw->base_instance;
        range.highest = range.lowest + (draw->instance_count - 1) / binding->divisor;
    }
    if (range.lowest > range.highest)
        return (client_span){0};
    return (client_span){
        .start = (uintptr_t)binding->offset + (uintptr_t)range.lowest * binding->stride,
        .end = (uintptr_t)binding->offset + (uintptr_t)range.highest * binding->stride + extent,
    };
}

/* Interleaved arrays overlap, and are copied as one. Returns the index of the span that now holds `span`. */
static unsigned merge_span(client_span *spans, unsigned *count, client_span span)
{
    for (unsigned i = 0; i < *count; i++) {
        if (span.start <= spans[i].end && spans[i].start <= span.end) {
            spans[i].start = MIN(spans[i].start, span.start);
            spans[i].end = MAX(spans[i].end, span.end);
            return i;
        }
    }
    spans[*count] = span;
    return (*count)++;
}

static bool copy_spans(pipe_uploader *uploader, client_span *spans, unsigned count, pipe_buffer_range *range)
{
    size_t size = 0;
    for (unsigned i = 0; i < count; i++) {
        if (spans[i].end - spans[i].start > INT32_MAX)
            return false;
        spans[i].copy_offset = size;
        size += ALIGN_UP(spans[i].end - spans[i].start, SPAN_ALIGNMENT);
    }
    char *copy = pipe_upload_reserve(uploader, size, range);
    for (unsigned i = 0; copy && i < count; i++) {
        if (spans[i].start)
            memcpy(copy + spans[i].copy_offset, (const void *)spans[i].start, spans[i].end - spans[i].start);
    }
    return copy != NULL;
}

bool st_upload_client_arrays(gl_context *ctx, const pipe_draw *draw, const void *indices, pipe_vertex_buffer *buffers)
{
    const st_vertex_state *state = &ctx->st->vertices;
    pipe_vertex_range vertices;
    if (!pipe_find_vertex_range(ctx->st->pipe, draw, indices, &vertices))
        return false;

    client_span spans[PIPE_MAX_VERTEX_BUFFERS];
    uint8_t span_of_buffer[PIPE_MAX_VERTEX_BUFFERS];
    unsigned span_count = 0;
    bits_foreach (i, state->client_buffers) {
        const gl_vertex_binding *binding = &ctx->arrays.bound->bindings[state->bindings[i]];
        span_of_buffer[i] = merge_span(spans, &span_count, span_of(binding, state->extents[i], draw, vertices));
    }

    pipe_buffer_range range;
    if (!copy_spans(&ctx->st->uploader, spans, span_count, &range))
        return false;
    bits_foreach (i, state->client_buffers) {
        const client_span *span = &spans[span_of_buffer[i]];
        buffers[i].buffer = range.buffer;
        buffers[i].offset += (int64_t)(range.offset + span->copy_offset - span->start);
    }
    return true;
}
