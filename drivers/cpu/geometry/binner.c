/* Drops the triangles that face away or cover no sample, eight at a time, and sorts the rest by tile. */
#include "drivers/cpu/geometry/geometry.h"

/* A triangle whose box has more tiles than this is wide. That bounds the memory of a set. */
#define MAX_BINS_OF_TRIANGLE 16
/* Products of edges up to this long, in subpixels, fit 32 bits. */
#define SHORT_EDGE 32767
/* A box of two pixels is shorter than this, unless the draw's bounds cut it. */
#define TINY_EXTENT (3 * SUBPIXEL_SCALE)

typedef struct triangle_group {
    i32x8 places[3];
    i32x8 x[3];
    i32x8 y[3];
} triangle_group;

static ALWAYS_INLINE void load_corner(geometry_work *work, triangle_group *group, unsigned corner,
                                      const uint32_t *vertices, uint32_t first_place, uint32_t units)
{
    const uint8_t *first = (const uint8_t *)vertex_at(work, first_place);
    const void *places[SIMD_LANES];
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        places[lane] = first + (size_t)vertices[lane] * units * VERTEX_UNIT;
    i32x8 words[4];
    simd_gather_groups(places, words);
    group->places[corner] = simd_load(vertices) * (int32_t)units + (int32_t)first_place;
    group->x[corner] = words[0];
    group->y[corner] = words[1];
}

/* A number with the sign of each triangle's area, and zero only if that is. */
static ALWAYS_INLINE i32x8 signed_area(const triangle_group *group, i32x8 extent)
{
    i32x8 edges[4] = {group->x[1] - group->x[0], group->y[2] - group->y[0], group->x[2] - group->x[0],
                      group->y[1] - group->y[0]};
    if (!simd_bits(extent > SHORT_EDGE))
        return edges[0] * edges[1] - edges[2] * edges[3];

    f64x8 area = __builtin_convertvector(edges[0], f64x8) * __builtin_convertvector(edges[1], f64x8) -
                 __builtin_convertvector(edges[2], f64x8) * __builtin_convertvector(edges[3], f64x8);
    f32x8 rounded = __builtin_convertvector(area, f32x8);
    return (rounded < 0) - (rounded > 0);
}

/* Sign bits for the triangles that miss all the pixels of the 2x2 from (x, y). It is right only for small ones. */
static ALWAYS_INLINE i32x8 misses_pixels(const triangle_group *group, i32x8 is_clockwise, i32x8 x, i32x8 y)
{
    u32x8 outside[4] = {0};
#pragma GCC unroll 3
    for (unsigned from = 0; from < 3; from++) {
        unsigned to = (from + 1) % 3;
        u32x8 a = (u32x8)(((group->y[from] - group->y[to]) ^ is_clockwise) - is_clockwise);
        u32x8 b = (u32x8)(((group->x[to] - group->x[from]) ^ is_clockwise) - is_clockwise);
        u32x8 edge =
            a * (u32x8)(x * SUBPIXEL_SCALE - group->x[from]) + b * (u32x8)(y * SUBPIXEL_SCALE - group->y[from]);
        outside[0] |= edge;
        outside[1] |= edge + a * SUBPIXEL_SCALE;
        outside[2] |= edge + b * SUBPIXEL_SCALE;
        outside[3] |= edge + (a + b) * SUBPIXEL_SCALE;
    }
    return (i32x8)(outside[0] & outside[1] & outside[2] & outside[3]);
}

