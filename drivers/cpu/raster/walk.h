/*
 * Walks triangles over the tile. triangle.c builds this code once for each depth mode and each sink.
 *
 * The vectors of a run of small triangles go into one list, so that no branch depends on a triangle's size.
 * A large triangle is cut into blocks, which are tested as wholes first.
 */
#pragma once

#include "drivers/cpu/raster/coarse_depth.h"
#include "drivers/cpu/raster/edge.h"

/* A triangle in each lane. */
typedef struct triangle_setup {
    i32x8 a[3];
    i32x8 b[3];
    /* For a small triangle: a in the low half, and b in the high. */
    i32x8 ab[3];
    /* For each sample; and the greatest and the least of those. */
    i32x8 c[CPU_MAX_SAMPLES][3];
    i32x8 greatest_c[3];
    i32x8 least_c[3];
    plane_lanes depth;
    /* What each sample adds to the depth at its pixel's centre, and the nearest of that. */
    f32x8 sample_depths[CPU_MAX_SAMPLES];
    f32x8 nearest_sample_depth;
    /* The vectors that it may touch. */
    i32x8 first_column;
    i32x8 last_column;
    i32x8 first_row;
    i32x8 last_row;
    i32x8 vector_count;
    const tile_triangle *triangles;
} triangle_setup;

/* What a walk keeps at hand. */
typedef struct triangle_walk {
    raster_tile *tile;
    const triangle_setup *setup;
    depth_mode mode;
    fragment_sink sink;
    bool is_multisampled;
    /* A constant in the loops that are built for one count. */
    unsigned samples;
    uint8_t *depth_plane;
    depth_range range;
    /* For DEPTH_NEARER, a depth passes if `(depth - equal_is_less < stored) ^ reversal`. */
    i32x8 equal_is_less;
    i32x8 reversal;
    i32x8 writes_depth;
    /* The number among the pending triangles that lane 0 would have. */
    uint32_t first_number;
    uint32_t quad_count;
    i32x8 any_passed;
} triangle_walk;

/* Only sign bits count in `covered` and in the result. */
static ALWAYS_INLINE i32x8 test_one_sample(triangle_walk *walk, unsigned lane, uint8_t *samples, f32x8 depth,
                                           i32x8 covered)
{
    if (walk->mode == DEPTH_OFF)
        return covered;
    if (walk->mode == DEPTH_GENERAL) {
        pipe_face face =
            walk->setup->triangles[lane].record.flags & TRIANGLE_BACK_FACING ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
        return test_samples(walk->tile, &walk->tile->state->early, face, samples, depth, NULL, covered);
    }

    i32x8 incoming = depth_bits(&walk->range, depth);
    i32x8 stored = simd_load(samples);
    i32x8 passes = covered & ((incoming - walk->equal_is_less < stored) ^ walk->reversal);
    simd_store(samples, simd_select(passes & walk->writes_depth, incoming, stored));
    return passes;
}

/* Returns, for each pixel, a bit for each of its samples that passed. `edges` is NULL if all are covered. */
static ALWAYS_INLINE i32x8 test_vector(triangle_walk *walk, unsigned lane, uint32_t offset, const i32x8 *edges,
                                       f32x8 center_depth)
{
    const triangle_setup *setup = walk->setup;
    raster_tile *tile = walk->tile;
    i32x8 outside_draw = {0};
    if (walk->mode == DEPTH_GENERAL)
        outside_draw = outside_bounds(tile, offset % QUAD_ROW_BYTES / VECTOR_BYTES, offset / QUAD_ROW_BYTES);

    i32x8 passed = {0};
#pragma GCC unroll 4
    for (unsigned sample = walk->is_multisampled ? walk->samples : 1; sample-- > 0;) {
        i32x8 outside = outside_draw;
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            if (edges)
                outside |= edges[i] + setup->c[sample][i][lane];
        }
        if (!walk->is_multisampled)
            return test_one_sample(walk, lane, walk->depth_plane + offset, center_depth, ~outside);

        if (walk->mode == DEPTH_GENERAL && !(tile->state->sample_mask & BIT(sample)))
            outside = simd_splat(-1);
        uint8_t *samples = walk->depth_plane + (size_t)sample * DEPTH_STENCIL_WORDS * PLANE_BYTES + offset;
        i32x8 passes =
            test_one_sample(walk, lane, samples, center_depth + setup->sample_depths[sample][lane], ~outside);
        passed += passed + (i32x8)((u32x8)passes >> 31);
        if (walk->sink == SINK_WINNERS)
            note_winners(tile, sample, offset, passes, walk->first_number + lane);
    }
    return passed;
}

/*
 * Tests a vector, and notes its winners. `edges` are the edges' functions without their constants. Returns the
 * coverage of its two quads as a kernel_item has it, the second above the first.
 */
