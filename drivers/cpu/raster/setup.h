/* What coverage and interpolation both need of a triangle, for eight triangles at once. */
#pragma once

#include <math.h>

#include "drivers/cpu/raster/tile.h"

/* Products of coordinates up to this far from the tile's corner, in subpixels, fit 32 bits. */
#define NEAR_TILE 23000

/* A triangle in each lane. Edge n runs from corner n to the next; edge.h defines its function. */
typedef struct triangle_lanes {
    const shaded_vertex *vertices[3][SIMD_LANES];
    /* In subpixels from the tile's first pixel. */
    i32x8 x[3];
    i32x8 y[3];
    f32x8 z[3];
    f32x8 inverse_w[3];
    i32x8 a[3];
    i32x8 b[3];
    i32x8 min_x;
    i32x8 min_y;
    i32x8 max_x;
    i32x8 max_y;
    /* Whether all corners are within NEAR_TILE. */
    bool is_near;
    /* Twice the area. */
    f32x8 area;
} triangle_lanes;

/* The value at pixel (x, y) of the tile is `dx * x + (dy * y + origin)`. */
typedef struct plane_lanes {
    f32x8 dx;
    f32x8 dy;
    f32x8 origin;
} plane_lanes;

/* The float nearest to `a * b - c * d`. */
static ALWAYS_INLINE f32x8 cross_product(bool fits_32_bits, i32x8 a, i32x8 b, i32x8 c, i32x8 d)
{
    if (fits_32_bits)
        return simd_to_float((i32x8)((u32x8)a * (u32x8)b - (u32x8)c * (u32x8)d));
    f64x8 exact = __builtin_convertvector(a, f64x8) * __builtin_convertvector(b, f64x8) -
                  __builtin_convertvector(c, f64x8) * __builtin_convertvector(d, f64x8);
    return __builtin_convertvector(exact, f32x8);
}

static ALWAYS_INLINE void load_triangles(const raster_tile *tile, const tile_triangle triangles[SIMD_LANES],
                                         triangle_lanes *lanes)
{
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; corner++) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            lanes->vertices[corner][lane] = triangle_vertex(&triangles[lane], corner);
        i32x8 words[4];
        simd_gather_groups((const void *const *)lanes->vertices[corner], words);
        lanes->x[corner] = words[0] - tile->x * SUBPIXEL_SCALE;
        lanes->y[corner] = words[1] - tile->y * SUBPIXEL_SCALE;
        lanes->z[corner] = (f32x8)words[2];
        lanes->inverse_w[corner] = (f32x8)words[3];
    }

    const i32x8 *x = lanes->x;
    const i32x8 *y = lanes->y;
#pragma GCC unroll 3
    for (unsigned from = 0; from < 3; from++) {
        lanes->a[from] = y[from] - y[(from + 1) % 3];
        lanes->b[from] = x[(from + 1) % 3] - x[from];
    }
    lanes->min_x = simd_min(x[0], simd_min(x[1], x[2]));
    lanes->min_y = simd_min(y[0], simd_min(y[1], y[2]));
    lanes->max_x = simd_max(x[0], simd_max(x[1], x[2]));
    lanes->max_y = simd_max(y[0], simd_max(y[1], y[2]));
    lanes->is_near = !simd_bits((simd_max(lanes->max_x, lanes->max_y) > NEAR_TILE) |
                                (simd_min(lanes->min_x, lanes->min_y) < -NEAR_TILE));
    lanes->area = cross_product(lanes->is_near, lanes->b[0], lanes->a[2], lanes->b[2], lanes->a[0]);
}

/* float_step_at(), in each lane. */
static ALWAYS_INLINE f32x8 float_steps_at(f32x8 values)
{
    return (f32x8)((i32x8)values & (int32_t)float_to_bits(INFINITY)) * 0x1p-23f;
}

/* depth_offset_for(), in each lane. */
static ALWAYS_INLINE f32x8 polygon_offsets(const depth_offset *offset, plane_lanes depth, const triangle_lanes *lanes)
{
    f32x8 slope = simd_max_float(simd_abs_float(depth.dx), simd_abs_float(depth.dy));
    f32x8 greatest = simd_max_float(lanes->z[0], simd_max_float(lanes->z[1], lanes->z[2]));
    f32x8 resolution = offset->resolution != 0 ? simd_splat_float(offset->resolution) : float_steps_at(greatest);
    /* A multiple of twice the last place of every term passes through their sums unchanged. */
    f32x8 greatest_term = simd_abs_float(depth.origin) + slope * (2 * TILE_SIZE);
    f32x8 least_resolution = (f32x8)((i32x8)(2 * float_steps_at(greatest_term)) & (slope != 0));
    f32x8 amount = slope * offset->factor + simd_max_float(resolution, least_resolution) * offset->units;
    if (offset->clamp > 0)
        return simd_min_float(amount, simd_splat_float(offset->clamp));
    return offset->clamp < 0 ? simd_max_float(amount, simd_splat_float(offset->clamp)) : amount;
}

/* With the draw's polygon offset. */
static ALWAYS_INLINE plane_lanes depth_planes(const fragment_state *state, const tile_triangle *triangles,
                                              const triangle_lanes *lanes)
{
    f32x8 per_pixel = (float)SUBPIXEL_SCALE / lanes->area;
    f32x8 to_second = lanes->z[1] - lanes->z[0];
    f32x8 to_third = lanes->z[2] - lanes->z[0];
    plane_lanes depth = {
        .dx = (simd_to_float(lanes->a[2]) * to_second + simd_to_float(lanes->a[0]) * to_third) * per_pixel,
        .dy = (simd_to_float(lanes->b[2]) * to_second + simd_to_float(lanes->b[0]) * to_third) * per_pixel,
    };
    f32x8 from_origin = depth.dx * simd_to_float(lanes->x[0]) + depth.dy * simd_to_float(lanes->y[0]);
    depth.origin = lanes->z[0] - from_origin * (1.0f / SUBPIXEL_SCALE);
    if (LIKELY(!state->has_offset))
        return depth;

    i32x8 is_polygon;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        is_polygon[lane] = triangles[lane].record.flags & TRIANGLE_EXPANDED ? 0 : -1;
    depth.origin += (f32x8)((i32x8)polygon_offsets(&state->offset, depth, lanes) & is_polygon);
    return depth;
}
