/*
 * Coverage. An edge from P to Q has the function `a * x + b * y + c`, with a = Py - Qy, b = Qx - Px and
 * c = Px * Qy - Qx * Py, which is positive inside a counter-clockwise triangle. A sample on an edge belongs to the
 * triangle to its right, or above it if the edge is level.
 *
 * Pixels are whole multiples of SUBPIXEL_SCALE apart, so dividing c by that, rounding down, gives a function of pixels
 * with exactly the same signs. Within the guard band it changes by less than EDGE_LIMIT across a tile, so c may be
 * clamped to that, and all the rest fits 32 bits.
 */
#pragma once

#include "drivers/cpu/raster/tile.h"

#define EDGE_LIMIT (1 << 30)

/* 1 for an edge that does not own its samples, and 0 for one that does. */
static ALWAYS_INLINE i32x8 edge_bias(i32x8 a, i32x8 b)
{
    return ~((a > 0) | ((a == 0) & (b > 0))) & 1;
}

static ALWAYS_INLINE int32_t edge_constant(int64_t c, int32_t bias)
{
    int64_t in_pixels = (c - bias) >> SUBPIXEL_BITS;
    return (int32_t)CLAMP(in_pixels, -EDGE_LIMIT, EDGE_LIMIT);
}
