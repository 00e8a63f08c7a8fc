/* Sets up eight triangles at once, then walks each over the tile. */
#include "drivers/cpu/raster/depth_stencil.h"
#include "drivers/cpu/raster/edge.h"

/* Products of coordinates up to this far from the tile's corner, in subpixels, fit 32 bits. */
#define NEAR_TILE 23000
/* A box of more vectors than this is cut into blocks, which are tested as wholes first. */
#define MAX_SMALL_VECTORS 48
#define BLOCK_COLUMNS (BLOCK_SIZE / VECTOR_WIDTH)
#define BLOCK_ROWS (BLOCK_SIZE / VECTOR_HEIGHT)

/* A triangle in each lane. */
typedef struct triangle_setup {
    i32x8 a[3];
    i32x8 b[3];
    /* At the tile's first pixel; and once the box is known, at the box's. */
    i32x8 c[3];
    f32x8 depth_dx;
    f32x8 depth_dy;
    f32x8 depth_origin;
    /* The vectors that it may touch. */
    i32x8 first_column;
    i32x8 last_column;
    i32x8 first_row;
    i32x8 last_row;
} triangle_setup;

typedef struct corner_lanes {
    i32x8 x[3];
    i32x8 y[3];
    f32x8 z[3];
} corner_lanes;

static ALWAYS_INLINE corner_lanes load_corners(const raster_tile *tile, uintptr_t vertices, const bin_triangle *records)
{
    corner_lanes corners;
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; corner++) {
        const void *places[SIMD_LANES];
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            places[lane] = triangle_vertex(vertices, records[lane], corner);
        i32x8 words[4];
        simd_gather_groups(places, words);
        corners.x[corner] = words[0] - tile->x * SUBPIXEL_SCALE;
        corners.y[corner] = words[1] - tile->y * SUBPIXEL_SCALE;
        corners.z[corner] = (f32x8)words[2];
    }
    return corners;
}

/* Returns twice the area. */
static ALWAYS_INLINE f32x8 set_up_edges(triangle_setup *setup, const corner_lanes *corners, unsigned count,
                                        bool is_near)
{
    const i32x8 *x = corners->x;
    const i32x8 *y = corners->y;
    i32x8 bias[3];
#pragma GCC unroll 3
    for (unsigned from = 0; from < 3; from++) {
        unsigned to = (from + 1) % 3;
        setup->a[from] = y[from] - y[to];
        setup->b[from] = x[to] - x[from];
        bias[from] = edge_bias(setup->a[from], setup->b[from]);
        if (is_near)
            setup->c[from] = (x[from] * y[to] - x[to] * y[from] - bias[from]) >> SUBPIXEL_BITS;
    }
    if (is_near)
        return simd_to_float(
            (i32x8)((u32x8)setup->b[0] * (u32x8)setup->a[2] - (u32x8)setup->b[2] * (u32x8)setup->a[0]));

    f32x8 area = simd_splat_float(1);
    for (unsigned lane = 0; lane < count; lane++) {
        int64_t sum = 0;
        for (unsigned from = 0; from < 3; from++) {
            unsigned to = (from + 1) % 3;
            int64_t c = (int64_t)x[from][lane] * y[to][lane] - (int64_t)x[to][lane] * y[from][lane];
            setup->c[from][lane] = edge_constant(c, bias[from][lane]);
            sum += c;
        }
        area[lane] = (float)sum;
    }
    return area;
}

static ALWAYS_INLINE void set_up_depth(triangle_setup *setup, const corner_lanes *corners, f32x8 area)
{
    f32x8 per_pixel = (float)SUBPIXEL_SCALE / area;
    f32x8 to_second = corners->z[1] - corners->z[0];
    f32x8 to_third = corners->z[2] - corners->z[0];
    setup->depth_dx = (simd_to_float(setup->a[2]) * to_second + simd_to_float(setup->a[0]) * to_third) * per_pixel;
    setup->depth_dy = (simd_to_float(setup->b[2]) * to_second + simd_to_float(setup->b[0]) * to_third) * per_pixel;
    f32x8 from_origin = setup->depth_dx * simd_to_float(corners->x[0]) + setup->depth_dy * simd_to_float(corners->y[0]);
    setup->depth_origin = corners->z[0] - from_origin * (1.0f / SUBPIXEL_SCALE);
}