static ALWAYS_INLINE void bin_group(geometry_work *work, const triangle_group *group, i32x8 flags, unsigned live_lanes)
{
    const geometry_state *state = work->state;
    i32x8 min_x = simd_min(group->x[0], simd_min(group->x[1], group->x[2]));
    i32x8 max_x = simd_max(group->x[0], simd_max(group->x[1], group->x[2]));
    i32x8 min_y = simd_min(group->y[0], simd_min(group->y[1], group->y[2]));
    i32x8 max_y = simd_max(group->y[0], simd_max(group->y[1], group->y[2]));
    /* The pixels with a sample in the box. One on its far sides is outside by the fill rule. */
    int32_t near_rounding = SUBPIXEL_SCALE - 1 - state->sample_reach;
    int32_t far_rounding = state->sample_reach - 1;
    i32x8 x0 = simd_max((min_x + near_rounding) >> SUBPIXEL_BITS, simd_splat(state->bounds.x0));
    i32x8 y0 = simd_max((min_y + near_rounding) >> SUBPIXEL_BITS, simd_splat(state->bounds.y0));
    i32x8 x1 = simd_min((max_x + far_rounding) >> SUBPIXEL_BITS, simd_splat(state->bounds.x1 - 1));
    i32x8 y1 = simd_min((max_y + far_rounding) >> SUBPIXEL_BITS, simd_splat(state->bounds.y1 - 1));

    i32x8 extent = simd_max(max_x - min_x, max_y - min_y);
    i32x8 area = signed_area(group, extent);
    i32x8 is_clockwise = area < 0;
    i32x8 is_polygon = (flags & TRIANGLE_EXPANDED) == 0;
    i32x8 is_back = is_clockwise ^ -(int32_t)state->raster.front_is_clockwise;
    i32x8 is_culled = simd_select(is_back, simd_splat(-!!(state->raster.cull_faces & BIT(PIPE_FACE_BACK))),
                                  simd_splat(-!!(state->raster.cull_faces & BIT(PIPE_FACE_FRONT))));
    unsigned survivors = live_lanes & ~simd_bits((x0 > x1) | (y0 > y1) | (area == 0) | (is_culled & is_polygon));
    /* Half the triangles of a dense mesh cover nothing, though their boxes do. */
    unsigned tiny = survivors & simd_bits(((x1 - x0) < 2) & ((y1 - y0) < 2) & (extent < TINY_EXTENT));
    if (tiny && !state->sample_reach)
        survivors &= ~(tiny & simd_bits(misses_pixels(group, is_clockwise, x0, y0)));
    if (!survivors)
        return;

    flags |= is_polygon & is_back & TRIANGLE_BACK_FACING;
    int32_t segment = (int32_t)(work->segment - work->chunk->segments);
    i32x8 second = simd_select(is_clockwise, group->places[2], group->places[1]);
    i32x8 third = simd_select(is_clockwise, group->places[1], group->places[2]);
    /* The two words of a bin_triangle, and a tile_rect. */
    uint32_t words[3][SIMD_LANES];
    simd_store(words[0], group->places[0] | second << 16);
    simd_store(words[1], third | segment << 16 | flags << 24);
    simd_store(words[2], (i32x8)((u32x8)x0 >> TILE_SHIFT | (u32x8)y0 >> TILE_SHIFT << 8 |
                                 (u32x8)x1 >> TILE_SHIFT << 16 | (u32x8)y1 >> TILE_SHIFT << 24));

    /* Every lane is written, and only survivors are kept, so that no branch depends on them. */
    uint32_t count = work->triangle_count;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < SIMD_LANES; lane++) {
        uint32_t triangle[2] = {words[0][lane], words[1][lane]};
        memcpy(&work->triangles[count], triangle, sizeof(bin_triangle));
        memcpy(&work->triangle_tiles[count], &words[2][lane], sizeof(tile_rect));
        count += (survivors >> lane) & 1;
    }
    work->triangle_count = count;
}

/* The list's vertex n is at `first_place + n * units`. The set has room for all. */
static void bin_list(geometry_work *work, primitive_list *list, uint32_t first_place, uint32_t units, bool has_flags)
{
    for (unsigned corner = 0; corner < 3; corner++)
        simd_store(&list->corners[corner][list->count], simd_splat((int32_t)list->corners[0][0]));

    for (uint32_t i = 0; i < list->count; i += SIMD_LANES) {
        triangle_group group;
#pragma GCC unroll 3
        for (unsigned corner = 0; corner < 3; corner++)
            load_corner(work, &group, corner, &list->corners[corner][i], first_place, units);
        i32x8 flags =
            has_flags ? simd_load(&list->flags[i]) & (TRIANGLE_BACK_FACING | TRIANGLE_EXPANDED) : simd_splat(0);
        bin_group(work, &group, flags, low_bits(MIN(list->count - i, SIMD_LANES)));
    }
}

