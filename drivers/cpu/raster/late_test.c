/* The depth and stencil tests of a shader that decides its coverage or its depth. Its kernel calls this. */
#include "drivers/cpu/raster/depth_stencil.h"

#define QUAD_LANES 4

/* Tests each sample that `coverage` has a bit for, and returns the bits of those that pass. */
static i32x8 test_each_sample(raster_tile *tile, pipe_face face, uint32_t offset, f32x8 center_depth,
                              kernel_plane slopes, const i32x8 *references, i32x8 coverage)
{
    const depth_stencil_state *tests = &tile->state->late;
    unsigned samples = tile->framebuffer->samples;
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? samples : 1);
    i32x8 passed = {0};
    for (unsigned sample = 0; sample < samples; sample++) {
        f32x8 depth = center_depth;
        if (samples > 1)
            depth += depth_to_sample(simd_splat_float(slopes.dx), simd_splat_float(slopes.dy), pattern[sample]);
        uint8_t *plane = tile->depth_stencil + (size_t)sample * DEPTH_STENCIL_WORDS * PLANE_BYTES;
        i32x8 passes = test_samples(tile, tests, face, plane + offset, depth, references,
                                    (i32x8)((u32x8)coverage << (31 - sample)));
        passed |= (i32x8)((u32x8)passes >> 31 << sample);
    }
    return passed;
}

/* The two quads may be at one position, so they go in turn, each as the first half of a vector. */
void run_late_test(const void *work, uint32_t values[][JIT_LANES])
{
    raster_tile *tile = CONTAINER_OF(work, raster_tile, work);
    for (unsigned lane = 0; lane < JIT_LANES; lane += QUAD_LANES) {
        i32x8 coverage = simd_load_halves(&values[LATE_COVERAGE][lane], (uint32_t[QUAD_LANES]){0});
        if (!simd_bits(coverage != 0))
            continue;

        uint32_t offset = values[LATE_OFFSET][lane];
        const kernel_triangle *triangle = (const void *)(tile->kernel_triangles + values[LATE_TRIANGLE][lane]);
        kernel_plane plane = {0};
        f32x8 depth = (f32x8)simd_load_halves(&values[LATE_DEPTH][lane], &values[LATE_DEPTH][lane]);
        if (!tile->state->writes_depth) {
            const float *x = tile->work.quad_x[offset % QUAD_ROW_BYTES / QUAD_BYTES];
            plane = triangle->depth;
            f32x8 row_depth = depth_of_row(plane.dy, plane.origin, row_y(tile, offset / QUAD_ROW_BYTES));
            depth = depth_in_row(plane.dx, row_depth, (f32x8)simd_load_halves(x, x));
        }

        pipe_face face = triangle->inverse_w.is_back_facing ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
        i32x8 references =
            simd_load_halves(&values[LATE_STENCIL_REFERENCE][lane], &values[LATE_STENCIL_REFERENCE][lane]);
        i32x8 passed = test_each_sample(tile, face, offset, depth, plane,
                                        tile->state->writes_stencil_reference ? &references : NULL, coverage);
        memcpy(&values[LATE_COVERAGE][lane], &passed, QUAD_BYTES);
    }
}
