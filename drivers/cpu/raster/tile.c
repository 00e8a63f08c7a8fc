/* Takes a scene's tiles one by one, and plays each one's bins in order. */
#include "drivers/cpu/raster/tile.h"

#include "drivers/cpu/raster/bin_reader.h"

#define RUNS_IN_SHARE 32
#define MAX_RUN_TILES 16

static bool must_shade_at_once(const fragment_state *state)
{
    return state->variant && !state->can_defer;
}

/* Completes the draws of the state in hand, but for the fragments that can wait. */
static void end_state(raster_tile *tile)
{
    const fragment_state *state = tile->state;
    if (!state)
        return;
    if (must_shade_at_once(state))
        shade_log(tile);
    if (tile->samples_passed)
        atomic_fetch_add(state->late.samples_passed ? state->late.samples_passed : state->early.samples_passed,
                         tile->samples_passed);
    tile->samples_passed = 0;
    tile->state = NULL;
}

static void forget_depth_summary(raster_tile *tile)
{
    tile->has_depth_summary = false;
    tile->work_since_summary = 0;
}

static uint64_t blocks_inside(pipe_rect rect)
{
    if (rect_is_empty(rect))
        return 0;
    const uint64_t first_column = 0x0101010101010101;
    uint64_t columns = low_bits(rect.x1 / BLOCK_SIZE) & ~low_bits(DIVIDE_ROUND_UP(rect.x0, BLOCK_SIZE));
    uint64_t rows =
        low_bits(rect.y1 / BLOCK_SIZE * TILE_BLOCKS) & ~low_bits(DIVIDE_ROUND_UP(rect.y0, BLOCK_SIZE) * TILE_BLOCKS);
    return columns * first_column & rows;
}

static void begin_state(raster_tile *tile, const fragment_state *state)
{
    tile->state = state;

    tile->bounds = rect_within_tile(tile, state->bounds);
    tile->inner_blocks = blocks_inside(tile->bounds);
    tile->mode = state->mode;

    int32_t reversal = state->early.desc.depth_compare & PIPE_COMPARE_GREATER ? -1 : 0;
    if (tile->mode == DEPTH_NEARER ? reversal != tile->depth_reversal : state->writes_depth_stencil) {
        forget_depth_summary(tile);
        tile->depth_reversal = reversal;
    }
    prepare_sample_tests(&tile->early_tests, &state->early);
    tile->has_depth_stencil = !state->depth_stencil_words;
    if (must_shade_at_once(state)) {
        prepare_sample_tests(&tile->late_tests, &state->late);
        need_depth_stencil(tile);
    }
}

static ALWAYS_INLINE const recorded_draw *draw_of(const bin_set *set, const tile_triangle *triangle)
{
    return set->segments[triangle->record.segment].draw + set->viewport;
}

/* Notes each triangle's draw, and returns how many of the first `available` share the first one's state. */
static ALWAYS_INLINE unsigned find_draws(const bin_set *set, const tile_triangle *triangles, unsigned available,
                                         const recorded_draw **draws)
{
    /* Segments are in order, so the group is of one draw if its ends are. */
    const recorded_draw *first = draw_of(set, &triangles[0]);
    if (first == draw_of(set, &triangles[SIMD_LANES - 1])) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            draws[lane] = first;
        return available;
    }

    unsigned others = BIT(available);
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < SIMD_LANES; lane++) {
        draws[lane] = draw_of(set, &triangles[lane]);
        others |= (unsigned)(draws[lane]->fragment != first->fragment) << lane;
    }
    return __builtin_ctz(others);
}

/* Draws triangles of a set by their numbers, in groups that each have one state. */
static void draw_entries(raster_tile *tile, const bin_set *set, const uint16_t *entries, uint32_t entry_count)
{
    fragment_log *log = &tile->log;
    for (uint32_t done = 0; done < entry_count;) {
        const fragment_state *state = set->segments[set->triangles[entries[done]].segment].draw[set->viewport].fragment;
        if (state != tile->state) {
            end_state(tile);
            begin_state(tile, state);
        }
        if (log_is_full(log))
            shade_log(tile);

        tile_triangle *triangles = &log->triangles[log->triangle_count];
        uint32_t available = MIN(entry_count - done, SIMD_LANES);
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            triangles[lane] = (tile_triangle){set->vertices, set->triangles[entries[done + MIN(lane, available - 1)]]};
        unsigned count = find_draws(set, triangles, available, &log->draws[log->triangle_count]);
        draw_triangles(tile, count);
        done += count;
    }
}

