/*
 * Runs the control shader on a segment's patches, and then the evaluation shader on batches of their points. A batch
 * holds several small patches, or part of a large one, so a patch of any level needs no more memory than a segment
 * does.
 */
#include "drivers/cpu/geometry/raw_path.h"
#include "drivers/cpu/lockstep.h"
#include "drivers/cpu/tessellator.h"

#define BATCH_CAPACITY (SEGMENT_MAX_TRIANGLES + SIMD_LANES)

/* AREA_TESSELLATION. The pattern outlives the draw, since the next patch often has the same levels. */
typedef struct tessellation_memory {
    tess_pattern pattern;
    /* The vertex that each point of the pattern is. An entry counts only if `points_of_vertices` agrees. */
    uint16_t vertices_of_points[TESS_MAX_POINTS];
    uint16_t points_of_vertices[BATCH_CAPACITY];
    float coordinates[2][BATCH_CAPACITY];
    patch_run runs[SEGMENT_MAX_PATCHES];
    kernel_primitive primitives[SEGMENT_MAX_TRIANGLES];
    /* The patches, then the evaluation shader's raw vertices. */
    _Alignas(CACHE_LINE) uint8_t bytes[];
} tessellation_memory;

typedef struct patch_batch {
    geometry_work *work;
    const raw_path *path;
    tessellation_memory *memory;
    domain_points points;
    /* Of the patches that the evaluation shader reads. */
    uint32_t patch_vertices;
    uint32_t patch_size;
    uint8_t *outputs;
    primitive_mode mode;
} patch_batch;

static kernel_patch *patch_at(const patch_batch *batch, uint32_t index)
{
    return (kernel_patch *)(batch->memory->bytes + (size_t)index * batch->patch_size);
}

static uint32_t first_patch_id(const geometry_work *work)
{
    return work->segment->primitive_id + work->segment->first_primitive;
}

/* Where a vertex of an input patch is, in bytes from the vertex shader's first. */
static uint32_t input_offset(const patch_batch *batch, uint32_t patch, uint32_t vertex)
{
    const geometry_work *work = batch->work;
    return work->element_vertices[patch * work->segment->draw->shape.step + vertex] *
           batch->path->stages[STAGE_VERTEX].vertex_size;
}

static void pass_patches_through(const patch_batch *batch, const uint8_t *vertices)
{
    const raw_path *path = batch->path;
    size_t vertex_size = path->stages[STAGE_VERTEX].vertex_size;
    for (uint32_t i = 0; i < batch->work->segment->primitive_count; i++) {
        kernel_patch *patch = patch_at(batch, i);
        memcpy(patch->outer_levels, path->outer_levels, sizeof(path->outer_levels));
        memcpy(patch->inner_levels, path->inner_levels, sizeof(path->inner_levels));
        for (uint32_t vertex = 0; vertex < batch->patch_vertices; vertex++)
            memcpy(patch->vertices + vertex * vertex_size, vertices + input_offset(batch, i, vertex), vertex_size);
    }
}

static void run_control_shader(const patch_batch *batch, const uint8_t *vertices)
{
    const geometry_work *work = batch->work;
    const recorded_draw *draw = work->segment->draw;
    uint32_t total = work->segment->primitive_count;
    tess_control_work call = {.inputs = vertices, .input_count = draw->shape.step};
    lockstep_run run = {
        .kernel = batch->path->stages[STAGE_TESS_CONTROL].kernel,
        .inputs = &draw->raw_inputs[STAGE_TESS_CONTROL],
        .work = &call,
        .position = &call.invocation,
        .count = batch->patch_vertices,
        .workspaces = work->workspace,
        .workspace_stride = batch->path->control_workspace_stride,
    };
    watchdog *dog = work->chunk->scene->watchdog;
    lockstep_prepare(&run);
    watchdog_watch(dog, work->worker, run.workspaces, run.workspace_stride, run.count);
    for (uint32_t first = 0; first < total; first += SIMD_LANES) {
        call.patches = patch_at(batch, first);
        call.patch_count = MIN(total - first, SIMD_LANES);
        call.first_id = first_patch_id(work) + first;
        /* Idle lanes repeat a real patch, so they end whatever loops it ends. */
        for (uint32_t vertex = 0; vertex < call.input_count; vertex++) {
            for (unsigned lane = 0; lane < SIMD_LANES; lane++)
                call.input_offsets[vertex][lane] = input_offset(batch, MIN(first + lane, total - 1), vertex);
        }
        lockstep_execute(&run);
    }
    watchdog_watch(dog, work->worker, work->workspace, 0, 1);
    count_for_query(work, PIPE_QUERY_TESS_CONTROL_PATCHES, total);
}

static void pass_to_geometry_shader(const patch_batch *batch)
{
    geometry_work *work = batch->work;
    kernel_primitive *primitives = batch->memory->primitives;
    list_assembled_primitives(work, batch->path->stages[STAGE_TESS_EVALUATION].vertex_size, primitives);
    for (uint32_t i = 0; i < work->assembled.count; i++) {
        const uint8_t *vertex = batch->outputs + primitives[i].vertices[0];
        memcpy(&primitives[i].id, vertex + batch->path->patch_id_offset, sizeof(primitives[i].id));
    }
    run_geometry_shader(work, batch->outputs, primitives, work->assembled.count);
}

