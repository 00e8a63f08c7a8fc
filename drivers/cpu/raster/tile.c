/* Takes a scene's tiles one by one, and plays each one's bins in order. */
#include "drivers/cpu/raster/tile.h"

/* Completes the draw in hand, but for its pending winners. */
static void end_draw(raster_tile *tile)
{
    if (!tile->draw)
        return;
    if (tile->sink == SINK_QUEUE)
        flush_quad_queue(tile);
    const fragment_state *state = tile->state;
    if (tile->samples_passed)
        atomic_fetch_add(state->late.samples_passed ? state->late.samples_passed : state->early.samples_passed,
                         tile->samples_passed);
    tile->samples_passed = 0;
    tile->draw = NULL;
}

static fragment_sink choose_sink(const raster_tile *tile, const fragment_state *state)
{
    if (!state->variant)
        return SINK_NOTHING;
    if (!state->can_defer)
        return SINK_QUEUE;
    /* Noting winners costs more than a cheap shader does, unless it spares a costly one. */
    bool may_be_hidden = state->variant->is_costly && state->early.desc.depth_test;
    return may_be_hidden || tile->pending_end > 1 ? SINK_WINNERS : SINK_QUEUE;
}

static void forget_depth_summary(raster_tile *tile)
{
    tile->has_depth_summary = false;
    tile->work_since_summary = 0;
}

static void begin_draw(raster_tile *tile, const recorded_draw *draw)
{
    const fragment_state *state = draw->fragment;
    tile->draw = draw;
    tile->state = state;

    tile->bounds = rect_within_tile(tile, state->bounds);
    /* Only the general loop can stop within a block. */
    bool is_aligned = (tile->bounds.x0 | tile->bounds.y0 | tile->bounds.x1 | tile->bounds.y1) % BLOCK_SIZE == 0;
    tile->mode = is_aligned ? state->mode : DEPTH_GENERAL;

    int32_t reversal = state->early.desc.depth_compare & PIPE_COMPARE_GREATER ? -1 : 0;
    if (tile->mode == DEPTH_NEARER ? reversal != tile->depth_reversal : state->writes_depth_stencil) {
        forget_depth_summary(tile);
        tile->depth_reversal = reversal;
    }
    if (state->depth_stencil_words) {
        load_attachment(tile, DEPTH_STENCIL_ATTACHMENT, state->depth_stencil_words);
        tile->attachments[DEPTH_STENCIL_ATTACHMENT].is_changed |= state->writes_depth_stencil;
    }

    tile->sink = choose_sink(tile, state);
    if (tile->sink == SINK_QUEUE || tile->pending_draw_count == MAX_PENDING_DRAWS)
        shade_winners(tile);
    if (tile->sink == SINK_WINNERS)
        tile->pending_draws[tile->pending_draw_count++] = (pending_draw){draw, tile->pending_end};
}

static bool shades_alike(const recorded_draw *a, const recorded_draw *b)
{
    return a->fragment == b->fragment && a->fragment_inputs.constants == b->fragment_inputs.constants &&
           a->fragment_inputs.resources == b->fragment_inputs.resources;
}

static void switch_to_draw(raster_tile *tile, const recorded_draw *draw)
{
    bool is_full = tile->pending_end >= MAX_PENDING_TRIANGLES;
    if (tile->draw && !is_full && (tile->draw == draw || shades_alike(tile->draw, draw)))
        return;
    end_draw(tile);
    if (is_full)
        shade_winners(tile);
    begin_draw(tile, draw);
}

/* Draws triangles of a set by their numbers, in groups that each belong to one draw. */
static void draw_entries(raster_tile *tile, const bin_set *set, const uint16_t *entries, uint32_t entry_count)
{
    for (uint32_t done = 0; done < entry_count;) {
        tile_triangle triangles[SIMD_LANES];
        uint32_t available = MIN(entry_count - done, SIMD_LANES);
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < SIMD_LANES; lane++)
            triangles[lane] = (tile_triangle){set->vertices, set->triangles[entries[done + MIN(lane, available - 1)]]};

        /* Segments are in order, so the group is of one draw if its ends are. */
        const recorded_draw *draw = set->segments[triangles[0].record.segment].draw;
        unsigned count = available;
        while (set->segments[triangles[count - 1].record.segment].draw != draw)
            count--;
        switch_to_draw(tile, draw + set->viewport);
        draw_triangles(tile, triangles, count);
        done += count;
    }
}

