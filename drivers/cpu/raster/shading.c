/*
 * Turns the log's visible fragments into batches of quads and spans.
 *
 * A batch's quads are shaded before its spans. So unless a state's fragments cannot overlap, a batch ends with the
 * first triangle that gives it a span.
 */
#include "drivers/cpu/lane_packing.h"
#include "drivers/cpu/raster/tile.h"

#define TRIANGLE_SHIFT 16
#define OFFSET_MASK 0xffff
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

/* Writes the lanes of `set` as items, and returns their number. It may write eight. */
static ALWAYS_INLINE size_t append_items(kernel_item *items, i32x8 places, unsigned set, i32x8 values,
                                         unsigned value_set)
{
    places = pack_lanes(places, set);
    values = pack_lanes(values, value_set);
    i32x8 low = __builtin_shufflevector(places, values, 0, 8, 1, 9, 4, 12, 5, 13);
    i32x8 high = __builtin_shufflevector(places, values, 2, 10, 3, 11, 6, 14, 7, 15);
    simd_store_halves(&items[0], &items[4], low);
    simd_store_halves(&items[2], &items[6], high);
    return __builtin_popcount(set);
}

/* Adds the quads of eight vectors of one sample, in order. */
static ALWAYS_INLINE void add_quads(raster_tile *tile, i32x8 places, i32x8 coverages)
{
    const i32x8 is_second = SIMD_LANE_INDEX & 1;
    i32x8 place_pairs[2] = {__builtin_shufflevector(places, places, 0, 0, 1, 1, 2, 2, 3, 3),
                            __builtin_shufflevector(places, places, 4, 4, 5, 5, 6, 6, 7, 7)};
    i32x8 coverage_pairs[2] = {__builtin_shufflevector(coverages, coverages, 0, 0, 1, 1, 2, 2, 3, 3),
                               __builtin_shufflevector(coverages, coverages, 4, 4, 5, 5, 6, 6, 7, 7)};
    size_t count = tile->batch.quad_count;
#pragma GCC unroll 2
    for (unsigned half = 0; half < 2; half++) {
        i32x8 coverage = coverage_pairs[half] >> is_second * 4 & QUAD_COVERED;
        unsigned covering = simd_bits(coverage > 0);
        count += append_items(&tile->batch.quads[count], place_pairs[half] + is_second * QUAD_BYTES, covering, coverage,
                              covering);
    }
    tile->batch.quad_count = count;
}

/* Adds the next `count` visible vectors of one sample, up to eight. */
static ALWAYS_INLINE void add_eight_vectors(raster_tile *tile, size_t first, size_t count, bool makes_spans)
{
    shading_batch *batch = &tile->batch;
    i32x8 is_there = SIMD_LANE_INDEX < (int32_t)count;
    i32x8 logged = simd_load(&tile->visible.places[1 + first]);
    i32x8 earlier = simd_load(&tile->visible.places[first]);
    i32x8 coverages = simd_load(&tile->visible.details[first]) & is_there;

    i32x8 triangles = logged >> TRIANGLE_SHIFT;
    unsigned are_new = simd_bits((triangles != earlier >> TRIANGLE_SHIFT) & is_there) | (batch->triangle_count == 0);
    i32x8 numbers = count_members(are_new) + (int32_t)(batch->triangle_count - 1);
    simd_store(&batch->triangles[batch->triangle_count], pack_lanes(triangles, are_new));
    batch->triangle_count += __builtin_popcount(are_new);

    i32x8 offsets = logged & OFFSET_MASK;
    i32x8 places = offsets | numbers << TRIANGLE_SHIFT;
    i32x8 is_whole = coverages == VECTOR_COVERED;
    if (makes_spans && simd_bits(is_whole)) {
        unsigned whole = simd_bits(is_whole);
        i32x8 is_next_in_row = (logged == earlier + VECTOR_BYTES) & ((offsets & (QUAD_ROW_BYTES - 1)) != 0);
        unsigned extending = whole & whole << 1 & simd_bits(is_next_in_row);
        batch->span_count += append_items(&batch->spans[batch->span_count], places, whole & ~extending,
                                          offsets + VECTOR_BYTES, whole & ~(extending >> 1));
        coverages &= ~is_whole;
    }
    add_quads(tile, places, coverages);
}

