/*
 * Coverage. An edge from P to Q has the function `a * x + b * y + c`, with a = Py - Qy, b = Qx - Px and
 * c = Px * Qy - Qx * Py, which is positive inside a counter-clockwise triangle. A sample on an edge belongs to the
 * triangle to its right, or above it if the edge is level.
 *
 * Pixels are whole multiples of SUBPIXEL_SCALE apart, so dividing c by that, rounding down, gives a function of pixels
 * with exactly the same signs. Within the guard band it changes by less than EDGE_LIMIT across a tile, so c may be
 * clamped to about that, and all the rest fits 32 bits.
 */
#pragma once

#include "drivers/cpu/raster/setup.h"

#define EDGE_LIMIT (1 << 30)

/* An edge's constant for pixel centres, and the subpixels that rounding it down left over. */
typedef struct edge_constant {
    i32x8 pixels;
    i32x8 rest;
} edge_constant;

static ALWAYS_INLINE i32x8 wrapping_dot(i32x8 a, i32x8 x, i32x8 b, i32x8 y)
{
    return (i32x8)((u32x8)a * (u32x8)x + (u32x8)b * (u32x8)y);
}

static ALWAYS_INLINE edge_constant find_edge_constant(const triangle_lanes *lanes, unsigned edge)
{
    i32x8 a = lanes->a[edge];
    i32x8 b = lanes->b[edge];
    i32x8 bias = ~((a > 0) | ((a == 0) & (b > 0)));
    i32x8 to_x = -lanes->x[edge];
    i32x8 to_y = -lanes->y[edge];
    if (lanes->is_near) {
        i32x8 c = wrapping_dot(a, to_x, b, to_y) + bias;
        return (edge_constant){c >> SUBPIXEL_BITS, c & (SUBPIXEL_SCALE - 1)};
    }

    /* The nearest whole pixels give a sum that wraps only far beyond the limit, and the rest one that fits. */
    i32x8 whole_x = (to_x + SUBPIXEL_SCALE / 2) >> SUBPIXEL_BITS;
    i32x8 whole_y = (to_y + SUBPIXEL_SCALE / 2) >> SUBPIXEL_BITS;
    i32x8 fraction = wrapping_dot(a, to_x - whole_x * SUBPIXEL_SCALE, b, to_y - whole_y * SUBPIXEL_SCALE) + bias;
    f32x8 estimate = simd_to_float(a) * simd_to_float(whole_x) + simd_to_float(b) * simd_to_float(whole_y);
    i32x8 limit = simd_select((i32x8)estimate, simd_splat(-EDGE_LIMIT), simd_splat(EDGE_LIMIT));
    i32x8 whole =
        simd_select(simd_abs_float(estimate) < (float)EDGE_LIMIT, wrapping_dot(a, whole_x, b, whole_y), limit);
    return (edge_constant){whole + (fraction >> SUBPIXEL_BITS), fraction & (SUBPIXEL_SCALE - 1)};
}

static ALWAYS_INLINE i32x8 edge_constant_at_sample(const triangle_lanes *lanes, unsigned edge, edge_constant center,
                                                   sample_offset offset)
{
    const int32_t step = SUBPIXEL_SCALE / SAMPLE_GRID;
    i32x8 to_sample = lanes->a[edge] * (offset.x * step) + lanes->b[edge] * (offset.y * step);
    return center.pixels + ((center.rest + to_sample) >> SUBPIXEL_BITS);
}
