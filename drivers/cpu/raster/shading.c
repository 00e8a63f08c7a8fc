/* Feeds the fragment kernels: with what a triangle interpolates, and with its quads and spans. */
#include "drivers/cpu/raster/tile.h"

static f32x4 load_four(const float *values)
{
    f32x4 vector;
    memcpy(&vector, values, sizeof(vector));
    return vector;
}

static void store_plane(kernel_plane *plane, f32x4 value, float extra)
{
    value[3] = extra;
    memcpy(plane, &value, sizeof(*plane));
}

void build_kernel_triangle(const raster_tile *tile, const tile_triangle *triangle, unsigned varying_count,
                           kernel_triangle *result)
{
    const shaded_vertex *first = triangle_vertex(triangle->vertices, triangle->record, 0);
    const shaded_vertex *second = triangle_vertex(triangle->vertices, triangle->record, 1);
    const shaded_vertex *third = triangle_vertex(triangle->vertices, triangle->record, 2);

    /* Each weight is the function of the opposite edge, over the area. In subpixels, both are exact. */
    int64_t x = tile->x * SUBPIXEL_SCALE - first->x;
    int64_t y = tile->y * SUBPIXEL_SCALE - first->y;
    int64_t second_x = second->x - first->x;
    int64_t second_y = second->y - first->y;
    int64_t third_x = third->x - first->x;
    int64_t third_y = third->y - first->y;
    f32x4 inverses =
        1 / (f32x4){(float)(second_x * third_y - third_x * second_y), second->inverse_w, third->inverse_w, 1};
    f32x4 scale = (f32x4){SUBPIXEL_SCALE, SUBPIXEL_SCALE, 1, 0} * inverses[0];
    f32x4 to_second = (f32x4){(float)third_y, (float)-third_x, (float)(third_y * x - third_x * y), 0} * scale;
    f32x4 to_third = (f32x4){(float)-second_y, (float)second_x, (float)(second_x * y - second_y * x), 0} * scale;

    f32x4 inverse_w = to_second * (second->inverse_w - first->inverse_w) +
                      to_third * (third->inverse_w - first->inverse_w) + (f32x4){0, 0, first->inverse_w, 0};
    store_plane(&result->weights[0], to_second * second->inverse_w, inverses[1]);
    store_plane(&result->weights[1], to_third * third->inverse_w, inverses[2]);
    store_plane(&result->inverse_w, inverse_w, 0);
    result->inverse_w.is_back_facing = triangle->record.flags & TRIANGLE_BACK_FACING;
    result->depth =
        (kernel_plane){.dx = triangle->depth_dx, .dy = triangle->depth_dy, .origin = triangle->depth_origin};

    for (unsigned i = 0; i < varying_count; i += 4) {
        f32x4 base = load_four(&first->varyings[i]);
        f32x4 group[3] = {base, load_four(&second->varyings[i]) - base, load_four(&third->varyings[i]) - base};
        memcpy(&result->varyings[i / 4], group, sizeof(kernel_varyings));
    }
}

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

void shade_quads(raster_tile *tile, const recorded_draw *draw, kernel_item *quads, uint32_t count)
{
    if (count == 0)
        return;
    /* An odd quad's partner repeats it, and covers nothing. */
    quads[count] = quads[count - 1];
    quads[count].coverage = 0;
    run_kernel(tile, draw->fragment->variant->kernel, draw, quads, count);
}

void shade_spans(raster_tile *tile, const recorded_draw *draw, const kernel_item *spans, uint32_t count)
{
    if (count)
        run_kernel(tile, draw->fragment->variant->span_kernel, draw, spans, count);
}

void flush_quad_queue(raster_tile *tile)
{
    if (tile->quad_count) {
        prepare_targets(tile, tile->state);
        shade_quads(tile, tile->draw, tile->quads, tile->quad_count);
    }
    tile->quad_count = 0;
    tile->triangle_count = 0;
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
    uint32_t triangle = tile->triangle_count - 1;
    bool has_spans = tile->state->variant->span_kernel;
    uint32_t quad_count = tile->quad_count;
    uint32_t span_count = 0;
    for (int32_t row = first_row; row <= last_row; row++) {
        uint8_t *coverage = tile->coverage[row];
        unsigned whole = has_spans ? find_coverage(coverage, VECTOR_COVERED) : 0;
        bits_foreach (column, low_bits(TILE_COLUMNS) & ~find_coverage(coverage, 0) & ~whole)
            quad_count = append_quads(tile->quads, quad_count, vector_offset(column, row), triangle, coverage[column]);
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

    /* Earlier triangles' quads come first. Flushing leaves the kernel triangles as they are. */
    const fragment_state *state = tile->state;
    bool is_whole_tile = span_count == TILE_ROWS && quad_count == 0;
    for (uint32_t i = 0; is_whole_tile && i < span_count; i++)
        is_whole_tile = tile->spans[i].end_offset - tile->spans[i].offset == QUAD_ROW_BYTES;
    bits_foreach (target, is_whole_tile && state->is_opaque ? state->targets : 0)
        tile->attachments[target].resident_words = tile->framebuffer->attachments[target].words;
    prepare_targets(tile, state);
    flush_quad_queue(tile);
    shade_spans(tile, tile->draw, tile->spans, span_count);
}
