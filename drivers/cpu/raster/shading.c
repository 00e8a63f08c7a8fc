/* Feeds the fragment kernels with quads and spans. */
#include "drivers/cpu/raster/tile.h"

void prepare_targets(raster_tile *tile, const fragment_state *state)
{
    bits_foreach (target, state->targets) {
        load_attachment(tile, target, tile->framebuffer->attachments[target].words);
        tile->attachments[target].is_changed = true;
    }
    memcpy(tile->work.blend_color, state->blend_color, sizeof(state->blend_color));
}

static void run_kernel(raster_tile *tile, const jit_kernel *kernel, const recorded_draw *draw, const kernel_item *items,
                       uint32_t count)
{
    tile->work.items = items;
    tile->work.item_count = count;
    jit_run(kernel, tile->workspace, draw->fragment_inputs.constants, draw->fragment_inputs.resources, &tile->work);
}

/* Helpers do not count. A shader that runs for each sample counts once for each that is covered. */
static void count_quad_invocations(const raster_tile *tile, const fragment_state *state, const kernel_item *quads,
                                   uint32_t count)
{
    bool counts_bits = tile->framebuffer->samples == 1 || state->shades_samples;
    uint64_t invocations = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t rest = quads[i].coverage; rest; rest >>= 8)
            invocations += counts_bits ? __builtin_popcount(rest & UINT8_MAX) : (rest & UINT8_MAX) != 0;
    }
    atomic_fetch_add_explicit(state->invocations, invocations, memory_order_relaxed);
}

static void count_span_invocations(const fragment_state *state, const kernel_item *spans, uint32_t count)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes += spans[i].end_offset - spans[i].offset;
    atomic_fetch_add_explicit(state->invocations, bytes / sizeof(uint32_t), memory_order_relaxed);
}

/* A shader that reads its targets runs for one sample at a time, and never for two quads at one position together. */
static void shade_fetching_quads(raster_tile *tile, const recorded_draw *draw, const kernel_item *quads, uint32_t count)
{
    const uint32_t first_samples = 0x01010101;
    uint32_t samples = tile->framebuffer->samples;
    for (uint32_t i = 0; i < count;) {
        bool is_pair = i + 1 < count && quads[i + 1].offset != quads[i].offset;
        for (uint32_t sample = 0; sample < samples; sample++) {
            uint32_t mask = samples > 1 ? first_samples << sample : UINT32_MAX;
            kernel_item pair[2] = {quads[i], quads[i + is_pair]};
            pair[0].coverage &= mask;
            pair[1].coverage &= is_pair ? mask : 0;
            tile->work.sample = sample;
            if (pair[0].coverage | pair[1].coverage)
                run_kernel(tile, draw->fragment->variant->kernel, draw, pair, ARRAY_SIZE(pair));
        }
        i += 1 + is_pair;
    }
}

void shade_quads(raster_tile *tile, const recorded_draw *draw, kernel_item *quads, uint32_t count)
{
    if (count == 0)
        return;
    if (UNLIKELY(draw->fragment->invocations))
        count_quad_invocations(tile, draw->fragment, quads, count);
    if (draw->fragment->variant->fetches_targets) {
        shade_fetching_quads(tile, draw, quads, count);
        return;
    }
    /* An odd quad's partner repeats it, and covers nothing. */
    quads[count] = quads[count - 1];
    quads[count].coverage = 0;
    /* No sample depends on another, so taking them in turn keeps the order of fragments. */
    unsigned runs = draw->fragment->shades_samples ? tile->framebuffer->samples : 1;
    for (tile->work.sample = 0; tile->work.sample < runs; tile->work.sample++)
        run_kernel(tile, draw->fragment->variant->kernel, draw, quads, count);
}

void shade_spans(raster_tile *tile, const recorded_draw *draw, const kernel_item *spans, uint32_t count)
{
    if (UNLIKELY(draw->fragment->invocations))
        count_span_invocations(draw->fragment, spans, count);
    if (count)
        run_kernel(tile, draw->fragment->variant->span_kernel, draw, spans, count);
}

/* The kernel triangles stay as they are. */
void flush_quad_queue(raster_tile *tile)
{
    if (tile->pending_end == 1)
        return;
    build_kernel_triangles(tile, tile->state, &tile->pending[1], tile->pending_end - 1, 1);
    prepare_targets(tile, tile->state);
    shade_quads(tile, tile->draw, tile->quads, tile->quad_count);
    tile->quad_count = 0;
    tile->pending_end = 1;
}

/* A bit for each of a row's vectors whose coverage is `value`. */
static unsigned find_coverage(const uint8_t row[TILE_COLUMNS], uint8_t value)
{
#ifdef __AVX2__
    return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_load_si128((const __m128i *)row), _mm_set1_epi8((char)value)));
#else
    unsigned columns = 0;
    for (unsigned column = 0; column < TILE_COLUMNS; column++)
        columns |= (unsigned)(row[column] == value) << column;
    return columns;
#endif
}

void queue_coverage(raster_tile *tile, int32_t first_row, int32_t last_row)
{
    uint32_t triangle = tile->pending_end - 1;
    bool is_multisampled = tile->framebuffer->samples > 1;
    uint64_t all_samples = whole_quad_coverage(tile) * (BIT64(32) + 1);
    bool has_spans = tile->state->variant->span_kernel;
    uint32_t quad_count = tile->quad_count;
    uint32_t span_count = 0;
    for (int32_t row = first_row; row <= last_row; row++) {
        uint8_t *coverage = tile->coverage[row];
        unsigned whole = has_spans ? find_coverage(coverage, VECTOR_COVERED) : 0;
        bits_foreach (column, low_bits(TILE_COLUMNS) & ~find_coverage(coverage, 0) & ~whole)
            quad_count = append_quads(tile->quads, quad_count, vector_offset(column, row), triangle,
                                      is_multisampled ? all_samples : coverage[column], is_multisampled);
        while (whole) {
            /* Adding its lowest bit carries through a run of ones. */
            unsigned carried = whole + (whole & -whole);
            tile->spans[span_count++] = (kernel_item){.offset = vector_offset(__builtin_ctz(whole), row),
                                                      .triangle = triangle,
                                                      .end_offset = vector_offset(__builtin_ctz(carried), row)};
            whole &= carried;
        }
        memset(coverage, 0, TILE_COLUMNS);
    }

    tile->quad_count = quad_count;
    if (span_count == 0)
        return;

    /* Earlier triangles' quads come first. */
    const fragment_state *state = tile->state;
    bool is_whole_tile = span_count == TILE_ROWS && quad_count == 0;
    for (uint32_t i = 0; is_whole_tile && i < span_count; i++)
        is_whole_tile = tile->spans[i].end_offset - tile->spans[i].offset == QUAD_ROW_BYTES;
    bits_foreach (target, is_whole_tile && state->is_opaque ? state->targets : 0)
        tile->attachments[target].resident_words = tile->framebuffer->attachments[target].words;
    flush_quad_queue(tile);
    shade_spans(tile, tile->draw, tile->spans, span_count);
}
