/* Sets up eight triangles at once, and walks them in order. */
#include "drivers/cpu/raster/coarse_depth.h"
#include "drivers/cpu/raster/edge.h"

/* Judging a vector or a triangle costs about as much as testing it does, so that cannot pay for the smallest. */
#define MAX_TINY_VECTORS 4

static void set_up_samples(const raster_tile *tile, triangle_setup *setup, const triangle_lanes *lanes,
                           const edge_constant centers[3])
{
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? tile->framebuffer->samples : 1);
    for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++) {
        f32x8 depth = depth_to_sample(setup->depth_dx, setup->depth_dy, pattern[sample]);
        setup->sample_depths[sample] = depth;
        setup->nearest_sample_depth = tile->depth_reversal ? simd_max_float(setup->nearest_sample_depth, depth)
                                                           : simd_min_float(setup->nearest_sample_depth, depth);
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            i32x8 c = edge_constant_at_sample(lanes, i, centers[i], pattern[sample]);
            setup->c[sample][i] = c;
            setup->greatest_c[i] = simd_max(setup->greatest_c[i], c);
            setup->least_c[i] = simd_min(setup->least_c[i], c);
        }
    }
}

static ALWAYS_INLINE void set_up_edges(const raster_tile *tile, triangle_setup *setup, const triangle_lanes *lanes)
{
    edge_constant centers[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        setup->a[i] = lanes->a[i];
        setup->b[i] = lanes->b[i];
        setup->ab[i] = (lanes->a[i] & UINT16_MAX) | (i32x8)((u32x8)lanes->b[i] << 16);
        centers[i] = find_edge_constant(lanes, i);
        setup->c[0][i] = setup->greatest_c[i] = setup->least_c[i] = centers[i].pixels;
    }
    if (tile->framebuffer->samples > 1)
        set_up_samples(tile, setup, lanes, centers);
}

/* The lanes with a vector that the draw's bounds cut. */
static unsigned find_cut_lanes(const raster_tile *tile, const triangle_setup *setup)
{
    const pipe_rect *bounds = &tile->bounds;
    return simd_bits(
        (setup->first_column * VECTOR_WIDTH < bounds->x0) | (setup->first_row * VECTOR_HEIGHT < bounds->y0) |
        ((setup->last_column + 1) * VECTOR_WIDTH > bounds->x1) | ((setup->last_row + 1) * VECTOR_HEIGHT > bounds->y1));
}

/* Returns the lanes whose boxes hold a sample. */
static ALWAYS_INLINE unsigned set_up_boxes(const raster_tile *tile, triangle_setup *setup, const triangle_lanes *lanes)
{
    int32_t reach = tile->state->multisample ? SUBPIXEL_SCALE / 2 : 0;
    i32x8 x0 = simd_max((lanes->min_x + (SUBPIXEL_SCALE - 1 - reach)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.x0));
    i32x8 y0 = simd_max((lanes->min_y + (SUBPIXEL_SCALE - 1 - reach)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.y0));
    i32x8 x1 = simd_min((lanes->max_x + (reach - 1)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.x1 - 1));
    i32x8 y1 = simd_min((lanes->max_y + (reach - 1)) >> SUBPIXEL_BITS, simd_splat(tile->bounds.y1 - 1));
    setup->first_column = x0 >> floor_log2(VECTOR_WIDTH);
    setup->last_column = x1 >> floor_log2(VECTOR_WIDTH);
    setup->first_row = y0 >> floor_log2(VECTOR_HEIGHT);
    setup->last_row = y1 >> floor_log2(VECTOR_HEIGHT);
    setup->vector_count = (setup->last_column - setup->first_column + 1) * (setup->last_row - setup->first_row + 1);
    return simd_bits((x0 <= x1) & (y0 <= y1));
}

/* Returns those of `lanes` that coarse depth does not hide. */
static ALWAYS_INLINE unsigned drop_hidden(raster_tile *tile, const triangle_setup *setup, unsigned lanes)
{
    if (tile->work_since_summary >= WORK_PER_SUMMARY)
        summarize_depth(tile);
    if (!tile->has_depth_summary)
        return lanes;

    i32x8 first[2] = {setup->first_column * VECTOR_WIDTH, setup->first_row * VECTOR_HEIGHT};
    i32x8 last[2] = {setup->last_column * VECTOR_WIDTH + (VECTOR_WIDTH - 1),
                     setup->last_row * VECTOR_HEIGHT + (VECTOR_HEIGHT - 1)};
    i32x8 nearest = nearest_depths(tile, setup->depth_dx, setup->depth_dy, setup->depth_origin,
                                   setup->nearest_sample_depth, first, last);
    bits_foreach (lane, lanes) {
        unsigned blocks = 0;
        for (int32_t row = setup->first_row[lane] / BLOCK_ROWS; row <= setup->last_row[lane] / BLOCK_ROWS; row++)
            blocks |= unhidden_blocks(tile, row, simd_splat(nearest[lane]));
        lanes &= ~((unsigned)!(blocks & blocks_of_box(setup, lane)) << lane);
    }
    return lanes;
}

static ALWAYS_INLINE void walk_in_order(raster_tile *tile, const triangle_setup *setup, unsigned lanes, unsigned large)
{
    while (lanes) {
        unsigned small = lanes & low_bits(__builtin_ctz((large & lanes) | BIT(SIMD_LANES)));
        if (small)
            walk_small_triangles(tile, setup, small);
        else
            walk_large_triangle(tile, setup, __builtin_ctz(lanes));
        lanes &= small ? ~small : lanes - 1;
    }
}

void draw_triangles(raster_tile *tile, unsigned count)
{
    fragment_log *log = &tile->log;
    const tile_triangle *triangles = &log->triangles[log->triangle_count];
    triangle_lanes lanes;
    load_triangles(tile, triangles, &lanes);
    triangle_setup setup;
    setup.first_triangle = log->triangle_count;
    plane_lanes depth = tile->early_tests.tests_depth ? depth_planes(tile->state, triangles, &lanes) : (plane_lanes){0};
    setup.depth_dx = depth.dx;
    setup.depth_dy = depth.dy;
    setup.depth_origin = depth.origin;
    setup.sample_depths[0] = setup.nearest_sample_depth = simd_splat_float(0);
    set_up_edges(tile, &setup, &lanes);

    unsigned live = set_up_boxes(tile, &setup, &lanes) & low_bits(count);
    setup.tiny_lanes = simd_bits(setup.vector_count <= MAX_TINY_VECTORS);
    setup.cut_lanes = tile->inner_blocks == UINT64_MAX ? 0 : find_cut_lanes(tile, &setup);
    if (tile->mode == DEPTH_NEARER && (live & ~setup.tiny_lanes))
        live = drop_hidden(tile, &setup, live);
    i32x8 extent = simd_max(lanes.max_x - lanes.min_x, lanes.max_y - lanes.min_y);
    unsigned large = simd_bits((setup.vector_count > MAX_SMALL_VECTORS) | (extent > INT16_MAX));

    uint32_t logged = log->vector_count + log->map_bytes;
    walk_in_order(tile, &setup, live, large);
    if (log->vector_count + log->map_bytes == logged)
        return;
    log->triangle_count += count;
    bits_foreach (target, tile->state->targets) {
        if (!tile->attachments[target].is_fetched)
            prefetch_attachment(tile, target);
    }
}
