#include "drivers/cpu/geometry/geometry.h"

static void draw_instance(geometry_work *work, uint32_t instance)
{
    if (UNLIKELY(work->state->raw)) {
        draw_through_raw_vertices(work, instance);
        return;
    }
    if (instance == work->segment->first_instance) {
        find_vertices(work, 0);
        assemble_primitives(work);
    }
    shade_into_set(work, &work->segment->draw->vertex_inputs, &(vertex_work){.instance = instance});
    draw_assembled(work);
}

bool SIMD_NAME(bin_chunk)(scene_chunk *chunk, cpu_worker *worker, bin_memory *memory)
{
    geometry_work *work = work_area_reserve(&worker->areas[AREA_GEOMETRY], sizeof(geometry_work));
    jit_workspace *workspace = work_area_for_kernel(&worker->areas[AREA_JIT], chunk->workspace_size);
    if (!work || !workspace)
        return false;

    work->chunk = chunk;
    work->worker = worker;
    work->memory = memory;
    work->workspace = workspace;
    work->binned_bytes = 0;
    work->has_lost_work = false;
    work->sets_end = &chunk->sets;
    work->vertices_end = 0;
    watchdog_watch(chunk->scene->watchdog, worker, workspace, 0, 1);
    for (uint32_t i = 0; i < chunk->segment_count; i++) {
        const draw_segment *segment = &chunk->segments[i];
        note_progress(worker);
        work->segment = segment;
        work->state = segment->draw->geometry;
        work->mode = segment->draw->mode;
        work->vertex_units = work->state->vertex_size / VERTEX_UNIT;
        if (work->viewport != 0 || (work->layer != 0 && !work->state->has_layers)) {
            publish_set(work);
            work->viewport = 0;
            work->layer = 0;
        }
        for (uint32_t instance = 0; instance < segment->instance_count; instance++)
            draw_instance(work, segment->first_instance + instance);
    }
    watchdog_leave(chunk->scene->watchdog, worker);
    publish_set(work);
    atomic_fetch_add_explicit(&chunk->scene->binned_bytes, work->binned_bytes, memory_order_relaxed);
    return !work->has_lost_work;
}
