/* The depth and stencil tests of a shader that decides its coverage or its depth. Its kernel calls this. */
#include "drivers/cpu/raster/tile.h"

typedef struct late_quads {
    f32x8 center_depth;
    f32x8 depth_dx;
    f32x8 depth_dy;
    /* NULL unless the shader gives them. */
    const i32x8 *references;
} late_quads;

/* Tests each sample that `coverage` has a bit for, and returns the bits of those that pass. */
static i32x8 test_each_sample(raster_tile *tile, const late_quads *quads, pipe_face face, uint32_t first_offset,
                              uint32_t second_offset, i32x8 coverage)
{
    unsigned samples = tile->framebuffer->samples;
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? samples : 1);
    bool counts = tile->state->late.samples_passed;
    i32x8 passed = {0};
    for (unsigned sample = samples; sample-- > 0;) {
        f32x8 depth = quads->center_depth;
        if (samples > 1)
            depth += depth_to_sample(quads->depth_dx, quads->depth_dy, pattern[sample]);
        uint8_t *plane = depth_plane(tile, sample);
        sample_places places = {plane + first_offset, true, plane + second_offset};
        i32x8 passes = test_samples(&tile->late_tests, face, places, depth, quads->references,
                                    (i32x8)((u32x8)coverage << (31 - sample)));
        passed += passed - (passes >> 31);
        if (counts)
            tile->samples_passed += __builtin_popcount(simd_bits(passes));
    }
    return passed;
}

static void evaluate_depth(const raster_tile *tile, late_quads *quads, const kernel_triangle *const triangles[2],
                           const uint32_t offsets[2])
{
    f32x8 planes = (f32x8)simd_load_halves(&triangles[0]->depth, &triangles[1]->depth);
    quads->depth_dx = __builtin_shufflevector(planes, planes, 0, 0, 0, 0, 4, 4, 4, 4);
    quads->depth_dy = __builtin_shufflevector(planes, planes, 1, 1, 1, 1, 5, 5, 5, 5);
    f32x8 origin = __builtin_shufflevector(planes, planes, 2, 2, 2, 2, 6, 6, 6, 6);
    f32x8 x = (f32x8)simd_load_halves(tile->work.quad_x[offsets[0] % QUAD_ROW_BYTES / QUAD_BYTES],
                                      tile->work.quad_x[offsets[1] % QUAD_ROW_BYTES / QUAD_BYTES]);
    f32x8 y = (f32x8)simd_load_halves(tile->work.quad_y[offsets[0] / QUAD_ROW_BYTES],
                                      tile->work.quad_y[offsets[1] / QUAD_ROW_BYTES]);
    quads->center_depth = quads->depth_dx * x + (quads->depth_dy * y + origin);
}

void run_late_test(const void *work, uint32_t values[][JIT_LANES])
{
    raster_tile *tile = CONTAINER_OF(work, raster_tile, work);
    i32x8 coverage = simd_load(values[LATE_COVERAGE]);
    if (!simd_bits(coverage != 0))
        return;

    uint32_t offsets[2];
    const kernel_triangle *triangles[2];
    pipe_face faces[2];
    for (size_t quad = 0; quad < 2; quad++) {
        offsets[quad] = values[LATE_OFFSET][quad * QUAD_LANES];
        triangles[quad] = (const void *)(tile->kernel_triangles + values[LATE_TRIANGLE][quad * QUAD_LANES]);
        faces[quad] = triangles[quad]->inverse_w.is_back_facing ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
    }

    i32x8 references = simd_load(values[LATE_STENCIL_REFERENCE]);
    late_quads quads = {.center_depth = (f32x8)simd_load(values[LATE_DEPTH]),
                        .references = tile->state->writes_stencil_reference ? &references : NULL};
    if (!tile->state->writes_depth)
        evaluate_depth(tile, &quads, triangles, offsets);

    i32x8 passed;
    if (offsets[0] != offsets[1] && faces[0] == faces[1]) {
        passed = test_each_sample(tile, &quads, faces[0], offsets[0], offsets[1], coverage);
    } else {
        i32x8 is_first = SIMD_LANE_INDEX < QUAD_LANES;
        passed = test_each_sample(tile, &quads, faces[0], offsets[0], SPARE_QUAD_OFFSET, coverage & is_first);
        passed |= test_each_sample(tile, &quads, faces[1], SPARE_QUAD_OFFSET, offsets[1], coverage & ~is_first);
    }
    simd_store(values[LATE_COVERAGE], passed);
}