static void note_use(geometry_work *work, uint32_t place)
{
    bool is_first = work->triangle_count == 0 && work->queued.count == 0;
    work->first_used = is_first ? place : MIN(work->first_used, place);
}

void bin_triangles(geometry_work *work)
{
    if (work->triangle_count + work->assembled.count > SET_MAX_TRIANGLES)
        publish_set(work);
    note_use(work, work->batch_start);
    uint32_t count_before = work->triangle_count;
    bin_list(work, &work->assembled, work->batch_start, work->vertex_units, false);
    if (work->triangle_count == count_before)
        work->vertices_end = work->batch_start;
}

void bin_queued_triangles(geometry_work *work)
{
    if (work->queued.count)
        bin_list(work, &work->queued, 0, 1, true);
    work->queued.count = 0;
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

    note_use(work, first < work->batch_end ? work->batch_start : MIN(first, MIN(second, third)));
    queued->corners[0][queued->count] = first;
    queued->corners[1][queued->count] = second;
    queued->corners[2][queued->count] = third;
    queued->flags[queued->count++] = flags;
}

static unsigned tile_count(tile_rect tiles)
{
    return (tiles.x1 - tiles.x0 + 1) * (tiles.y1 - tiles.y0 + 1);
}

static tile_rect bound_triangles(geometry_work *work)
{
    typedef uint8_t u8x32 __attribute__((vector_size(32)));
    tile_rect *tiles = work->triangle_tiles;
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        tiles[work->triangle_count + lane] = tiles[0];

    /* With its far sides inverted, the union of rectangles is the least of each byte. */
    const uint32_t far_sides = 0xffff0000;
    u8x32 least = (u8x32)simd_splat(-1);
    for (uint32_t i = 0; i < work->triangle_count; i += SIMD_LANES) {
        u8x32 sides = (u8x32)((u32x8)simd_load(&tiles[i]) ^ far_sides);
        u8x32 is_less = (u8x32)(sides < least);
        least = (sides & is_less) | (least & ~is_less);
    }

    tile_rect lanes[SIMD_LANES];
    simd_store(lanes, (i32x8)((u32x8)least ^ far_sides));
    for (unsigned lane = 1; lane < SIMD_LANES; lane++)
        lanes[0] = tile_rect_union(lanes[0], lanes[lane]);
    return lanes[0];
}

static void *set_alloc(geometry_work *work, size_t size)
{
    void *memory = bin_alloc(work->memory, &work->chunk->scene->screen->bin_cache, size);
    work->binned_bytes += size;
    work->has_lost_work |= !memory;
    return memory;
}

/* How many of the triangles from `first` on lie in the same tiles as it does. The array is padded. */
static ALWAYS_INLINE uint32_t count_alike(const geometry_work *work, uint32_t first)
{
    int32_t tiles;
    memcpy(&tiles, &work->triangle_tiles[first], sizeof(tiles));
    unsigned differing = simd_bits(simd_load(&work->triangle_tiles[first]) != tiles) | BIT(SIMD_LANES);
    return MIN((uint32_t)__builtin_ctz(differing), work->triangle_count - first);
}

/*
 * One pass of a counting sort. Without `entries` it counts each tile's triangles in `cursors`; with them, it puts each
 * triangle at its tile's cursor. Returns the number of wide triangles.
 */
