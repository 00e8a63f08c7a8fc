/* Finds the distinct vertices of a segment, and shades them. */
#include "drivers/cpu/geometry/geometry.h"
#include "pipe/indices.h"

/* With fewer, looking for two ranges of IDs costs more than it can save. */
#define MIN_ELEMENTS_FOR_GAP 96
/* The CPU's own prefetcher stops at the end of each page. */
#define INDEX_PREFETCH_BYTES 2048

static void count_up(uint32_t *values, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += SIMD_LANES)
        simd_store(&values[i], (i32x8)((u32x8)SIMD_LANE_INDEX + (first + i)));
}

static ALWAYS_INLINE u32x8 load_indices(const uint8_t *indices, unsigned index_size)
{
    if (index_size == sizeof(uint8_t)) {
        u8x8 narrow;
        memcpy(&narrow, indices, sizeof(narrow));
        return __builtin_convertvector(narrow, u32x8);
    }
    if (index_size == sizeof(uint16_t)) {
        u16x8 narrow;
        memcpy(&narrow, indices, sizeof(narrow));
        return __builtin_convertvector(narrow, u32x8);
    }
    return (u32x8)simd_load(indices);
}

typedef struct id_range {
    int32_t least;
    int32_t greatest;
} id_range;

static ALWAYS_INLINE id_range scan_ids(const recorded_draw *draw, unsigned index_size, uint32_t first, uint32_t count,
                                       uint32_t *copy)
{
    const uint8_t *indices = draw->indices + (size_t)first * index_size;
    uint32_t first_vertex = draw->first_vertex;
    i32x8 low = simd_splat(INT32_MAX);
    i32x8 high = simd_splat(INT32_MIN);
    for (uint32_t i = 0; i < count; i += SIMD_LANES, indices += (size_t)SIMD_LANES * index_size) {
        __builtin_prefetch((const void *)((uintptr_t)indices + INDEX_PREFETCH_BYTES));
        /* A buffer's padding covers the last vector. */
        i32x8 ids = (i32x8)(load_indices(indices, index_size) + first_vertex);
        if (copy)
            simd_store(&copy[i], ids);
        if (UNLIKELY(count - i < SIMD_LANES))
            ids = simd_select(SIMD_LANE_INDEX < (int32_t)(count - i), ids, simd_splat(ids[0]));
        low = simd_min(low, ids);
        high = simd_max(high, ids);
    }

    id_range range = {low[0], high[0]};
    for (unsigned lane = 1; lane < SIMD_LANES; lane++)
        range = (id_range){MIN(range.least, low[lane]), MAX(range.greatest, high[lane])};
    return range;
}

/* Returns the range of some elements' vertex IDs, as signed numbers. `copy`, unless it is NULL, gets the IDs. */
static ALWAYS_INLINE id_range read_vertex_ids(const recorded_draw *draw, uint32_t first, uint32_t count, uint32_t *copy)
{
    if (draw->index_size == sizeof(uint32_t))
        return scan_ids(draw, sizeof(uint32_t), first, count, copy);
    if (draw->index_size == sizeof(uint16_t))
        return scan_ids(draw, sizeof(uint16_t), first, count, copy);
    return scan_ids(draw, sizeof(uint8_t), first, count, copy);
}

/* The cache is never cleared: an entry counts only if the vertex that it names has the right ID. */
static uint32_t merge_equal_ids(geometry_work *work, uint32_t count)
{
    uint32_t vertex_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = work->element_vertices[i];
        uint16_t *entry = &work->vertex_cache[id % VERTEX_CACHE_SIZE];
        uint32_t vertex = *entry;
        uint32_t is_new = (vertex >= vertex_count) | (work->vertex_ids[vertex] != id);
        /* Arithmetic, since no branch could predict it. */
        vertex += (vertex_count - vertex) & -is_new;
        work->vertex_ids[vertex_count] = id;
        vertex_count += is_new;
        *entry = vertex;
        work->element_vertices[i] = vertex;
    }
    return vertex_count;
}

/* For IDs that are close together. Unlike merge_equal_ids(), no step waits for the one before it. */
static uint32_t number_used_ids(geometry_work *work, uint32_t count, uint32_t least, uint32_t range)
{
    uint16_t *table = work->vertex_cache;
    memset(table, 0, range * sizeof(*table));
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        table[work->element_vertices[i] - least] = 1;

    uint32_t vertex_count = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < range; i++) {
        uint32_t is_used = table[i];
        table[i] = vertex_count;
        work->vertex_ids[vertex_count] = least + i;
        vertex_count += is_used;
    }

