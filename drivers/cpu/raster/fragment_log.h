/*
 * The fragments of a tile that have passed their tests and wait to be shaded, in the order of their triangles.
 *
 * A vector's coverage has a byte for each sample, with a bit for each pixel. It takes one byte in all, or else eight.
 * Small triangles log a list of the vectors that they may cover. A large one logs a map: the coverage of every vector
 * in some rows of blocks.
 */
#pragma once

#include "drivers/cpu/raster/vector_grid.h"
#include "drivers/cpu/scene.h"

#define MAX_MAP_BYTES (TILE_VECTORS * CPU_MAX_SAMPLES)

/* The log is shaded when it reaches any of these. It has room for one more group of triangles. */
#define LOG_TRIANGLES 4096
#define LOG_VECTORS 12288
#define LOG_MAP_BYTES (128 << 10)
#define LOG_RUNS 1024
/* Loops over the list also reach up to 32 places past its end. */
#define LIST_CAPACITY (LOG_VECTORS + SIMD_LANES * MAX_SMALL_VECTORS + 32)

/* All that it takes to shade a triangle. */
typedef struct tile_triangle {
    uintptr_t vertices;
    bin_triangle record;
} tile_triangle;

typedef struct logged_vector {
    /* In bytes, within a plane. */
    uint16_t offset;
    uint16_t triangle;
} logged_vector;

/* Fragments of one state: part of the list, or one map. */
typedef struct fragment_run {
    const fragment_state *state;
    /* Places in the list, or bytes of the maps. */
    uint32_t first;
    uint32_t end;
    bool is_map;
    /* Of a map. */
    uint8_t first_row;
    uint16_t triangle;
} fragment_run;

typedef struct fragment_log {
    uint32_t triangle_count;
    uint32_t vector_count;
    uint32_t map_bytes;
    uint32_t run_count;
    /* The runs up to the last one that hides what came before it. */
    uint32_t hiding_run_count;
    tile_triangle triangles[LOG_TRIANGLES + SIMD_LANES];
    const recorded_draw *draws[LOG_TRIANGLES + SIMD_LANES];
    fragment_run runs[LOG_RUNS + SIMD_LANES];
    logged_vector vectors[LIST_CAPACITY];
    uint8_t coverages[LIST_CAPACITY * CPU_MAX_SAMPLES];
    _Alignas(32) uint8_t maps[LOG_MAP_BYTES + SIMD_LANES * MAX_MAP_BYTES];
} fragment_log;

static inline size_t coverage_bytes(unsigned samples)
{
    return samples > 1 ? CPU_MAX_SAMPLES : 1;
}

static ALWAYS_INLINE uint64_t load_coverage(const uint8_t *coverages, size_t index, size_t bytes)
{
    uint64_t coverage = 0;
    memcpy(&coverage, coverages + index * bytes, bytes);
    return coverage;
}

static ALWAYS_INLINE void store_coverage(uint8_t *coverages, size_t index, size_t bytes, uint64_t coverage)
{
    memcpy(coverages + index * bytes, &coverage, bytes);
}

/* Whether the state's fragments hide all earlier ones at their samples. Those that stay visible never overlap. */
static inline bool hides_fragments(const fragment_state *state)
{
    return state->can_defer && state->is_opaque;
}

static inline void log_run(fragment_log *log, fragment_run run)
{
    log->runs[log->run_count++] = run;
    if (hides_fragments(run.state))
        log->hiding_run_count = log->run_count;
}

/* Takes in the vectors that were written after the list's end, up to `end`. */
static inline void log_vectors(fragment_log *log, const fragment_state *state, uint32_t end)
{
    fragment_run *last = log->run_count ? &log->runs[log->run_count - 1] : NULL;
    if (last && last->state == state && !last->is_map)
        last->end = end;
    else if (end != log->vector_count)
        log_run(log, (fragment_run){.state = state, .first = log->vector_count, .end = end});
    log->vector_count = end;
}

static inline bool log_is_full(const fragment_log *log)
{
    return (log->triangle_count >= LOG_TRIANGLES) | (log->vector_count >= LOG_VECTORS) |
           (log->map_bytes >= LOG_MAP_BYTES) | (log->run_count >= LOG_RUNS);
}
