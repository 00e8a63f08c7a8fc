/* Runs a geometry shader on groups of invocations, and assembles what they emit, stream by stream. */
#include "drivers/cpu/geometry/raw_path.h"

/* What one call of a geometry kernel may emit, if that is more than one vector's worth. It stays in the cache. */
#define EMITTED_BYTES (64 << 10)

/* The invocations of one call of the kernel. The arrays are in the thread's AREA_EMITTED_VERTICES. */
typedef struct invocation_group {
    geometry_shader_work call;
    kernel_primitive *primitives;
    uint32_t capacity;
    /* Of the outputs, for each invocation. */
    uint32_t places;
} invocation_group;

static bool reserve_group(geometry_work *work, invocation_group *group)
{
    const raw_stage *stage = &work->state->raw->stages[STAGE_GEOMETRY];
    size_t places = emitted_vertex_places(stage->layout->max_vertices);
    size_t vectors = EMITTED_BYTES / (places * stage->vertex_size * SIMD_LANES);
    size_t capacity = CLAMP(vectors * SIMD_LANES, SIMD_LANES, SEGMENT_MAX_TRIANGLES);

    size_t outputs_size = capacity * places * stage->vertex_size;
    size_t invocation_size = sizeof(kernel_primitive) + sizeof(uint32_t) + places * sizeof(emitted_tag);
    uint8_t *memory =
        work_area_reserve(&work->worker->areas[AREA_EMITTED_VERTICES], outputs_size + capacity * invocation_size);
    if (!memory)
        return false;
    group->capacity = capacity;
    group->places = places;
    group->primitives = (kernel_primitive *)(memory + outputs_size);
    group->call.outputs = memory;
    group->call.primitives = group->primitives;
    group->call.vertex_counts = (uint32_t *)(group->primitives + capacity);
    group->call.tags = (emitted_tag *)(group->call.vertex_counts + capacity);
    return true;
}

static void flush_emitted(geometry_work *work, const invocation_group *group, unsigned stream)
{
    if (work->assembled.count) {
        count_for_query(work, PIPE_QUERY_GEOMETRY_PRIMITIVES, work->assembled.count);
        deliver_primitives(work, group->call.outputs, stream);
    }
    work->assembled.count = 0;
    work->vertex_count = 0;
}

/* Adds the primitives that one invocation emitted to a stream. Returns a bit for each stream that it emitted to. */
static uint32_t assemble_emitted(geometry_work *work, const invocation_group *group, uint32_t invocation,
                                 unsigned stream)
{
    primitive_list *list = &work->assembled;
    unsigned corner_count = primitive_shape_of(work->mode).corners;
    uint32_t streams = 0;
    uint32_t first = invocation * group->places;
    for (uint32_t i = first; i < first + group->call.vertex_counts[invocation]; i++) {
        emitted_tag tag = group->call.tags[i];
        streams |= BIT(tag.stream);
        if (tag.stream != stream)
            continue;
        uint32_t vertex = work->vertex_count++;
        work->vertex_ids[vertex] = i;
        /* A shader that mixes streams within a strip is not valid, but must be safe. */
        if (MIN(tag.strip_position, vertex) + 1 < corner_count)
            continue;
        if (corner_count == 3) {
            put_strip_triangle(work, list->count, (uint32_t[]){vertex - 2, vertex - 1, vertex}, tag.strip_position % 2);
            list->flags[list->count] = ALL_EDGES;
        } else {
            list->corners[0][list->count] = vertex + 1 - corner_count;
            list->corners[1][list->count] = vertex;
            list->flags[list->count] = tag.strip_position == 1 ? LINE_STARTS_STRIP : 0;
        }
        list->count++;
    }
    return streams;
}

/* Returns a bit for each stream that the group emitted to. */
static uint32_t deliver_stream(geometry_work *work, const invocation_group *group, unsigned stream)
{
    uint32_t most_vertices = most_assembled_vertices(work);
    uint32_t streams = 0;
    work->assembled.count = 0;
    work->vertex_count = 0;
    for (uint32_t i = 0; i < group->call.count; i++) {
        if (work->vertex_count + group->call.vertex_counts[i] > most_vertices)
            flush_emitted(work, group, stream);
        streams |= assemble_emitted(work, group, i, stream);
    }
    flush_emitted(work, group, stream);
    return streams;
}

static void run_group(geometry_work *work, invocation_group *group)
{
    /* Idle lanes repeat a real invocation, so they end whatever loops it ends. */
    for (uint32_t i = group->call.count; i % SIMD_LANES; i++)
        group->primitives[i] = group->primitives[0];
    const kernel_inputs *inputs = &work->segment->draw->raw_inputs[STAGE_GEOMETRY];
    jit_run(work->state->raw->stages[STAGE_GEOMETRY].kernel, work->workspace, inputs->constants, inputs->resources,
            &group->call);
    note_progress(work->worker);
    if (is_cancelled(work->workspace))
        group->call.count = 0;
    count_for_query(work, PIPE_QUERY_GEOMETRY_INVOCATIONS, group->call.count);

    bits_foreach (stream, deliver_stream(work, group, 0) & ~BIT(0))
        deliver_stream(work, group, stream);
    group->call.count = 0;
}

void run_geometry_shader(geometry_work *work, const uint8_t *vertices, const kernel_primitive *primitives,
                         uint32_t count)
{
    const nir_stage_layout *layout = work->state->raw->stages[STAGE_GEOMETRY].layout;
    invocation_group group = {.call.inputs = vertices};
    if (!reserve_group(work, &group)) {
        work->has_lost_work = true;
        return;
    }

    work->mode = layout->output_primitive;
    for (uint32_t i = 0; i < count; i++) {
        for (int32_t invocation = 0; invocation < MAX(layout->invocations, 1); invocation++) {
            kernel_primitive *primitive = &group.primitives[group.call.count++];
            *primitive = primitives[i];
            primitive->invocation = invocation;
            if (group.call.count == group.capacity)
                run_group(work, &group);
        }
    }
    if (group.call.count)
        run_group(work, &group);
}
