/* The memory that one slot of the thread pool works in, and the two jobs that it does there. */
#pragma once

#include "drivers/cpu/scene.h"

/* Grows on demand. What it held is then lost. */
typedef struct work_area {
    void *data;
    size_t size;
} work_area;

typedef enum work_area_kind {
    AREA_JIT,
    AREA_GEOMETRY,
    AREA_RAW_VERTICES,
    AREA_TESSELLATION,
    AREA_EMITTED_VERTICES,
    AREA_TILE,
    AREA_PLANES,
    AREA_TRIANGLES,
    AREA_COUNT,
} work_area_kind;

typedef struct cpu_worker {
    /* Counts its steps of work, for watchdogs. Only the worker writes it. */
    atomic_uint progress;
    /* These also keep the counters of two workers in different cache lines. */
    work_area areas[AREA_COUNT];
} cpu_worker;

static inline void note_progress(cpu_worker *worker)
{
    unsigned progress = atomic_load_explicit(&worker->progress, memory_order_relaxed);
    atomic_store_explicit(&worker->progress, progress + 1, memory_order_relaxed);
}

/* Returns at least `size` bytes, aligned to a cache line, which start out as zeros; or NULL. */
void *work_area_reserve(work_area *area, size_t size);
void work_area_release(work_area *area);

static inline jit_workspace *work_area_for_kernel(work_area *area, size_t workspace_size)
{
    return work_area_reserve(area, sizeof(jit_workspace) + workspace_size);
}

/* Each returns false if memory ran out, and some work was lost. */
typedef struct worker_jobs {
    bool (*bin_chunk)(scene_chunk *chunk, cpu_worker *worker, bin_memory *memory);
    /* Takes tiles until none is left. */
    bool (*render_tiles)(cpu_scene *scene, cpu_worker *worker);
} worker_jobs;

bool bin_chunk_baseline(scene_chunk *chunk, cpu_worker *worker, bin_memory *memory);
bool bin_chunk_avx2(scene_chunk *chunk, cpu_worker *worker, bin_memory *memory);
bool render_tiles_baseline(cpu_scene *scene, cpu_worker *worker);
bool render_tiles_avx2(cpu_scene *scene, cpu_worker *worker);

/* The jobs as built for this CPU. */
worker_jobs worker_choose_jobs(void);
