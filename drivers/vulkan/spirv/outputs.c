/*
 * Writes the vertices of a vertex, evaluation or geometry shader: to the locations that the next stage reads, and to
 * transform feedback. A location that is recorded as it is serves both; the rest is recorded from further locations.
 */
#include "drivers/vulkan/spirv/emitter.h"

/* Of the locations that only transform feedback reads. Each has one stream. */
typedef struct spare_place {
    unsigned location;
    unsigned component;
    unsigned stream;
} spare_place;

/* The outputs from `first` on that follow one another in their target. */
static spv_output_run find_run(const pipe_stream_layout *layout, uint32_t first)
{
    const pipe_stream_output *outputs = &layout->outputs[first];
    spv_output_run run = {.stream = outputs->stream};
    while (run.count < SLOT_COMPONENTS && first + run.count < layout->count) {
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

/* One of the first `count` runs that holds these outputs and is not yet recorded, or NULL. */
static const spv_output_run *take_equal_run(const spv_emitter *e, const spv_output_run *wanted, unsigned count,
                                            uint64_t *taken)
{
    if (wanted->count != SLOT_COMPONENTS || wanted->stream || memchr(wanted->outputs, 0, SLOT_COMPONENTS))
        return NULL;
    bits_foreach (i, low_bits(count) & ~*taken) {
        const spv_output_run *run = &e->output_runs.items[i];
        if (memcmp(run->outputs, wanted->outputs, SLOT_COMPONENTS) == 0) {
            *taken |= BIT64(i);
            return run;
        }
    }
    return NULL;
}

/* Mixed interpolations and transform feedback can take a program within GL's limits past the device's. */
static spv_id declare_output(spv_emitter *e, spv_id type, unsigned location)
{
    if (location >= e->features->output_locations[e->shader->stage])
        arena_fail("its outputs need more locations than the device has");
    return spv_located_variable(e, SpvStorageClassOutput, type, location);
}

static spv_id add_spare_run(spv_emitter *e, spv_output_run run, spare_place *place)
{
    if (place->component && (place->component + run.count > SLOT_COMPONENTS || place->stream != run.stream)) {
        place->location++;
        place->component = 0;
    }
    spv_id type = spv_vector_type(e, KIND_FLOAT, run.count);
    run.variable = declare_output(e, type, place->location);
    if (place->component)
        spv_decorate(&e->module, run.variable, SpvDecorationComponent, WORDS(place->component));
    place->component += run.count;
    place->stream = run.stream;
    array_push(e->module.pool, &e->output_runs, run);
    return run.variable;
}

static void declare_recorded_outputs(spv_emitter *e)
{
    const pipe_stream_layout *layout = e->stream_layout;
    spv_capability(&e->module, SpvCapabilityTransformFeedback);
    spv_mode(&e->module, SpvExecutionModeXfb, NO_WORDS);
    unsigned passed_count = e->output_runs.count;
    spare_place spare = {.location = passed_count};
    uint64_t taken = 0;
    for (uint32_t first = 0; first < layout->count;) {
        spv_output_run run = find_run(layout, first);
        const spv_output_run *passed = take_equal_run(e, &run, passed_count, &taken);
        record_variable(e, passed ? passed->variable : add_spare_run(e, run, &spare), &layout->outputs[first]);
        first += run.count;
    }
}

void spv_declare_outputs(spv_emitter *e)
{
    const vk_interface *next = &e->key->next;
    spv_id type = spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS);
    for (unsigned location = 0; location < spv_interface_locations(next); location++) {
        spv_output_run run = {
            .variable = declare_output(e, type, location),
            .count = SLOT_COMPONENTS,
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
    uint32_t one = kind == KIND_FLOAT ? float_to_bits(1) : 1;
    return spv_literal(e, kind, WORD_BITS, component == 3 || is_line_edge ? one : 0);
}

static void write_run(spv_emitter *e, const spv_output_run *run)
{
    spv_id components[SLOT_COMPONENTS];
    for (unsigned i = 0; i < run->count; i++)
        components[i] =
            spv_get_output(e, run->outputs[i] / SLOT_COMPONENTS, run->outputs[i] % SLOT_COMPONENTS, KIND_FLOAT);
    spv_do(&e->module, SpvOpStore, WORDS(run->variable, spv_join(e, KIND_FLOAT, components, run->count)));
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

bool spv_emit_output(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_STORE_OUTPUT:
        e->outputs[instr->io.slot][instr->io.component] = instr->sources[0];
        return true;
    case NIR_OP_EMIT_VERTEX:
        spv_write_outputs(e, instr->immediates[0]);
        if (e->shader->layout.max_vertices > 0)
            emit_on_stream(e, instr->immediates[0], SpvOpEmitVertex, SpvOpEmitStreamVertex);
        return true;
    case NIR_OP_END_PRIMITIVE:
        emit_on_stream(e, instr->immediates[0], SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
        return true;
    default:
        return false;
    }
}
