/* The two ends of the raw path: the vertex shader, and what becomes of the last stage's primitives. */
#include "drivers/cpu/geometry/raw_path.h"

/* AREA_RAW_VERTICES. */
typedef struct input_memory {
    kernel_primitive primitives[SEGMENT_MAX_TRIANGLES];
    uint8_t vertices[];
} input_memory;

static unsigned corner_count_of(const geometry_work *work)
{
    return MIN(primitive_shape_of(work->mode).corners, 3);
}

/* An assembled triangle starts at its provoking vertex. The API's order has that vertex where the convention does. */
static uint32_t corner_in_api_order(const geometry_work *work, unsigned corner_count, uint32_t index, unsigned corner)
{
    bool is_turned = corner_count == 3 && !work->state->raster.provoking_first;
    return work->assembled.corners[is_turned ? (corner + 1) % 3 : corner][index];
}

static void record_vertex(const raw_path *path, unsigned stream, const uint8_t *vertex, size_t number)
{
    const stream_copies *copies = path->copies;
    const stream_copy *end = &copies->items[copies->starts[stream + 1]];
    for (const stream_copy *copy = &copies->items[copies->starts[stream]]; copy < end; copy++) {
        uint8_t *record = path->stream->data[copy->target] + number * copies->strides[copy->target];
        memcpy(record + copy->to, vertex + copy->from, sizeof(uint32_t));
    }
}

/* Writes the assembled primitives that fit, from the stream's vertex `first` on. */
static void record_primitives(const geometry_work *work, const uint8_t *vertices, unsigned stream, uint32_t first)
{
    const raw_path *path = work->state->raw;
    unsigned corner_count = corner_count_of(work);
    uint32_t count = stream_room(path->stream, stream, first, corner_count, work->assembled.count);
    for (uint32_t i = 0; i < count; i++) {
        for (unsigned corner = 0; corner < corner_count; corner++) {
            size_t vertex = work->vertex_ids[corner_in_api_order(work, corner_count, i, corner)];
            record_vertex(path, stream, vertices + vertex * path->stages[STAGE_GEOMETRY].vertex_size, first++);
        }
    }
}

static void project_and_draw(geometry_work *work, uint8_t *vertices)
{
    if (!work->segment->draw->is_visible)
        return;
    simd_store(&work->vertex_ids[work->vertex_count], simd_splat((int32_t)work->vertex_ids[0]));
    shade_into_set(work, &(kernel_inputs){0}, &(vertex_work){.raw_vertices = vertices});
    draw_assembled(work);
}

void deliver_primitives(geometry_work *work, uint8_t *vertices, unsigned stream)
{
    stream_output *output = work->state->raw->stream;
    count_generated(work, stream);
    if (output) {
        uint32_t first = stream_advance(output, stream, corner_count_of(work), work->assembled.count);
        record_primitives(work, vertices, stream, first);
    }
    if (stream == 0)
        project_and_draw(work, vertices);
}

void list_assembled_primitives(const geometry_work *work, uint32_t vertex_size, kernel_primitive *primitives)
{
    unsigned corner_count = corner_count_of(work);
    for (uint32_t i = 0; i < work->assembled.count; i++) {
        for (unsigned corner = 0; corner < corner_count; corner++)
            primitives[i].vertices[corner] = corner_in_api_order(work, corner_count, i, corner) * vertex_size;
    }
}

/* GL 4.6, table 10.1. `margin` elements stand before the segment's first. */
static void list_strip_with_adjacency(const geometry_work *work, uint32_t index, uint32_t margin, uint32_t vertices[6])
{
    const draw_segment *segment = work->segment;
    uint32_t number = segment->first_primitive + index;
    bool is_last = number + 1 == primitive_count_of(segment->draw->shape, segment->run_length);
    int previous = number == 0 ? 1 : -2;
    int next = is_last ? 5 : 6;
    const int orders[2][6] = {{0, previous, 2, next, 4, 3}, {2, previous, 0, 3, 4, next}};
    unsigned turn = number % 2 && work->state->raster.provoking_first ? 2 : 0;
    const uint32_t *elements = &work->element_vertices[margin + 2 * index];
    for (unsigned corner = 0; corner < 6; corner++)
        vertices[corner] = elements[orders[number % 2][(corner + turn) % 6]];
}

