/* The one definition of the depth and stencil tests (GL 4.6, 17.3.3 and 17.3.4), for eight samples at a time. */
#pragma once

#include "drivers/cpu/raster/vector_grid.h"
#include "drivers/cpu/scene.h"
#include "pipe/samples.h"

/* Masks, of which the first is the result for equal values, and the others say where the result differs from that. */
typedef struct comparison {
    int32_t if_equal;
    int32_t flip_if_less;
    int32_t flip_if_greater;
} comparison;

typedef struct stencil_test {
    comparison compare;
    int32_t reference;
    int32_t compare_mask;
    int32_t write_mask;
    pipe_stencil_op pass_op;
    pipe_stencil_op fail_op;
    pipe_stencil_op depth_fail_op;
    bool keeps_failures;
} stencil_test;

/* A depth_stencil_state, in the form that the loops read. */
typedef struct sample_tests {
    depth_range range;
    bool is_float;
    bool tests_depth;
    bool writes_depth;
    bool tests_stencil;
    comparison depth;
    stencil_test stencil[PIPE_FACE_COUNT];
} sample_tests;

static inline comparison prepare_comparison(pipe_compare compare)
{
    int32_t if_equal = compare & PIPE_COMPARE_EQUAL ? -1 : 0;
    return (comparison){if_equal, compare & PIPE_COMPARE_LESS ? ~if_equal : if_equal,
                        compare & PIPE_COMPARE_GREATER ? ~if_equal : if_equal};
}

static inline void prepare_sample_tests(sample_tests *tests, const depth_stencil_state *state)
{
    tests->range = state->range;
    tests->is_float = state->range.scale == 0;
    tests->tests_depth = state->desc.depth_test;
    tests->writes_depth = state->desc.depth_write;
    tests->tests_stencil = state->desc.stencil_test;
    tests->depth = prepare_comparison(state->desc.depth_compare);
    for (unsigned face = 0; tests->tests_stencil && face < PIPE_FACE_COUNT; face++) {
        const pipe_stencil_face *stencil = &state->desc.stencil[face];
        tests->stencil[face] = (stencil_test){
            .compare = prepare_comparison(stencil->compare),
            .reference = state->stencil_reference[face],
            .compare_mask = stencil->compare_mask,
            .write_mask = stencil->write_mask,
            .pass_op = stencil->pass_op,
            .fail_op = stencil->fail_op,
            .depth_fail_op = stencil->depth_fail_op,
            .keeps_failures = stencil->fail_op == PIPE_STENCIL_KEEP && stencil->depth_fail_op == PIPE_STENCIL_KEEP,
        };
    }
}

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

/* A clamped depth, as the buffer holds it. Floats that are not negative compare as their bits do. */
static ALWAYS_INLINE i32x8 depth_bits(const depth_range *range, bool is_float, f32x8 clamped)
{
    return is_float ? (i32x8)clamped : simd_round(clamped * range->scale);
}

static ALWAYS_INLINE i32x8 passes_comparison(const comparison *compare, i32x8 incoming, i32x8 stored)
{
    return ((incoming < stored) & compare->flip_if_less) ^ ((incoming > stored) & compare->flip_if_greater) ^
           compare->if_equal;
}

/* DEPTH_NEARER's comparison: a depth passes if `(depth - equal_is_less < stored) ^ reversal`. */
typedef struct nearer_test {
    i32x8 equal_is_less;
    i32x8 reversal;
} nearer_test;

static ALWAYS_INLINE nearer_test prepare_nearer_test(const comparison *compare)
{
    return (nearer_test){simd_splat(!compare->flip_if_less), simd_splat(compare->if_equal ^ compare->flip_if_greater)};
}

static ALWAYS_INLINE i32x8 is_nearer(nearer_test test, i32x8 incoming, i32x8 stored)
{
    return (incoming - test.equal_is_less < stored) ^ test.reversal;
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

/* The places of eight samples in a depth plane: a vector, or else any two different quads. */
typedef struct sample_places {
    uint8_t *first;
    bool is_split;
    uint8_t *second;
} sample_places;

static ALWAYS_INLINE i32x8 load_samples(sample_places places, size_t word)
{
    return places.is_split ? simd_load_halves(places.first + word * PLANE_BYTES, places.second + word * PLANE_BYTES)
                           : simd_load(places.first + word * PLANE_BYTES);
}

static ALWAYS_INLINE void store_samples(sample_places places, size_t word, i32x8 value)
{
    if (places.is_split)
        simd_store_halves(places.first + word * PLANE_BYTES, places.second + word * PLANE_BYTES, value);
    else
        simd_store(places.first + word * PLANE_BYTES, value);
}

/* Returns the samples that pass the stencil test itself. */
static ALWAYS_INLINE i32x8 test_stencil(const stencil_test *test, sample_places places, const i32x8 *references,
                                        i32x8 covered, i32x8 depth_passes)
{
    i32x8 reference = references ? *references & UINT8_MAX : simd_splat(test->reference);
    i32x8 old = load_samples(places, STENCIL_WORD) & UINT8_MAX;
    i32x8 passes = passes_comparison(&test->compare, reference & test->compare_mask, old & test->compare_mask);
    if (!test->write_mask)
        return passes;

    i32x8 value = apply_stencil_op(test->pass_op, old, reference);
    i32x8 changes = covered >> 31 & test->write_mask;
    if (test->keeps_failures) {
        changes &= passes & depth_passes;
    } else {
        value = simd_select(depth_passes, value, apply_stencil_op(test->depth_fail_op, old, reference));
        value = simd_select(passes, value, apply_stencil_op(test->fail_op, old, reference));
    }
    store_samples(places, STENCIL_WORD, old ^ ((old ^ value) & changes));
    return passes;
}

/*
 * `references` is NULL unless the shader gives the stencil test its own.
 * Only the sign bits of `covered` and of the result count.
 */
static ALWAYS_INLINE i32x8 test_samples(const sample_tests *tests, pipe_face face, sample_places places, f32x8 depth,
                                        const i32x8 *references, i32x8 covered)
{
    i32x8 depth_passes = simd_splat(-1);
    i32x8 incoming = {0};
    i32x8 stored = {0};
    if (tests->tests_depth) {
        incoming = depth_bits(&tests->range, tests->is_float, clamp_depth(&tests->range, depth));
        stored = load_samples(places, DEPTH_WORD);
        depth_passes = passes_comparison(&tests->depth, incoming, stored);
    }

    i32x8 passes = covered & depth_passes;
    if (tests->tests_stencil)
        passes &= test_stencil(&tests->stencil[face], places, references, covered, depth_passes);
    if (tests->writes_depth)
        store_samples(places, DEPTH_WORD, simd_select(passes, incoming, stored));
    return passes;
}
