/*
 * Walks a large triangle. The tile's blocks are judged as wholes first; those that the triangle covers then need no
 * edges, and as a rule no clamping of depth. Each sample is walked in turn, as a triangle of its own.
 */
#include "drivers/cpu/raster/coarse_depth.h"
#include "drivers/cpu/raster/walk.h"

/* In vectors of a small triangle. */
#define WHOLE_BLOCK_WORK 2
#define CROSSED_BLOCK_WORK 5

typedef struct block_sets {
    uint64_t touched;
    uint64_t whole;
} block_sets;

/* Judges a row of eight blocks at once, by the corners at which each edge is greatest and least. */
static block_sets classify_blocks(const raster_tile *tile, const triangle_setup *setup, unsigned lane)
{
    i32x8 greatest[3];
    i32x8 least[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        int32_t a = setup->a[i][lane];
        int32_t b = setup->b[i][lane];
        i32x8 across = a * (SIMD_LANE_INDEX * BLOCK_SIZE);
        greatest[i] = across + (setup->greatest_c[i][lane] + (MAX(a, 0) + MAX(b, 0)) * (BLOCK_SIZE - 1));
        least[i] = across + (setup->least_c[i][lane] + (MIN(a, 0) + MIN(b, 0)) * (BLOCK_SIZE - 1));
    }

    block_sets blocks = {0};
    bool has_summary = tile->mode == DEPTH_NEARER && tile->has_depth_summary;
    unsigned in_box = blocks_of_box(setup, lane);
    for (int32_t row = setup->first_row[lane] / BLOCK_ROWS; row <= setup->last_row[lane] / BLOCK_ROWS; row++) {
        i32x8 misses = {0};
        i32x8 crosses = {0};
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            int32_t down = setup->b[i][lane] * row * BLOCK_SIZE;
            misses |= greatest[i] + down;
            crosses |= least[i] + down;
        }
        uint64_t touched = in_box & ~simd_bits(misses);
        if (has_summary)
            touched &= blocks_in_view(tile, setup, lane, row);
        blocks.touched |= touched << row * TILE_BLOCKS;
        blocks.whole |= (touched & ~simd_bits(crosses)) << row * TILE_BLOCKS;
    }
    return blocks;
}

/* One sample of the triangle. */
typedef struct sample_walk {
    raster_tile *tile;
    unsigned sample;
    pipe_face face;
    int32_t a[3];
    int32_t b[3];
    int32_t c[3];
    float depth_dx;
    float depth_dy;
    float depth_origin;
    float sample_depth;
    /* The sample's byte of the map's first vector, and that vector's number in the tile. */
    uint8_t *map;
    size_t first_vector;
    size_t coverage_bytes;
} sample_walk;

typedef enum block_test {
    TEST_NOTHING,
    /* DEPTH_NEARER: without writing, and with it in each direction. */
    TEST_NEARER,
    TEST_AND_KEEP_LEAST,
    TEST_AND_KEEP_GREATEST,
    TEST_IN_GENERAL,
} block_test;

/* What a loop is built for, and what it keeps at hand. */
typedef struct block_loop {
    block_test test;
    /* Without edges, the blocks are covered. Unless the test is general, their depths are then within the range. */
    bool has_edges;
    bool is_float;
    bool logs;
    depth_range range;
    nearer_test nearer;
    uint8_t *depth_plane;
    general_test general;
} block_loop;

/* Returns a bit for each pixel that passes. Only the sign bits of `outside` count. */
static ALWAYS_INLINE unsigned test_depth(const block_loop *loop, uint32_t offset, f32x8 depth, i32x8 outside)
{
    if (loop->test == TEST_NOTHING)
        return loop->has_edges ? simd_bits(outside) ^ VECTOR_COVERED : VECTOR_COVERED;
    if (loop->test == TEST_IN_GENERAL)
        return test_in_general(&loop->general, loop->depth_plane + offset, depth, outside);

    i32x8 incoming =
        depth_bits(&loop->range, loop->is_float, loop->has_edges ? clamp_depth(&loop->range, depth) : depth);
    i32x8 stored = simd_load(loop->depth_plane + offset);
    nearer_test test = loop->nearer;
    if (loop->test != TEST_NEARER) {
        bool keeps_least = loop->test == TEST_AND_KEEP_LEAST;
        i32x8 nearest = keeps_least ? simd_min(incoming, stored) : simd_max(incoming, stored);
        simd_store(loop->depth_plane + offset, loop->has_edges ? simd_select(outside, stored, nearest) : nearest);
        test.reversal = simd_splat(keeps_least ? 0 : -1);
    }
    return simd_bits(~outside & is_nearer(test, incoming, stored));
}

