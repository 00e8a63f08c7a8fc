/* How the rasteriser cuts a tile: into vectors, which it tests at once, and blocks, which it judges as wholes. */
#pragma once

#include "drivers/cpu/shader/abi.h"
#include "drivers/cpu/simd.h"

/* A vector is two quads side by side, 4x2 pixels. A tile has this many columns and rows of them. */
#define VECTOR_WIDTH 4
#define VECTOR_HEIGHT 2
#define VECTOR_BYTES (2 * QUAD_BYTES)
#define TILE_COLUMNS (TILE_SIZE / VECTOR_WIDTH)
#define TILE_ROWS (TILE_SIZE / VECTOR_HEIGHT)
#define TILE_VECTORS (TILE_COLUMNS * TILE_ROWS)
#define VECTOR_X ((i32x8){0, 1, 0, 1, 2, 3, 2, 3})
#define VECTOR_Y ((i32x8){0, 0, 1, 1, 0, 0, 1, 1})
#define QUAD_COVERED 0xfu
#define VECTOR_COVERED 0xffu

/* A block is a square. A set of a tile's blocks is a 64-bit mask, with a byte for each row. */
#define BLOCK_SIZE 8
#define BLOCK_COLUMNS (BLOCK_SIZE / VECTOR_WIDTH)
#define BLOCK_ROWS (BLOCK_SIZE / VECTOR_HEIGHT)
#define TILE_BLOCKS (TILE_SIZE / BLOCK_SIZE)

/* A triangle is small if its box has at most this many vectors, and its edges fit 16 bits. */
#define MAX_SMALL_VECTORS 64

/* In bytes, within a plane. */
static inline uint32_t vector_offset(unsigned column, unsigned row)
{
    return row * QUAD_ROW_BYTES + column * VECTOR_BYTES;
}
