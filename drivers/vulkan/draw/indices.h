/*
 * Vulkan lacks quads, polygons and line loops, restarts only at the greatest index, and may lack byte indices and
 * restarts in lists. For such draws the host writes new indices. Reading the old ones may wait for the device.
 */
#pragma once

#include "drivers/vulkan/context.h"

/* Drops the indices that lie beyond their buffer, and a restart index that none can equal. */
void vulkan_trim_indices(pipe_draw *draw);

bool vulkan_takes_indices(const vulkan_screen *screen, const pipe_draw *draw);

/*
 * Makes it a draw that the device takes, whose index buffer the caller must release. Quads and polygons become fans of
 * triangles about their provoking vertex. False when out of memory.
 */
bool vulkan_rewrite_indices(vulkan_context *ctx, pipe_draw *draw);

/* The vertices that a draw reads are within [*first, *end). False when out of memory. */
bool vulkan_find_vertex_range(vulkan_context *ctx, const pipe_draw *draw, int64_t *first, int64_t *end);