/* Returns whether anything passed, if the loop logs. */
static ALWAYS_INLINE bool walk_blocks(const sample_walk *shared, uint64_t blocks, block_loop loop)
{
    const sample_walk walk = *shared;
    raster_tile *tile = walk.tile;
    loop.range = tile->early_tests.range;
    loop.nearer = prepare_nearer_test(&tile->early_tests.depth);
    loop.depth_plane = depth_plane(tile, walk.sample);
    loop.general = (general_test){tile, walk.face, tile->state->early.samples_passed};
    i32x8 first_edges[3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++)
        first_edges[i] = walk.a[i] * VECTOR_X + walk.b[i] * VECTOR_Y;

    unsigned passed = 0;
    bits_foreach (block, blocks) {
        prefetch_piece(&tile->prefetch);
        int32_t first_column = (int32_t)(block % TILE_BLOCKS * BLOCK_COLUMNS);
        int32_t first_row = (int32_t)(block / TILE_BLOCKS * BLOCK_ROWS);
        uint32_t first_offset = vector_offset(first_column, first_row);
        uint8_t *map = walk.map + (first_offset / VECTOR_BYTES - walk.first_vector) * walk.coverage_bytes;
        f32x8 x[BLOCK_COLUMNS] = {column_x(tile, first_column), column_x(tile, first_column + 1)};
        i32x8 edges[3];
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++)
            edges[i] = first_edges[i] +
                       (walk.c[i] + walk.a[i] * first_column * VECTOR_WIDTH + walk.b[i] * first_row * VECTOR_HEIGHT);

#pragma GCC unroll 4
        for (int32_t row = 0; row < BLOCK_ROWS; row++, map += TILE_COLUMNS * walk.coverage_bytes) {
            f32x8 row_depth = depth_of_row(walk.depth_dy, walk.depth_origin, row_y(tile, first_row + row));
#pragma GCC unroll 2
            for (int32_t column = 0; column < BLOCK_COLUMNS; column++) {
                i32x8 outside = {0};
#pragma GCC unroll 3
                for (unsigned i = 0; i < 3; i++)
                    outside |= loop.has_edges ? edges[i] + walk.a[i] * column * VECTOR_WIDTH : simd_splat(0);
                uint32_t offset = first_offset + vector_offset(column, row);
                f32x8 depth = depth_in_row(walk.depth_dx, row_depth, x[column]) + walk.sample_depth;
                if (loop.test == TEST_IN_GENERAL && loop.has_edges && !(tile->inner_blocks >> block & 1))
                    outside |= outside_bounds(tile, first_column + column, first_row + row);
                unsigned passes = test_depth(&loop, offset, depth, outside);
                if (loop.logs) {
                    map[column * walk.coverage_bytes] = passes;
                    passed |= passes;
                }
            }
#pragma GCC unroll 3
            for (unsigned i = 0; i < 3; i++)
                edges[i] += walk.b[i] * VECTOR_HEIGHT;
        }
    }
    return passed;
}

static ALWAYS_INLINE bool walk_both_sets(const sample_walk *walk, block_sets blocks, block_loop loop)
{
    bool passed = blocks.whole && walk_blocks(walk, blocks.whole, loop);
    loop.has_edges = true;
    uint64_t crossed = blocks.touched & ~blocks.whole;
    return (crossed && walk_blocks(walk, crossed, loop)) || passed;
}

typedef bool walk_function(const sample_walk *walk, block_sets blocks);

#define DEFINE_WALK(name, ...)                                                                                         \
    static bool name(const sample_walk *walk, block_sets blocks)                                                       \
    {                                                                                                                  \
        return walk_both_sets(walk, blocks, (block_loop){__VA_ARGS__});                                                \
    }