static void apply_depth_offset(const raster_tile *tile, triangle_setup *setup, const corner_lanes *corners,
                               const bin_triangle *records, unsigned count)
{
    f32x8 slope = simd_max_float(simd_abs_float(setup->depth_dx), simd_abs_float(setup->depth_dy));
    f32x8 greatest = simd_max_float(corners->z[0], simd_max_float(corners->z[1], corners->z[2]));
    for (unsigned lane = 0; lane < count; lane++) {
        if (!(records[lane].flags & TRIANGLE_EXPANDED))
            setup->depth_origin[lane] += depth_offset_for(&tile->state->offset, slope[lane], greatest[lane]);
    }
}

/* Returns the lanes that may touch a sample. */
static ALWAYS_INLINE unsigned set_up(const raster_tile *tile, triangle_setup *setup, uintptr_t vertices,
                                     const bin_triangle *records, unsigned count)
{
    corner_lanes corners = load_corners(tile, vertices, records);
    i32x8 min_x = simd_min(corners.x[0], simd_min(corners.x[1], corners.x[2]));
    i32x8 max_x = simd_max(corners.x[0], simd_max(corners.x[1], corners.x[2]));
    i32x8 min_y = simd_min(corners.y[0], simd_min(corners.y[1], corners.y[2]));
    i32x8 max_y = simd_max(corners.y[0], simd_max(corners.y[1], corners.y[2]));
    bool is_near = !simd_bits((simd_max(max_x, max_y) > NEAR_TILE) | (simd_min(min_x, min_y) < -NEAR_TILE));
    f32x8 area = is_near ? set_up_edges(setup, &corners, count, true) : set_up_edges(setup, &corners, count, false);
    set_up_depth(setup, &corners, area);
    if (tile->state->has_offset)
        apply_depth_offset(tile, setup, &corners, records, count);

    int32_t reach = tile->state->multisample ? SUBPIXEL_SCALE / 2 : 0;
    i32x8 x0 = simd_max((min_x + (SUBPIXEL_SCALE - 1 - reach)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.x0));
    i32x8 y0 = simd_max((min_y + (SUBPIXEL_SCALE - 1 - reach)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.y0));
    i32x8 x1 = simd_min((max_x + (reach - 1)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.x1 - 1));
    i32x8 y1 = simd_min((max_y + (reach - 1)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.y1 - 1));
    setup->first_column = x0 >> 2;
    setup->last_column = x1 >> 2;
    setup->first_row = y0 >> 1;
    setup->last_row = y1 >> 1;
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++)
        setup->c[i] = (i32x8)((u32x8)setup->c[i] + (u32x8)setup->a[i] * (u32x8)(x0 & -VECTOR_WIDTH) +
                              (u32x8)setup->b[i] * (u32x8)(y0 & -VECTOR_HEIGHT));
    return low_bits(count) & ~simd_bits((x0 > x1) | (y0 > y1));
}

/* One triangle on its way over the tile. */
typedef struct triangle_walk {
    raster_tile *tile;
    uint8_t *depth_plane;
    depth_range range;
    pipe_face face;
    float depth_dx;
    float depth_dy;
    float depth_origin;
    /* The edges at the first vector of its box, and their steps for a pixel. */
    vector_rect box;
    i32x8 edges[3];
    i32x8 a[3];
    i32x8 b[3];
    /* For DEPTH_NEARER: 1 where equal depths pass, and whether depth is written. */
    i32x8 equal_passes;
    i32x8 writes_depth;
    /* Its number among the pending or the kernel triangles. */
    uint32_t number;
    uint32_t quad_count;
    i32x8 any_passed;
} triangle_walk;

/* Tests and notes one vector. Only sign bits count in `covered` and in the result. */
static ALWAYS_INLINE i32x8 visit_vector(triangle_walk *walk, depth_mode mode, fragment_sink sink, uint32_t offset,
                                        f32x8 depth, i32x8 covered)
{
    raster_tile *tile = walk->tile;
    uint8_t *samples = walk->depth_plane + offset;
    i32x8 passes = covered;
    if (mode == DEPTH_NEARER) {
        i32x8 incoming = fixed_point_depth(&walk->range, depth);
        i32x8 stored = simd_load(samples);
        passes &= incoming - walk->equal_passes - stored;
        simd_store(samples, simd_select(passes & walk->writes_depth, incoming, stored));
    } else if (mode == DEPTH_GENERAL) {
        covered &= ~outside_bounds(tile, offset % QUAD_ROW_BYTES / VECTOR_BYTES, offset / QUAD_ROW_BYTES);
        passes = test_samples(tile, &tile->state->early, walk->face, samples, depth, covered);
    }

    if (sink == SINK_WINNERS) {
        uint8_t *winners = &tile->winners[offset];
        simd_store(winners, simd_select(passes, simd_splat((int32_t)walk->number), simd_load(winners)));
    }
    walk->any_passed |= passes;
    return passes;
}

