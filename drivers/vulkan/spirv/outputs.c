/*
 * Writes the vertices of a vertex, evaluation or geometry shader: to the locations that the next stage reads, and to
 * transform feedback. A location that is recorded as it is serves both; the rest is recorded from further locations.
 */
#include "drivers/vulkan/spirv/emitter.h"

/* What has been settled so far of transform feedback. */
typedef struct recording {
    bool is_recorded[PIPE_MAX_STREAM_OUTPUTS];
    /* By location: how many components are taken, and their one stream. */
    uint8_t taken[VK_MAX_LOCATIONS];
    uint8_t streams[VK_MAX_LOCATIONS];
} recording;

/* The outputs from `first` on that follow one another in their target, and are not yet recorded. */
static spv_output_run find_run(const pipe_stream_layout *layout, const recording *done, uint32_t first)
{
    const pipe_stream_output *outputs = &layout->outputs[first];
    spv_output_run run = {.kind = KIND_UINT, .stream = outputs->stream};
    while (run.count < SLOT_COMPONENTS && first + run.count < layout->count && !done->is_recorded[first + run.count]) {
        const pipe_stream_output *next = &outputs[run.count];
        if (next->target != outputs->target || next->offset != outputs->offset + run.count)
            break;
        run.outputs[run.count++] = next->slot * SLOT_COMPONENTS + next->component;
    }
    return run;
}

static void record_variable(spv_emitter *e, spv_id variable, const pipe_stream_output *first)
{
    spv_module *m = &e->module;
    spv_decorate(m, variable, SpvDecorationXfbBuffer, WORDS(first->target));
    spv_decorate(m, variable, SpvDecorationXfbStride, WORDS(e->stream_layout->strides[first->target] * WORD_BYTES));
    spv_decorate(m, variable, SpvDecorationOffset, WORDS(first->offset * WORD_BYTES));
    if (first->stream) {
        spv_capability(m, SpvCapabilityGeometryStreams);
        spv_decorate(m, variable, SpvDecorationStream, WORDS(first->stream));
    }
}

static void record_if_wanted_whole(spv_emitter *e, const spv_output_run *passed, recording *done)
{
    const pipe_stream_layout *layout = e->stream_layout;
    for (uint32_t first = 0; first < layout->count; first++) {
        spv_output_run run = find_run(layout, done, first);
        if (run.stream == 0 && run.count >= passed->count && memcmp(run.outputs, passed->outputs, passed->count) == 0) {
            record_variable(e, passed->variable, &layout->outputs[first]);
            memset(&done->is_recorded[first], true, passed->count);
            return;
        }
    }
}

/* The built-in serves, unless the driver changes the position on its way to the rasteriser. */
static void record_position(spv_emitter *e, recording *done)
{
    if (e->key->raster.halves_depth || e->key->raster.adjusts_position)
        return;
    spv_id type = spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS);
    spv_output_run position = {
        .variable = spv_builtin(e, SpvStorageClassOutput, SpvBuiltInPosition, type),
        .count = SLOT_COMPONENTS,
        .outputs = {0, 1, 2, 3},
    };
    record_if_wanted_whole(e, &position, done);
}

static unsigned find_room(const recording *done, const spv_output_run *run)
{
    for (unsigned location = 0; location < VK_MAX_LOCATIONS; location++) {
        unsigned taken = done->taken[location];
        if (!taken || (taken + run->count <= SLOT_COMPONENTS && done->streams[location] == run->stream))
            return location;
    }
    arena_fail("its transform feedback needs more locations than the device has");
}

static spv_id add_spare_run(spv_emitter *e, spv_output_run run, recording *done)
{
    run.location = find_room(done, &run);
    spv_id type = spv_vector_type(e, run.kind, run.count);
    run.variable = spv_located_variable(e, SpvStorageClassOutput, type, run.location);
    if (done->taken[run.location])
        spv_decorate(&e->module, run.variable, SpvDecorationComponent, WORDS(done->taken[run.location]));
    done->taken[run.location] += run.count;
    done->streams[run.location] = run.stream;
    array_push(e->module.pool, &e->output_runs, run);
    return run.variable;
}