DEFINE_WALK(log_in_general, .test = TEST_IN_GENERAL, .logs = true)
DEFINE_WALK(log_untested, .test = TEST_NOTHING, .logs = true)
DEFINE_WALK(log_nearer, .test = TEST_NEARER, .logs = true)
DEFINE_WALK(log_nearer_floats, .test = TEST_NEARER, .logs = true, .is_float = true)
DEFINE_WALK(log_least, .test = TEST_AND_KEEP_LEAST, .logs = true)
DEFINE_WALK(log_least_floats, .test = TEST_AND_KEEP_LEAST, .logs = true, .is_float = true)
DEFINE_WALK(log_greatest, .test = TEST_AND_KEEP_GREATEST, .logs = true)
DEFINE_WALK(log_greatest_floats, .test = TEST_AND_KEEP_GREATEST, .logs = true, .is_float = true)
DEFINE_WALK(keep_least, .test = TEST_AND_KEEP_LEAST)
DEFINE_WALK(keep_least_floats, .test = TEST_AND_KEEP_LEAST, .is_float = true)
DEFINE_WALK(keep_greatest, .test = TEST_AND_KEEP_GREATEST)
DEFINE_WALK(keep_greatest_floats, .test = TEST_AND_KEEP_GREATEST, .is_float = true)

/* Returns NULL if only the general loop will do. */
static walk_function *choose_walk(const raster_tile *tile)
{
    /* By whether greater depths are nearer, and whether they are floats. */
    static walk_function *const logging[2][2] = {{log_least, log_least_floats}, {log_greatest, log_greatest_floats}};
    static walk_function *const silent[2][2] = {{keep_least, keep_least_floats}, {keep_greatest, keep_greatest_floats}};
    const sample_tests *tests = &tile->early_tests;
    if (!HAS_SPECIAL_LOOPS || tile->mode == DEPTH_GENERAL)
        return NULL;
    if (tile->mode == DEPTH_OFF)
        return log_untested;
    if (!tests->writes_depth)
        return tests->is_float ? log_nearer_floats : log_nearer;
    return (tile->state->variant ? logging : silent)[tile->depth_reversal != 0][tests->is_float];
}

/* Rounding is monotonic, so depths are within the range if they are so at the corners of the triangle's blocks. */
static bool needs_clamping(const sample_walk *walk, const triangle_setup *setup, unsigned lane)
{
    const i32x8 is_right = {0, -1, 0, -1, 0, -1, 0, -1};
    const i32x8 is_lower = {0, 0, -1, -1, 0, 0, -1, -1};
    i32x8 x = simd_select(is_right, simd_splat(setup->last_column[lane] * VECTOR_WIDTH | (BLOCK_SIZE - 1)),
                          simd_splat(setup->first_column[lane] * VECTOR_WIDTH & -BLOCK_SIZE));
    i32x8 y = simd_select(is_lower, simd_splat(setup->last_row[lane] * VECTOR_HEIGHT | (BLOCK_SIZE - 1)),
                          simd_splat(setup->first_row[lane] * VECTOR_HEIGHT & -BLOCK_SIZE));
    f32x8 row_depth = depth_of_row(walk->depth_dy, walk->depth_origin, simd_to_float(y));
    f32x8 depth = depth_in_row(walk->depth_dx, row_depth, simd_to_float(x)) + walk->sample_depth;
    i32x8 clamped = (i32x8)clamp_depth(&walk->tile->early_tests.range, depth);
    return simd_bits((clamped != (i32x8)depth) | clamped);
}

/* Returns whether anything passed, if the draw has a shader. */
static bool walk_samples(sample_walk *walk, const triangle_setup *setup, unsigned lane, block_sets blocks)
{
    raster_tile *tile = walk->tile;
    need_depth_stencil(tile);
    tile->work_since_summary += __builtin_popcountll(blocks.whole) * WHOLE_BLOCK_WORK +
                                __builtin_popcountll(blocks.touched & ~blocks.whole) * CROSSED_BLOCK_WORK;

    walk_function *special = choose_walk(tile);
    uint64_t are_special = special ? tile->inner_blocks : 0;
    block_sets general = {blocks.touched & ~are_special, blocks.whole & tile->inner_blocks & ~are_special};
    blocks = (block_sets){blocks.touched & are_special, blocks.whole & are_special};
    bool passed = false;
    for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++, walk->map++) {
        walk->sample = sample;
        /* Adding zero turns a negative zero into a positive one, which no sum then makes negative. */
        walk->sample_depth = setup->sample_depths[sample][lane] + 0.0f;
        for (unsigned i = 0; i < 3; i++)
            walk->c[i] = setup->c[sample][i][lane];
        if (general.touched && (tile->state->sample_mask & BIT(sample)))
            passed |= log_in_general(walk, general);
        if (!blocks.touched)
            continue;
        if (tile->mode == DEPTH_NEARER && blocks.whole && needs_clamping(walk, setup, lane))
            passed |= special(walk, (block_sets){.touched = blocks.touched});
        else
            passed |= special(walk, blocks);
    }
    return passed;
}