#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        work->element_vertices[i] = table[work->element_vertices[i] - least];
    return vertex_count;
}

/* Two IDs, counted from the least, between which there is none. */
typedef struct id_gap {
    int32_t before;
    int32_t after;
} id_gap;

static id_gap find_middle_gap(geometry_work *work, uint32_t count, int32_t least, int32_t spread)
{
    simd_store(&work->element_vertices[count], simd_splat(least));
    i32x8 before = simd_splat(0);
    i32x8 after = simd_splat(spread);
    for (uint32_t i = 0; i < count; i += SIMD_LANES) {
        i32x8 ids = simd_load(&work->element_vertices[i]) - least;
        i32x8 is_high = ids > spread / 2;
        before = simd_max(before, ids & ~is_high);
        after = simd_min(after, ids | (~is_high & INT32_MAX));
    }

    id_gap gap = {before[0], after[0]};
    for (unsigned lane = 1; lane < SIMD_LANES; lane++)
        gap = (id_gap){MAX(gap.before, before[lane]), MIN(gap.after, after[lane])};
    return gap;
}

/* Takes every ID from the least to the greatest, but for those within the gap. */
static uint32_t number_all_ids(geometry_work *work, uint32_t count, uint32_t least, uint32_t spread, id_gap gap)
{
    uint32_t skipped = gap.after - gap.before - 1;
    for (uint32_t i = 0; i < count; i += SIMD_LANES) {
        u32x8 ids = (u32x8)simd_load(&work->element_vertices[i]) - least;
        simd_store(&work->element_vertices[i], (i32x8)(ids - ((u32x8)((i32x8)ids > gap.before) & skipped)));
    }
    count_up(work->vertex_ids, least, gap.before + 1);
    count_up(&work->vertex_ids[gap.before + 1], least + gap.after, spread + 1 - gap.after);
    return spread + 1 - skipped;
}

static uint32_t find_indexed_vertices(geometry_work *work, uint32_t first, uint32_t count)
{
    id_range range = read_vertex_ids(work->segment->draw, first, count, work->element_vertices);
    int32_t least = range.least;

    /*
     * Where the indices are dense, shading a few unused vertices costs less than looking for them. A strip between two
     * long rows of a grid has two such ranges.
     */
    uint32_t spread = (uint32_t)range.greatest - (uint32_t)least;
    uint32_t dense_spread = count / 3 + MIN(count / 3, SIMD_LANES);
    if (spread < INT32_MAX && !(work->state->raw && work->state->raw->shades_exactly)) {
        if (spread < dense_spread)
            return number_all_ids(work, count, least, spread, (id_gap){(int32_t)spread, (int32_t)spread + 1});
        id_gap gap =
            count >= MIN_ELEMENTS_FOR_GAP ? find_middle_gap(work, count, least, (int32_t)spread) : (id_gap){0, 1};
        if (spread - (gap.after - gap.before - 1) < dense_spread)
            return number_all_ids(work, count, least, spread, gap);
    }
    if (spread < MIN(2 * count, VERTEX_CACHE_SIZE))
        return number_used_ids(work, count, least, spread + 1);
    return merge_equal_ids(work, count);
}

static uint32_t count_elements(primitive_shape shape, uint32_t primitive_count)
{
    return (primitive_count - 1) * shape.step + shape.first_elements;
}

static uint32_t first_element_of(const draw_segment *segment)
{
    return segment->run_start + segment->first_primitive * segment->draw->shape.step;
}

/* Idle lanes repeat a real vertex, so they end whatever loops it ends. */
static void pad_vertex_ids(geometry_work *work)
{
    simd_store(&work->vertex_ids[work->vertex_count], simd_splat((int32_t)work->vertex_ids[0]));
}

