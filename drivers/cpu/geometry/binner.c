/* Drops the triangles that face away or cover no sample, eight at a time, and adds the rest to the set. */
#include "drivers/cpu/geometry/geometry.h"
#include "drivers/cpu/lane_packing.h"

/* Products of edges up to this long, in subpixels, fit 32 bits. */
#define SHORT_EDGE 32767
/* A box of two pixels is shorter than this, unless the draw's bounds cut it. */
#define TINY_EXTENT (3 * SUBPIXEL_SCALE)
/* About what eight triangles of a mesh take in the bins. */
#define PREFETCHED_LINES 4

/* What is the same for all the triangles of a list. */
typedef struct cull_rules {
    /* These lead from a box in subpixels to the pixels with a sample in it. */
    i32x8 near_rounding;
    i32x8 far_rounding;
    /* The draw's first and last pixel on each axis. */
    i32x8 first_pixel[2];
    i32x8 last_pixel[2];
    /* Masks. */
    i32x8 front_is_clockwise;
    i32x8 keeps_clockwise;
    i32x8 keeps_counterclockwise;
    /* In its place in the second word of a bin_triangle. */
    i32x8 segment;
    bool samples_centers;
} cull_rules;

typedef struct triangle_group {
    /* In bytes, from the start of the work's vertices. */
    i32x8 offsets[3];
    i32x8 x[3];
    i32x8 y[3];
    i32x8 least[2];
    i32x8 greatest[2];
} triangle_group;

static ALWAYS_INLINE cull_rules rules_of(const geometry_work *work)
{
    const geometry_state *state = work->state;
    bool front_is_clockwise = state->raster.front_is_clockwise;
    pipe_face clockwise = front_is_clockwise ? PIPE_FACE_FRONT : PIPE_FACE_BACK;
    pipe_face counterclockwise = front_is_clockwise ? PIPE_FACE_BACK : PIPE_FACE_FRONT;
    return (cull_rules){
        /* A sample on a box's far sides is outside by the fill rule. */
        .near_rounding = simd_splat(SUBPIXEL_SCALE - 1 - state->sample_reach),
        .far_rounding = simd_splat(state->sample_reach - 1),
        .first_pixel = {simd_splat(state->bounds.x0), simd_splat(state->bounds.y0)},
        .last_pixel = {simd_splat(state->bounds.x1 - 1), simd_splat(state->bounds.y1 - 1)},
        .front_is_clockwise = simd_splat(-(int32_t)front_is_clockwise),
        .keeps_clockwise = simd_splat(-!(state->raster.cull_faces & BIT(clockwise))),
        .keeps_counterclockwise = simd_splat(-!(state->raster.cull_faces & BIT(counterclockwise))),
        .segment = simd_splat((int32_t)(work->segment - work->chunk->segments) << 16),
        .samples_centers = !state->sample_reach,
    };
}

/* Fills in work->located, and pads it. */
static void locate_corners(geometry_work *work)
{
    uint32_t count = work->assembled.count;
    uint32_t start = work->batch_start * VERTEX_UNIT;
    uint32_t stride = work->vertex_units * VERTEX_UNIT;
    for (unsigned corner = 0; corner < 3; corner++) {
        const uint32_t *vertices = work->assembled.corners[corner];
        uint32_t *offsets = work->located.corners[corner];
        for (uint32_t i = 0; i < count; i += SIMD_LANES)
            simd_store(&offsets[i], (i32x8)((u32x8)simd_load(&vertices[i]) * stride + start));
        simd_store(&offsets[count], simd_splat((int32_t)start));
    }
}

