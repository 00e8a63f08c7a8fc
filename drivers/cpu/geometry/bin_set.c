/*
 * Moves the set in the making to the scene's memory, sorted by tile.
 *
 * Neighbours in a mesh mostly lie in the same tiles, so what is sorted is runs of triangles whose tiles are equal.
 */
#include "drivers/cpu/geometry/geometry.h"
#include "drivers/cpu/lane_packing.h"

/* A triangle whose box has more tiles than this is wide. That bounds the memory of a set. */
#define MAX_BINS_OF_TRIANGLE 16
/* Copying triangle by triangle is slower than copying all, so it must spare a quarter of the bytes. */
#define UNITS_WORTH_PICKING(units) ((units) - (units) / 4)

static unsigned tile_count(tile_rect tiles)
{
    return (tiles.x1 - tiles.x0 + 1) * (tiles.y1 - tiles.y0 + 1);
}

static void *set_alloc(geometry_work *work, size_t size)
{
    void *memory = bin_alloc(work->memory, &work->chunk->scene->heap, size);
    work->binned_bytes += size;
    work->has_lost_work |= !memory;
    return memory;
}

/* Fills in work->run_starts, which ends with the number of triangles, and returns the number of runs. */
static uint32_t find_runs(geometry_work *work)
{
    uint32_t triangle_count = work->triangle_count;
    const tile_rect *tiles = work->triangle_tiles;
    uint32_t count = 1;
    work->run_starts[0] = 0;
    for (uint32_t first = 1; first < triangle_count; first += SIMD_LANES) {
        unsigned starts = ~simd_bits(simd_load(&tiles[first]) == simd_load(&tiles[first - 1])) &
                          low_bits(MIN(triangle_count - first, SIMD_LANES));
        simd_store(&work->run_starts[count], lanes_in_order(starts) + (int32_t)first);
        count += __builtin_popcount(starts);
    }
    work->run_starts[count] = triangle_count;
    return count;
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
        for (unsigned byte = 0; byte < sizeof(least); byte++)
            least[byte] = MIN(least[byte], sides[byte]);
    }

    tile_rect lanes[SIMD_LANES];
    simd_store(lanes, (i32x8)((u32x8)least ^ far_sides));
    for (unsigned lane = 1; lane < SIMD_LANES; lane++)
        lanes[0] = tile_rect_union(lanes[0], lanes[lane]);
    return lanes[0];
}

/* Writes `count` consecutive numbers, and leaves the eight after them as they were. */
static ALWAYS_INLINE void write_run(uint16_t *entries, uint32_t first, uint32_t count)
{
    typedef int16_t i16x8 __attribute__((vector_size(16)));
    const i16x8 steps = {0, 1, 2, 3, 4, 5, 6, 7};
    i16x8 numbers = steps + (int16_t)first;
    for (; count > SIMD_LANES; count -= SIMD_LANES, entries += SIMD_LANES, numbers += SIMD_LANES)
        memcpy(entries, &numbers, sizeof(numbers));

    i16x8 is_written = steps < (int16_t)count;
    i16x8 merged;
    memcpy(&merged, entries, sizeof(merged));
    merged = (numbers & is_written) | (merged & ~is_written);
    memcpy(entries, &merged, sizeof(merged));
}

/*
 * One pass of a counting sort. Without `entries` it counts each tile's triangles in `cursors`; with them, it puts each
 * triangle at its tile's cursor. Returns the number of wide triangles.
 */
