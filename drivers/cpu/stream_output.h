/*
 * Transform feedback. A draw that records is binned before it returns, so no later work needs to wait for its targets.
 * Its segments run in parallel, unless tessellation or a geometry shader makes their places in the targets unknown.
 */
#pragma once

#include "pipe/context.h"

/* One word, as offsets in bytes: from a raw vertex, to a target's record. */
typedef struct stream_copy {
    uint32_t to;
    uint16_t from;
    uint16_t target;
} stream_copy;

typedef struct stream_copies {
    /* In bytes; 0 for a target that is not used. */
    uint32_t strides[PIPE_MAX_STREAM_TARGETS];
    uint8_t target_streams[PIPE_MAX_STREAM_TARGETS];
    /* Stream n has the items from `starts[n]` up to `starts[n + 1]`. */
    uint32_t starts[PIPE_MAX_STREAMS + 1];
    stream_copy items[PIPE_MAX_STREAM_OUTPUTS];
} stream_copies;

typedef struct stream_output {
    pipe_buffer_range targets[PIPE_MAX_STREAM_TARGETS];
    uint32_t target_count;
    pipe_stream_progress progress;
    /* For the draw in hand: where the targets start, and the vertices that all of a stream's targets hold. */
    uint8_t *data[PIPE_MAX_STREAM_TARGETS];
    uint32_t capacities[PIPE_MAX_STREAMS];
    /* A bit for each stream that it records, and for each that had no room. */
    uint32_t recorded_streams;
    uint32_t overflowed_streams;
} stream_output;

/* How many of `wanted` primitives fit from vertex `first` on. None is recorded in part (GL 4.6, 13.3.2). */
static inline uint32_t stream_room(const stream_output *output, unsigned stream, uint32_t first, unsigned corner_count,
                                   uint64_t wanted)
{
    uint32_t capacity = output->capacities[stream];
    return first < capacity ? MIN(wanted, (capacity - first) / corner_count) : 0;
}

/* Moves a stream past as many of these primitives as fit. Returns the vertex that it was at. */
uint32_t stream_advance(stream_output *output, unsigned stream, unsigned corner_count, uint64_t primitive_count);

/* `outputs` is the layout of the shader's raw vertices. */
stream_copies *plan_stream_copies(arena *pool, const pipe_stream_layout *layout, const uint8_t *outputs);

pipe_stream_progress cpu_bind_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                             const pipe_stream_progress *start);
/* Waits until the targets may be written, and finds their bytes. */
void prepare_stream_targets(pipe_context *pipe, const stream_copies *copies);
