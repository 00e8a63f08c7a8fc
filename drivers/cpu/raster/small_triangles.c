/* Walks small triangles. The vectors of several go into one list, so that no branch depends on a triangle's shape. */
#include "drivers/cpu/lane_packing.h"
#include "drivers/cpu/raster/walk.h"

/* A visit is the offset of a vector, with a lane above it. Adding the first lane's number makes it a logged_vector. */
#define VISIT_LANE_SHIFT 16

static ALWAYS_INLINE const int32_t *box_of(const raster_tile *tile, const triangle_setup *setup, unsigned lane)
{
    return tile->box_offsets[setup->last_column[lane] - setup->first_column[lane]];
}

static ALWAYS_INLINE i32x8 first_visits(const triangle_setup *setup)
{
    return setup->first_row * QUAD_ROW_BYTES + setup->first_column * VECTOR_BYTES +
           (SIMD_LANE_INDEX << VISIT_LANE_SHIFT);
}

/* Lists every vector of boxes that have no more than eight. */
static ALWAYS_INLINE uint32_t list_boxes(const raster_tile *tile, const triangle_setup *setup, unsigned lanes,
                                         uint32_t *visits)
{
    i32x8 firsts = first_visits(setup);
    uint32_t count = 0;
    bits_foreach (lane, lanes) {
        simd_store(&visits[count], simd_load(box_of(tile, setup, lane)) + firsts[lane]);
        count += setup->vector_count[lane];
    }
    return count;
}

/* Lists the vectors that no edge leaves wholly outside, which are about half of a box. It judges eight at once. */
static uint32_t list_touched_vectors(const raster_tile *tile, const triangle_setup *setup, unsigned lanes,
                                     uint32_t *visits)
{
    i32x8 greatest[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++)
        greatest[i] = setup->greatest_c[i] + simd_max(setup->a[i], simd_splat(0)) * (VECTOR_WIDTH - 1) +
                      simd_max(setup->b[i], simd_splat(0)) * (VECTOR_HEIGHT - 1);

    i32x8 firsts = first_visits(setup);
    uint32_t count = 0;
    bits_foreach (lane, lanes) {
        const int32_t *box = box_of(tile, setup, lane);
        for (int32_t left = setup->vector_count[lane]; left > 0; left -= SIMD_LANES, box += SIMD_LANES) {
            u32x8 candidates = (u32x8)(simd_load(box) + firsts[lane]);
            u32x8 x = candidates % QUAD_ROW_BYTES / (VECTOR_BYTES / VECTOR_WIDTH);
            u32x8 y = candidates % BIT(VISIT_LANE_SHIFT) / QUAD_ROW_BYTES * VECTOR_HEIGHT;
            i32x8 outside = left - 1 - SIMD_LANE_INDEX;
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++)
                outside |= simd_dot_halves(simd_splat(setup->ab[i][lane]), (i32x8)(x | y << 16)) + greatest[i][lane];
            unsigned touched = simd_bits(outside) ^ VECTOR_COVERED;
            simd_store(&visits[count], pack_lanes((i32x8)candidates, touched));
            count += __builtin_popcount(touched);
        }
    }
    return count;
}

typedef struct visit_list {
    const uint32_t *visits;
    uint8_t *coverages;
    size_t count;
} visit_list;

/* What a loop is built for, and what it keeps at hand. */
typedef struct vector_loop {
    raster_tile *tile;
    const triangle_setup *setup;
    depth_mode mode;
    bool is_multisampled;
    unsigned samples;
    bool is_float;
    bool writes_depth;
    depth_range range;
    nearer_test test;
    uint8_t *depth_plane;
} vector_loop;

/* Returns a bit for each pixel whose sample passes. Only the sign bits of `outside` count. */
static ALWAYS_INLINE unsigned test_sample(const vector_loop *loop, unsigned lane, unsigned sample, uint32_t offset,
                                          f32x8 depth, i32x8 outside)
{
    if (loop->mode == DEPTH_OFF)
        return simd_bits(outside) ^ VECTOR_COVERED;

    uint8_t *samples = loop->depth_plane + (size_t)sample * DEPTH_STENCIL_WORDS * PLANE_BYTES + offset;
    if (loop->mode == DEPTH_GENERAL) {
        const fragment_state *state = loop->tile->state;
        general_test test = {loop->tile, face_of_lane(loop->tile, loop->setup, lane), state->early.samples_passed};
        return state->sample_mask & BIT(sample) ? test_in_general(&test, samples, depth, outside) : 0;
    }

    i32x8 incoming = depth_bits(&loop->range, loop->is_float, clamp_depth(&loop->range, depth));
    i32x8 stored = simd_load(samples);
    i32x8 passes = ~outside & is_nearer(loop->test, incoming, stored);
    if (loop->writes_depth)
        simd_store(samples, simd_select(passes, incoming, stored));
    return simd_bits(passes);
}

