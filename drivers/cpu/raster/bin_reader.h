/*
 * Finds one tile's bins among a scene's sets, and fetches what they lead to before it is drawn.
 *
 * Another core has often written the bins, and each step from a set to its bin, its triangles and their vertices or
 * their draw would miss the cache in turn. Taken for many bins at once, or ahead of the drawing, those misses overlap.
 */
#pragma once

#include "drivers/cpu/scene.h"
#include "drivers/cpu/simd.h"

#define BINS_AT_ONCE 32
/* Triangles are fetched this many at a time, and about as many ahead of the ones that are drawn. */
#define PREFETCHED_TRIANGLES 16
#define WIDE_TRIANGLES_AT_ONCE 64

/* A set's share of the tile. It has no entries if the set is a clear. */
typedef struct tile_bin {
    const bin_set *set;
    const uint16_t *entries;
    const uint16_t *end;
} tile_bin;

/* It starts as zeros, but for its first four members. */
typedef struct bin_reader {
    const cpu_scene *scene;
    unsigned column;
    unsigned row;
    uint32_t layer;
    uint32_t next_set;
    uint32_t count;
    tile_bin *bins;
    /* The next entry to fetch, and its bin. */
    uint32_t prefetched_bin;
    const uint16_t *prefetched;
} bin_reader;

/* A bit for each of eight rectangles that holds the tile. */
static ALWAYS_INLINE unsigned find_tile_in_rects(i32x8 rects, unsigned column, unsigned row)
{
    typedef uint8_t u8x32 __attribute__((vector_size(32)));
    /* With the far sides inverted, each byte of such a rectangle is at most the tile's. */
    const uint32_t far_sides = 0xffff0000;
    u8x32 sides = (u8x32)((u32x8)rects ^ far_sides);
    u8x32 tile = (u8x32)((u32x8)simd_splat((int32_t)((column | row << 8) * 0x10001)) ^ far_sides);
    return simd_bits((i32x8)(sides <= tile) == -1);
}

/* A bit for each of a set's next wide triangles that reaches the tile. */
static ALWAYS_INLINE uint64_t find_wide_triangles(const bin_reader *reader, const bin_set *set, uint32_t first)
{
    uint32_t count = MIN(set->wide_count - first, WIDE_TRIANGLES_AT_ONCE);
    uint64_t found = 0;
    uint32_t i = 0;
    for (; i + SIMD_LANES <= count; i += SIMD_LANES) {
        const wide_triangle *wide = &set->wide[first + i];
        i32x8 rects = __builtin_shufflevector(simd_load(wide), simd_load(wide + 4), 0, 2, 4, 6, 8, 10, 12, 14);
        found |= (uint64_t)find_tile_in_rects(rects, reader->column, reader->row) << i;
    }
    for (; i < count; i++)
        found |= (uint64_t)tile_rect_contains(set->wide[first + i].tiles, reader->column, reader->row) << i;
    return found;
}

static ALWAYS_INLINE void add_bin(bin_reader *reader, const bin_set *set)
{
    if (set->layer == ALL_LAYERS) {
        static const uint16_t no_entries[1];
        reader->bins[reader->count++] = (tile_bin){set, no_entries, no_entries};
    } else if (set->layer == reader->layer) {
        tile_rect tiles = set->tiles;
        const uint32_t *starts =
            &set->starts[(reader->row - tiles.y0) * (tiles.x1 - tiles.x0 + 1) + reader->column - tiles.x0];
        reader->bins[reader->count] = (tile_bin){set, &set->entries[starts[0]], &set->entries[starts[1]]};
        reader->count += (starts[0] != starts[1]) | (set->wide_count != 0);
    }
}

static ALWAYS_INLINE void prefetch_first_draw(const tile_bin *bin)
{
    const bin_triangle *triangle = &bin->set->triangles[*bin->entries];
    __builtin_prefetch(bin->set->segments[triangle->segment].draw->fragment_inputs.constants);
}

/* Fetches the vertices of the next `count` triangles, whichever bins they are in. */
static ALWAYS_INLINE void prefetch_triangles(bin_reader *reader, uint32_t count)
{
    while (count && reader->prefetched_bin < reader->count) {
        const tile_bin *bin = &reader->bins[reader->prefetched_bin];
        const bin_triangle *triangles = bin->set->triangles;
        uintptr_t vertices = bin->set->vertices;
        const uint16_t *entry = reader->prefetched ? reader->prefetched : bin->entries;
        uint32_t left = bin->end - entry;
        if (left > 2 * PREFETCHED_TRIANGLES) {
            __builtin_prefetch(&triangles[entry[2 * PREFETCHED_TRIANGLES - SIMD_LANES]]);
            __builtin_prefetch(&triangles[entry[2 * PREFETCHED_TRIANGLES]]);
        }

        uint32_t taken = MIN(left, count);
        for (uint32_t i = 0; i < taken; i++) {
#pragma GCC unroll 3
            for (unsigned corner = 0; corner < 3; corner++)
                __builtin_prefetch(
                    (const void *)(vertices + (uintptr_t)triangles[entry[i]].vertices[corner] * VERTEX_UNIT));
        }
        count -= taken;
        reader->prefetched = taken < left ? entry + taken : NULL;
        reader->prefetched_bin += taken == left;
    }
}

/* Puts the tile's next bins that hold something in `bins`, in order. Returns false if there are none. */
static ALWAYS_INLINE bool find_bins(bin_reader *reader, tile_bin bins[BINS_AT_ONCE + SIMD_LANES])
{
    const cpu_scene *scene = reader->scene;
    reader->bins = bins;
    reader->count = 0;
    for (; reader->next_set < scene->set_count && reader->count < BINS_AT_ONCE; reader->next_set += SIMD_LANES) {
        unsigned holders =
            find_tile_in_rects(simd_load(&scene->set_tiles[reader->next_set]), reader->column, reader->row) &
            low_bits(MIN(scene->set_count - reader->next_set, SIMD_LANES));
        bits_foreach (lane, holders)
            add_bin(reader, scene->sets[reader->next_set + lane]);
    }

    for (uint32_t i = 0; i < reader->count; i++) {
        if (bins[i].entries != bins[i].end)
            prefetch_first_draw(&bins[i]);
    }
    reader->prefetched_bin = 0;
    reader->prefetched = NULL;
    prefetch_triangles(reader, PREFETCHED_TRIANGLES);
    return reader->count;
}