static ALWAYS_INLINE uint32_t distribute(const geometry_work *work, tile_rect bounds, uint32_t *cursors,
                                         uint16_t *entries, wide_triangle *wide)
{
    const u16x8 steps = {0, 1, 2, 3, 4, 5, 6, 7};
    unsigned columns = bounds.x1 - bounds.x0 + 1;
    uint32_t wide_count = 0;
    for (uint32_t triangle = 0, count = work->triangle_count; triangle < count; triangle++) {
        tile_rect tiles = work->triangle_tiles[triangle];
        uint32_t *row = cursors + (size_t)(tiles.y0 - bounds.y0) * columns + (tiles.x0 - bounds.x0);
        if (LIKELY(tiles.x0 == tiles.x1 && tiles.y0 == tiles.y1)) {
            /* Small triangles come in runs within one tile. */
            uint32_t run = count_alike(work, triangle);
            u16x8 numbers = steps + (uint16_t)triangle;
            if (entries && run == SIMD_LANES)
                memcpy(&entries[*row], &numbers, sizeof(numbers));
            for (uint32_t i = 0; entries && run < SIMD_LANES && i < run; i++)
                entries[*row + i] = triangle + i;
            *row += run;
            triangle += run - 1;
        } else if (tile_count(tiles) > MAX_BINS_OF_TRIANGLE) {
            if (entries)
                wide[wide_count] = (wide_triangle){tiles, triangle};
            wide_count++;
        } else {
            for (unsigned y = tiles.y0; y <= tiles.y1; y++, row += columns) {
                for (unsigned x = 0; x <= (unsigned)tiles.x1 - tiles.x0; x++) {
                    if (entries)
                        entries[row[x]] = triangle;
                    row[x]++;
                }
            }
        }
    }
    return wide_count;
}

static bool sort_by_tile(geometry_work *work, bin_set *set)
{
    /* `starts[n + 1]` counts tile n, then is its cursor, and so ends as the start of the next. */
    unsigned bin_count = tile_count(set->tiles);
    uint32_t *starts = set_alloc(work, (bin_count + 1) * sizeof(*starts));
    if (!starts)
        return false;
    memset(starts, 0, (bin_count + 1) * sizeof(*starts));
    set->wide_count = distribute(work, set->tiles, starts + 1, NULL, NULL);

    uint32_t entry_count = 0;
    for (unsigned bin = 1; bin <= bin_count; bin++) {
        uint32_t count = starts[bin];
        starts[bin] = entry_count;
        entry_count += count;
    }

    uint16_t *entries = set_alloc(work, entry_count * sizeof(*entries));
    wide_triangle *wide = set_alloc(work, set->wide_count * sizeof(*wide));
    if (!entries || !wide)
        return false;
    distribute(work, set->tiles, starts + 1, entries, wide);
    set->starts = starts;
    set->entries = entries;
    set->wide = wide;
    return true;
}

static void copy_set_to_scene(geometry_work *work)
{
    size_t vertex_bytes = (size_t)(work->vertices_end - work->first_used) * VERTEX_UNIT;
    size_t triangle_bytes = work->triangle_count * sizeof(bin_triangle);
    bin_set *set = set_alloc(work, sizeof(*set));
    uint8_t *bytes = set_alloc(work, vertex_bytes + triangle_bytes);
    if (!set || !bytes)
        return;

    memcpy(bytes, vertex_at(work, work->first_used), vertex_bytes);
    *set = (bin_set){
        .tiles = bound_triangles(work),
        .layer = work->layer,
        .viewport = work->viewport,
        .segments = work->chunk->segments,
        .vertices = (uintptr_t)bytes - (uintptr_t)work->first_used * VERTEX_UNIT,
        .triangles = memcpy(bytes + vertex_bytes, work->triangles, triangle_bytes),
    };
    if (sort_by_tile(work, set)) {
        *work->sets_end = set;
        work->sets_end = &set->next;
    }
}

void publish_set(geometry_work *work)
{
    bin_queued_triangles(work);
    if (work->triangle_count)
        copy_set_to_scene(work);
    work->triangle_count = 0;
    work->vertices_end = work->batch_end;
}
