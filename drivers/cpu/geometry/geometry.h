/*
 * Turns a chunk of draws into bins.
 *
 * For each segment, vertex_batch.c shades every vertex once, and assembly.c lists the primitives. Plain triangles go
 * straight to binner.c, which culls them, and bin_set.c sorts those that are left. The rest become plain ones first:
 * clip.c cuts them, and expand.c widens points and lines.
 * With tessellation, a geometry shader or transform feedback, raw_path.h does what comes before that.
 */
#pragma once

#include "drivers/cpu/screen.h"
#include "drivers/cpu/simd.h"
#include "pipe/primitive.h"

#define find_vertices SIMD_NAME(find_vertices)
#define find_shared_vertices SIMD_NAME(find_shared_vertices)
#define number_shared_vertices SIMD_NAME(number_shared_vertices)
#define run_vertex_kernel SIMD_NAME(run_vertex_kernel)
#define shade_into_set SIMD_NAME(shade_into_set)
#define draw_through_raw_vertices SIMD_NAME(draw_through_raw_vertices)
#define assemble_primitives SIMD_NAME(assemble_primitives)
#define draw_primitives SIMD_NAME(draw_primitives)
#define draw_crossing_triangles SIMD_NAME(draw_crossing_triangles)
#define expand_point SIMD_NAME(expand_point)
#define expand_line SIMD_NAME(expand_line)
#define bin_triangles SIMD_NAME(bin_triangles)
#define queue_triangle SIMD_NAME(queue_triangle)
#define bin_queued_triangles SIMD_NAME(bin_queued_triangles)
#define add_vertices SIMD_NAME(add_vertices)
#define publish_set SIMD_NAME(publish_set)

/* A fan has one more, and the arrays are padded to whole vectors. */
#define PADDED_ELEMENTS (SEGMENT_MAX_ELEMENTS + 2 * SIMD_LANES)
#define VERTEX_CACHE_SIZE 4096
#define SET_MAX_TRIANGLES (MESH_CHUNK_TRIANGLES + SEGMENT_MAX_TRIANGLES)
/* Shaded vertices stay below the first mark, which leaves room for those that clipping and expansion make. */
#define SET_SHADED_BYTES (384 << 10)
#define SET_VERTEX_BYTES (512 << 10)
/* Each plane adds at most one corner. */
#define POLYGON_MAX_CORNERS (3 + CLIP_PLANE_COUNT)

/* A triangle of a strip with adjacency has neighbours up to this many elements beyond its own. */
#define STRIP_ADJACENCY_MARGIN 2

/* For the flags of assembled primitives. A line has them only if a geometry shader emitted it. */
#define ALL_EDGES 7u
#define LINE_STARTS_STRIP 1u

/* Up to three vertices for each primitive, the provoking one first unless it is a line. */
typedef struct primitive_list {
    uint32_t count;
    uint32_t corners[3][SEGMENT_MAX_TRIANGLES + SIMD_LANES];
    /* Of assembled triangles: a bit for each corner that starts an edge of the polygon. Of queued ones: their flags. */
    uint32_t flags[SEGMENT_MAX_TRIANGLES + SIMD_LANES];
} primitive_list;

/* Eight triangles, on their way from culling to the set. */
typedef struct culled_group {
    /* The two words of each one's bin_triangle, and its tile_rect. */
    i32x8 records[2];
    i32x8 tiles;
    unsigned survivors;
} culled_group;

/* A vertex outside the set's memory, with room for any varyings. */
typedef union loose_vertex {
    shaded_vertex vertex;
    uint32_t words[4 + MAX_VARYING_COMPONENTS];
} loose_vertex;

typedef struct geometry_work {
    scene_chunk *chunk;
    cpu_worker *worker;
    bin_memory *memory;
    jit_workspace *workspace;
    size_t binned_bytes;
    uint32_t binned_triangles;
    uint32_t shaded_vertices;
    bool has_lost_work;

    /* The segment in hand. */
    const draw_segment *segment;
    const geometry_state *state;
    /* The draw's, or that of the latest stage's output. */
    primitive_mode mode;
    uint32_t vertex_count;
    bool has_outside;
    /* Its shaded vertices, in VERTEX_UNITs from the start of `vertices`. */
    uint32_t batch_start;
    uint32_t batch_end;
    /* Whether any triangle of those has gone to the set. */
    bool is_batch_used;
    uint32_t vertex_units;
    /* The vertex of each element from the segment's first on, and of the run's first element. */
    uint32_t element_vertices[PADDED_ELEMENTS];
    uint32_t hub_vertex;
    uint32_t vertex_ids[BATCH_MAX_VERTICES];
    uint16_t vertex_cache[VERTEX_CACHE_SIZE];
    primitive_list assembled;
    /* Its triangles again, with each vertex as an offset in `vertices`. */
    primitive_list located;
    /* How far along its pattern a stippled line starts, in pixels. */
    uint32_t stipple_position;

    /* The set in the making. Its triangles use the vertices from `first_used` up to `vertices_end`. */
    bin_set **sets_end;
    uint32_t layer;
    uint32_t viewport;
    uint32_t first_used;
    uint32_t vertices_end;
    uint32_t triangle_count;
    /* What its vertices would take if no two triangles shared any. */
    uint32_t corner_units;
    uint8_t segment_vertex_units[CHUNK_MAX_SEGMENTS];
    /* Triangles on their way to it, with each vertex as an offset in `vertices`. */
    primitive_list queued;
    culled_group culled[SEGMENT_MAX_TRIANGLES / SIMD_LANES];
    /* Of `memory`, for it to be copied to. */
    size_t prefetched_bytes;
    bin_triangle triangles[SET_MAX_TRIANGLES + SIMD_LANES];
    tile_rect triangle_tiles[SET_MAX_TRIANGLES + SIMD_LANES];
    uint32_t run_starts[SET_MAX_TRIANGLES + SIMD_LANES];

    _Alignas(CACHE_LINE) clip_positions positions;
    _Alignas(CACHE_LINE) uint8_t vertices[SET_VERTEX_BYTES];
    vertex_extras extras[BATCH_MAX_VERTICES];
    loose_vertex polygon[POLYGON_MAX_CORNERS];
} geometry_work;

