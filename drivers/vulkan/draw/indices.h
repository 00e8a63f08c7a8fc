/*
 * Vulkan lacks quads, polygons and line loops, and restarts only at the greatest index. A device may lack byte indices,
 * restarts in lists, and flat inputs from a primitive's last vertex. For such draws the host writes new indices. The
 * first time, reading the old ones may wait for the device.
 */
#pragma once

#include "drivers/vulkan/context.h"

/* Drops the indices that lie beyond their buffer, and a restart index that none can equal. */
void vulkan_trim_indices(pipe_draw *draw);

bool vulkan_takes_indices(const vulkan_context *ctx, const pipe_draw *draw);

/*
 * Makes it a draw that the device takes, whose index buffer the caller must release. Quads and polygons become fans of
 * triangles about their provoking vertex. False when out of memory.
 */
bool vulkan_rewrite_indices(vulkan_context *ctx, pipe_draw *draw);

/* As pipe_find_vertex_range(), but it remembers. */
bool vulkan_find_vertex_range(vulkan_context *ctx, const pipe_draw *draw, pipe_vertex_range *range);

static inline pipe_mapping vulkan_index_mapping(const pipe_draw *draw)
{
    size_t size = (size_t)draw->count * draw->index_size;
    return pipe_buffer_mapping(draw->index_buffer, draw->index_offset, size, PIPE_MAP_READ);
}
