/* Vertex arrays in the program's own memory. It may change them once a draw returns, so each draw copies its part. */
#include "gl/state_tracker/state_tracker.h"

#define SPAN_ALIGNMENT 16

/* Empty if `lowest` is above `highest`. */
typedef struct vertex_range {
    int64_t lowest;
    int64_t highest;
} vertex_range;

/* Bytes of the program's memory, and where their copy lies. */
typedef struct client_span {
    uintptr_t start;
    uintptr_t end;
    size_t copy_offset;
} client_span;

/* The loop has no branches, so the compiler vectorises it. Indices need not be aligned. */
#define DEFINE_SCAN(name, type)                                                                                        \
    static vertex_range name(const char *indices, uint32_t count, const pipe_draw *draw)                               \
    {                                                                                                                  \
        const type all_ones = (type)-1;                                                                                \
        type restart = (type)draw->restart_index;                                                                      \
        type restart_mask = draw->primitive_restart && restart == draw->restart_index ? all_ones : 0;                  \
        type lowest = all_ones;                                                                                        \
        type highest = 0;                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                                           \
            type index;                                                                                                \
            memcpy(&index, indices + i * sizeof(index), sizeof(index));                                                \
            type skipped = index == restart ? restart_mask : 0;                                                        \
            lowest = MIN(lowest, (type)(index | skipped));                                                             \
            highest = MAX(highest, (type)(index & ~skipped));                                                          \
        }                                                                                                              \
        return (vertex_range){lowest, highest};                                                                        \
    }

DEFINE_SCAN(scan_bytes, uint8_t)
DEFINE_SCAN(scan_shorts, uint16_t)
DEFINE_SCAN(scan_words, uint32_t)

static vertex_range scan_indices(const void *indices, uint32_t count, const pipe_draw *draw)
{
    vertex_range (*const scans[])(const char *, uint32_t, const pipe_draw *) = {scan_bytes, scan_shorts, scan_words};
    vertex_range range = scans[floor_log2(draw->index_size)](indices, count, draw);
    return (vertex_range){MAX(range.lowest + draw->base_vertex, 0), range.highest + draw->base_vertex};
}

static bool find_vertex_range(pipe_context *pipe, const pipe_draw *draw, const void *indices, vertex_range *range)
{
    if (!draw->index_size) {
        *range = (vertex_range){draw->first, (int64_t)draw->first + draw->count - 1};
        return true;
    }
    if (indices) {
        *range = scan_indices(indices, draw->count, draw);
        return true;
    }

    uint32_t bytes_left = draw->index_buffer->desc.width - draw->index_offset;
    pipe_mapping mapping = pipe_buffer_mapping(draw->index_buffer, draw->index_offset, bytes_left, PIPE_MAP_READ);
    if (!pipe->map(pipe, &mapping))
        return false;
    *range = scan_indices(mapping.data, MIN(draw->count, bytes_left / draw->index_size), draw);
    pipe->unmap(pipe, &mapping);
    return true;
}

static client_span span_of(const gl_vertex_binding *binding, uint32_t extent, const pipe_draw *draw, vertex_range range)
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
    vertex_range vertices;
    if (!find_vertex_range(ctx->st->pipe, draw, indices, &vertices))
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