/* The x and the y of the first two vertices in the low half, and of the two that are four later in the high half. */
static ALWAYS_INLINE f32x8 load_four_positions(const uint8_t *vertices, const uint32_t *offsets)
{
    typedef uint64_t u64x4 __attribute__((vector_size(32)));
    uint64_t positions[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        memcpy(&positions[i], vertices + offsets[i % 2 + i / 2 * 4], sizeof(positions[i]));
    return (f32x8)(u64x4){positions[0], positions[1], positions[2], positions[3]};
}

static ALWAYS_INLINE void load_group(const geometry_work *work, const primitive_list *list, uint32_t first,
                                     triangle_group *group)
{
#pragma GCC unroll 3
    for (unsigned corner = 0; corner < 3; corner++) {
        const uint32_t *offsets = &list->corners[corner][first];
        f32x8 even = load_four_positions(work->vertices, offsets);
        f32x8 odd = load_four_positions(work->vertices, offsets + 2);
        group->offsets[corner] = simd_load(offsets);
        group->x[corner] = (i32x8)__builtin_shufflevector(even, odd, 0, 2, 8, 10, 4, 6, 12, 14);
        group->y[corner] = (i32x8)__builtin_shufflevector(even, odd, 1, 3, 9, 11, 5, 7, 13, 15);
    }
    group->least[0] = simd_min(group->x[0], simd_min(group->x[1], group->x[2]));
    group->least[1] = simd_min(group->y[0], simd_min(group->y[1], group->y[2]));
    group->greatest[0] = simd_max(group->x[0], simd_max(group->x[1], group->x[2]));
    group->greatest[1] = simd_max(group->y[0], simd_max(group->y[1], group->y[2]));
}

/* Vertices that are outside give any numbers, so these wrap. */
static ALWAYS_INLINE i32x8 difference(i32x8 a, i32x8 b)
{
    return (i32x8)((u32x8)a - (u32x8)b);
}

static ALWAYS_INLINE i32x8 sum(i32x8 a, i32x8 b)
{
    return (i32x8)((u32x8)a + (u32x8)b);
}

/* The low halves of both, side by side. */
static ALWAYS_INLINE i32x8 pack_halves(i32x8 low, i32x8 high)
{
    typedef uint16_t u16x16 __attribute__((vector_size(32)));
    u16x16 raised = (u16x16)((u32x8)high << 16);
    return (i32x8)__builtin_shufflevector((u16x16)low, raised, 0, 17, 2, 19, 4, 21, 6, 23, 8, 25, 10, 27, 12, 29, 14,
                                          31);
}

/* Twice each triangle's area; or only its sign, where the triangle `is_long`. */
static ALWAYS_INLINE i32x8 signed_area(const triangle_group *group, i32x8 is_long)
{
    i32x8 edges[4] = {difference(group->x[1], group->x[0]), difference(group->y[2], group->y[0]),
                      difference(group->y[0], group->y[1]), difference(group->x[2], group->x[0])};
    i32x8 short_area = simd_dot_halves(pack_halves(edges[0], edges[2]), pack_halves(edges[1], edges[3]));
    if (LIKELY(!simd_bits(is_long)))
        return short_area;

    f64x8 area = __builtin_convertvector(edges[0], f64x8) * __builtin_convertvector(edges[1], f64x8) +
                 __builtin_convertvector(edges[2], f64x8) * __builtin_convertvector(edges[3], f64x8);
    f32x8 rounded = __builtin_convertvector(area, f32x8);
    return simd_select(is_long, (rounded < 0) - (rounded > 0), short_area);
}

/*
 * Sign bits for the triangles that miss all the pixels of the 2x2 from `pixel`. It is right only for tiny ones.
 * The functions of the three edges add up to the area everywhere, so two of them give the third.
 */
static ALWAYS_INLINE i32x8 misses_pixels(const triangle_group *group, i32x8 area, const i32x8 pixel[2])
{
    i32x8 is_clockwise = area >> 31;
    i32x8 to_pixel = pack_halves(difference((i32x8)((u32x8)pixel[0] << SUBPIXEL_BITS), group->x[0]),
                                 difference((i32x8)((u32x8)pixel[1] << SUBPIXEL_BITS), group->y[0]));
    /* The normals of the edges that meet at corner 0. */
    i32x8 a[2] = {difference(group->y[0], group->y[1]), difference(group->y[2], group->y[0])};
    i32x8 b[2] = {difference(group->x[1], group->x[0]), difference(group->x[0], group->x[2])};
    u32x8 edges[2][4];
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++) {
        i32x8 inward_a = difference(a[i] ^ is_clockwise, is_clockwise);
        i32x8 inward_b = difference(b[i] ^ is_clockwise, is_clockwise);
        edges[i][0] = (u32x8)simd_dot_halves(pack_halves(inward_a, inward_b), to_pixel);
        edges[i][1] = edges[i][0] + ((u32x8)inward_a << SUBPIXEL_BITS);
        edges[i][2] = edges[i][0] + ((u32x8)inward_b << SUBPIXEL_BITS);
        edges[i][3] = edges[i][1] + ((u32x8)inward_b << SUBPIXEL_BITS);
    }

    u32x8 size = (u32x8)difference(area ^ is_clockwise, is_clockwise);
    u32x8 misses_all = (u32x8)simd_splat(-1);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        misses_all &= edges[0][i] | edges[1][i] | (size - edges[0][i] - edges[1][i]);
    return (i32x8)misses_all;
}