static ALWAYS_INLINE i32x8 add_wrapping(i32x8 a, i32x8 b)
{
    return (i32x8)((u32x8)a + (u32x8)b);
}

/* Visits every vector of a small triangle's box. It is one loop, so that its end is the only branch to mispredict. */
static ALWAYS_INLINE void walk_small_box(triangle_walk *walk, depth_mode mode, fragment_sink sink, int32_t vector_count)
{
    vector_rect box = walk->box;
    f32x8 first_x = column_x(walk->tile, box.x0);
    f32x8 first_y = row_y(walk->tile, box.y0);
    i32x8 x = {0};
    i32x8 y = {0};
    uint32_t first_offset = vector_offset(box.x0, box.y0);
    int32_t width = (box.x1 - box.x0 + 1) * VECTOR_WIDTH;
    uint32_t row_bytes = (box.x1 - box.x0 + 1) * VECTOR_BYTES;
    uint32_t step = 0;
    do {
        i32x8 outside = {0};
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            outside |= walk->edges[i] + walk->a[i] * x + walk->b[i] * y;
        f32x8 row_depth = depth_of_row(walk->depth_dy, walk->depth_origin, first_y + simd_to_float(y));
        f32x8 depth = depth_in_row(walk->depth_dx, row_depth, first_x + simd_to_float(x));
        unsigned passed = simd_bits(visit_vector(walk, mode, sink, first_offset + step, depth, ~outside));
        if (sink == SINK_QUEUE)
            walk->quad_count =
                append_quads(walk->tile->quads, walk->quad_count, first_offset + step, walk->number, passed);

        x += VECTOR_WIDTH;
        i32x8 ends_row = x == width;
        x &= ~ends_row;
        y += ends_row & VECTOR_HEIGHT;
        step += VECTOR_BYTES;
        step += (QUAD_ROW_BYTES - row_bytes) & -(uint32_t)(step % QUAD_ROW_BYTES == row_bytes);
    } while (--vector_count);
}

/* Visits a row of blocks from one column of vectors to another. With `has_edges` off, the triangle covers them all. */
static ALWAYS_INLINE void walk_block_run(triangle_walk *walk, depth_mode mode, fragment_sink sink, int32_t first_row,
                                         int32_t first_column, int32_t column_count, bool has_edges)
{
    raster_tile *tile = walk->tile;
    i32x8 row_edges[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        row_edges[i] = walk->edges[i] + walk->a[i] * ((first_column - walk->box.x0) * VECTOR_WIDTH) +
                       walk->b[i] * ((first_row - walk->box.y0) * VECTOR_HEIGHT);
    }

    for (int32_t row = first_row; row < first_row + BLOCK_ROWS; row++) {
        f32x8 row_depth = depth_of_row(walk->depth_dy, walk->depth_origin, row_y(tile, row));
        i32x8 edges[3] = {row_edges[0], row_edges[1], row_edges[2]};
#pragma GCC unroll 2
        for (int32_t column = first_column; column < first_column + column_count; column++) {
            i32x8 covered = has_edges ? ~(edges[0] | edges[1] | edges[2]) : simd_splat(-1);
            f32x8 depth = depth_in_row(walk->depth_dx, row_depth, column_x(tile, column));
            i32x8 passes = visit_vector(walk, mode, sink, vector_offset(column, row), depth, covered);
            if (sink == SINK_QUEUE)
                tile->coverage[row][column] = simd_bits(passes);
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++)
                edges[i] = add_wrapping(edges[i], walk->a[i] * VECTOR_WIDTH);
        }
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            row_edges[i] = add_wrapping(row_edges[i], walk->b[i] * VECTOR_HEIGHT);
    }
}

