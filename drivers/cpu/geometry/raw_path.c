/*
 * Draws with a geometry shader or transform feedback. The vertex shader leaves raw vertices, a geometry shader turns
 * those into others, transform feedback copies from the last, and a kernel of its own projects them for the rasteriser.
 */
#include "drivers/cpu/geometry/geometry.h"

/* What one call of a geometry kernel may emit, if that is more than one vector's worth. It stays in the cache. */
#define EMITTED_BYTES (64 << 10)

/* The arrays, in the thread's AREA_RAW_VERTICES. */
typedef struct raw_memory {
    kernel_primitive *primitives;
    uint8_t *inputs;
    uint8_t *outputs;
    uint32_t *strip_positions;
    uint32_t *vertex_counts;
    /* The primitives of one call of the geometry kernel. */
    uint32_t group_size;
} raw_memory;

static bool reserve_memory(geometry_work *work, raw_memory *memory)
{
    const raw_path *path = work->state->raw;
    size_t places = emitted_vertex_places(path->max_vertices);
    size_t vectors = EMITTED_BYTES / (places * path->output_size * SIMD_LANES);
    size_t group = CLAMP(vectors * SIMD_LANES, SIMD_LANES, SEGMENT_MAX_TRIANGLES);

    size_t primitives_size = (SEGMENT_MAX_TRIANGLES + SIMD_LANES) * sizeof(kernel_primitive);
    size_t inputs_size = (size_t)(work->vertex_count + SIMD_LANES) * path->input_size;
    size_t outputs_size = group * places * path->output_size;
    size_t size = primitives_size + inputs_size + outputs_size + group * (places + 1) * sizeof(uint32_t);
    memory->primitives = work_area_reserve(&work->worker->areas[AREA_RAW_VERTICES], size);
    if (!memory->primitives)
        return false;
    memory->inputs = (uint8_t *)memory->primitives + primitives_size;
    memory->outputs = memory->inputs + inputs_size;
    memory->strip_positions = (uint32_t *)(memory->outputs + outputs_size);
    memory->vertex_counts = memory->strip_positions + group * places;
    memory->group_size = group;
    return true;
}

/* An assembled triangle starts at its provoking vertex. The API's order keeps that vertex where the convention has it.
 */
static uint32_t corner_in_api_order(const geometry_work *work, unsigned corner_count, uint32_t index, unsigned corner)
{
    bool is_turned = corner_count == 3 && !work->state->raster.provoking_first;
    return work->assembled.corners[is_turned ? (corner + 1) % 3 : corner][index];
}

static void record_vertex(const raw_path *path, const uint8_t *vertex, size_t number)
{
    const stream_output *stream = path->stream;
    const stream_copies *copies = path->copies;
    for (const stream_copy *copy = copies->items; copy < copies->items + copies->count; copy++) {
        uint8_t *record = stream->data[copy->target] + number * copies->strides[copy->target];
        memcpy(record + copy->to, vertex + copy->from, sizeof(uint32_t));
    }
}

/* Writes the assembled primitives that fit, from the targets' vertex `first` on. Returns where the next would go. */
static uint32_t record_primitives(const geometry_work *work, const uint8_t *vertices, uint32_t first)
{
    const raw_path *path = work->state->raw;
    unsigned corner_count = MIN(primitive_shape_of(work->mode).corners, 3);
    uint32_t count = stream_room(path->stream, first, corner_count, work->assembled.count);
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned corner = 0; corner < corner_count; corner++) {
            size_t vertex = work->vertex_ids[corner_in_api_order(work, corner_count, i, corner)];
            record_vertex(path, vertices + vertex * path->output_size, first++);
        }
    }
    return first;
}

/* `vertex_ids` says which raw vertices the assembled primitives use. */
static void project_and_draw(geometry_work *work, uint8_t *vertices)
{
    if (!work->segment->draw->is_visible)
        return;
    simd_store(&work->vertex_ids[work->vertex_count], simd_splat((int32_t)work->vertex_ids[0]));
    shade_into_set(work, &(vertex_work){.raw_vertices = vertices});
    draw_assembled(work);
}

/* GL 4.6, table 10.1. `margin` elements stand before the segment's first. */
static void list_strip_with_adjacency(const geometry_work *work, uint32_t index, uint32_t margin, uint32_t vertices[6])
{
    const draw_segment *segment = work->segment;
    uint32_t number = segment->first_primitive + index;
    bool is_last = number + 1 == primitive_count_of(PRIMITIVE_TRIANGLE_STRIP_ADJACENCY, segment->run_length);
    int previous = number == 0 ? 1 : -2;
    int next = is_last ? 5 : 6;
    const int orders[2][6] = {{0, previous, 2, next, 4, 3}, {2, previous, 0, 3, 4, next}};
    unsigned turn = number % 2 && work->state->raster.provoking_first ? 2 : 0;
    const uint32_t *elements = &work->element_vertices[margin + 2 * index];
    for (unsigned corner = 0; corner < 6; corner++)
        vertices[corner] = elements[orders[number % 2][(corner + turn) % 6]];
}

