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
    if (tile->pending_draws[tile->pending[triangle].draw].draw->fragment->variant->span_kernel) {
        tile->spans[scan->span_count++] =
            (kernel_item){.offset = offset, .triangle = triangle, .end_offset = end_offset};
        return;
    }
    for (; offset < end_offset; offset += QUAD_BYTES)
        tile->quads[scan->quad_count++] =
            (kernel_item){.offset = offset, .triangle = triangle, .coverage = QUAD_COVERED};
}

/* Peels one triangle off each quad of a vector, until none is left. */
static void add_mixed_vector(winner_scan *scan, i32x8 winners, uint32_t offset)
{
    raster_tile *tile = scan->tile;
    do {
        i32x8 leaders = simd_max(winners, __builtin_shufflevector(winners, winners, 1, 0, 3, 2, 5, 4, 7, 6));
        leaders = simd_max(leaders, __builtin_shufflevector(leaders, leaders, 2, 3, 0, 1, 6, 7, 4, 5));
        i32x8 is_led = winners == leaders;
        unsigned coverage = simd_bits(is_led);
#pragma GCC unroll 2
        for (unsigned quad = 0; quad < 2; quad++) {
            uint32_t triangle = leaders[4 * quad];
            tile->quads[scan->quad_count] = (kernel_item){.offset = offset + quad * QUAD_BYTES,
                                                          .triangle = triangle,
                                                          .coverage = coverage >> 4 * quad & QUAD_COVERED};
            scan->quad_count += triangle != 0;
            tile->is_visible[triangle] = true;
        }
        winners &= ~is_led;
    } while (simd_bits(winners > 0));
}

/* Turns a row of winners into items, and clears it. */
static void scan_row(winner_scan *scan, unsigned row)
{
    uint8_t *plane = scan->tile->winners;
    uint32_t end = vector_offset(0, row + 1);
    for (uint32_t offset = vector_offset(0, row); offset < end;) {
        i32x8 winners = simd_load(plane + offset);
        int32_t triangle = winners[0];
        uint32_t start = offset;
        while (offset < end && !simd_bits(simd_load(plane + offset) != triangle))
            offset += VECTOR_BYTES;
        if (offset == start) {
            add_mixed_vector(scan, winners, offset);
            offset += VECTOR_BYTES;
        } else if (triangle) {
            add_run(scan, triangle, start, offset);
        }
    }
    memset(plane + vector_offset(0, row), 0, QUAD_ROW_BYTES);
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

/* Lists the visible triangles, and numbers each within its draw. */
static void number_visible_triangles(raster_tile *tile, draw_share *shares)
{
    uint32_t count = 0;
    tile->pending_draws[tile->pending_draw_count].first_triangle = tile->pending_end;
    for (uint32_t draw = 0; draw < tile->pending_draw_count; draw++) {
        uint32_t first = count;
        uint32_t end = tile->pending_draws[draw + 1].first_triangle;
        for (uint32_t triangle = tile->pending_draws[draw].first_triangle; triangle < end; triangle++) {
            tile->visible[count] = triangle;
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
            shares[tile->pending[tile->quads[i].triangle].draw].quads_end++;
        for (uint32_t i = 0; i < scan->span_count; i++)
            shares[tile->pending[tile->spans[i].triangle].draw].spans_end++;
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
        draw_share *share = &shares[tile->pending[item.triangle].draw];
        item.triangle = tile->visible_numbers[item.triangle];
        tile->sorted_items[is_quad ? share->quads_end++ : share->spans_end++] = item;
    }
}

static void shade_share(raster_tile *tile, const recorded_draw *draw, const draw_share *share)
{
    unsigned varying_count = draw->fragment->varying_count;
    uint8_t *place = tile->kernel_triangles;
    for (uint32_t i = share->visible; i < share->visible_end; i++, place += kernel_triangle_size(varying_count))
        build_kernel_triangle(tile, &tile->pending[tile->visible[i]], varying_count, (kernel_triangle *)place);

    prepare_targets(tile, draw->fragment);
    shade_quads(tile, draw, &tile->sorted_items[share->quads], share->quads_end - share->quads);
    shade_spans(tile, draw, &tile->sorted_items[share->spans], share->spans_end - share->spans);
}

void shade_winners(raster_tile *tile)
{
    if (tile->pending_end > 1) {
        winner_scan scan = {.tile = tile};
        for (unsigned row = 0; row < TILE_ROWS; row++)
            scan_row(&scan, row);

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