/* Merges the tile's bin with the wide triangles that reach it. */
static void draw_set(raster_tile *tile, const bin_set *set, unsigned column, unsigned row)
{
    unsigned bin = (row - set->tiles.y0) * (set->tiles.x1 - set->tiles.x0 + 1) + column - set->tiles.x0;
    const uint16_t *entries = &set->entries[set->starts[bin]];
    const uint16_t *end = &set->entries[set->starts[bin + 1]];
    uint16_t merged[SIMD_LANES];
    unsigned merged_count = 0;
    for (uint32_t i = 0; i < set->wide_count; i++) {
        if (!tile_rect_contains(set->wide[i].tiles, column, row))
            continue;
        uint16_t wide = set->wide[i].triangle;
        const uint16_t *earlier = entries;
        while (entries < end && *entries < wide)
            entries++;
        if (entries != earlier || merged_count == SIMD_LANES) {
            draw_entries(tile, set, merged, merged_count);
            draw_entries(tile, set, earlier, entries - earlier);
            merged_count = 0;
        }
        merged[merged_count++] = wide;
    }
    draw_entries(tile, set, merged, merged_count);
    draw_entries(tile, set, entries, end - entries);
}

static void finish_draws(raster_tile *tile)
{
    end_draw(tile);
    shade_winners(tile);
    forget_depth_summary(tile);
}

static void render_tile(raster_tile *tile, const cpu_scene *scene, unsigned column, unsigned row, uint32_t layer)
{
    tile->x = (int32_t)column * TILE_SIZE;
    tile->y = (int32_t)row * TILE_SIZE;
    tile->work.origin[0] = (float)tile->x + 0.5f;
    tile->work.origin[1] = (float)tile->y + 0.5f;
    begin_attachments(tile, layer);
    for (uint32_t i = 0; i < scene->set_count; i++) {
        const set_entry *entry = &scene->sets[i];
        if (!tile_rect_contains(entry->tiles, column, row))
            continue;
        if (entry->layer == ALL_LAYERS) {
            finish_draws(tile);
            clear_attachments(tile, entry->set->clear);
        } else if (entry->layer == layer) {
            draw_set(tile, entry->set, column, row);
        }
    }
    finish_draws(tile);
    store_attachments(tile);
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
            tile->box_offsets[column][i] = vector_offset(i % (column + 1), i / (column + 1));
    }
}

static raster_tile *prepare_tile(const cpu_scene *scene, cpu_worker *worker)
{
    const scene_framebuffer *framebuffer = &scene->framebuffer;
    raster_tile *tile = work_area_reserve(&worker->areas[AREA_TILE], sizeof(raster_tile));
    uint8_t *planes = work_area_reserve(&worker->areas[AREA_PLANES], (size_t)framebuffer->plane_count * PLANE_BYTES);
    void *triangles =
        work_area_reserve(&worker->areas[AREA_TRIANGLES], (size_t)scene->triangle_size * PENDING_CAPACITY);
    jit_workspace *workspace = work_area_for_kernel(&worker->areas[AREA_JIT], scene->workspace_size);
    if (!tile || !planes || !triangles || !workspace)
        return NULL;

    tile->framebuffer = framebuffer;
    tile->workspace = workspace;
    tile->kernel_triangles = triangles;
    tile->depth_stencil = planes + (size_t)framebuffer->attachments[DEPTH_STENCIL_ATTACHMENT].first_plane * PLANE_BYTES;
    tile->pending_end = 1;
    tile->work.planes = planes;
    tile->work.triangles = triangles;
    if (!tile->work.late_test)
        fill_in_constants(tile);
    return tile;
}

bool SIMD_NAME(render_tiles)(cpu_scene *scene, cpu_worker *worker)
{
    raster_tile *tile = prepare_tile(scene, worker);
    if (!tile)
        return false;

    unsigned columns = scene->tiles.x1 - scene->tiles.x0 + 1;
    unsigned rows = scene->tiles.y1 - scene->tiles.y0 + 1;
    unsigned tile_count = columns * rows * scene->framebuffer.layers;
    watchdog_watch(scene->watchdog, worker, tile->workspace, 0, 1);
    for (unsigned index; (index = atomic_fetch_add(&scene->next_tile, 1)) < tile_count; note_progress(worker))
        render_tile(tile, scene, scene->tiles.x0 + index % columns, scene->tiles.y0 + index / columns % rows,
                    index / columns / rows);
    watchdog_leave(scene->watchdog, worker);
    return true;
}