static void draw_bin_entries(raster_tile *tile, bin_reader *reader, const bin_set *set, const uint16_t *entries,
                             const uint16_t *end)
{
    for (uint32_t count; (count = MIN(end - entries, PREFETCHED_TRIANGLES)) > 0; entries += count) {
        prefetch_triangles(reader, count);
        draw_entries(tile, set, entries, count);
    }
}

/* Merges the tile's bin with the wide triangles that reach it. */
static void draw_bin(raster_tile *tile, bin_reader *reader, const tile_bin *bin)
{
    const bin_set *set = bin->set;
    const uint16_t *entries = bin->entries;
    const uint16_t *end = bin->end;
    uint16_t merged[SIMD_LANES];
    unsigned merged_count = 0;
    for (uint32_t first = 0; first < set->wide_count; first += WIDE_TRIANGLES_AT_ONCE) {
        bits_foreach (i, find_wide_triangles(reader, set, first)) {
            uint16_t wide = set->wide[first + i].triangle;
            const uint16_t *earlier = entries;
            while (entries < end && *entries < wide)
                entries++;
            if (entries != earlier || merged_count == SIMD_LANES) {
                draw_entries(tile, set, merged, merged_count);
                draw_bin_entries(tile, reader, set, earlier, entries);
                merged_count = 0;
            }
            merged[merged_count++] = wide;
        }
    }
    draw_entries(tile, set, merged, merged_count);
    draw_bin_entries(tile, reader, set, entries, end);
}

static void finish_draws(raster_tile *tile)
{
    end_state(tile);
    shade_log(tile);
    forget_depth_summary(tile);
}

static void draw_tile(raster_tile *tile, const cpu_scene *scene, unsigned column, unsigned row, uint32_t layer)
{
    tile->x = (int32_t)column * TILE_SIZE;
    tile->y = (int32_t)row * TILE_SIZE;
    tile->work.origin[0] = (float)tile->x + 0.5f;
    tile->work.origin[1] = (float)tile->y + 0.5f;
    begin_attachments(tile, layer);
    bin_reader reader = {.scene = scene, .column = column, .row = row, .layer = layer};
    for (tile_bin bins[BINS_AT_ONCE + SIMD_LANES]; find_bins(&reader, bins);) {
        for (const tile_bin *bin = bins; bin < bins + reader.count; bin++) {
            if (bin->set->clear) {
                finish_draws(tile);
                clear_attachments(tile, bin->set->clear);
            } else {
                draw_bin(tile, &reader, bin);
            }
        }
    }
    finish_draws(tile);
}

static void fill_in_constants(raster_tile *tile)
{
    tile->work.late_test = run_late_test;
    for (int32_t quad = 0; quad < TILE_QUADS; quad++) {
        for (unsigned lane = 0; lane < 4; lane++) {
            tile->work.quad_x[quad][lane] = (float)(2 * quad + VECTOR_X[lane]);
            tile->work.quad_y[quad][lane] = (float)(2 * quad + VECTOR_Y[lane]);
        }
    }
    for (int32_t row = 0; row < TILE_ROWS; row++)
        tile->row_halves[row] = (VECTOR_Y + row * VECTOR_HEIGHT) << 16;
    for (int32_t column = 0; column < TILE_COLUMNS; column++) {
        tile->column_halves[column] = VECTOR_X + column * VECTOR_WIDTH;
        for (unsigned i = 0; i < MAX_SMALL_VECTORS; i++)
            tile->box_offsets[column][i] = (int32_t)vector_offset(i % (column + 1), i / (column + 1));
    }
}