bool find_shared_vertices(geometry_work *work, uint32_t count)
{
    const draw_segment *first = work->segment;
    const draw_segment *last = first + count - 1;
    primitive_shape shape = first->draw->shape;
    uint32_t primitives = last->first_primitive + last->primitive_count - first->first_primitive;
    id_range range = read_vertex_ids(first->draw, first_element_of(first), count_elements(shape, primitives), NULL);

    /* A mesh has at least half as many vertices as triangles; its segments, each on its own, up to twice that. */
    uint32_t triangles = primitives * (shape.corners == 4 ? 2 : 1);
    uint32_t room = MIN(BATCH_MAX_VERTICES - 2 * SIMD_LANES, SET_SHADED_BYTES / work->state->vertex_size);
    uint32_t spread = (uint32_t)range.greatest - (uint32_t)range.least;
    if (spread >= MIN(triangles - triangles / 4, room))
        return false;

    work->vertex_count = spread + 1;
    count_up(work->vertex_ids, range.least, work->vertex_count);
    pad_vertex_ids(work);
    return true;
}

static ALWAYS_INLINE void number_from_first_id(geometry_work *work, unsigned index_size)
{
    const draw_segment *segment = work->segment;
    const uint8_t *indices = segment->draw->indices + (size_t)first_element_of(segment) * index_size;
    uint32_t count = count_elements(segment->draw->shape, segment->primitive_count);
    uint32_t first_index = work->vertex_ids[0] - segment->draw->first_vertex;
    /* A program may have changed the indices since they were first read, through a mapping. */
    i32x8 last_vertex = simd_splat((int32_t)work->vertex_count - 1);
    for (uint32_t i = 0; i < count; i += SIMD_LANES) {
        u32x8 vertices = load_indices(indices + (size_t)i * index_size, index_size) - first_index;
        simd_store(&work->element_vertices[i], simd_min((i32x8)vertices & INT32_MAX, last_vertex));
    }
}

void number_shared_vertices(geometry_work *work)
{
    unsigned index_size = work->segment->draw->index_size;
    if (index_size == sizeof(uint32_t))
        number_from_first_id(work, sizeof(uint32_t));
    else
        number_from_first_id(work, index_size);
}

uint32_t find_vertices(geometry_work *work, uint32_t margin)
{
    const draw_segment *segment = work->segment;
    const recorded_draw *draw = segment->draw;
    primitive_shape shape = draw->shape;
    uint32_t before = MIN(margin, segment->first_primitive * shape.step);
    uint32_t skipped = segment->first_primitive * shape.step - before;
    uint32_t own_count = count_elements(shape, segment->primitive_count);
    uint32_t count = MIN(before + own_count + margin, segment->run_length - skipped);
    uint32_t first = segment->run_start + skipped;

    if (draw->indices) {
        work->vertex_count = find_indexed_vertices(work, first, count);
    } else {
        count_up(work->element_vertices, 0, count);
        count_up(work->vertex_ids, draw->first_vertex + first, count);
        work->vertex_count = count;
    }

    work->hub_vertex = work->element_vertices[0];
    if (shape.has_hub && skipped) {
        uint32_t index =
            draw->indices ? pipe_read_index(draw->indices, draw->index_size, segment->run_start) : segment->run_start;
        work->hub_vertex = work->vertex_count++;
        work->vertex_ids[work->hub_vertex] = draw->first_vertex + index;
    }
    pad_vertex_ids(work);
    return before;
}

void run_vertex_kernel(geometry_work *work, const jit_kernel *kernel, const kernel_inputs *inputs, vertex_work *batch)
{
    const recorded_draw *draw = work->segment->draw;
    batch->vertex_ids = work->vertex_ids;
    batch->count = work->vertex_count;
    batch->parameters = draw->parameters;
    batch->attributes = draw->attributes;
    work->shaded_vertices += batch->count;
    jit_run(kernel, work->workspace, inputs->constants, inputs->resources, batch);
}

void shade_into_set(geometry_work *work, const kernel_inputs *inputs, vertex_work *batch)
{
    uint32_t units = work->vertex_count * work->vertex_units;
    end_batch(work);
    if ((work->vertices_end + units) * VERTEX_UNIT > SET_SHADED_BYTES)
        publish_set(work);
    if (work->triangle_count == 0)
        work->vertices_end = 0;
    work->batch_start = work->vertices_end;
    work->batch_end = work->batch_start + units;
    work->vertices_end = work->batch_end;
    work->is_batch_used = false;

    batch->viewport = &work->state->viewport;
    batch->vertices = vertex_at(work, work->batch_start);
    batch->positions = &work->positions;
    batch->extras = work->extras;
    run_vertex_kernel(work, work->state->kernel, inputs, batch);
    work->has_outside = batch->has_outside;
}