/*
 * For a triangle that covers the tile. While the tile's depth is one value, the corners can show that all samples
 * pass; and if they are level, as a sprite's are, the depth stays one value, and no plane is touched.
 */
static bool try_to_pass_everywhere(raster_tile *tile, const triangle_setup *setup, unsigned lane)
{
    const tile_attachment *attachment = &tile->attachments[DEPTH_STENCIL_ATTACHMENT];
    if (!HAS_SPECIAL_LOOPS || tile->mode != DEPTH_NEARER || !(attachment->constant_words & BIT(DEPTH_WORD)))
        return tile->mode == DEPTH_OFF;

    const sample_tests *tests = &tile->early_tests;
    f32x8 x = (f32x8){0, 1, 0, 1} * (TILE_SIZE - 1);
    f32x8 y = (f32x8){0, 0, 1, 1} * (TILE_SIZE - 1);
    f32x8 corners =
        depth_in_row(setup->depth_dx[lane], depth_of_row(setup->depth_dy[lane], setup->depth_origin[lane], y), x);
    i32x8 stored = simd_splat((int32_t)attachment->constants[DEPTH_WORD]);
    int32_t level = depth_bits(&tests->range, tests->is_float, clamp_depth(&tests->range, corners))[0];
    for (unsigned sample = 0; sample < tile->framebuffer->samples; sample++) {
        f32x8 depth = clamp_depth(&tests->range, corners + setup->sample_depths[sample][lane]);
        i32x8 incoming = depth_bits(&tests->range, tests->is_float, depth);
        if (simd_bits(~passes_comparison(&tests->depth, incoming, stored)) ||
            (tests->writes_depth && simd_bits(incoming != level)))
            return false;
    }
    if (tests->writes_depth)
        make_word_constant(tile, DEPTH_STENCIL_ATTACHMENT, DEPTH_WORD, level);
    return true;
}

static void cover_map(uint8_t *map, size_t size, unsigned samples)
{
    typedef uint64_t u64x4 __attribute__((vector_size(32)));
    u64x4 covered = (u64x4){0} + (samples > 1 ? low_bits(8 * samples) : UINT64_MAX);
    for (size_t i = 0; i < size; i += sizeof(covered))
        simd_store(map + i, (i32x8)covered);
}

void walk_large_triangle(raster_tile *tile, const triangle_setup *setup, unsigned lane)
{
    block_sets blocks = classify_blocks(tile, setup, lane);
    if (!blocks.touched)
        return;

    fragment_log *log = &tile->log;
    size_t first_row = (size_t)__builtin_ctzll(blocks.touched) / TILE_BLOCKS * BLOCK_ROWS;
    size_t end_row = TILE_ROWS - (size_t)__builtin_clzll(blocks.touched) / TILE_BLOCKS * BLOCK_ROWS;
    sample_walk walk = {
        .tile = tile,
        .face = face_of_lane(tile, setup, lane),
        .a = {setup->a[0][lane], setup->a[1][lane], setup->a[2][lane]},
        .b = {setup->b[0][lane], setup->b[1][lane], setup->b[2][lane]},
        .depth_dx = setup->depth_dx[lane],
        .depth_dy = setup->depth_dy[lane],
        .depth_origin = setup->depth_origin[lane],
        .map = &log->maps[log->map_bytes],
        .first_vector = first_row * TILE_COLUMNS,
        .coverage_bytes = coverage_bytes(tile->framebuffer->samples),
    };
    uint32_t size = (end_row - first_row) * TILE_COLUMNS * walk.coverage_bytes;
    bool is_shaded = tile->state->variant;
    bool passes_everywhere =
        (blocks.whole & tile->inner_blocks) == UINT64_MAX && try_to_pass_everywhere(tile, setup, lane);
    if (is_shaded && passes_everywhere)
        cover_map(walk.map, size, tile->framebuffer->samples);
    else if (is_shaded)
        memset(walk.map, 0, size);
    if (!(passes_everywhere || walk_samples(&walk, setup, lane, blocks)) || !is_shaded)
        return;

    log_run(log, (fragment_run){.state = tile->state,
                                .first = log->map_bytes,
                                .end = log->map_bytes + size,
                                .is_map = true,
                                .first_row = first_row,
                                .triangle = setup->first_triangle + lane});
    log->map_bytes += size;
}
