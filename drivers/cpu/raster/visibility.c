/*
 * Visibility first. Of a run of opaque draws, only the last fragment that passed at a pixel can be seen. The
 * rasteriser notes that winner, and this file shades the winners alone, draw by draw, with the kernels and the inputs
 * that shading at once would have used.
 */
#include "drivers/cpu/raster/tile.h"

/* The items found so far, which name pending triangles. */
typedef struct winner_scan {
    raster_tile *tile;
    uint32_t quad_count;
    uint32_t span_count;
} winner_scan;

static void add_run(winner_scan *scan, uint32_t triangle, uint32_t offset, uint32_t end_offset)
{
    raster_tile *tile = scan->tile;
    tile->is_visible[triangle] = true;
    if (tile->pending_draws[tile->draw_of_pending[triangle]].draw->fragment->variant->span_kernel) {
        tile->spans[scan->span_count++] =
            (kernel_item){.offset = offset, .triangle = triangle, .end_offset = end_offset};
        return;
    }
    for (uint32_t coverage = whole_quad_coverage(tile); offset < end_offset; offset += QUAD_BYTES)
        scan->quad_count = append_quad(tile->quads, scan->quad_count, offset, triangle, coverage);
}

/* The greatest winner of each quad, in all its lanes. */
static ALWAYS_INLINE i32x8 find_leaders(const i32x8 *winners, unsigned samples)
{
    i32x8 leaders = winners[0];
    for (unsigned sample = 1; sample < samples; sample++)
        leaders = simd_max(leaders, winners[sample]);
    leaders = simd_max(leaders, __builtin_shufflevector(leaders, leaders, 1, 0, 3, 2, 5, 4, 7, 6));
    return simd_max(leaders, __builtin_shufflevector(leaders, leaders, 2, 3, 0, 1, 6, 7, 4, 5));
}

/* Peels one triangle off each quad of a vector, until none is left. */
static ALWAYS_INLINE void add_mixed_vector(winner_scan *scan, uint32_t offset, unsigned samples)
{
    raster_tile *tile = scan->tile;
    i32x8 winners[CPU_MAX_SAMPLES];
    for (unsigned sample = 0; sample < samples; sample++)
        winners[sample] = simd_load(&tile->winners[sample][offset]);

    for (i32x8 leaders; simd_bits((leaders = find_leaders(winners, samples)) > 0);) {
        i32x8 led_samples = {0};
        for (unsigned sample = samples; sample-- > 0;) {
            i32x8 is_led = (winners[sample] == leaders) & (leaders > 0);
            winners[sample] &= ~is_led;
            led_samples = samples > 1 ? led_samples + led_samples - is_led : is_led;
        }
        uint64_t coverage = samples > 1 ? simd_low_bytes(led_samples) : simd_bits(led_samples);
        unsigned quad_bits = samples > 1 ? 32 : 4;
        scan->quad_count =
            append_quad(tile->quads, scan->quad_count, offset, leaders[0], coverage & low_bits(quad_bits));
        scan->quad_count =
            append_quad(tile->quads, scan->quad_count, offset + QUAD_BYTES, leaders[4], coverage >> quad_bits);
        tile->is_visible[leaders[0]] = true;
        tile->is_visible[leaders[4]] = true;
    }
}

static ALWAYS_INLINE bool is_won_by(const raster_tile *tile, uint32_t offset, unsigned samples, int32_t triangle)
{
    i32x8 agrees = simd_splat(-1);
    for (unsigned sample = 0; sample < samples; sample++)
        agrees &= simd_load(&tile->winners[sample][offset]) == triangle;
    return simd_bits(agrees) == VECTOR_COVERED;
}

/* Turns a row of winners into items, and clears it. */
static ALWAYS_INLINE void scan_row(winner_scan *scan, unsigned row, unsigned samples)
{
    raster_tile *tile = scan->tile;
    uint32_t end = vector_offset(0, row + 1);
    for (uint32_t offset = vector_offset(0, row); offset < end;) {
        int32_t triangle = simd_load(&tile->winners[0][offset])[0];
        uint32_t start = offset;
        while (offset < end && is_won_by(tile, offset, samples, triangle))
            offset += VECTOR_BYTES;
        if (offset == start) {
            add_mixed_vector(scan, offset, samples);
            offset += VECTOR_BYTES;
        } else if (triangle) {
            add_run(scan, triangle, start, offset);
        }
    }
    for (unsigned sample = 0; sample < samples; sample++) {
#pragma GCC unroll 16
        for (unsigned column = 0; column < TILE_COLUMNS; column++)
            simd_store(&tile->winners[sample][vector_offset(column, row)], simd_splat(0));
    }
}