static void evaluate_batch(const patch_batch *batch)
{
    geometry_work *work = batch->work;
    const recorded_draw *draw = work->segment->draw;
    const jit_kernel *kernel = batch->path->stages[STAGE_TESS_EVALUATION].kernel;
    const kernel_inputs *inputs = &draw->raw_inputs[STAGE_TESS_EVALUATION];
    vertex_work call = {.points = &batch->points, .raw_vertices = batch->outputs};
    work->mode = batch->mode;
    count_for_query(work, PIPE_QUERY_TESS_EVALUATION_INVOCATIONS, work->vertex_count);
    if (!kernel) {
        count_generated(work, 0);
        if (draw->is_visible) {
            shade_into_set(work, inputs, &call);
            draw_assembled(work);
        }
        return;
    }

    run_vertex_kernel(work, kernel, inputs, &call);
    if (batch->path->stages[STAGE_GEOMETRY].layout) {
        pass_to_geometry_shader(batch);
        return;
    }
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++)
        work->vertex_ids[vertex] = vertex;
    deliver_primitives(work, batch->outputs, 0);
}

static void flush_batch(patch_batch *batch)
{
    if (batch->points.run_count)
        evaluate_batch(batch);
    batch->points.run_count = 0;
    batch->work->assembled.count = 0;
    batch->work->vertex_count = 0;
}

/* Returns the run's vertex for a point of the pattern, adding it if it is new. */
static ALWAYS_INLINE uint32_t vertex_of_point(tessellation_memory *memory, patch_run *run, uint16_t point)
{
    uint32_t vertex = memory->vertices_of_points[point];
    if (vertex >= run->first_vertex && vertex < run->end_vertex && memory->points_of_vertices[vertex] == point)
        return vertex;

    vertex = run->end_vertex++;
    memory->vertices_of_points[point] = vertex;
    memory->points_of_vertices[vertex] = point;
    memory->coordinates[0][vertex] = memory->pattern.points[point][0];
    memory->coordinates[1][vertex] = memory->pattern.points[point][1];
    return vertex;
}

/* Adds the pattern's primitives from `first` on, as far as they fit. Returns the first that did not. */
static uint32_t add_run(patch_batch *batch, uint32_t patch, uint32_t first)
{
    geometry_work *work = batch->work;
    tessellation_memory *memory = batch->memory;
    primitive_list *list = &work->assembled;
    unsigned corner_count = primitive_shape_of(batch->mode).corners;
    uint32_t last_start = most_assembled_vertices(work) - corner_count;
    uint32_t end = MIN(memory->pattern.primitive_count, first + SEGMENT_MAX_TRIANGLES - list->count);
    patch_run run = {work->vertex_count, work->vertex_count, patch * batch->patch_size, first_patch_id(work) + patch};
    uint32_t count = list->count;
    uint32_t next = first;
    for (; next < end && run.end_vertex <= last_start; next++, count++) {
        for (unsigned corner = 0; corner < corner_count; corner++)
            list->corners[corner][count] = vertex_of_point(memory, &run, memory->pattern.primitives[next][corner]);
        list->flags[count] = ALL_EDGES;
    }
    list->count = count;
    work->vertex_count = run.end_vertex;
    if (next != first)
        memory->runs[batch->points.run_count++] = run;
    return next;
}

static void add_patch(patch_batch *batch, uint32_t index)
{
    const kernel_patch *patch = patch_at(batch, index);
    tess_pattern *pattern = &batch->memory->pattern;
    tessellate(batch->path->stages[STAGE_TESS_EVALUATION].layout, patch->outer_levels, patch->inner_levels, pattern);
    /* A patch that is cut has the points along the cut evaluated twice. */
    const geometry_work *work = batch->work;
    if (work->assembled.count + pattern->primitive_count > SEGMENT_MAX_TRIANGLES ||
        work->vertex_count + pattern->point_count + primitive_shape_of(batch->mode).corners >
            most_assembled_vertices(work))
        flush_batch(batch);
    for (uint32_t done = 0; (done = add_run(batch, index, done)) < pattern->primitive_count;)
        flush_batch(batch);
}

void draw_patches(geometry_work *work, const uint8_t *vertices)
{
    const raw_path *path = work->state->raw;
    const raw_stage *control = &path->stages[STAGE_TESS_CONTROL];
    const raw_stage *evaluation = &path->stages[STAGE_TESS_EVALUATION];
    uint32_t patch_count = work->segment->primitive_count;
    uint32_t patch_vertices =
        control->layout ? (uint32_t)control->layout->tess_vertices : work->segment->draw->shape.step;
    uint32_t patch_size = kernel_patch_size(patch_vertices, control->vertex_size);
    size_t patches_size = (size_t)ALIGN_UP(patch_count, SIMD_LANES) * patch_size;
    size_t size = sizeof(tessellation_memory) + patches_size + (size_t)BATCH_CAPACITY * evaluation->vertex_size;
    tessellation_memory *memory = work_area_reserve(&work->worker->areas[AREA_TESSELLATION], size);
    if (!memory) {
        work->has_lost_work = true;
        return;
    }

    patch_batch batch = {
        .work = work,
        .path = path,
        .memory = memory,
        .points = {.coordinates = {memory->coordinates[0], memory->coordinates[1]},
                   .runs = memory->runs,
                   .patches = (const kernel_patch *)memory->bytes},
        .patch_vertices = patch_vertices,
        .patch_size = patch_size,
        .outputs = memory->bytes + patches_size,
        .mode = tessellated_primitive_class(evaluation->layout),
    };
    /* What no shader writes must not depend on what ran here before. */
    memset(memory->bytes, 0, patches_size);
    if (control->layout)
        run_control_shader(&batch, vertices);
    else
        pass_patches_through(&batch, vertices);

    flush_batch(&batch);
    for (uint32_t i = 0; i < patch_count; i++)
        add_patch(&batch, i);
    flush_batch(&batch);
}