static void list_primitives_with_adjacency(const geometry_work *work, uint32_t margin, uint32_t vertex_size,
                                           kernel_primitive *primitives)
{
    primitive_shape shape = work->segment->draw->shape;
    for (uint32_t i = 0; i < work->segment->primitive_count; i++) {
        uint32_t *vertices = primitives[i].vertices;
        if (work->mode == PRIMITIVE_TRIANGLE_STRIP_ADJACENCY)
            list_strip_with_adjacency(work, i, margin, vertices);
        else
            memcpy(vertices, &work->element_vertices[i * shape.step], shape.first_elements * sizeof(*vertices));
        for (unsigned corner = 0; corner < shape.first_elements; corner++)
            vertices[corner] *= vertex_size;
    }
}

static void draw_with_geometry_shader(geometry_work *work, input_memory *memory, uint32_t margin)
{
    const draw_segment *segment = work->segment;
    primitive_shape shape = segment->draw->shape;
    uint32_t vertex_size = work->state->raw->stages[STAGE_VERTEX].vertex_size;
    uint32_t count = segment->primitive_count;
    if (shape.first_elements > shape.corners) {
        list_primitives_with_adjacency(work, margin, vertex_size, memory->primitives);
    } else {
        assemble_primitives(work);
        list_assembled_primitives(work, vertex_size, memory->primitives);
        count = work->assembled.count;
    }
    for (uint32_t i = 0; i < count; i++)
        memory->primitives[i].id = segment->primitive_id + primitive_number(work, shape, i);
    run_geometry_shader(work, memory->vertices, memory->primitives, count);
}

/* The draw has counted these primitives already, and has given them their places in the targets. */
static void draw_as_assembled(geometry_work *work, uint8_t *vertices, uint32_t instance)
{
    const draw_segment *segment = work->segment;
    assemble_primitives(work);
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++)
        work->vertex_ids[vertex] = vertex;

    uint64_t per_instance = (uint64_t)work->assembled.count * corner_count_of(work);
    uint64_t first = segment->first_recorded + (instance - segment->first_instance) * per_instance;
    if (work->state->raw->stream)
        record_primitives(work, vertices, 0, MIN(first, UINT32_MAX));
    project_and_draw(work, vertices);
}

void draw_through_raw_vertices(geometry_work *work, uint32_t instance)
{
    const recorded_draw *draw = work->segment->draw;
    const raw_stage *stages = work->state->raw->stages;
    work->mode = draw->mode;
    /* A geometry shader sees the neighbours of a strip's triangles, some of which lie in other segments. */
    bool needs_neighbours = stages[STAGE_GEOMETRY].layout && work->mode == PRIMITIVE_TRIANGLE_STRIP_ADJACENCY;
    uint32_t margin = find_vertices(work, needs_neighbours ? STRIP_ADJACENCY_MARGIN : 0);
    size_t size = sizeof(input_memory) + (size_t)(work->vertex_count + SIMD_LANES) * stages[STAGE_VERTEX].vertex_size;
    input_memory *memory = work_area_reserve(&work->worker->areas[AREA_RAW_VERTICES], size);
    if (!memory) {
        work->has_lost_work = true;
        return;
    }

    run_vertex_kernel(work, stages[STAGE_VERTEX].kernel, &draw->vertex_inputs,
                      &(vertex_work){.instance = instance, .raw_vertices = memory->vertices});
    if (stages[STAGE_TESS_EVALUATION].layout)
        draw_patches(work, memory->vertices);
    else if (stages[STAGE_GEOMETRY].layout)
        draw_with_geometry_shader(work, memory, margin);
    else
        draw_as_assembled(work, memory->vertices, instance);
}
