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

#include "drivers/cpu/raster/setup.h"

#define EDGE_LIMIT (1 << 30)

/* The constant of an edge's function of pixels, for the sample that is (x, y) subpixels from each centre. */
static ALWAYS_INLINE i32x8 edge_constants(const triangle_lanes *lanes, unsigned count, unsigned edge, int32_t x,
                                          int32_t y)
{
    i32x8 a = lanes->a[edge];
    i32x8 b = lanes->b[edge];
    i32x8 owns_samples = (a > 0) | ((a == 0) & (b > 0));
    i32x8 to_x = x - lanes->x[edge];
    i32x8 to_y = y - lanes->y[edge];
    if (lanes->is_near)
        return (i32x8)((u32x8)a * (u32x8)to_x + (u32x8)b * (u32x8)to_y + (u32x8)~owns_samples) >> SUBPIXEL_BITS;

    int32_t constants[SIMD_LANES] = {0};
    for (unsigned lane = 0; lane < count; lane++) {
        int64_t c =
            ((int64_t)a[lane] * to_x[lane] + (int64_t)b[lane] * to_y[lane] + ~owns_samples[lane]) >> SUBPIXEL_BITS;
        constants[lane] = (int32_t)CLAMP(c, -EDGE_LIMIT, EDGE_LIMIT);
    }
    return simd_load(constants);
}
