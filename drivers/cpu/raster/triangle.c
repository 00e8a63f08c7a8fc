/* Sets up eight triangles at once, and walks them in order. */
#include "drivers/cpu/raster/walk.h"
#include "drivers/cpu/samples.h"

#define MAX_UNCHECKED_VECTORS 4

static ALWAYS_INLINE void set_up_edges(triangle_setup *setup, const triangle_lanes *lanes, unsigned count)
{
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        setup->a[i] = lanes->a[i];
        setup->b[i] = lanes->b[i];
        setup->ab[i] = (lanes->a[i] & UINT16_MAX) | (i32x8)((u32x8)lanes->b[i] << 16);
        setup->c[0][i] = setup->greatest_c[i] = setup->least_c[i] = edge_constants(lanes, count, i, 0, 0);
    }
}

static void set_up_samples(const raster_tile *tile, triangle_setup *setup, const triangle_lanes *lanes, unsigned count)
{
    const int32_t step = SUBPIXEL_SCALE / SAMPLE_GRID;
    const sample_offset *pattern = sample_pattern(tile->state->multisample ? tile->framebuffer->samples : 1);
    for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++) {
        setup->sample_depths[sample] = depth_to_sample(setup->depth.dx, setup->depth.dy, pattern[sample]);
        f32x8 depth = setup->sample_depths[sample];
        setup->nearest_sample_depth = tile->depth_reversal ? simd_max_float(setup->nearest_sample_depth, depth)
                                                           : simd_min_float(setup->nearest_sample_depth, depth);
        for (unsigned i = 0; i < 3; i++) {
            i32x8 c = edge_constants(lanes, count, i, pattern[sample].x * step, pattern[sample].y * step);
            setup->c[sample][i] = c;
            setup->greatest_c[i] = simd_max(setup->greatest_c[i], c);
            setup->least_c[i] = simd_min(setup->least_c[i], c);
        }
    }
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
    const plane_lanes *depth = &setup->depth;
    i32x8 nearest = nearest_depths(tile, depth->dx, depth->dy, depth->origin, setup->nearest_sample_depth, first, last);
    bits_foreach (lane, lanes) {
        unsigned blocks = 0;
        for (int32_t row = setup->first_row[lane] / BLOCK_ROWS; row <= setup->last_row[lane] / BLOCK_ROWS; row++)
            blocks |= unhidden_blocks(tile, row, simd_splat(nearest[lane]));
        lanes &= ~((unsigned)!(blocks & blocks_of_box(setup, lane)) << lane);
    }
    return lanes;
}

/* Walks the lanes from `first` up to `end`: those of `small`, or else one large triangle. */
static ALWAYS_INLINE void draw_run(triangle_walk *walk, unsigned first, unsigned end, unsigned small)
{
    raster_tile *tile = walk->tile;
    walk->first_number = tile->pending_end - first;
    walk->quad_count = tile->quad_count;
    walk->any_passed = simd_splat(0);
    if (small)
        walk_small_triangles(walk, small);
    else
        walk_large_triangle(walk, first);
    if (walk->sink == SINK_NOTHING || !simd_bits(walk->any_passed))
        return;

    for (unsigned lane = first; lane < end; lane++)
        tile->pending[tile->pending_end++] = walk->setup->triangles[lane];
    if (walk->sink == SINK_WINNERS) {
        memset(&tile->draw_of_pending[walk->first_number + first], (int)tile->pending_draw_count - 1, SIMD_LANES);
        return;
    }

    tile->quad_count = walk->quad_count;
    if (!small)
        queue_coverage(tile, walk->setup->first_row[first], walk->setup->last_row[first]);
    if (tile->quad_count >= QUEUE_FLUSH_QUADS || tile->pending_end >= QUEUE_FLUSH_TRIANGLES)
        flush_quad_queue(tile);
}

static ALWAYS_INLINE void draw_lanes(triangle_walk walk, unsigned lanes, unsigned large)
{
    const depth_stencil_state *tests = &walk.tile->state->early;
    walk.depth_plane = walk.tile->depth_stencil;
    walk.range = tests->range;
    pipe_compare compare = tests->desc.depth_compare;
    walk.equal_is_less = simd_splat(compare == PIPE_COMPARE_LESS_EQUAL || compare == PIPE_COMPARE_GREATER);
    walk.reversal = simd_splat(walk.tile->depth_reversal);
    walk.writes_depth = simd_splat(-(int32_t)tests->desc.depth_write);
    while (lanes) {
        unsigned first = __builtin_ctz(lanes);
        unsigned small = lanes & low_bits(__builtin_ctz((large & lanes) | BIT(SIMD_LANES)));
        unsigned end = (small ? floor_log2(small) : first) + 1;
        draw_run(&walk, first, end, small);
        lanes &= ~low_bits(end);
    }
}

typedef void lanes_function(raster_tile *tile, const triangle_setup *setup, unsigned lanes, unsigned large);

#define DEFINE_LANES_FUNCTION(name, ...)                                                                               \
    static void name(raster_tile *tile, const triangle_setup *setup, unsigned lanes, unsigned large)                   \
    {                                                                                                                  \
        draw_lanes((triangle_walk){.tile = tile, .setup = setup, __VA_ARGS__}, lanes, large);                          \
    }

