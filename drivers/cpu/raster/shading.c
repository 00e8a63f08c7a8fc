/*
 * Turns the log's visible fragments into batches of quads and spans.
 *
 * A batch's quads are shaded before its spans. So unless a draw's fragments cannot overlap, a batch ends with the first
 * triangle that gives it a span.
 */
#include "drivers/cpu/raster/tile.h"

/* Looking for spans pays in a list whose triangles have at least this many vectors on average. */
#define MIN_VECTORS_FOR_SPANS 8
#define NO_TRIANGLE UINT32_MAX

/* From a byte for each sample to a byte for each pixel, as a kernel_item has it. */
static ALWAYS_INLINE uint64_t transpose_coverage(uint64_t bits)
{
    static const uint64_t movers[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
#pragma GCC unroll 3
    for (unsigned step = 0; step < ARRAY_SIZE(movers); step++) {
        unsigned distance = 7u << step;
        uint64_t changes = (bits ^ bits >> distance) & movers[step];
        bits ^= changes ^ changes << distance;
    }
    return bits;
}

/* Writes a quad after `count` others, and returns the new count: the old one if it covers nothing. */
static ALWAYS_INLINE size_t append_quad(kernel_item *quads, size_t count, uint32_t place, uint32_t coverage)
{
    uint64_t item = place | (uint64_t)coverage << 32;
    memcpy(&quads[count], &item, sizeof(kernel_item));
    return count + (coverage != 0);
}

/* `place` is a kernel_item's first word: an offset, with a triangle above it. */
static ALWAYS_INLINE size_t append_quads(kernel_item *quads, size_t count, uint32_t place, uint64_t coverage,
                                         size_t bytes)
{
    unsigned quad_bits = bytes > 1 ? 32 : 4;
    if (bytes > 1)
        coverage = transpose_coverage(coverage);
    count = append_quad(quads, count, place, coverage & low_bits(quad_bits));
    return append_quad(quads, count, place + QUAD_BYTES, coverage >> quad_bits);
}

static bool batch_is_full(size_t triangle_count, size_t item_count)
{
    return (triangle_count >= BATCH_TRIANGLES) | (item_count >= BATCH_ITEMS);
}

/* Adds the visible vectors from `first` on, until the batch is full. Returns where it stopped. */
static ALWAYS_INLINE size_t add_vectors(raster_tile *tile, size_t first, size_t end, size_t bytes, bool makes_spans)
{
    const fragment_log *log = &tile->log;
    shading_batch *batch = &tile->batch;
    uint64_t whole = low_bits(8 * tile->framebuffer->samples);
    size_t triangle_count = batch->triangle_count;
    size_t quad_count = batch->quad_count;
    size_t span_count = batch->span_count;
    uint32_t last_triangle = NO_TRIANGLE;
    uint32_t span_start = 0;
    uint32_t span_end = 0;
    size_t i = first;
    for (; i < end && !batch_is_full(triangle_count, quad_count + span_count); i++) {
        logged_vector vector = log->vectors[tile->visible_vectors[i]];
        uint64_t coverage = load_coverage(log->coverages, tile->visible_vectors[i], bytes);
        batch->triangles[triangle_count] = log->triangles[vector.triangle];
        triangle_count += vector.triangle != last_triangle;
        last_triangle = vector.triangle;
        uint32_t place = vector.offset | (triangle_count - 1) << 16;
        if (makes_spans) {
            /* No branch could predict any of this. A span stays within its row. */
            uint32_t is_whole = coverage == whole;
            uint32_t extends = is_whole & (place == span_end) & (vector.offset % QUAD_ROW_BYTES != 0);
            span_start = place ^ ((place ^ span_start) & -extends);
            span_end = (place + VECTOR_BYTES) & -is_whole;
            span_count -= extends;
            append_quad(batch->spans, span_count, span_start, vector.offset + VECTOR_BYTES);
            span_count += is_whole;
            coverage &= (uint64_t)is_whole - 1;
        }
        quad_count = append_quads(batch->quads, quad_count, place, coverage, bytes);
    }
    batch->triangle_count = triangle_count;
    batch->quad_count = quad_count;
    batch->span_count = span_count;
    return i;
}

static void shade_if_full(raster_tile *tile)
{
    if (batch_is_full(tile->batch.triangle_count, tile->batch.quad_count + tile->batch.span_count))
        shade_batch(tile);
}

/* A bit for each of eight vectors of the list that covers something. */
static ALWAYS_INLINE unsigned find_covering(const uint8_t *coverages, size_t bytes)
{
    unsigned empty = bytes == 1 ? simd_find_bytes(simd_load(coverages), 0)
                                : simd_find_pairs(simd_load(coverages), 0) |
                                      simd_find_pairs(simd_load(coverages + sizeof(i32x8)), 0) << SIMD_LANES / 2;
    return ~empty & low_bits(SIMD_LANES);
}

/* Lists the places of a run's vectors that cover something, and returns their number. */
static ALWAYS_INLINE size_t list_visible_vectors(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    size_t count = 0;
    for (size_t i = run->first, end = run->end; i < end; i += SIMD_LANES) {
        unsigned covering = find_covering(&tile->log.coverages[i * bytes], bytes) & low_bits(MIN(end - i, SIMD_LANES));
        simd_store(&tile->visible_vectors[count], simd_pack(&tile->packing, SIMD_LANE_INDEX + (int32_t)i, covering));
        count += __builtin_popcount(covering);
    }
    return count;
}

static ALWAYS_INLINE void add_list(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    size_t count = list_visible_vectors(tile, run, bytes);
    uint32_t triangles = tile->log.vectors[run->end - 1].triangle - tile->log.vectors[run->first].triangle + 1;
    bool makes_spans = hides_fragments(run->draw) && run->draw->fragment->variant->span_kernel &&
                       run->end - run->first >= MIN_VECTORS_FOR_SPANS * triangles;
    for (size_t done = 0; done < count; shade_if_full(tile))
        done = makes_spans ? add_vectors(tile, done, count, bytes, true) : add_vectors(tile, done, count, bytes, false);
}

/* A row of blocks has 64 vectors. Returns a bit for each of them whose coverage is `value`. */
static ALWAYS_INLINE uint64_t find_coverage(const uint8_t *map, size_t bytes, uint64_t value)
{
    uint64_t found = 0;
    unsigned step = sizeof(i32x8) / bytes;
#pragma GCC unroll 16
    for (unsigned i = 0; i < BLOCK_ROWS * TILE_COLUMNS; i += step) {
        i32x8 coverages = simd_load(map + i * bytes);
        found |= (uint64_t)(bytes == 1 ? simd_find_bytes(coverages, value) : simd_find_pairs(coverages, value)) << i;
    }
    return found;
}

/* Makes a span of each run of vectors in `whole`, which are those of a row of blocks from `place` on. */
static ALWAYS_INLINE size_t append_spans(kernel_item *spans, size_t count, uint32_t place, uint64_t whole)
{
    const uint64_t first_columns = 0x0001000100010001;
    const uint64_t last_columns = first_columns << (TILE_COLUMNS - 1);
    uint64_t lasts = whole & ~(whole >> 1 & ~last_columns);
    bits_foreach (first, whole & ~(whole << 1 & ~first_columns)) {
        uint32_t end_offset = (uint16_t)place + (__builtin_ctzll(lasts) + 1) * VECTOR_BYTES;
        append_quad(spans, count++, place + first * VECTOR_BYTES, end_offset);
        lasts &= lasts - 1;
    }
    return count;
}

static ALWAYS_INLINE void add_map(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    shading_batch *batch = &tile->batch;
    bool makes_spans = run->draw->fragment->variant->span_kernel;
    uint64_t all_samples = low_bits(8 * tile->framebuffer->samples);
    uint32_t place = vector_offset(0, run->first_row) | batch->triangle_count << 16;
    batch->triangles[batch->triangle_count++] = tile->log.triangles[run->triangle];
    size_t quad_count = batch->quad_count;
    size_t span_count = batch->span_count;
    for (size_t start = run->first; start < run->end; start += bytes * BLOCK_ROWS * TILE_COLUMNS) {
        const uint8_t *map = &tile->log.maps[start];
        uint64_t whole = makes_spans ? find_coverage(map, bytes, all_samples) : 0;
        bits_foreach (vector, ~find_coverage(map, bytes, 0) & ~whole)
            quad_count = append_quads(batch->quads, quad_count, place + vector * VECTOR_BYTES,
                                      load_coverage(map, vector, bytes), bytes);
        span_count = append_spans(batch->spans, span_count, place, whole);
        place += vector_offset(0, BLOCK_ROWS);
    }
    batch->quad_count = quad_count;
    batch->span_count = span_count;
    if (span_count && !hides_fragments(run->draw))
        shade_batch(tile);
    shade_if_full(tile);
}

static ALWAYS_INLINE void add_run(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    if (run->is_map)
        add_map(tile, run, bytes);
    else
        add_list(tile, run, bytes);
}

/* What the colour targets hold does not matter if every sample of them is about to be replaced. */
static void forget_targets(raster_tile *tile)
{
    bits_foreach (target, tile->framebuffer->attachment_mask & ~BIT(DEPTH_STENCIL_ATTACHMENT))
        tile->attachments[target].resident_words = tile->framebuffer->attachments[target].words;
}

void shade_log(raster_tile *tile)
{
    fragment_log *log = &tile->log;
    if (drop_hidden_fragments(log, tile->framebuffer->samples))
        forget_targets(tile);
    for (const fragment_run *run = log->runs; run < log->runs + log->run_count; run++) {
        if (run->first == run->end)
            continue;
        if (run->draw != tile->batch.draw)
            shade_batch(tile);
        tile->batch.draw = run->draw;
        if (tile->framebuffer->samples == 1)
            add_run(tile, run, 1);
        else
            add_run(tile, run, CPU_MAX_SAMPLES);
    }
    shade_batch(tile);
    log->triangle_count = 0;
    log->vector_count = 0;
    log->map_bytes = 0;
    log->run_count = 0;
    log->hiding_run_count = 0;
}
