/*
 * The farthest depth in each block of a tile, by which DEPTH_NEARER drops hidden triangles and blocks unvisited.
 *
 * Such draws only bring depth nearer, so an old summary stays a bound, and is renewed only once enough has been drawn
 * to pay for that. Rounding is monotonic, so a rectangle's nearest depth is exactly that at one of its corners.
 * Depths here have the tile's depth_reversal applied.
 */
#pragma once

#include "drivers/cpu/raster/walk.h"

/* In vectors of small triangles. A summary costs about as much as thirty. */
#define WORK_PER_SUMMARY 768

static inline void summarize_depth(raster_tile *tile)
{
    need_depth_stencil(tile);
    const tile_attachment *attachment = &tile->attachments[DEPTH_STENCIL_ATTACHMENT];
    i32x8 reversal = simd_splat(tile->depth_reversal);
    for (unsigned block_row = 0; block_row < TILE_BLOCKS; block_row++) {
        i32x8 blocks[TILE_BLOCKS];
        for (unsigned block = 0; block < TILE_BLOCKS; block++)
            blocks[block] = simd_splat(INT32_MIN);
        for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++) {
            const uint8_t *plane = depth_plane(tile, sample);
            for (unsigned row = block_row * BLOCK_ROWS; row < (block_row + 1) * BLOCK_ROWS; row++) {
#pragma GCC unroll 16
                for (unsigned column = 0; column < TILE_COLUMNS; column++)
                    blocks[column / BLOCK_COLUMNS] = simd_max(blocks[column / BLOCK_COLUMNS],
                                                              simd_load(plane + vector_offset(column, row)) ^ reversal);
            }
        }

        /* Each half of a vector comes to hold the four blocks of one half of the row. */
        i32x8 quads[4];
        for (unsigned i = 0; i < 4; i++) {
            quads[i] = simd_max(__builtin_shufflevector(blocks[i], blocks[i + 4], 0, 1, 2, 3, 8, 9, 10, 11),
                                __builtin_shufflevector(blocks[i], blocks[i + 4], 4, 5, 6, 7, 12, 13, 14, 15));
        }
        simd_transpose(quads);
        i32x8 farthest = simd_max(simd_max(quads[0], quads[1]), simd_max(quads[2], quads[3]));

        /* Beyond the surface, the planes hold what the thread drew before, on which nothing may depend. */
        i32x8 is_cut = ((SIMD_LANE_INDEX + 1) * BLOCK_SIZE > attachment->width) |
                       -(int32_t)((int32_t)(block_row + 1) * BLOCK_SIZE > attachment->height);
        tile->farthest_depths[block_row] = simd_select(is_cut, simd_splat(INT32_MAX), farthest);
    }
    tile->has_depth_summary = true;
    tile->work_since_summary = 0;
}

/* The nearest depth in rectangles of pixels, both ends included. `to_samples` leads to a pixel's nearest sample. */
static ALWAYS_INLINE i32x8 nearest_depths(const raster_tile *tile, f32x8 dx, f32x8 dy, f32x8 origin, f32x8 to_samples,
                                          const i32x8 first[2], const i32x8 last[2])
{
    f32x8 x = simd_to_float(simd_select((i32x8)dx ^ tile->depth_reversal, last[0], first[0]));
    f32x8 y = simd_to_float(simd_select((i32x8)dy ^ tile->depth_reversal, last[1], first[1]));
    const sample_tests *tests = &tile->early_tests;
    f32x8 nearest = clamp_depth(&tests->range, (dx * x + (dy * y + origin)) + to_samples);
    return depth_bits(&tests->range, tests->is_float, nearest) ^ tile->depth_reversal;
}

/* A bit for each block of a row in which something at these depths may pass. */
static ALWAYS_INLINE unsigned unhidden_blocks(const raster_tile *tile, unsigned block_row, i32x8 nearest)
{
    return ~simd_bits(nearest > tile->farthest_depths[block_row]);
}

/* The same for one triangle, by its nearest depth in each block. */
static ALWAYS_INLINE unsigned blocks_in_view(const raster_tile *tile, const triangle_setup *setup, unsigned lane,
                                             int32_t block_row)
{
    i32x8 first[2] = {SIMD_LANE_INDEX * BLOCK_SIZE, simd_splat(block_row * BLOCK_SIZE)};
    i32x8 last[2] = {first[0] + (BLOCK_SIZE - 1), first[1] + (BLOCK_SIZE - 1)};
    i32x8 nearest = nearest_depths(tile, simd_splat_float(setup->depth_dx[lane]),
                                   simd_splat_float(setup->depth_dy[lane]), simd_splat_float(setup->depth_origin[lane]),
                                   simd_splat_float(setup->nearest_sample_depth[lane]), first, last);
    return unhidden_blocks(tile, block_row, nearest);
}
