/* The one definition of the depth and stencil tests (GL 4.6, 17.3.3 and 17.3.4), for eight samples at a time. */
#pragma once

#include "drivers/cpu/raster/tile.h"
#include "drivers/cpu/samples.h"

/* A depth plane at some pixels of the tile, in two steps. */
static ALWAYS_INLINE f32x8 depth_of_row(float dy, float origin, f32x8 y)
{
    return dy * y + origin;
}

static ALWAYS_INLINE f32x8 depth_in_row(float dx, f32x8 row, f32x8 x)
{
    return dx * x + row;
}

/* What a sample adds to the depth at its pixel's centre. */
static ALWAYS_INLINE f32x8 depth_to_sample(f32x8 dx, f32x8 dy, sample_offset offset)
{
    return (dx * (float)offset.x + dy * (float)offset.y) * (1.0f / SAMPLE_GRID);
}

static ALWAYS_INLINE f32x8 clamp_depth(const depth_range *range, f32x8 depth)
{
    return simd_min_float(simd_max_float(depth, simd_splat_float(range->min)), simd_splat_float(range->max));
}

/* As the buffer holds it. Floats that are not negative compare as their bits do. */
static ALWAYS_INLINE i32x8 depth_bits(const depth_range *range, f32x8 depth)
{
    f32x8 clamped = clamp_depth(range, depth);
    return range->scale != 0 ? simd_round(clamped * range->scale) : (i32x8)clamped;
}

static ALWAYS_INLINE i32x8 passes_compare(pipe_compare compare, i32x8 incoming, i32x8 stored)
{
    return ((incoming < stored) & -(int32_t) !!(compare & PIPE_COMPARE_LESS)) |
           ((incoming == stored) & -(int32_t) !!(compare & PIPE_COMPARE_EQUAL)) |
           ((incoming > stored) & -(int32_t) !!(compare & PIPE_COMPARE_GREATER));
}

static ALWAYS_INLINE i32x8 apply_stencil_op(pipe_stencil_op op, i32x8 stored, i32x8 reference)
{
    switch (op) {
    case PIPE_STENCIL_ZERO:
        return simd_splat(0);
    case PIPE_STENCIL_REPLACE:
        return reference;
    case PIPE_STENCIL_INCREMENT:
        return simd_min(stored + 1, simd_splat(UINT8_MAX));
    case PIPE_STENCIL_DECREMENT:
        return simd_max(stored - 1, simd_splat(0));
    case PIPE_STENCIL_INVERT:
        return ~stored;
    case PIPE_STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case PIPE_STENCIL_DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

/*
 * `samples` is in the depth plane. `references` is NULL unless the shader gives the stencil test its own.
 * Only the sign bits of `covered` and of the result count.
 */
static ALWAYS_INLINE i32x8 test_samples(raster_tile *tile, const depth_stencil_state *state, pipe_face face,
                                        uint8_t *samples, f32x8 depth, const i32x8 *references, i32x8 covered)
{
    const pipe_depth_stencil_desc *desc = &state->desc;
    i32x8 depth_passes = simd_splat(-1);
    i32x8 incoming = {0};
    i32x8 stored = {0};
    if (desc->depth_test) {
        incoming = depth_bits(&state->range, depth);
        stored = simd_load(samples);
        depth_passes = passes_compare(desc->depth_compare, incoming, stored);
    }

    i32x8 passes = covered & depth_passes;
    if (desc->stencil_test) {
        const pipe_stencil_face *stencil = &desc->stencil[face];
        i32x8 reference = references ? *references & UINT8_MAX : simd_splat(state->stencil_reference[face]);
        uint8_t *plane = samples + STENCIL_WORD * PLANE_BYTES;
        i32x8 old = simd_load(plane) & UINT8_MAX;
        i32x8 stencil_passes =
            passes_compare(stencil->compare, reference & stencil->compare_mask, old & stencil->compare_mask);
        passes &= stencil_passes;
        if (stencil->write_mask) {
            i32x8 value = simd_select(depth_passes, apply_stencil_op(stencil->pass_op, old, reference),
                                      apply_stencil_op(stencil->depth_fail_op, old, reference));
            value = simd_select(stencil_passes, value, apply_stencil_op(stencil->fail_op, old, reference));
            simd_store(plane, simd_select(covered, (value & stencil->write_mask) | (old & ~stencil->write_mask), old));
        }
    }

    if (desc->depth_write)
        simd_store(samples, simd_select(passes, incoming, stored));
    if (state->samples_passed)
        tile->samples_passed += __builtin_popcount(simd_bits(passes));
    return passes;
}

/* Sign bits for the pixels of a vector that are outside the draw's bounds. */
static ALWAYS_INLINE i32x8 outside_bounds(const raster_tile *tile, unsigned column, unsigned row)
{
    i32x8 x = VECTOR_X + (int32_t)column * VECTOR_WIDTH;
    i32x8 y = VECTOR_Y + (int32_t)row * VECTOR_HEIGHT;
    const pipe_rect *bounds = &tile->bounds;
    return (x - bounds->x0) | (bounds->x1 - 1 - x) | (y - bounds->y0) | (bounds->y1 - 1 - y);
}

/* The coordinates of a vector's pixels within the tile. */
static ALWAYS_INLINE f32x8 column_x(const raster_tile *tile, unsigned column)
{
    return (f32x8)simd_load(tile->work.quad_x[2 * column]);
}

static ALWAYS_INLINE f32x8 row_y(const raster_tile *tile, unsigned row)
{
    return (f32x8)simd_load_halves(tile->work.quad_y[row], tile->work.quad_y[row]);
}