/* Tests a row of eight blocks at once, by the corners at which each edge is greatest and least. */
static ALWAYS_INLINE void walk_blocks(triangle_walk *walk, depth_mode mode, fragment_sink sink)
{
    vector_rect box = walk->box;
    i32x8 greatest[3];
    i32x8 least[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        i32x8 zero = {0};
        i32x8 first_pixel = walk->edges[i][0] + walk->a[i] * (SIMD_LANE_INDEX * BLOCK_SIZE - box.x0 * VECTOR_WIDTH) -
                            walk->b[i] * (box.y0 * VECTOR_HEIGHT);
        greatest[i] = first_pixel + (simd_max(walk->a[i], zero) + simd_max(walk->b[i], zero)) * (BLOCK_SIZE - 1);
        least[i] = first_pixel + (simd_min(walk->a[i], zero) + simd_min(walk->b[i], zero)) * (BLOCK_SIZE - 1);
    }

    unsigned in_box = low_bits(box.x1 / BLOCK_COLUMNS + 1) & ~low_bits(box.x0 / BLOCK_COLUMNS);
    for (int32_t block_row = box.y0 / BLOCK_ROWS; block_row <= box.y1 / BLOCK_ROWS; block_row++) {
        i32x8 misses = {0};
        i32x8 crosses = {0};
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            i32x8 down = walk->b[i] * (block_row * BLOCK_SIZE);
            misses |= greatest[i] + down;
            crosses |= least[i] + down;
        }

        unsigned touched = in_box & ~simd_bits(misses);
        unsigned whole = touched & ~simd_bits(crosses);
        int32_t first_row = block_row * BLOCK_ROWS;
        /* A triangle is convex, so its whole blocks are in one run. */
        if (whole)
            walk_block_run(walk, mode, sink, first_row, __builtin_ctz(whole) * BLOCK_COLUMNS,
                           __builtin_popcount(whole) * BLOCK_COLUMNS, false);
        bits_foreach (block, touched & ~whole)
            walk_block_run(walk, mode, sink, first_row, (int32_t)block * BLOCK_COLUMNS, BLOCK_COLUMNS, true);
    }
}

static ALWAYS_INLINE void describe_triangle(tile_triangle *triangle, const triangle_setup *setup, unsigned lane,
                                            uintptr_t vertices, bin_triangle record)
{
    triangle->vertices = vertices;
    triangle->record = record;
    triangle->depth_dx = setup->depth_dx[lane];
    triangle->depth_dy = setup->depth_dy[lane];
    triangle->depth_origin = setup->depth_origin[lane];
}

static ALWAYS_INLINE vector_rect box_of(const triangle_setup *setup, unsigned lane)
{
    return (vector_rect){setup->first_column[lane], setup->first_row[lane], setup->last_column[lane],
                         setup->last_row[lane]};
}

static ALWAYS_INLINE void add_kernel_triangle(raster_tile *tile, const tile_triangle *triangle)
{
    void *place = tile->kernel_triangles + (size_t)tile->triangle_count++ * tile->triangle_size;
    build_kernel_triangle(tile, triangle, tile->state->varying_count, place);
}

static ALWAYS_INLINE void flush_if_full(raster_tile *tile)
{
    if (tile->quad_count >= QUEUE_FLUSH_QUADS || tile->triangle_count >= QUEUE_FLUSH_TRIANGLES)
        flush_quad_queue(tile);
}

static ALWAYS_INLINE void begin_walk(triangle_walk *walk, const triangle_setup *setup, unsigned lane,
                                     bin_triangle record)
{
    walk->face = record.flags & TRIANGLE_BACK_FACING ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
    walk->depth_dx = setup->depth_dx[lane];
    walk->depth_dy = setup->depth_dy[lane];
    walk->depth_origin = setup->depth_origin[lane];
    walk->box = box_of(setup, lane);
    walk->any_passed = simd_splat(0);
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        walk->a[i] = simd_splat(setup->a[i][lane]);
        walk->b[i] = simd_splat(setup->b[i][lane]);
        walk->edges[i] = setup->c[i][lane] + walk->a[i] * VECTOR_X + (walk->b[i] & -VECTOR_Y);
    }
}

