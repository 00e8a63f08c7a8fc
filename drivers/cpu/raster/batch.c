/* Runs the fragment kernels over a batch of quads and spans. */
#include "drivers/cpu/raster/tile.h"

/* While there is memory to prefetch, spans are shaded a few at a time. */
#define SPANS_BETWEEN_PREFETCHES 4

static void prepare_targets(raster_tile *tile, const fragment_state *state)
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

/* There must be room for one more quad after these. */
static void shade_quads(raster_tile *tile, const recorded_draw *draw, kernel_item *quads, uint32_t count)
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
    kernel_item next = quads[count];
    quads[count] = quads[count - 1];
    quads[count].coverage = 0;
    /* No sample depends on another, so taking them in turn keeps the order of fragments. */
    unsigned runs = draw->fragment->shades_samples ? tile->framebuffer->samples : 1;
    for (tile->work.sample = 0; tile->work.sample < runs; tile->work.sample++)
        run_kernel(tile, draw->fragment->variant->kernel, draw, quads, count);
    quads[count] = next;
}

static void shade_spans(raster_tile *tile, const recorded_draw *draw, const kernel_item *spans, uint32_t count)
{
    if (UNLIKELY(draw->fragment->invocations))
        count_span_invocations(draw->fragment, spans, count);
    for (uint32_t done = 0, part; done < count; done += part) {
        prefetch_pieces(&tile->prefetch, 2 * SPANS_BETWEEN_PREFETCHES);
        part = tile->prefetch.next == tile->prefetch.end ? count - done : MIN(count - done, SPANS_BETWEEN_PREFETCHES);
        run_kernel(tile, draw->fragment->variant->span_kernel, draw, spans + done, part);
    }
}

static const recorded_draw *draw_in_batch(const raster_tile *tile, uint32_t triangle)
{
    return tile->log.draws[tile->batch.triangles[triangle]];
}

static bool shades_alike(const recorded_draw *a, const recorded_draw *b)
{
    return a->fragment_inputs.constants == b->fragment_inputs.constants &&
           a->fragment_inputs.resources == b->fragment_inputs.resources;
}

/* How many items come before those of a triangle. */
static uint32_t count_before(const kernel_item *items, uint32_t count, uint32_t triangle)
{
    uint32_t before = 0;
    while (before < count && items[before].triangle < triangle)
        before++;
    return before;
}

static void shade_draw_by_draw(raster_tile *tile)
{
    shading_batch *batch = &tile->batch;
    uint32_t quads_done = 0;
    uint32_t spans_done = 0;
    for (uint32_t end = 0; end < batch->triangle_count;) {
        const recorded_draw *draw = draw_in_batch(tile, end++);
        while (end < batch->triangle_count && shades_alike(draw_in_batch(tile, end), draw))
            end++;
        uint32_t quad_count = count_before(batch->quads + quads_done, batch->quad_count - quads_done, end);
        uint32_t span_count = count_before(batch->spans + spans_done, batch->span_count - spans_done, end);
        shade_quads(tile, draw, batch->quads + quads_done, quad_count);
        shade_spans(tile, draw, batch->spans + spans_done, span_count);
        quads_done += quad_count;
        spans_done += span_count;
    }
}

void shade_batch(raster_tile *tile)
{
    shading_batch *batch = &tile->batch;
    if (batch->triangle_count == 0)
        return;
    const recorded_draw *draw = draw_in_batch(tile, 0);
    /* Draws are in order, so the batch is of one if its ends are. */
    bool is_one_draw = draw == draw_in_batch(tile, batch->triangle_count - 1);
    for (uint32_t i = 0; !is_one_draw && i < batch->triangle_count; i++)
        __builtin_prefetch(draw_in_batch(tile, i)->fragment_inputs.constants);

    build_kernel_triangles(tile);
    prepare_targets(tile, batch->state);
    if (is_one_draw) {
        shade_quads(tile, draw, batch->quads, batch->quad_count);
        shade_spans(tile, draw, batch->spans, batch->span_count);
    } else {
        shade_draw_by_draw(tile);
    }
    batch->triangle_count = 0;
    batch->quad_count = 0;
    batch->span_count = 0;
}
