/* What the two walks over a tile share: triangles that are set up, and the tests in their general form. */
#pragma once

#include "drivers/cpu/raster/tile.h"

#define walk_small_triangles SIMD_NAME(walk_small_triangles)
#define walk_large_triangle SIMD_NAME(walk_large_triangle)

/* Beside interpreted shaders, special loops would gain little for their size. So that build checks the others'. */
#ifdef __AVX2__
#define HAS_SPECIAL_LOOPS true
#else
#define HAS_SPECIAL_LOOPS false
#endif

/* A triangle in each lane. edge.h defines a, b and c. */
typedef struct triangle_setup {
    i32x8 a[3];
    i32x8 b[3];
    /* For a small triangle: a in the low half, and b in the high. */
    i32x8 ab[3];
    /* For each sample; and the greatest and the least of those. */
    i32x8 c[CPU_MAX_SAMPLES][3];
    i32x8 greatest_c[3];
    i32x8 least_c[3];
    f32x8 depth_dx;
    f32x8 depth_dy;
    f32x8 depth_origin;
    /* What each sample adds to the depth at its pixel's centre, and the nearest of that. */
    f32x8 sample_depths[CPU_MAX_SAMPLES];
    f32x8 nearest_sample_depth;
    /* The vectors that it may touch. */
    i32x8 first_column;
    i32x8 last_column;
    i32x8 first_row;
    i32x8 last_row;
    i32x8 vector_count;
    /* A bit for each lane whose box has only a few. */
    unsigned tiny_lanes;
    /* And for each that has vectors partly outside the draw's bounds, which only the general loop can test. */
    unsigned cut_lanes;
    /* The number that lane 0 has in the log. */
    uint32_t first_triangle;
} triangle_setup;

/* Each tests the samples that the triangles cover, and logs those that pass if the draw has a shader. */
void walk_small_triangles(raster_tile *tile, const triangle_setup *setup, unsigned lanes);
void walk_large_triangle(raster_tile *tile, const triangle_setup *setup, unsigned lane);

static inline pipe_face face_of_lane(const raster_tile *tile, const triangle_setup *setup, unsigned lane)
{
    bool is_back = tile->log.triangles[setup->first_triangle + lane].record.flags & TRIANGLE_BACK_FACING;
    return is_back ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
}

/* A bit for each block of a row that the triangle's box reaches. */
static ALWAYS_INLINE unsigned blocks_of_box(const triangle_setup *setup, unsigned lane)
{
    unsigned first = (unsigned)setup->first_column[lane] / BLOCK_COLUMNS;
    unsigned last = (unsigned)setup->last_column[lane] / BLOCK_COLUMNS;
    return (2u << last) - BIT(first);
}

/* Sign bits for the pixels of a vector that are outside the draw's bounds. */
static ALWAYS_INLINE i32x8 outside_bounds(const raster_tile *tile, unsigned column, unsigned row)
{
    typedef int16_t i16x16 __attribute__((vector_size(32)));
    const pipe_rect *bounds = &tile->bounds;
    i16x16 pixels = (i16x16)(tile->column_halves[column] | tile->row_halves[row]);
    i16x16 first = (i16x16)simd_splat(bounds->x0 | bounds->y0 << 16);
    i16x16 end = (i16x16)simd_splat(bounds->x1 | bounds->y1 << 16);
    return (i32x8)((pixels >= first) & (pixels < end)) != -1;
}

typedef struct general_test {
    raster_tile *tile;
    pipe_face face;
    bool counts;
} general_test;

/* The early tests of any draw, for a vector of a depth plane. Only the sign bits of `outside` count. */
static ALWAYS_INLINE unsigned test_in_general(const general_test *test, uint8_t *samples, f32x8 depth, i32x8 outside)
{
    sample_places places = {.first = samples};
    unsigned passes = simd_bits(test_samples(&test->tile->early_tests, test->face, places, depth, NULL, ~outside));
    if (test->counts)
        test->tile->samples_passed += __builtin_popcount(passes);
    return passes;
}