static ALWAYS_INLINE void draw_lanes(raster_tile *tile, depth_mode mode, fragment_sink sink,
                                     const triangle_setup *setup, unsigned lanes, uintptr_t vertices,
                                     const bin_triangle *records)
{
    const depth_stencil_state *tests = &tile->state->early;
    triangle_walk walk = {
        .tile = tile,
        .depth_plane = tile->depth_stencil,
        .range = tests->range,
        .equal_passes = simd_splat(tests->desc.depth_compare == PIPE_COMPARE_LESS_EQUAL),
        .writes_depth = simd_splat(-(int32_t)tests->desc.depth_write),
    };
    bits_foreach (lane, lanes) {
        begin_walk(&walk, setup, lane, records[lane]);
        walk.number = sink == SINK_WINNERS ? tile->pending_end : tile->triangle_count;
        walk.quad_count = tile->quad_count;
        int32_t vector_count = (walk.box.x1 - walk.box.x0 + 1) * (walk.box.y1 - walk.box.y0 + 1);
        if (LIKELY(vector_count <= MAX_SMALL_VECTORS))
            walk_small_box(&walk, mode, sink, vector_count);
        else
            walk_blocks(&walk, mode, sink);

        bool has_passed = simd_bits(walk.any_passed);
        if (sink == SINK_WINNERS) {
            describe_triangle(&tile->pending[walk.number], setup, lane, vertices, records[lane]);
            tile->pending[walk.number].draw = tile->pending_draw_count - 1;
            tile->pending_end += has_passed;
        } else if (sink == SINK_QUEUE && has_passed) {
            tile_triangle triangle;
            describe_triangle(&triangle, setup, lane, vertices, records[lane]);
            add_kernel_triangle(tile, &triangle);
            tile->quad_count = walk.quad_count;
            if (vector_count > MAX_SMALL_VECTORS)
                queue_coverage(tile, walk.box.y0, walk.box.y1);
            flush_if_full(tile);
        }
    }
}

typedef void lanes_function(raster_tile *tile, const triangle_setup *setup, unsigned lanes, uintptr_t vertices,
                            const bin_triangle *records);

#define DEFINE_LANES_FUNCTION(name, mode, sink)                                                                        \
    static void name(raster_tile *tile, const triangle_setup *setup, unsigned lanes, uintptr_t vertices,               \
                     const bin_triangle *records)                                                                      \
    {                                                                                                                  \
        draw_lanes(tile, mode, sink, setup, lanes, vertices, records);                                                 \
    }

DEFINE_LANES_FUNCTION(note_untested, DEPTH_OFF, SINK_WINNERS)
DEFINE_LANES_FUNCTION(queue_untested, DEPTH_OFF, SINK_QUEUE)
DEFINE_LANES_FUNCTION(test_nearer, DEPTH_NEARER, SINK_NOTHING)
DEFINE_LANES_FUNCTION(note_nearer, DEPTH_NEARER, SINK_WINNERS)
DEFINE_LANES_FUNCTION(queue_nearer, DEPTH_NEARER, SINK_QUEUE)
DEFINE_LANES_FUNCTION(test_general, DEPTH_GENERAL, SINK_NOTHING)
DEFINE_LANES_FUNCTION(note_general, DEPTH_GENERAL, SINK_WINNERS)
DEFINE_LANES_FUNCTION(queue_general, DEPTH_GENERAL, SINK_QUEUE)

static lanes_function *const lanes_functions[][SINK_QUEUE + 1] = {
    [DEPTH_OFF] = {test_general, note_untested, queue_untested},
    [DEPTH_NEARER] = {test_nearer, note_nearer, queue_nearer},
    [DEPTH_GENERAL] = {test_general, note_general, queue_general},
};

static void draw_multisampled_lanes(raster_tile *tile, const triangle_setup *setup, unsigned lanes, uintptr_t vertices,
                                    const bin_triangle *records)
{
    bits_foreach (lane, lanes) {
        tile_triangle triangle;
        describe_triangle(&triangle, setup, lane, vertices, records[lane]);
        if (draw_multisampled_triangle(tile, &triangle, box_of(setup, lane))) {
            add_kernel_triangle(tile, &triangle);
            flush_if_full(tile);
        }
    }
}

void draw_triangles(raster_tile *tile, uintptr_t vertices, const bin_triangle records[SIMD_LANES], unsigned count)
{
    triangle_setup setup;
    unsigned lanes = set_up(tile, &setup, vertices, records, count);
    if (tile->framebuffer->samples > 1)
        draw_multisampled_lanes(tile, &setup, lanes, vertices, records);
    else
        lanes_functions[tile->mode][tile->sink](tile, &setup, lanes, vertices, records);
}
