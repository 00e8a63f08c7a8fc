/* Builds what the fragment kernels interpolate with, for eight triangles at once. */
#include "drivers/cpu/raster/setup.h"

/* A corner's weight is the function of the opposite edge, over the area. */
static ALWAYS_INLINE plane_lanes weight_planes(const triangle_lanes *lanes, unsigned edge, f32x8 inverse_area)
{
    f32x8 per_pixel = inverse_area * SUBPIXEL_SCALE;
    return (plane_lanes){
        .dx = simd_to_float(lanes->a[edge]) * per_pixel,
        .dy = simd_to_float(lanes->b[edge]) * per_pixel,
        .origin = cross_product(lanes->is_near, -lanes->a[edge], lanes->x[edge], lanes->b[edge], lanes->y[edge]) *
                  inverse_area,
    };
}

static ALWAYS_INLINE plane_lanes scale_planes(plane_lanes planes, f32x8 factor)
{
    return (plane_lanes){planes.dx * factor, planes.dy * factor, planes.origin * factor};
}

/* Stores each lane as a kernel_plane, `stride` bytes after the one before. */
static ALWAYS_INLINE void store_planes(uint8_t *first, size_t stride, plane_lanes planes, i32x8 extra)
{
    i32x8 rows[4] = {(i32x8)planes.dx, (i32x8)planes.dy, (i32x8)planes.origin, extra};
    simd_transpose(rows);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        simd_store_halves(first + i * stride, first + (i + 4) * stride, rows[i]);
}

static ALWAYS_INLINE void build_planes(const fragment_state *state, const tile_triangle *triangles,
                                       const triangle_lanes *lanes, uint8_t *results, size_t stride)
{
    const f32x8 *inverse_w = lanes->inverse_w;
    f32x8 inverse_area = 1 / lanes->area;
    plane_lanes second = weight_planes(lanes, 2, inverse_area);
    plane_lanes third = weight_planes(lanes, 0, inverse_area);
    store_planes(results + offsetof(kernel_triangle, weights[0]), stride, scale_planes(second, inverse_w[1]),
                 (i32x8)(1 / inverse_w[1]));
    store_planes(results + offsetof(kernel_triangle, weights[1]), stride, scale_planes(third, inverse_w[2]),
                 (i32x8)(1 / inverse_w[2]));

    i32x8 is_back_facing = {0};
    for (unsigned lane = 0; state->reads_facing && lane < SIMD_LANES; lane++)
        is_back_facing[lane] = triangles[lane].record.flags & TRIANGLE_BACK_FACING;
    second = scale_planes(second, inverse_w[1] - inverse_w[0]);
    third = scale_planes(third, inverse_w[2] - inverse_w[0]);
    plane_lanes sum = {second.dx + third.dx, second.dy + third.dy, second.origin + third.origin + inverse_w[0]};
    store_planes(results + offsetof(kernel_triangle, inverse_w), stride, sum, is_back_facing);
    if (state->reads_depth)
        store_planes(results + offsetof(kernel_triangle, depth), stride, depth_planes(state, triangles, lanes),
                     simd_splat(0));
}

static ALWAYS_INLINE f32x4 load_varyings(const shaded_vertex *vertex, unsigned first)
{
    f32x4 values;
    memcpy(&values, &vertex->varyings[first], sizeof(values));
    return values;
}

static ALWAYS_INLINE void build_varyings(const triangle_lanes *lanes, unsigned lane, unsigned first,
                                         kernel_varyings *result)
{
    f32x4 base = load_varyings(lanes->vertices[0][lane], first);
    f32x4 to_second = load_varyings(lanes->vertices[1][lane], first) - base;
    f32x4 to_third = load_varyings(lanes->vertices[2][lane], first) - base;
    memcpy(result->base, &base, sizeof(base));
    memcpy(result->deltas[0], &to_second, sizeof(to_second));
    memcpy(result->deltas[1], &to_third, sizeof(to_third));
}

void build_kernel_triangles(raster_tile *tile)
{
    const fragment_state *state = tile->batch.state;
    uint32_t count = tile->batch.triangle_count;
    size_t stride = kernel_triangle_size(state->varying_count);
    uint8_t *results = tile->kernel_triangles;
    for (uint32_t done = 0; done < count; done += SIMD_LANES, results += SIMD_LANES * stride) {
        tile_triangle group[SIMD_LANES];
        unsigned group_size = MIN(count - done, SIMD_LANES);
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            group[lane] = tile->log.triangles[tile->batch.triangles[done + MIN(lane, group_size - 1)]];

        triangle_lanes lanes;
        load_triangles(tile, group, &lanes);
        build_planes(state, group, &lanes, results, stride);
        for (unsigned first = 0; first < state->varying_count; first += 4) {
            for (unsigned lane = 0; lane < group_size; lane++)
                build_varyings(&lanes, lane, first,
                               &((kernel_triangle *)(results + lane * stride))->varyings[first / 4]);
        }
    }
}
