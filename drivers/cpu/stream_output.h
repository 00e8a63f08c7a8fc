/*
 * Transform feedback. A draw that records is binned before it returns, so no later work needs to wait for its targets.
 * Its segments run in parallel unless a geometry shader makes their places in the targets unknown.
 */
#pragma once

#include "pipe/context.h"

/* One word, as offsets in bytes: from a raw vertex, to a target's record. */
typedef struct stream_copy {
    uint16_t from;
    uint16_t to;
    uint16_t target;
} stream_copy;

typedef struct stream_copies {
    /* In bytes; 0 for a target that is not used. */
    uint32_t strides[PIPE_MAX_STREAM_TARGETS];
    uint32_t count;
    stream_copy items[PIPE_MAX_STREAM_OUTPUTS];
} stream_copies;

typedef struct stream_output {
    pipe_buffer_range targets[PIPE_MAX_STREAM_TARGETS];
    uint32_t target_count;
    uint32_t next_vertex;
    /* For the draw in hand: where the targets start, and the vertices that all of them hold. */
    uint8_t *data[PIPE_MAX_STREAM_TARGETS];
    uint32_t capacity;
} stream_output;

/* How many of `wanted` primitives fit from vertex `first` on. None is recorded in part (GL 4.6, 13.3.2). */
static inline uint32_t stream_room(const stream_output *stream, uint32_t first, unsigned corner_count, uint64_t wanted)
{
    return first < stream->capacity ? MIN(wanted, (stream->capacity - first) / corner_count) : 0;
}

/* `outputs` is the layout of the shader's raw vertices. */
stream_copies *plan_stream_copies(arena *pool, const pipe_stream_layout *layout, const uint8_t *outputs);

uint32_t cpu_set_stream_targets(pipe_context *pipe, const pipe_buffer_range *targets, unsigned count,
                                uint32_t first_vertex);
/* Waits until the targets may be written, and finds their bytes. */
void prepare_stream_targets(pipe_context *pipe, const stream_copies *copies);