/* Where one draw's share of the sorted items and of the visible triangles is. */
typedef struct draw_share {
    uint16_t quads;
    uint16_t quads_end;
    uint16_t spans;
    uint16_t spans_end;
    uint16_t visible;
    uint16_t visible_end;
} draw_share;

/* Moves the visible triangles to the front of the pending ones, and numbers each within its draw. */
static void number_visible_triangles(raster_tile *tile, draw_share *shares)
{
    uint32_t count = 0;
    tile->pending_draws[tile->pending_draw_count].first_triangle = tile->pending_end;
    for (uint32_t draw = 0; draw < tile->pending_draw_count; draw++) {
        uint32_t first = count;
        uint32_t end = tile->pending_draws[draw + 1].first_triangle;
        for (uint32_t triangle = tile->pending_draws[draw].first_triangle; triangle < end; triangle++) {
            tile->pending[count] = tile->pending[triangle];
            tile->visible_numbers[triangle] = count - first;
            count += tile->is_visible[triangle];
        }
        shares[draw] = (draw_share){.visible = first, .visible_end = count};
    }
    memset(tile->is_visible, 0, tile->pending_end);
}

static void sort_by_draw(const winner_scan *scan, draw_share *shares)
{
    raster_tile *tile = scan->tile;
    if (tile->pending_draw_count == 1) {
        shares[0].quads_end = scan->quad_count;
        shares[0].spans_end = scan->span_count;
    } else {
        for (uint32_t i = 0; i < scan->quad_count; i++)
            shares[tile->draw_of_pending[tile->quads[i].triangle]].quads_end++;
        for (uint32_t i = 0; i < scan->span_count; i++)
            shares[tile->draw_of_pending[tile->spans[i].triangle]].spans_end++;
    }

    uint16_t next = 0;
    for (uint32_t draw = 0; draw < tile->pending_draw_count; draw++) {
        draw_share *share = &shares[draw];
        share->quads = next;
        share->spans = share->quads + share->quads_end + 1;
        next = share->spans + share->spans_end;
        share->quads_end = share->quads;
        share->spans_end = share->spans;
    }

    for (uint32_t i = 0; i < scan->quad_count + scan->span_count; i++) {
        bool is_quad = i < scan->quad_count;
        kernel_item item = is_quad ? tile->quads[i] : tile->spans[i - scan->quad_count];
        draw_share *share = &shares[tile->draw_of_pending[item.triangle]];
        item.triangle = tile->visible_numbers[item.triangle];
        tile->sorted_items[is_quad ? share->quads_end++ : share->spans_end++] = item;
    }
}

static void shade_share(raster_tile *tile, const recorded_draw *draw, const draw_share *share)
{
    build_kernel_triangles(tile, draw->fragment, &tile->pending[share->visible], share->visible_end - share->visible,
                           0);
    prepare_targets(tile, draw->fragment);
    shade_quads(tile, draw, &tile->sorted_items[share->quads], share->quads_end - share->quads);
    shade_spans(tile, draw, &tile->sorted_items[share->spans], share->spans_end - share->spans);
}

void shade_winners(raster_tile *tile)
{
    if (tile->pending_end > 1) {
        winner_scan scan = {.tile = tile};
        for (unsigned row = 0; row < TILE_ROWS; row++) {
            if (tile->framebuffer->samples == 1)
                scan_row(&scan, row, 1);
            else if (tile->framebuffer->samples == 4)
                scan_row(&scan, row, 4);
            else
                scan_row(&scan, row, tile->framebuffer->samples);
        }

        draw_share shares[MAX_PENDING_DRAWS];
        number_visible_triangles(tile, shares);
        sort_by_draw(&scan, shares);
        for (uint32_t i = 0; i < tile->pending_draw_count; i++) {
            if (shares[i].visible != shares[i].visible_end)
                shade_share(tile, tile->pending_draws[i].draw, &shares[i]);
        }
    }
    tile->pending_draw_count = 0;
    tile->pending_end = 1;
}
