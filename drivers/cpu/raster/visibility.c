/*
 * Visibility first. An opaque fragment replaces all that came before it at its samples, be that opaque or blended.
 * So one pass backwards through the log, which notes the samples that are hidden so far, strikes out all that need not
 * be shaded.
 */
#include "drivers/cpu/raster/tile.h"

static ALWAYS_INLINE void cull_list(fragment_log *log, const fragment_run *run, uint8_t *hidden, size_t bytes)
{
    uint64_t hides = hides_fragments(run->state) ? UINT64_MAX : 0;
    size_t first = run->first;
    for (size_t i = run->end; i-- > first;) {
        size_t vector = log->vectors[i].offset / VECTOR_BYTES;
        uint64_t was_hidden = load_coverage(hidden, vector, bytes);
        uint64_t coverage = load_coverage(log->coverages, i, bytes);
        store_coverage(hidden, vector, bytes, was_hidden | (coverage & hides));
        store_coverage(log->coverages, i, bytes, coverage & ~was_hidden);
    }
}

static void cull_map(fragment_log *log, fragment_run *run, uint8_t *hidden, size_t bytes)
{
    i32x8 hides = simd_splat(hides_fragments(run->state) ? -1 : 0);
    i32x8 any_visible = {0};
    hidden += (size_t)run->first_row * TILE_COLUMNS * bytes;
    for (uint8_t *map = &log->maps[run->first], *end = &log->maps[run->end]; map < end; map += sizeof(i32x8)) {
        i32x8 was_hidden = simd_load(hidden);
        i32x8 visible = simd_load(map) & ~was_hidden;
        simd_store(hidden, was_hidden | (visible & hides));
        simd_store(map, visible);
        any_visible |= visible;
        hidden += sizeof(i32x8);
    }
    if (!simd_bits(any_visible != 0))
        run->first = run->end;
}

static bool is_all_hidden(const uint8_t *hidden, unsigned samples)
{
    typedef uint64_t u64x4 __attribute__((vector_size(32)));
    u64x4 everywhere = (u64x4)simd_splat(-1);
    for (size_t i = 0; i < TILE_VECTORS * coverage_bytes(samples); i += sizeof(u64x4))
        everywhere &= (u64x4)simd_load(hidden + i);
    uint64_t all = samples > 1 ? low_bits(8 * samples) : UINT64_MAX;
    return (everywhere[0] & everywhere[1] & everywhere[2] & everywhere[3]) == all;
}

bool drop_hidden_fragments(fragment_log *log, unsigned samples)
{
    if (log->hiding_run_count == 0)
        return false;

    _Alignas(32) uint8_t hidden[MAX_MAP_BYTES];
    memset(hidden, 0, TILE_VECTORS * coverage_bytes(samples));
    for (uint32_t i = log->hiding_run_count; i-- > 0;) {
        fragment_run *run = &log->runs[i];
        if (run->is_map)
            cull_map(log, run, hidden, coverage_bytes(samples));
        else if (samples == 1)
            cull_list(log, run, hidden, 1);
        else
            cull_list(log, run, hidden, CPU_MAX_SAMPLES);
    }
    return is_all_hidden(hidden, samples);
}
