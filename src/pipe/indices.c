#include "pipe/indices.h"

#include "pipe/upload.h"

/* The loop has no branches, so the compiler vectorises it. */
#define DEFINE_SCAN(name, type)                                                                                        \
    static pipe_vertex_range name(const char *indices, uint32_t count, const pipe_draw *draw)                          \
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
        return (pipe_vertex_range){lowest, highest};                                                                   \
    }

DEFINE_SCAN(scan_bytes, uint8_t)
DEFINE_SCAN(scan_shorts, uint16_t)
DEFINE_SCAN(scan_words, uint32_t)

static pipe_vertex_range scan_indices(const void *indices, uint32_t count, const pipe_draw *draw)
{
    pipe_vertex_range (*const scans[])(const char *, uint32_t, const pipe_draw *) = {scan_bytes, scan_shorts,
                                                                                     scan_words};
    pipe_vertex_range range = scans[floor_log2(draw->index_size)](indices, count, draw);
    return (pipe_vertex_range){MAX(range.lowest + draw->base_vertex, 0), range.highest + draw->base_vertex};
}

bool pipe_find_vertex_range(pipe_context *pipe, const pipe_draw *draw, const void *indices, pipe_vertex_range *range)
{
    if (!draw->index_size) {
        *range = (pipe_vertex_range){draw->first, (int64_t)draw->first + draw->count - 1};
        return true;
    }
    if (indices) {
        *range = scan_indices(indices, draw->count, draw);
        return true;
    }

    uint32_t count = pipe_element_count(draw);
    if (!count) {
        *range = (pipe_vertex_range){0, -1};
        return true;
    }
    pipe_mapping mapping =
        pipe_buffer_mapping(draw->index_buffer, draw->index_offset, (size_t)count * draw->index_size, PIPE_MAP_READ);
    if (!pipe->map(pipe, &mapping))
        return false;
    *range = scan_indices(mapping.data, count, draw);
    pipe->unmap(pipe, &mapping);
    return true;
}