/* Returns their number. */
static uint32_t list_input_primitives(geometry_work *work, uint32_t margin, kernel_primitive *primitives)
{
    const draw_segment *segment = work->segment;
    primitive_shape shape = primitive_shape_of(work->mode);
    bool has_adjacency = shape.first_elements > shape.corners;
    unsigned corner_count = has_adjacency ? shape.first_elements : MIN(shape.corners, 3);
    if (!has_adjacency)
        assemble_primitives(work);

    uint32_t count = has_adjacency ? segment->primitive_count : work->assembled.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *vertices = primitives[i].vertices;
        if (work->mode == PRIMITIVE_TRIANGLE_STRIP_ADJACENCY) {
            list_strip_with_adjacency(work, i, margin, vertices);
        } else {
            for (unsigned corner = 0; corner < corner_count; corner++)
                vertices[corner] = has_adjacency ? work->element_vertices[i * shape.step + corner]
                                                 : corner_in_api_order(work, corner_count, i, corner);
        }
        for (unsigned corner = 0; corner < corner_count; corner++)
            vertices[corner] *= work->state->raw->input_size;
        primitives[i].id = segment->primitive_id + primitive_number(work, shape, i);
    }
    /* Idle lanes repeat a real primitive, so they end whatever loops it ends. */
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        primitives[count + lane] = primitives[count - 1];
    return count;
}

static void flush_emitted(geometry_work *work, const raw_memory *memory)
{
    const raw_path *path = work->state->raw;
    if (work->assembled.count) {
        if (path->primitives_generated)
            atomic_fetch_add_explicit(path->primitives_generated, work->assembled.count, memory_order_relaxed);
        if (path->stream)
            path->stream->next_vertex = record_primitives(work, memory->outputs, path->stream->next_vertex);
        project_and_draw(work, memory->outputs);
    }
    work->assembled.count = 0;
    work->vertex_count = 0;
}

/* Adds the primitives of one invocation's strips. */
static void assemble_emitted(geometry_work *work, const raw_memory *memory, uint32_t first, uint32_t count)
{
    primitive_list *list = &work->assembled;
    unsigned corner_count = primitive_shape_of(work->mode).corners;
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t vertex = work->vertex_count++;
        uint32_t position = memory->strip_positions[i];
        work->vertex_ids[vertex] = i;
        if (position + 1 < corner_count)
            continue;
        if (corner_count == 3) {
            put_strip_triangle(work, list->count, (uint32_t[]){vertex - 2, vertex - 1, vertex}, position % 2);
            list->flags[list->count] = ALL_EDGES;
        } else {
            list->corners[0][list->count] = vertex + 1 - corner_count;
            list->corners[1][list->count] = vertex;
            list->flags[list->count] = position == 1 ? LINE_STARTS_STRIP : 0;
        }
        list->count++;
    }
}

static void run_geometry_shader(geometry_work *work, const raw_memory *memory, const kernel_primitive *primitives,
                                uint32_t count)
{
    const raw_path *path = work->state->raw;
    const kernel_inputs *inputs = &work->segment->draw->geometry_inputs;
    geometry_shader_work group = {
        .primitives = primitives,
        .count = count,
        .inputs = memory->inputs,
        .outputs = memory->outputs,
        .strip_positions = memory->strip_positions,
        .vertex_counts = memory->vertex_counts,
    };
    jit_run(path->geometry_kernel, work->workspace, inputs->constants, inputs->resources, &group);

    uint32_t most_vertices = MIN(SEGMENT_MAX_TRIANGLES, SEGMENT_MAX_VERTEX_BYTES / work->state->vertex_size);
    work->assembled.count = 0;
    work->vertex_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (work->vertex_count + memory->vertex_counts[i] > most_vertices)
            flush_emitted(work, memory);
        assemble_emitted(work, memory, i * emitted_vertex_places(path->max_vertices), memory->vertex_counts[i]);
    }
    flush_emitted(work, memory);
}

static void draw_without_geometry_shader(geometry_work *work, const raw_memory *memory, uint32_t instance)
{
    const draw_segment *segment = work->segment;
    assemble_primitives(work);
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++)
        work->vertex_ids[vertex] = vertex;

    uint64_t per_instance = (uint64_t)work->assembled.count * MIN(primitive_shape_of(work->mode).corners, 3);
    uint64_t first = segment->first_recorded + (instance - segment->first_instance) * per_instance;
    if (work->state->raw->stream)
        record_primitives(work, memory->inputs, MIN(first, UINT32_MAX));
    project_and_draw(work, memory->inputs);
}

void draw_through_raw_vertices(geometry_work *work, uint32_t instance)
{
    const raw_path *path = work->state->raw;
    work->mode = work->segment->draw->mode;
    /* A geometry shader sees the neighbours of a strip's triangles, some of which lie in other segments. */
    bool needs_neighbours = path->geometry_kernel && work->mode == PRIMITIVE_TRIANGLE_STRIP_ADJACENCY;
    uint32_t margin = find_vertices(work, needs_neighbours ? STRIP_ADJACENCY_MARGIN : 0);
    raw_memory memory;
    if (!reserve_memory(work, &memory)) {
        work->has_lost_work = true;
        return;
    }
    run_vertex_kernel(work, path->vertex_kernel, &(vertex_work){.instance = instance, .raw_vertices = memory.inputs});
    if (!path->geometry_kernel) {
        draw_without_geometry_shader(work, &memory, instance);
        return;
    }

    uint32_t count = list_input_primitives(work, margin, memory.primitives);
    work->mode = path->output_mode;
    for (uint32_t first = 0; first < count; first += memory.group_size)
        run_geometry_shader(work, &memory, memory.primitives + first, MIN(count - first, memory.group_size));
}