static ALWAYS_INLINE uint32_t distribute(const geometry_work *work, uint32_t run_count, tile_rect bounds,
                                         uint32_t *cursors, uint16_t *entries, wide_triangle *wide)
{
    unsigned columns = bounds.x1 - bounds.x0 + 1;
    uint32_t wide_count = 0;
    for (uint32_t run = 0; run < run_count; run++) {
        uint32_t first = work->run_starts[run];
        uint32_t length = work->run_starts[run + 1] - first;
        tile_rect tiles = work->triangle_tiles[first];
        uint32_t *row = cursors + (size_t)(tiles.y0 - bounds.y0) * columns + (tiles.x0 - bounds.x0);
        if (LIKELY(tiles.x0 == tiles.x1 && tiles.y0 == tiles.y1)) {
            if (entries)
                write_run(&entries[*row], first, length);
            *row += length;
        } else if (tile_count(tiles) > MAX_BINS_OF_TRIANGLE) {
            for (uint32_t i = 0; entries && i < length; i++)
                wide[wide_count + i] = (wide_triangle){tiles, first + i};
            wide_count += length;
        } else {
            for (unsigned y = tiles.y0; y <= tiles.y1; y++, row += columns) {
                for (unsigned x = 0; x <= (unsigned)tiles.x1 - tiles.x0; x++) {
                    if (entries)
                        write_run(&entries[row[x]], first, length);
                    row[x] += length;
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
    uint32_t run_count = find_runs(work);
    set->wide_count = distribute(work, run_count, set->tiles, starts + 1, NULL, NULL);

    uint32_t entry_count = 0;
    for (unsigned bin = 1; bin <= bin_count; bin++) {
        uint32_t count = starts[bin];
        starts[bin] = entry_count;
        entry_count += count;
    }

    uint16_t *entries = set_alloc(work, (entry_count + SIMD_LANES) * sizeof(*entries));
    wide_triangle *wide = set_alloc(work, set->wide_count * sizeof(*wide));
    if (!entries || !wide)
        return false;
    /* Filling them in order brings them into the cache far sooner than the sort's scattered steps would. */
    memset(entries, 0, (entry_count + SIMD_LANES) * sizeof(*entries));
    distribute(work, run_count, set->tiles, starts + 1, entries, wide);
    set->starts = starts;
    set->entries = entries;
    set->wide = wide;
    return true;
}

/* Gives each triangle three vertices of its own, and leaves out those that only culled triangles used. */
static void pick_vertices(geometry_work *work, uint8_t *picked)
{
    uint32_t place = 0;
    for (uint32_t i = 0, count = work->triangle_count; i < count; i++) {
        bin_triangle *triangle = &work->triangles[i];
        uint32_t units = work->segment_vertex_units[triangle->segment];
        const uint8_t *corners[3];
#pragma GCC unroll 3
        for (unsigned corner = 0; corner < 3; corner++) {
            corners[corner] = (const uint8_t *)vertex_at(work, triangle->vertices[corner]);
            triangle->vertices[corner] = place + corner * units;
        }
        for (size_t unit = 0; unit < units; unit++) {
#pragma GCC unroll 3
            for (size_t corner = 0; corner < 3; corner++)
                memcpy(picked + (place + corner * units + unit) * VERTEX_UNIT, corners[corner] + unit * VERTEX_UNIT,
                       VERTEX_UNIT);
        }
        place += 3 * units;
    }
}

static bool copy_vertices(geometry_work *work, bin_set *set)
{
    uint32_t units = work->vertices_end - work->first_used;
    bool picks = work->corner_units < UNITS_WORTH_PICKING(units);
    uint8_t *vertices = set_alloc(work, (size_t)(picks ? work->corner_units : units) * VERTEX_UNIT);
    if (!vertices)
        return false;

    set->vertices = (uintptr_t)vertices;
    if (picks) {
        pick_vertices(work, vertices);
    } else {
        memcpy(vertices, vertex_at(work, work->first_used), (size_t)units * VERTEX_UNIT);
        set->vertices -= (uintptr_t)work->first_used * VERTEX_UNIT;
    }
    return true;
}

static void copy_set_to_scene(geometry_work *work)
{
    size_t triangle_bytes = work->triangle_count * sizeof(bin_triangle);
    bin_set *set = set_alloc(work, sizeof(*set) + triangle_bytes);
    if (!set)
        return;

    *set = (bin_set){
        .tiles = bound_triangles(work),
        .layer = work->layer,
        .viewport = work->viewport,
        .segments = work->chunk->segments,
    };
    if (!copy_vertices(work, set) || !sort_by_tile(work, set))
        return;
    set->triangles = memcpy(set + 1, work->triangles, triangle_bytes);
    *work->sets_end = set;
    work->sets_end = &set->next;
    work->binned_triangles += work->triangle_count;
}

void publish_set(geometry_work *work)
{
    bin_queued_triangles(work);
    if (work->triangle_count)
        copy_set_to_scene(work);
    work->triangle_count = 0;
    work->corner_units = 0;
    work->prefetched_bytes = 0;
    work->vertices_end = work->batch_end;
}