static ALWAYS_INLINE uint64_t visit_vector(triangle_walk *walk, unsigned lane, uint32_t offset, const i32x8 *edges,
                                           f32x8 depth)
{
    i32x8 passed = test_vector(walk, lane, offset, edges, depth);
    if (walk->is_multisampled) {
        walk->any_passed |= -passed;
        return simd_low_bytes(passed);
    }
    walk->any_passed |= passed;
    if (walk->sink == SINK_WINNERS)
        note_winners(walk->tile, 0, offset, passed, walk->first_number + lane);
    return simd_bits(passed);
}

static ALWAYS_INLINE void queue_vector(triangle_walk *walk, unsigned lane, uint32_t offset, uint64_t coverage)
{
    walk->quad_count = append_quads(walk->tile->quads, walk->quad_count, offset, walk->first_number + lane, coverage,
                                    walk->is_multisampled);
}

static ALWAYS_INLINE void walk_small_triangles(triangle_walk *walk, unsigned lanes)
{
    typedef uint16_t u16x16 __attribute__((vector_size(32)));
    const triangle_setup *setup = walk->setup;
    raster_tile *tile = walk->tile;
    /* Each is the offset of a vector, with a lane in its low bits. */
    uint16_t visits[SIMD_LANES * MAX_SMALL_VECTORS];
    uint32_t count = 0;
    bits_foreach (lane, lanes) {
        const uint16_t *box = tile->box_offsets[setup->last_column[lane] - setup->first_column[lane]];
        uint16_t first = vector_offset(setup->first_column[lane], setup->first_row[lane]) + lane;
#pragma GCC unroll 4
        for (unsigned i = 0; i < MAX_SMALL_VECTORS; i += sizeof(u16x16) / sizeof(*box))
            simd_store(&visits[count + i], (i32x8)((u16x16)simd_load(&box[i]) + first));
        count += setup->vector_count[lane];
    }

    tile->work_since_summary += count;
    for (uint32_t i = 0; i < count; i++) {
        unsigned lane = visits[i] % SIMD_LANES;
        uint32_t offset = visits[i] - lane;
        unsigned column = offset % QUAD_ROW_BYTES / VECTOR_BYTES;
        unsigned row = offset / QUAD_ROW_BYTES;
        i32x8 pixels = tile->column_halves[column] | tile->row_halves[row];
        i32x8 edges[3];
#pragma GCC unroll 3
        for (unsigned edge = 0; edge < 3; edge++)
            edges[edge] = simd_dot_halves(simd_splat(setup->ab[edge][lane]), pixels);
        if (walk->is_multisampled &&
            !simd_bits(~((edges[0] + setup->greatest_c[0][lane]) | (edges[1] + setup->greatest_c[1][lane]) |
                         (edges[2] + setup->greatest_c[2][lane]))))
            continue;

        f32x8 row_depth = depth_of_row(setup->depth.dy[lane], setup->depth.origin[lane], row_y(tile, row));
        f32x8 depth = depth_in_row(setup->depth.dx[lane], row_depth, column_x(tile, column));
        uint64_t coverage = visit_vector(walk, lane, offset, edges, depth);
        if (walk->sink == SINK_QUEUE)
            queue_vector(walk, lane, offset, coverage);
    }
}

/* One large triangle, in one row of blocks. */
typedef struct row_of_blocks {
    unsigned lane;
    int32_t first_row;
    float depth_dx;
    f32x8 row_depths[BLOCK_ROWS];
    /* The edges' functions, without their constants, at the row's first vector; and their steps between vectors. */
    i32x8 edges[3];
    int32_t steps_across[3];
    i32x8 steps_down[3];
} row_of_blocks;

/* Visits some columns of vectors. With `has_edges` off, the triangle covers them all. */
static ALWAYS_INLINE void walk_columns(triangle_walk *walk, const row_of_blocks *blocks, int32_t first_column,
                                       int32_t end_column, bool has_edges)
{
    raster_tile *tile = walk->tile;
    uint64_t all_covered =
        walk->is_multisampled ? low_bits(walk->samples) * UINT64_C(0x0101010101010101) : VECTOR_COVERED;
    for (int32_t column = first_column; column < end_column; column++) {
        f32x8 x = column_x(tile, column);
        i32x8 edges[3];
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            edges[i] = blocks->edges[i] + blocks->steps_across[i] * column;
        uint32_t first_offset = vector_offset(column, blocks->first_row);
#pragma GCC unroll 4
        for (unsigned row = 0; row < BLOCK_ROWS; row++) {
            uint32_t offset = first_offset + row * QUAD_ROW_BYTES;
            f32x8 depth = depth_in_row(blocks->depth_dx, blocks->row_depths[row], x);
            uint64_t coverage = visit_vector(walk, blocks->lane, offset, has_edges ? edges : NULL, depth);
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++)
                edges[i] += blocks->steps_down[i];
            if (walk->sink != SINK_QUEUE)
                continue;
            if (walk->is_multisampled && coverage != all_covered)
                queue_vector(walk, blocks->lane, offset, coverage);
            else
                tile->coverage[blocks->first_row + row][column] = walk->is_multisampled ? VECTOR_COVERED : coverage;
        }
    }
}