/* Returns whether any of `lanes` may survive, and then fills in `culled`. */
static ALWAYS_INLINE bool cull_group(const cull_rules *rules, const triangle_group *group, i32x8 flags, unsigned lanes,
                                     culled_group *culled)
{
    i32x8 first[2];
    i32x8 last[2];
#pragma GCC unroll 2
    for (unsigned axis = 0; axis < 2; axis++) {
        first[axis] =
            simd_max(sum(group->least[axis], rules->near_rounding) >> SUBPIXEL_BITS, rules->first_pixel[axis]);
        last[axis] =
            simd_min(sum(group->greatest[axis], rules->far_rounding) >> SUBPIXEL_BITS, rules->last_pixel[axis]);
    }
    /* One less than the box's sides, in pixels. */
    i32x8 spans[2] = {last[0] - first[0], last[1] - first[1]};
    i32x8 extent =
        simd_max(difference(group->greatest[0], group->least[0]), difference(group->greatest[1], group->least[1]));
    i32x8 area = signed_area(group, extent > SHORT_EDGE);
    i32x8 is_clockwise = area >> 31;
    i32x8 is_expanded = (flags & TRIANGLE_EXPANDED) != 0;
    i32x8 is_kept = (is_clockwise & (rules->keeps_clockwise | is_expanded)) |
                    ((area > 0) & (rules->keeps_counterclockwise | is_expanded));
    lanes &= simd_bits(is_kept & ~(spans[0] | spans[1]));
    if (!lanes)
        return false;

    /* Half the triangles of a dense mesh cover nothing, though their boxes do. */
    unsigned tiny = lanes & simd_bits(((spans[0] | spans[1]) - 2) & difference(extent, simd_splat(TINY_EXTENT)));
    if (tiny && rules->samples_centers)
        lanes &= ~(tiny & simd_bits(misses_pixels(group, area, first)));

    flags |= ~is_expanded & (is_clockwise ^ rules->front_is_clockwise) & TRIANGLE_BACK_FACING;
    i32x8 swap = (group->offsets[1] ^ group->offsets[2]) & is_clockwise;
    u32x8 places[3] = {(u32x8)group->offsets[0] / VERTEX_UNIT, (u32x8)(group->offsets[1] ^ swap) / VERTEX_UNIT,
                       (u32x8)(group->offsets[2] ^ swap) / VERTEX_UNIT};
    culled->records[0] = (i32x8)(places[0] | places[1] << 16);
    culled->records[1] = (i32x8)places[2] | rules->segment | flags << 24;
    u32x8 columns = (u32x8)pack_halves(first[0], last[0]) >> TILE_SHIFT & 0x00ff00ff;
    u32x8 rows = (u32x8)pack_halves(first[1], last[1]) << (8 - TILE_SHIFT) & 0xff00ff00;
    culled->tiles = (i32x8)(columns | rows);
    culled->survivors = lanes;
    return true;
}

/* The lanes with a vertex that is outside some plane. Those with all three outside one plane go to `hidden`. */
static ALWAYS_INLINE unsigned find_outside(const triangle_group *group, unsigned *hidden)
{
    i32x8 common_planes = group->y[0] & group->y[1] & group->y[2];
    *hidden = simd_bits((group->greatest[0] == VERTEX_OUTSIDE) & (common_planes != 0));
    return simd_bits(group->least[0] == VERTEX_OUTSIDE);
}

static void note_use(geometry_work *work, uint32_t place)
{
    bool is_first = work->triangle_count == 0 && work->queued.count == 0;
    work->first_used = is_first ? place : MIN(work->first_used, place);
}

/* A loop of its own, or each step of culling would wait for the one before. No branch depends on a lane. */
static void append_survivors(geometry_work *work, const culled_group *end)
{
    uint32_t count = work->triangle_count;
    for (const culled_group *culled = work->culled; culled < end; culled++) {
        unsigned survivors = culled->survivors;
        i32x8 order = lanes_in_order(survivors);
        i32x8 low = simd_permute(culled->records[0], order);
        i32x8 high = simd_permute(culled->records[1], order);
        bin_triangle *triangles = &work->triangles[count];
        simd_store_halves(triangles, triangles + 4, __builtin_shufflevector(low, high, 0, 8, 1, 9, 4, 12, 5, 13));
        simd_store_halves(triangles + 2, triangles + 6, __builtin_shufflevector(low, high, 2, 10, 3, 11, 6, 14, 7, 15));
        simd_store(&work->triangle_tiles[count], simd_permute(culled->tiles, order));
        count += __builtin_popcount(survivors);
    }
    work->is_batch_used |= count > work->triangle_count;
    work->corner_units += (count - work->triangle_count) * 3 * work->vertex_units;
    work->triangle_count = count;
}