static void declare_recorded_outputs(spv_emitter *e)
{
    const pipe_stream_layout *layout = e->stream_layout;
    spv_capability(&e->module, SpvCapabilityTransformFeedback);
    spv_mode(&e->module, SpvExecutionModeXfb, NO_WORDS);
    recording done = {0};
    record_position(e, &done);
    array_foreach (passed, &e->output_runs) {
        done.taken[passed->location] = SLOT_COMPONENTS;
        record_if_wanted_whole(e, passed, &done);
    }
    for (uint32_t first = 0; first < layout->count;) {
        spv_output_run run = find_run(layout, &done, first);
        if (run.count)
            record_variable(e, add_spare_run(e, run, &done), &layout->outputs[first]);
        first += MAX(run.count, 1);
    }
}

void spv_declare_outputs(spv_emitter *e)
{
    const vk_interface *next = &e->key->next;
    for (unsigned location = 0; location < spv_interface_locations(next); location++) {
        spv_output_run run = {
            .variable = spv_declare_location(e, SpvStorageClassOutput, next, location, 0),
            .kind = spv_location_kind(next, location),
            .location = location,
            .count = spv_location_width(next, location),
        };
        memcpy(run.outputs, next->varyings[location], SLOT_COMPONENTS);
        array_push(e->module.pool, &e->output_runs, run);
    }
    if (e->stream_layout)
        declare_recorded_outputs(e);
}

spv_id spv_get_output(spv_emitter *e, unsigned slot, unsigned component, spv_kind kind)
{
    const nir_value *value = e->outputs[slot][component];
    if (value)
        return spv_get(e, value, kind);
    /* A smooth line that nothing has widened is then covered all over. */
    bool is_line_edge = e->shader->stage != STAGE_FRAGMENT && slot == VARYING_POINT_COORD && component == 1;
    /* Only a fragment's outputs have a type. Any varying may pass as an integer. */
    uint32_t one = kind == KIND_FLOAT || e->shader->stage != STAGE_FRAGMENT ? float_to_bits(1) : 1;
    return spv_literal(e, kind, WORD_BITS, component == 3 || is_line_edge ? one : 0);
}

static void write_run(spv_emitter *e, const spv_output_run *run)
{
    spv_id components[SLOT_COMPONENTS];
    for (unsigned i = 0; i < run->count; i++)
        components[i] =
            spv_get_output(e, run->outputs[i] / SLOT_COMPONENTS, run->outputs[i] % SLOT_COMPONENTS, run->kind);
    spv_do(&e->module, SpvOpStore, WORDS(run->variable, spv_join(e, run->kind, components, run->count)));
}

void spv_write_outputs(spv_emitter *e, unsigned stream)
{
    array_foreach (run, &e->output_runs) {
        if (run->stream == stream)
            write_run(e, run);
    }
    if (stream == 0)
        spv_write_raster_outputs(e);
    memset(e->outputs, 0, sizeof(e->outputs));
}

static void emit_on_stream(spv_emitter *e, unsigned stream, SpvOp plain_op, SpvOp stream_op)
{
    if (e->shader->usage.streams <= BIT(0)) {
        if (stream == 0)
            spv_do(&e->module, plain_op, NO_WORDS);
        return;
    }
    spv_capability(&e->module, SpvCapabilityGeometryStreams);
    spv_do(&e->module, stream_op, WORDS(spv_uint(e, stream)));
}

/* In Vulkan, to emit more vertices than were declared is undefined. */
static void emit_vertex(spv_emitter *e, unsigned stream)
{
    spv_module *m = &e->module;
    spv_id word = spv_vector_type(e, KIND_UINT, 1);
    if (!e->emitted_vertices)
        e->emitted_vertices = spv_variable(m, SpvStorageClassFunction, word, spv_uint(e, 0));
    spv_id count = spv_compute(m, SpvOpLoad, word, WORDS(e->emitted_vertices));
    spv_id limit = spv_uint(e, e->shader->layout.max_vertices);
    spv_id after =
        spv_begin_if(e, spv_compute(m, SpvOpULessThan, spv_scalar_type(e, KIND_UINT, 1), WORDS(count, limit)));
    spv_write_outputs(e, stream);
    emit_on_stream(e, stream, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    spv_id next_count = spv_compute(m, SpvOpIAdd, word, WORDS(count, spv_uint(e, 1)));
    spv_do(m, SpvOpStore, WORDS(e->emitted_vertices, next_count));
    spv_end_if(e, after);
}

bool spv_emit_output(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_STORE_OUTPUT:
        e->outputs[instr->io.slot][instr->io.component] = instr->sources[0];
        return true;
    case NIR_OP_EMIT_VERTEX:
        emit_vertex(e, instr->immediates[0]);
        return true;
    case NIR_OP_END_PRIMITIVE:
        emit_on_stream(e, instr->immediates[0], SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
        return true;
    default:
        return false;
    }
}
