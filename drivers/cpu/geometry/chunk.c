/* Takes a chunk's segments through the stages of geometry.h. */
#include "drivers/cpu/geometry/geometry.h"
#include "util/stats.h"

static void begin_segment(geometry_work *work, const draw_segment *segment)
{
    note_progress(work->worker);
    work->segment = segment;
    work->state = segment->draw->geometry;
    work->mode = segment->draw->mode;
    work->vertex_units = work->state->vertex_size / VERTEX_UNIT;
    work->segment_vertex_units[segment - work->chunk->segments] = work->vertex_units;
    if (work->viewport != 0 || (work->layer != 0 && !work->state->has_layers)) {
        publish_set(work);
        work->viewport = 0;
        work->layer = 0;
    }
}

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

/* How many segments from the one in hand on continue one run of indexed, plain triangles. */
static uint32_t count_mesh_segments(const geometry_work *work)
{
    const draw_segment *first = work->segment;
    const draw_segment *end = work->chunk->segments + work->chunk->segment_count;
    const recorded_draw *draw = first->draw;
    if (!draw->indices || draw->shape.has_hub || !work->state->is_plain || work->state->raw)
        return 1;

    uint32_t count = 1;
    while (first + count < end && first[count].draw == draw && first[count].first_primitive != 0)
        count++;
    return count;
}

/* Draws the segment in hand and some after it from one batch of vertices, which has been listed. */
static void draw_mesh_segments(geometry_work *work, uint32_t count)
{
    const draw_segment *first = work->segment;
    shade_into_set(work, &first->draw->vertex_inputs, &(vertex_work){.instance = first->first_instance});
    for (uint32_t i = 0; i < count; i++) {
        begin_segment(work, &first[i]);
        number_shared_vertices(work);
        assemble_primitives(work);
        draw_assembled(work);
    }
}

static void draw_segments(geometry_work *work)
{
    const scene_chunk *chunk = work->chunk;
    for (uint32_t next = 0, count; next < chunk->segment_count; next += count) {
        begin_segment(work, &chunk->segments[next]);
        count = count_mesh_segments(work);
        if (count > 1 && find_shared_vertices(work, count)) {
            draw_mesh_segments(work, count);
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            const draw_segment *segment = &chunk->segments[next + i];
            if (i > 0)
                begin_segment(work, segment);
            for (uint32_t instance = 0; instance < segment->instance_count; instance++)
                draw_instance(work, segment->first_instance + instance);
        }
    }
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
    work->binned_triangles = 0;
    work->shaded_vertices = 0;
    work->has_lost_work = false;
    work->sets_end = &chunk->sets;
    watchdog_watch(chunk->scene->watchdog, worker, workspace, 0, 1);
    draw_segments(work);
    watchdog_leave(chunk->scene->watchdog, worker);
    end_batch(work);
    publish_set(work);
    atomic_fetch_add_explicit(&chunk->scene->binned_bytes, work->binned_bytes, memory_order_relaxed);
    stats_count(COUNTER_VERTICES, work->shaded_vertices);
    stats_count(COUNTER_TRIANGLES, work->binned_triangles);
    return !work->has_lost_work;
}