#define WITH_SAMPLES(count) .is_multisampled = true, .samples = (count)

DEFINE_LANES_FUNCTION(draw_general, .mode = DEPTH_GENERAL, .sink = tile->sink)
DEFINE_LANES_FUNCTION(draw_general_samples, .mode = DEPTH_GENERAL, .sink = tile->sink,
                      WITH_SAMPLES(tile->framebuffer->samples))

#ifdef __AVX2__

DEFINE_LANES_FUNCTION(note_untested, .mode = DEPTH_OFF, .sink = SINK_WINNERS)
DEFINE_LANES_FUNCTION(queue_untested, .mode = DEPTH_OFF, .sink = SINK_QUEUE)
DEFINE_LANES_FUNCTION(test_nearer, .mode = DEPTH_NEARER, .sink = SINK_NOTHING)
DEFINE_LANES_FUNCTION(note_nearer, .mode = DEPTH_NEARER, .sink = SINK_WINNERS)
DEFINE_LANES_FUNCTION(queue_nearer, .mode = DEPTH_NEARER, .sink = SINK_QUEUE)

DEFINE_LANES_FUNCTION(queue_untested_samples, .mode = DEPTH_OFF, .sink = SINK_QUEUE,
                      WITH_SAMPLES(tile->framebuffer->samples))
DEFINE_LANES_FUNCTION(draw_nearer_samples, .mode = DEPTH_NEARER, .sink = tile->sink,
                      WITH_SAMPLES(tile->framebuffer->samples))
DEFINE_LANES_FUNCTION(note_nearer_four, .mode = DEPTH_NEARER, .sink = SINK_WINNERS, WITH_SAMPLES(4))
DEFINE_LANES_FUNCTION(queue_nearer_four, .mode = DEPTH_NEARER, .sink = SINK_QUEUE, WITH_SAMPLES(4))

typedef enum sample_class {
    ONE_SAMPLE,
    FOUR_SAMPLES,
    OTHER_SAMPLES,
} sample_class;

static lanes_function
    *const lanes_functions[OTHER_SAMPLES + 1][DEPTH_GENERAL + 1][SINK_QUEUE + 1] =
        {
            [ONE_SAMPLE] =
                {
                    [DEPTH_OFF] = {draw_general, note_untested, queue_untested},
                    [DEPTH_NEARER] = {test_nearer, note_nearer, queue_nearer},
                    [DEPTH_GENERAL] = {draw_general, draw_general, draw_general},
                },
            [FOUR_SAMPLES] =
                {
                    [DEPTH_OFF] = {draw_general_samples, draw_general_samples, queue_untested_samples},
                    [DEPTH_NEARER] = {draw_nearer_samples, note_nearer_four, queue_nearer_four},
                    [DEPTH_GENERAL] = {draw_general_samples, draw_general_samples, draw_general_samples},
                },
            [OTHER_SAMPLES] =
                {
                    [DEPTH_OFF] = {draw_general_samples, draw_general_samples, queue_untested_samples},
                    [DEPTH_NEARER] = {draw_nearer_samples, draw_nearer_samples, draw_nearer_samples},
                    [DEPTH_GENERAL] = {draw_general_samples, draw_general_samples, draw_general_samples},
                },
};

static lanes_function *choose_loop(const raster_tile *tile)
{
    unsigned samples = tile->framebuffer->samples;
    return lanes_functions[samples == 1   ? ONE_SAMPLE
                           : samples == 4 ? FOUR_SAMPLES
                                          : OTHER_SAMPLES][tile->mode][tile->sink];
}

#else

/* Beside interpreted shaders, special loops would gain little for their size. So this build checks theirs. */
static lanes_function *choose_loop(const raster_tile *tile)
{
    return tile->framebuffer->samples == 1 ? draw_general : draw_general_samples;
}

#endif

void draw_triangles(raster_tile *tile, const tile_triangle triangles[SIMD_LANES], unsigned count)
{
    triangle_lanes lanes;
    load_triangles(tile, triangles, &lanes);
    triangle_setup setup;
    setup.triangles = triangles;
    setup.depth = depth_planes(tile->state, triangles, &lanes);
    setup.nearest_sample_depth = simd_splat_float(0);
    set_up_edges(&setup, &lanes, count);
    if (tile->framebuffer->samples > 1)
        set_up_samples(tile, &setup, &lanes, count);

    unsigned live = set_up_boxes(tile, &setup, &lanes) & low_bits(count);
    /* Looking costs as much as visiting a vector does, so it cannot pay for the smallest triangles. */
    if (tile->mode == DEPTH_NEARER && (simd_bits(setup.vector_count > MAX_UNCHECKED_VECTORS) & live))
        live = drop_hidden(tile, &setup, live);
    i32x8 extent = simd_max(lanes.max_x - lanes.min_x, lanes.max_y - lanes.min_y);
    unsigned large = simd_bits((setup.vector_count > MAX_SMALL_VECTORS) | (extent > INT16_MAX));
    choose_loop(tile)(tile, &setup, live, large);
}
