/*
 * Draws with tessellation, a geometry shader or transform feedback. Each stage leaves raw vertices for the next.
 * Transform feedback copies from the last, and a kernel of its own projects them for the rasteriser.
 */
#pragma once

#include "drivers/cpu/geometry/geometry.h"

#define draw_patches SIMD_NAME(draw_patches)
#define list_assembled_primitives SIMD_NAME(list_assembled_primitives)
#define run_geometry_shader SIMD_NAME(run_geometry_shader)
#define deliver_primitives SIMD_NAME(deliver_primitives)

/* tessellation.c: does all for the segment's patches, whose vertices are shaded. */
void draw_patches(geometry_work *work, const uint8_t *vertices);

/* Lists the assembled primitives as a geometry shader takes them, but for their IDs. */
void list_assembled_primitives(const geometry_work *work, uint32_t vertex_size, kernel_primitive *primitives);

/* geometry_shader.c: does all for some input primitives. It overwrites the assembled ones, and the mode. */
void run_geometry_shader(geometry_work *work, const uint8_t *vertices, const kernel_primitive *primitives,
                         uint32_t count);

/*
 * Counts, records and draws the assembled primitives that tessellation or a geometry shader made. `vertex_ids` says
 * which raw vertices they use.
 */
void deliver_primitives(geometry_work *work, uint8_t *vertices, unsigned stream);

static inline void count_for_query(const geometry_work *work, pipe_query_type type, uint64_t amount)
{
    atomic_uint_fast64_t *const *counters = work->state->raw->counters;
    if (counters && counters[type])
        atomic_fetch_add_explicit(counters[type], amount, memory_order_relaxed);
}

/* Primitives that reach the end of a stream. Each counts as leaving the clipper too, which GL 4.6 (13.7) allows. */
static inline void count_generated(const geometry_work *work, unsigned stream)
{
    count_for_query(work, PIPE_QUERY_PRIMITIVES_GENERATED + stream, work->assembled.count);
    if (stream == 0 && !work->state->raster.discard_all) {
        count_for_query(work, PIPE_QUERY_CLIPPING_INPUTS, work->assembled.count);
        count_for_query(work, PIPE_QUERY_CLIPPING_OUTPUTS, work->assembled.count);
    }
}

/* The most vertices that a stage may hand to the rasteriser at once. */
static inline uint32_t most_assembled_vertices(const geometry_work *work)
{
    return MIN(SEGMENT_MAX_TRIANGLES, SEGMENT_MAX_VERTEX_BYTES / work->state->vertex_size);
}