/* Copying the set is bound by memory and culling is not, so culling fetches the lines that the copy will write. */
static ALWAYS_INLINE uintptr_t prefetch_set_memory(uintptr_t next)
{
#pragma GCC unroll 4
    for (unsigned line = 0; line < PREFETCHED_LINES; line++)
        __builtin_prefetch((const void *)(next + line * CACHE_LINE), 1);
    return next + (uintptr_t)PREFETCHED_LINES * CACHE_LINE;
}

/* Bins the assembled triangles from `first` up to the end, or to one that needs clipping. Returns where it stopped. */
static uint32_t bin_until_crossing(geometry_work *work, uint32_t first)
{
    uint32_t end = work->assembled.count;
    if (work->triangle_count + (end - first) > SET_MAX_TRIANGLES)
        publish_set(work);
    note_use(work, work->batch_start);

    cull_rules rules = rules_of(work);
    bool has_outside = work->has_outside;
    culled_group *culled = work->culled;
    uintptr_t prefetched = (uintptr_t)work->memory->next + work->prefetched_bytes;
    for (; first < end; first += SIMD_LANES) {
        triangle_group group;
        load_group(work, &work->located, first, &group);
        unsigned lanes = low_bits(MIN(end - first, SIMD_LANES));
        if (UNLIKELY(has_outside)) {
            unsigned hidden;
            unsigned outside = lanes & find_outside(&group, &hidden);
            if (outside & ~hidden) {
                end = first + __builtin_ctz(outside & ~hidden);
                lanes = low_bits(end - first);
            }
            lanes &= ~outside;
        }
        if (cull_group(&rules, &group, simd_splat(0), lanes, culled)) {
            culled++;
            prefetched = prefetch_set_memory(prefetched);
        }
    }
    work->prefetched_bytes = prefetched - (uintptr_t)work->memory->next;
    append_survivors(work, culled);
    return end;
}

void bin_triangles(geometry_work *work)
{
    locate_corners(work);
    for (uint32_t next = 0; (next = bin_until_crossing(work, next)) < work->assembled.count;) {
        next = draw_crossing_triangles(work, next);
        bin_queued_triangles(work);
    }
}

void bin_queued_triangles(geometry_work *work)
{
    primitive_list *queued = &work->queued;
    if (!queued->count)
        return;

    for (unsigned corner = 0; corner < 3; corner++)
        simd_store(&queued->corners[corner][queued->count], simd_splat((int32_t)queued->corners[0][0]));
    cull_rules rules = rules_of(work);
    culled_group *culled = work->culled;
    for (uint32_t first = 0; first < queued->count; first += SIMD_LANES) {
        triangle_group group;
        load_group(work, queued, first, &group);
        i32x8 flags = simd_load(&queued->flags[first]) & (TRIANGLE_BACK_FACING | TRIANGLE_EXPANDED);
        culled += cull_group(&rules, &group, flags, low_bits(MIN(queued->count - first, SIMD_LANES)), culled);
    }
    append_survivors(work, culled);
    queued->count = 0;
}

uint32_t add_vertices(geometry_work *work, unsigned count)
{
    uint32_t units = count * work->vertex_units;
    bool is_full = work->triangle_count + work->queued.count + POLYGON_MAX_CORNERS > SET_MAX_TRIANGLES;
    if (is_full || (work->vertices_end + units) * VERTEX_UNIT > SET_VERTEX_BYTES)
        publish_set(work);
    work->vertices_end += units;
    return work->vertices_end - units;
}

void queue_triangle(geometry_work *work, uint32_t first, uint32_t second, uint32_t third, uint32_t flags)
{
    primitive_list *queued = &work->queued;
    if (queued->count == SEGMENT_MAX_TRIANGLES)
        bin_queued_triangles(work);
    /* add_vertices() left room for the triangles that use its vertices. */
    if (work->triangle_count + queued->count == SET_MAX_TRIANGLES)
        publish_set(work);

    note_use(work, MIN(first, MIN(second, third)));
    queued->corners[0][queued->count] = first * VERTEX_UNIT;
    queued->corners[1][queued->count] = second * VERTEX_UNIT;
    queued->corners[2][queued->count] = third * VERTEX_UNIT;
    queued->flags[queued->count++] = flags;
}