/* The same for one vector of several samples. */
static ALWAYS_INLINE void add_multisampled_vector(raster_tile *tile, size_t index, bool makes_spans)
{
    shading_batch *batch = &tile->batch;
    uint32_t logged = tile->visible.places[1 + index];
    uint32_t earlier = tile->visible.places[index];
    batch->triangles[batch->triangle_count] = logged >> TRIANGLE_SHIFT;
    batch->triangle_count += ((logged ^ earlier) >> TRIANGLE_SHIFT != 0) | (batch->triangle_count == 0);

    uint32_t offset = logged & OFFSET_MASK;
    uint32_t place = offset | (batch->triangle_count - 1) << TRIANGLE_SHIFT;
    uint64_t coverage = load_coverage(tile->log.coverages, tile->visible.details[index], CPU_MAX_SAMPLES);
    if (!makes_spans || coverage != low_bits(8 * tile->framebuffer->samples)) {
        batch->quad_count = append_quads(batch->quads, batch->quad_count, place, coverage, CPU_MAX_SAMPLES);
        return;
    }
    kernel_item *last = &batch->spans[batch->span_count - (batch->span_count > 0)];
    if (batch->span_count && last->triangle == batch->triangle_count - 1 && last->end_offset == offset &&
        offset % QUAD_ROW_BYTES != 0)
        last->end_offset += VECTOR_BYTES;
    else
        batch->span_count = append_quad(batch->spans, batch->span_count, place, offset + VECTOR_BYTES);
}

static ALWAYS_INLINE void shade_if_full(raster_tile *tile)
{
    const shading_batch *batch = &tile->batch;
    if ((batch->triangle_count >= BATCH_TRIANGLES) | (batch->quad_count + batch->span_count >= BATCH_ITEMS))
        shade_batch(tile);
}

/* Makes tile->visible of a run, and returns the number of its vectors. */
static ALWAYS_INLINE size_t list_visible_vectors(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    visible_vectors *visible = &tile->visible;
    visible->places[0] = NO_TRIANGLE;
    size_t count = 0;
    for (size_t i = run->first, end = run->end; i < end; i += SIMD_LANES) {
        const uint8_t *coverages = &tile->log.coverages[i * bytes];
        i32x8 details = bytes == 1 ? simd_load_bytes(coverages) : SIMD_LANE_INDEX + (int32_t)i;
        unsigned empty = bytes == 1 ? simd_bits(details == 0)
                                    : simd_find_pairs(simd_load(coverages), 0) |
                                          simd_find_pairs(simd_load(coverages + sizeof(i32x8)), 0) << SIMD_LANES / 2;
        unsigned covering = ~empty & (BIT(MIN(end - i, SIMD_LANES)) - 1);
        simd_store(&visible->places[1 + count], pack_lanes(simd_load(&tile->log.vectors[i]), covering));
        simd_store(&visible->details[count], pack_lanes(details, covering));
        count += __builtin_popcount(covering);
    }
    return count;
}

static ALWAYS_INLINE void add_list(raster_tile *tile, const fragment_run *run, size_t bytes)
{
    size_t count = list_visible_vectors(tile, run, bytes);
    bool makes_spans = hides_fragments(run->state) && run->state->variant->span_kernel;
    for (size_t done = 0; done < count; done += bytes == 1 ? SIMD_LANES : 1) {
        if (bytes == 1)
            add_eight_vectors(tile, done, count - done, makes_spans);
        else
            add_multisampled_vector(tile, done, makes_spans);
        shade_if_full(tile);
    }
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
    bool makes_spans = run->state->variant->span_kernel;
    uint64_t all_samples = low_bits(8 * tile->framebuffer->samples);
    uint32_t place = vector_offset(0, run->first_row) | batch->triangle_count << TRIANGLE_SHIFT;
    batch->triangles[batch->triangle_count++] = run->triangle;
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
    if (span_count && !hides_fragments(run->state))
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
        if (run->state != tile->batch.state)
            shade_batch(tile);
        tile->batch.state = run->state;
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