/* Returns the vector's coverage. */
static ALWAYS_INLINE uint64_t test_vector(const vector_loop *loop, unsigned lane, uint32_t offset)
{
    const raster_tile *tile = loop->tile;
    const triangle_setup *setup = loop->setup;
    unsigned column = offset % QUAD_ROW_BYTES / VECTOR_BYTES;
    unsigned row = offset / QUAD_ROW_BYTES;
    i32x8 pixels = tile->column_halves[column] | tile->row_halves[row];
    i32x8 edges[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++)
        edges[i] = simd_dot_halves(simd_splat(setup->ab[i][lane]), pixels);
    f32x8 row_depth = depth_of_row(setup->depth_dy[lane], setup->depth_origin[lane], row_y(tile, row));
    f32x8 center_depth = depth_in_row(setup->depth_dx[lane], row_depth, column_x(tile, column));
    i32x8 outside_draw = loop->mode == DEPTH_GENERAL ? outside_bounds(tile, column, row) : simd_splat(0);

    uint64_t coverage = 0;
#pragma GCC unroll 4
    for (unsigned sample = 0; sample < loop->samples; sample++) {
        const i32x8 *c = setup->c[sample];
        i32x8 outside = outside_draw | (edges[0] + c[0][lane]) | (edges[1] + c[1][lane]) | (edges[2] + c[2][lane]);
        f32x8 depth = loop->is_multisampled ? center_depth + setup->sample_depths[sample][lane] : center_depth;
        coverage |= (uint64_t)test_sample(loop, lane, sample, offset, depth, outside) << 8 * sample;
    }
    return coverage;
}

/* Where a coverage goes does not depend on the tests before it, so those of several vectors can overlap. */
static ALWAYS_INLINE void visit_vectors(vector_loop loop, const visit_list *list)
{
    loop.range = loop.tile->early_tests.range;
    loop.test = prepare_nearer_test(&loop.tile->early_tests.depth);
    loop.depth_plane = loop.tile->depth_stencil;
    const visit_list local = *list;
    for (size_t i = 0; i < local.count; i++) {
        uint64_t coverage = test_vector(&loop, local.visits[i] >> VISIT_LANE_SHIFT, (uint16_t)local.visits[i]);
        store_coverage(local.coverages, i, loop.is_multisampled ? CPU_MAX_SAMPLES : 1, coverage);
    }
}

static ALWAYS_INLINE void visit_nearer(vector_loop loop, const visit_list *list)
{
    const sample_tests *tests = &loop.tile->early_tests;
    loop.mode = DEPTH_NEARER;
    if (!tests->writes_depth) {
        loop.is_float = tests->is_float;
        visit_vectors(loop, list);
    } else if (tests->is_float) {
        loop.writes_depth = loop.is_float = true;
        visit_vectors(loop, list);
    } else {
        loop.writes_depth = true;
        visit_vectors(loop, list);
    }
}

static ALWAYS_INLINE void visit_in_mode(vector_loop loop, depth_mode mode, const visit_list *list)
{
    if (HAS_SPECIAL_LOOPS && mode == DEPTH_NEARER) {
        visit_nearer(loop, list);
    } else if (HAS_SPECIAL_LOOPS && mode == DEPTH_OFF) {
        loop.mode = DEPTH_OFF;
        visit_vectors(loop, list);
    } else {
        loop.mode = DEPTH_GENERAL;
        visit_vectors(loop, list);
    }
}

static void visit_samples(raster_tile *tile, const triangle_setup *setup, depth_mode mode, const visit_list *list)
{
    vector_loop loop = {.tile = tile, .setup = setup, .is_multisampled = true, .samples = tile->framebuffer->samples};
    if (HAS_SPECIAL_LOOPS && loop.samples == 4 && mode == DEPTH_NEARER) {
        loop.samples = 4;
        visit_nearer(loop, list);
    } else {
        visit_in_mode(loop, mode, list);
    }
}

void walk_small_triangles(raster_tile *tile, const triangle_setup *setup, unsigned lanes)
{
    fragment_log *log = &tile->log;
    unsigned samples = tile->framebuffer->samples;
    uint32_t visits[SIMD_LANES * MAX_SMALL_VECTORS + SIMD_LANES];
    visit_list list = {
        .visits = visits,
        .coverages = &log->coverages[log->vector_count * coverage_bytes(samples)],
        .count = lanes & ~setup->tiny_lanes ? list_touched_vectors(tile, setup, lanes, visits)
                                            : list_boxes(tile, setup, lanes, visits),
    };
    if (list.count == 0)
        return;
    need_depth_stencil(tile);
    tile->work_since_summary += list.count;
    prefetch_pieces(&tile->prefetch, 1 + list.count / SIMD_LANES);
    depth_mode mode = lanes & setup->cut_lanes ? DEPTH_GENERAL : tile->mode;
    if (samples > 1)
        visit_samples(tile, setup, mode, &list);
    else
        visit_in_mode((vector_loop){.tile = tile, .setup = setup, .samples = 1}, mode, &list);
    if (!tile->state->variant)
        return;

    i32x8 to_logged = simd_splat((int32_t)(setup->first_triangle << VISIT_LANE_SHIFT));
    for (size_t i = 0; i < list.count; i += SIMD_LANES)
        simd_store(&log->vectors[log->vector_count + i], simd_load(&visits[i]) + to_logged);
    log_vectors(log, tile->state, log->vector_count + list.count);
}
