/* Coverage and tests for a tile with several samples in each pixel. A pixel is still shaded once. */
#include "drivers/cpu/raster/depth_stencil.h"
#include "drivers/cpu/raster/edge.h"
#include "drivers/cpu/samples.h"

typedef struct sample_edges {
    /* At the centres of the first vector's pixels, without the constants. */
    i32x8 in_vector[3];
    int32_t a[3];
    int32_t b[3];
    int32_t c[CPU_MAX_SAMPLES][3];
    /* The greatest of the samples' constants. */
    int32_t most[3];
} sample_edges;

static void set_up_samples(const raster_tile *tile, const tile_triangle *triangle, sample_edges *edges)
{
    unsigned samples = tile->framebuffer->samples;
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? samples : 1);
    for (unsigned i = 0; i < 3; i++) {
        const shaded_vertex *from = triangle_vertex(triangle->vertices, triangle->record, i);
        const shaded_vertex *to = triangle_vertex(triangle->vertices, triangle->record, (i + 1) % 3);
        int32_t a = from->y - to->y;
        int32_t b = to->x - from->x;
        int32_t bias = edge_bias(simd_splat(a), simd_splat(b))[0];
        edges->a[i] = a;
        edges->b[i] = b;
        edges->in_vector[i] = a * VECTOR_X + b * VECTOR_Y;
        edges->most[i] = -EDGE_LIMIT;
        for (unsigned sample = 0; sample < samples; sample++) {
            int64_t x = tile->x * SUBPIXEL_SCALE + pattern[sample].x * (SUBPIXEL_SCALE / SAMPLE_GRID) - from->x;
            int64_t y = tile->y * SUBPIXEL_SCALE + pattern[sample].y * (SUBPIXEL_SCALE / SAMPLE_GRID) - from->y;
            edges->c[sample][i] = edge_constant(a * x + b * y, bias);
            edges->most[i] = MAX(edges->most[i], edges->c[sample][i]);
        }
    }
}

static ALWAYS_INLINE i32x8 is_inside(const i32x8 at_pixels[3], const int32_t constants[3])
{
    return ~((at_pixels[0] + constants[0]) | (at_pixels[1] + constants[1]) | (at_pixels[2] + constants[2]));
}

/* Tests each sample that `coverage` has a bit for, and returns the bits of those that pass. */
static ALWAYS_INLINE i32x8 test_each_sample(raster_tile *tile, const depth_stencil_state *state, pipe_face face,
                                            uint32_t offset, f32x8 center_depth, float depth_dx, float depth_dy,
                                            i32x8 coverage)
{
    unsigned samples = tile->framebuffer->samples;
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? samples : 1);
    i32x8 passed = {0};
    for (unsigned sample = 0; sample < samples; sample++) {
        f32x8 depth = center_depth + (depth_dx * (float)pattern[sample].x + depth_dy * (float)pattern[sample].y) *
                                         (1.0f / SAMPLE_GRID);
        uint8_t *plane = tile->depth_stencil + (size_t)sample * DEPTH_STENCIL_WORDS * PLANE_BYTES;
        i32x8 passes =
            test_samples(tile, state, face, plane + offset, depth, (i32x8)((u32x8)coverage << (31 - sample)));
        passed |= (i32x8)((u32x8)passes >> 31 << sample);
    }
    return passed;
}

static void queue_samples(raster_tile *tile, uint32_t offset, i32x8 passed)
{
    u8x8 bytes = __builtin_convertvector(passed, u8x8);
    uint32_t coverage[2];
    memcpy(coverage, &bytes, sizeof(coverage));
    for (unsigned quad = 0; quad < 2; quad++) {
        tile->quads[tile->quad_count] = (kernel_item){
            .offset = offset + quad * QUAD_BYTES, .triangle = tile->triangle_count, .coverage = coverage[quad]};
        tile->quad_count += coverage[quad] != 0;
    }
}

bool draw_multisampled_triangle(raster_tile *tile, const tile_triangle *triangle, vector_rect box)
{
    sample_edges edges;
    set_up_samples(tile, triangle, &edges);
    pipe_face face = triangle->record.flags & TRIANGLE_BACK_FACING ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
    uint32_t quads_before = tile->quad_count;
    for (int32_t row = box.y0; row <= box.y1; row++) {
        f32x8 row_depth = depth_of_row(triangle->depth_dy, triangle->depth_origin, row_y(tile, row));
        for (int32_t column = box.x0; column <= box.x1; column++) {
            i32x8 at_pixels[3];
            for (unsigned i = 0; i < 3; i++)
                at_pixels[i] =
                    edges.in_vector[i] + (edges.a[i] * column * VECTOR_WIDTH + edges.b[i] * row * VECTOR_HEIGHT);
            if (!simd_bits(is_inside(at_pixels, edges.most)))
                continue;

            i32x8 coverage = {0};
            for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++)
                coverage |= (i32x8)((u32x8)is_inside(at_pixels, edges.c[sample]) >> 31 << sample);
            coverage &= ~(outside_bounds(tile, column, row) >> 31) & (int32_t)tile->state->sample_mask;

            uint32_t offset = vector_offset(column, row);
            f32x8 depth = depth_in_row(triangle->depth_dx, row_depth, column_x(tile, column));
            i32x8 passed = test_each_sample(tile, &tile->state->early, face, offset, depth, triangle->depth_dx,
                                            triangle->depth_dy, coverage);
            if (tile->sink == SINK_QUEUE)
                queue_samples(tile, offset, passed);
        }
    }
    return tile->quad_count != quads_before;
}

/* The two quads may be at one position, so they go in turn, each as the first half of a vector. */
void run_late_test(const void *work, uint32_t values[][JIT_LANES])
{
    raster_tile *tile = CONTAINER_OF(work, raster_tile, work);
    for (unsigned lane = 0; lane < JIT_LANES; lane += 4) {
        i32x8 coverage = simd_load_halves(&values[LATE_COVERAGE][lane], (uint32_t[4]){0});
        if (!simd_bits(coverage != 0))
            continue;

        uint32_t offset = values[LATE_OFFSET][lane];
        const kernel_triangle *triangle = (const void *)(tile->kernel_triangles + values[LATE_TRIANGLE][lane]);
        kernel_plane plane = {0};
        f32x8 depth = (f32x8)simd_load_halves(&values[LATE_DEPTH][lane], &values[LATE_DEPTH][lane]);
        if (!tile->state->writes_depth) {
            const float *x = tile->work.quad_x[offset % QUAD_ROW_BYTES / QUAD_BYTES];
            plane = triangle->depth;
            depth = depth_in_row(plane.dx, depth_of_row(plane.dy, plane.origin, row_y(tile, offset / QUAD_ROW_BYTES)),
                                 (f32x8)simd_load_halves(x, x));
        }

        pipe_face face = triangle->inverse_w.is_back_facing ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
        i32x8 passed = test_each_sample(tile, &tile->state->late, face, offset, depth, plane.dx, plane.dy, coverage);
        memcpy(&values[LATE_COVERAGE][lane], &passed, QUAD_BYTES);
    }
}
