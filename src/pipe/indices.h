/* Reads a draw's indices on the host. They need not be aligned. */
#pragma once

#include "pipe/context.h"

static inline uint32_t pipe_read_index(const uint8_t *indices, unsigned index_size, size_t element)
{
    if (index_size == sizeof(uint8_t))
        return indices[element];
    if (index_size == sizeof(uint16_t)) {
        uint16_t index;
        memcpy(&index, indices + element * sizeof(index), sizeof(index));
        return index;
    }
    uint32_t index;
    memcpy(&index, indices + element * sizeof(index), sizeof(index));
    return index;
}

/* The elements that are drawn, which leaves out any indices beyond their buffer. */
static inline uint32_t pipe_element_count(const pipe_draw *draw)
{
    if (!draw->index_size)
        return draw->count;
    uint32_t size = draw->index_buffer->desc.width;
    return MIN(draw->count, (size - MIN(draw->index_offset, size)) / draw->index_size);
}

/* The elements from `start` up to the next restart, or up to `count`. `indices` is NULL for a draw without any. */
static inline uint32_t pipe_run_length(const pipe_draw *draw, const uint8_t *indices, uint32_t start, uint32_t count)
{
    if (!draw->primitive_restart || !indices)
        return count - start;
    uint32_t end = start;
    while (end < count && pipe_read_index(indices, draw->index_size, end) != draw->restart_index)
        end++;
    return end - start;
}

/* Both ends are included, so it is empty if `lowest` is above `highest`. `lowest` is never negative. */
typedef struct pipe_vertex_range {
    int64_t lowest;
    int64_t highest;
} pipe_vertex_range;

/*
 * The vertices that a draw fetches. It maps the index buffer, unless `indices` gives them in the caller's memory.
 * Returns false when out of memory.
 */
bool pipe_find_vertex_range(pipe_context *pipe, const pipe_draw *draw, const void *indices, pipe_vertex_range *range);