/* `touched` and `whole` have a bit for each block. */
static ALWAYS_INLINE void walk_block_row(triangle_walk *walk, unsigned lane, int32_t first_row, unsigned touched,
                                         unsigned whole)
{
    const triangle_setup *setup = walk->setup;
    row_of_blocks blocks;
    blocks.lane = lane;
    blocks.first_row = first_row;
    blocks.depth_dx = setup->depth.dx[lane];
#pragma GCC unroll 4
    for (unsigned row = 0; row < BLOCK_ROWS; row++)
        blocks.row_depths[row] =
            depth_of_row(setup->depth.dy[lane], setup->depth.origin[lane], row_y(walk->tile, first_row + row));
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        blocks.edges[i] = setup->a[i][lane] * VECTOR_X + setup->b[i][lane] * (VECTOR_Y + first_row * VECTOR_HEIGHT);
        blocks.steps_across[i] = setup->a[i][lane] * VECTOR_WIDTH;
        blocks.steps_down[i] = simd_splat(setup->b[i][lane] * VECTOR_HEIGHT);
    }

    /* A triangle is convex, so all between its first and its last whole block is whole too. */
    if (whole)
        walk_columns(walk, &blocks, __builtin_ctz(whole) * BLOCK_COLUMNS,
                     ((int32_t)floor_log2(whole) + 1) * BLOCK_COLUMNS, false);
    bits_foreach (block, touched & ~whole)
        walk_columns(walk, &blocks, (int32_t)block * BLOCK_COLUMNS, ((int32_t)block + 1) * BLOCK_COLUMNS, true);
}

static ALWAYS_INLINE unsigned blocks_of_box(const triangle_setup *setup, unsigned lane)
{
    return low_bits(setup->last_column[lane] / BLOCK_COLUMNS + 1) &
           ~low_bits(setup->first_column[lane] / BLOCK_COLUMNS);
}

static ALWAYS_INLINE unsigned blocks_in_view(const triangle_walk *walk, unsigned lane, int32_t row)
{
    if (walk->mode != DEPTH_NEARER || !walk->tile->has_depth_summary)
        return VECTOR_COVERED;
    const triangle_setup *setup = walk->setup;
    i32x8 first[2] = {SIMD_LANE_INDEX * BLOCK_SIZE, simd_splat(row * BLOCK_SIZE)};
    i32x8 last[2] = {first[0] + (BLOCK_SIZE - 1), first[1] + (BLOCK_SIZE - 1)};
    i32x8 nearest = nearest_depths(walk->tile, simd_splat_float(setup->depth.dx[lane]),
                                   simd_splat_float(setup->depth.dy[lane]), simd_splat_float(setup->depth.origin[lane]),
                                   simd_splat_float(setup->nearest_sample_depth[lane]), first, last);
    return unhidden_blocks(walk->tile, row, nearest);
}

/* Tests a row of eight blocks at once, by the corners at which each edge is greatest and least. */
static ALWAYS_INLINE void walk_large_triangle(triangle_walk *walk, unsigned lane)
{
    const triangle_setup *setup = walk->setup;
    i32x8 greatest[3];
    i32x8 least[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        int32_t a = setup->a[i][lane];
        int32_t b = setup->b[i][lane];
        i32x8 across = a * (SIMD_LANE_INDEX * BLOCK_SIZE);
        greatest[i] = across + (setup->greatest_c[i][lane] + (MAX(a, 0) + MAX(b, 0)) * (BLOCK_SIZE - 1));
        least[i] = across + (setup->least_c[i][lane] + (MIN(a, 0) + MIN(b, 0)) * (BLOCK_SIZE - 1));
    }

    unsigned in_box = blocks_of_box(setup, lane);
    for (int32_t row = setup->first_row[lane] & -BLOCK_ROWS; row <= setup->last_row[lane]; row += BLOCK_ROWS) {
        i32x8 misses = {0};
        i32x8 crosses = {0};
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            int32_t down = setup->b[i][lane] * row * VECTOR_HEIGHT;
            misses |= greatest[i] + down;
            crosses |= least[i] + down;
        }

        unsigned touched = in_box & ~simd_bits(misses) & blocks_in_view(walk, lane, row / BLOCK_ROWS);
        walk->tile->work_since_summary += __builtin_popcount(touched) * BLOCK_COLUMNS * BLOCK_ROWS;
        if (touched)
            walk_block_row(walk, lane, row, touched, touched & ~simd_bits(crosses));
    }
}