static inline shaded_vertex *vertex_at(geometry_work *work, uint32_t place)
{
    return (shaded_vertex *)&work->vertices[(size_t)place * VERTEX_UNIT];
}

/* Where one of the segment's shaded vertices is. */
static inline uint32_t place_of_vertex(const geometry_work *work, uint32_t vertex)
{
    return work->batch_start + vertex * work->vertex_units;
}

/* The primitive of the API that an assembled one is part of, counted within its run. */
static inline uint32_t primitive_number(const geometry_work *work, primitive_shape shape, uint32_t index)
{
    if (work->mode == PRIMITIVE_POLYGON)
        return 0;
    return work->segment->first_primitive + (shape.corners == 4 ? index / 2 : index);
}

/* Lists the triangle of three vertices that follow each other in a strip. */
static inline void put_strip_triangle(geometry_work *work, uint32_t index, const uint32_t vertices[3], unsigned is_odd)
{
    uint32_t ring[3] = {vertices[is_odd], vertices[1 - is_odd], vertices[2]};
    unsigned first = work->state->raster.provoking_first ? is_odd : 2;
    for (unsigned corner = 0; corner < 3; corner++)
        work->assembled.corners[corner][index] = ring[(first + corner) % 3];
}

/* Lists the segment's elements, and up to `margin` more on each side. Returns how many it took before the first. */
uint32_t find_vertices(geometry_work *work, uint32_t margin);
/* Lists one batch of vertices for `count` segments from the one in hand on. Returns false if that would not pay. */
bool find_shared_vertices(geometry_work *work, uint32_t count);
/* Lists the elements of one of those segments. */
void number_shared_vertices(geometry_work *work);
/* These run a kernel on `vertex_count` vertices. `batch` has the instance, the points or the raw vertices. */
void run_vertex_kernel(geometry_work *work, const jit_kernel *kernel, const kernel_inputs *inputs, vertex_work *batch);
void shade_into_set(geometry_work *work, const kernel_inputs *inputs, vertex_work *batch);
/* Does all for one instance of a segment whose state has a raw_path. */
void draw_through_raw_vertices(geometry_work *work, uint32_t instance);
void assemble_primitives(geometry_work *work);
/* Takes the assembled primitives the long way. */
void draw_primitives(geometry_work *work);
/* Clips plain triangles from `first` on, for as long as each has a vertex that is outside. Returns where it stopped. */
uint32_t draw_crossing_triangles(geometry_work *work, uint32_t first);

/* These take vertices that need no clipping. `flags` gives the facing. */
void expand_point(geometry_work *work, const shaded_vertex *center, float size, uint32_t flags);
void expand_line(geometry_work *work, const shaded_vertex *from, const shaded_vertex *to, uint32_t flags);

/* Culls or clips the assembled triangles, which are plain, and adds the rest to the set. */
void bin_triangles(geometry_work *work);
/* Returns the place of `count` new vertices. Those added before stay valid only for triangles that were queued. */
uint32_t add_vertices(geometry_work *work, unsigned count);
void queue_triangle(geometry_work *work, uint32_t first, uint32_t second, uint32_t third, uint32_t flags);
void bin_queued_triangles(geometry_work *work);
/* Sorts the set by tile into the scene's memory, and starts another. The segment's shaded vertices stay. */
void publish_set(geometry_work *work);

/* Takes back the room of the shaded vertices, if all their triangles were culled. */
static inline void end_batch(geometry_work *work)
{
    if (!work->is_batch_used)
        work->vertices_end = work->batch_end = work->batch_start;
}

static inline void draw_assembled(geometry_work *work)
{
    if (is_cancelled(work->workspace))
        return;
    if (work->state->is_plain) {
        bin_triangles(work);
    } else {
        draw_primitives(work);
        bin_queued_triangles(work);
    }
}