static raster_tile *prepare_tile(const cpu_scene *scene, cpu_worker *worker)
{
    const scene_framebuffer *framebuffer = &scene->framebuffer;
    raster_tile *tile = work_area_reserve(&worker->areas[AREA_TILE], sizeof(raster_tile));
    uint8_t *planes = work_area_reserve(&worker->areas[AREA_PLANES], (size_t)framebuffer->plane_count * PLANE_BYTES);
    void *triangles = work_area_reserve(&worker->areas[AREA_TRIANGLES],
                                        (size_t)scene->triangle_size * (BATCH_TRIANGLES + SIMD_LANES));
    jit_workspace *workspace = work_area_for_kernel(&worker->areas[AREA_JIT], scene->workspace_size);
    if (!tile || !planes || !triangles || !workspace)
        return NULL;

    tile->framebuffer = framebuffer;
    tile->workspace = workspace;
    tile->kernel_triangles = triangles;
    tile->depth_stencil = planes + (size_t)framebuffer->attachments[DEPTH_STENCIL_ATTACHMENT].first_plane * PLANE_BYTES;
    tile->work.planes = planes;
    tile->work.triangles = triangles;
    if (!tile->work.late_test)
        fill_in_constants(tile);
    return tile;
}

/*
 * The tiles are cut into bands. A thread starts in its own, so that from frame to frame its cache keeps the texels of
 * one part of the picture, and then helps with the others.
 */
typedef struct tile_taker {
    unsigned tile_count;
    unsigned band_count;
    unsigned band;
    unsigned bands_left;
} tile_taker;

/* Takes a run of tiles, and returns its end. Runs are longer while there is plenty left for the other threads. */
static unsigned take_tiles(cpu_scene *scene, tile_taker *taker, unsigned *first)
{
    for (; taker->bands_left; taker->bands_left--, taker->band = (taker->band + 1) % taker->band_count) {
        unsigned start = (uint64_t)taker->tile_count * taker->band / taker->band_count;
        unsigned end = (uint64_t)taker->tile_count * (taker->band + 1) / taker->band_count;
        atomic_uint *taken = &scene->bands[taker->band].taken_tiles;
        unsigned next = start + atomic_load_explicit(taken, memory_order_relaxed);
        if (next >= end)
            continue;
        unsigned share = (end - next) / scene->screen->base.thread_count;
        unsigned length = CLAMP(share / RUNS_IN_SHARE, 1, MAX_RUN_TILES);
        *first = start + atomic_fetch_add_explicit(taken, length, memory_order_relaxed);
        if (*first < end)
            return MIN(*first + length, end);
    }
    *first = taker->tile_count;
    return taker->tile_count;
}

bool SIMD_NAME(render_tiles)(cpu_scene *scene, cpu_worker *worker)
{
    raster_tile *tile = prepare_tile(scene, worker);
    if (!tile)
        return false;

    unsigned columns = scene->tiles.x1 - scene->tiles.x0 + 1;
    unsigned rows = scene->tiles.y1 - scene->tiles.y0 + 1;
    unsigned band_count = MIN(scene->screen->base.thread_count, SCENE_MAX_BANDS);
    tile_taker taker = {
        .tile_count = columns * rows * scene->framebuffer.layers,
        .band_count = band_count,
        .band = (worker - scene->screen->workers) % band_count,
        .bands_left = band_count,
    };
    watchdog_watch(scene->watchdog, worker, tile->workspace, 0, 1);
    for (unsigned index, end = take_tiles(scene, &taker, &index); index < end; note_progress(worker)) {
        draw_tile(tile, scene, scene->tiles.x0 + index % columns, scene->tiles.y0 + index / columns % rows,
                  index / columns / rows);
        /* Taking tiles waits for all earlier streamed stores, so it comes before them. */
        if (++index == end)
            end = take_tiles(scene, &taker, &index);
        store_attachments(tile);
    }
    /* Only a full fence orders streamed stores before what tells other threads of them. */
    atomic_thread_fence(memory_order_seq_cst);
    watchdog_leave(scene->watchdog, worker);
    return true;
}
