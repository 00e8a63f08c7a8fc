/* Lays out and reads a stage's inputs. */
#include "compiler/nir/nir_builder.h"
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"
#include "pipe/primitive.h"

/* For each way to interpolate, a mask of components for each slot. */
typedef struct fragment_survey {
    const spv_emitter *emitter;
    uint8_t read[INTERPOLATION_MODES][INTERPOLATION_POINTS][SHADER_MAX_SLOTS];
} fragment_survey;

static unsigned attribute_location(const spv_emitter *e, unsigned slot)
{
    return __builtin_popcount(e->code.attributes & low_bits(slot));
}

static void declare_attributes(spv_emitter *e)
{
    e->code.attributes = (uint32_t)e->shader->usage.input_slots;
    bits_foreach (slot, e->code.attributes) {
        spv_id type = spv_vector_type(e, spv_kind_of_format(e->key->vertex.formats[slot]), SLOT_COMPONENTS);
        unsigned location = attribute_location(e, slot);
        e->inputs[location] = spv_located_variable(e, SpvStorageClassInput, type, location);
    }
}

static void load_attribute(spv_emitter *e, const nir_instr *load)
{
    spv_kind kind = spv_kind_of_format(e->key->vertex.formats[load->io.slot]);
    spv_id variable = e->inputs[attribute_location(e, load->io.slot)];
    spv_id component = spv_uint(e, load->io.component);
    spv_set(e, load->results, kind, spv_load_part(e, SpvStorageClassInput, kind, WORDS(variable, component)));
}

static unsigned input_vertex_count(const nir_shader *shader)
{
    if (shader->stage != STAGE_GEOMETRY)
        return PIPE_MAX_PATCH_VERTICES;
    return primitive_shape_of(shader->layout.input_primitive).first_elements;
}

static void declare_per_vertex_inputs(spv_emitter *e)
{
    const nir_usage *usage = &e->shader->usage;
    vk_interface *interface = &e->code.inputs;
    interface->reads_position = usage->inputs[VARYING_POSITION];
    interface->patch_slots = usage->patch_input_slots >> PATCH_GENERIC0;
    uint32_t locations = spv_add_varyings(interface, usage->inputs);
    unsigned vertex_count = input_vertex_count(e->shader);
    bits_foreach (location, locations)
        e->inputs[location] = spv_declare_location(e, SpvStorageClassInput, interface, location, vertex_count);
}

/* `vertex` is 0 in a fragment shader. */
static void load_place(spv_emitter *e, const nir_instr *load, unsigned place, spv_id vertex)
{
    unsigned location = place / SLOT_COMPONENTS;
    spv_kind kind = spv_location_kind(&e->code.inputs, location);
    spv_id pointer = spv_place_pointer(e, SpvStorageClassInput, &e->code.inputs, place, e->inputs[location], vertex);
    spv_set(e, load->results, kind, spv_load_part(e, SpvStorageClassInput, kind, WORDS(pointer)));
}

static void load_per_vertex_input(spv_emitter *e, const nir_instr *load)
{
    unsigned vertex_count = input_vertex_count(e->shader);
    spv_id vertex = spv_get_index(e, load->sources[0], vertex_count - 1);
    if (load->io.slot != VARYING_POSITION) {
        load_place(e, load, spv_find_place(&e->code.inputs, ALL_LOCATIONS, load->io), vertex);
        return;
    }
    spv_id type = spv_array_type(e, spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS), vertex_count);
    spv_id variable = spv_builtin(e, SpvStorageClassInput, SpvBuiltInPosition, type);
    spv_id component = spv_uint(e, load->io.component);
    spv_set(e, load->results, KIND_FLOAT,
            spv_load_part(e, SpvStorageClassInput, KIND_FLOAT, WORDS(variable, vertex, component)));
}

static bool is_fragment_builtin(const spv_emitter *e, nir_io io)
{
    const vk_fragment_key *key = &e->key->fragment;
    if (io.slot == VARYING_POINT_COORD)
        return key->point_coord != VK_POINT_COORD_NONE;
    return io.slot == VARYING_PRIMITIVE_ID && !key->follows_geometry && e->features->geometry;
}

static bool note_fragment_input(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    fragment_survey *survey = data;
    if (instr->op != NIR_OP_LOAD_INPUT || is_fragment_builtin(survey->emitter, instr->io))
        return false;
    nir_io io = instr->io;
    survey->read[io.interpolation][io.interpolation_point][io.slot] |= BIT(io.component);
    return false;
}

static void declare_fragment_location(spv_emitter *e, unsigned location, interpolation_mode mode,
                                      interpolation_point point)
{
    spv_module *m = &e->module;
    if (mode != INTERPOLATE_FLAT)
        e->code.inputs.interpolated_locations |= BIT(location);
    spv_id variable = spv_declare_location(e, SpvStorageClassInput, &e->code.inputs, location, 0);
    e->inputs[location] = variable;
    if (mode == INTERPOLATE_FLAT)
        spv_decorate(m, variable, SpvDecorationFlat, NO_WORDS);
    if (mode == INTERPOLATE_NOPERSPECTIVE)
        spv_decorate(m, variable, SpvDecorationNoPerspective, NO_WORDS);
    if (point == INTERPOLATE_AT_CENTROID)
        spv_decorate(m, variable, SpvDecorationCentroid, NO_WORDS);
    if (point == INTERPOLATE_AT_SAMPLE) {
        spv_capability(m, SpvCapabilitySampleRateShading);
        spv_decorate(m, variable, SpvDecorationSample, NO_WORDS);
    }
}

/* A location has one interpolation, where in NIR each component has its own. */
static void declare_fragment_inputs(spv_emitter *e)
{
    fragment_survey survey = {.emitter = e};
    nir_visit_instrs(e->shader, note_fragment_input, &survey);
    for (interpolation_mode mode = 0; mode < INTERPOLATION_MODES; mode++) {
        for (interpolation_point point = 0; point < INTERPOLATION_POINTS; point++) {
            e->fragment_locations[mode][point] = spv_add_varyings(&e->code.inputs, survey.read[mode][point]);
            bits_foreach (location, e->fragment_locations[mode][point])
                declare_fragment_location(e, location, mode, point);
        }
    }
}

static unsigned fragment_place(const spv_emitter *e, nir_io io)
{
    return spv_find_place(&e->code.inputs, e->fragment_locations[io.interpolation][io.interpolation_point], io);
}

static void load_fragment_input(spv_emitter *e, const nir_instr *load)
{
    const SpvStorageClass storage = SpvStorageClassInput;
    if (!is_fragment_builtin(e, load->io)) {
        e->code.has_flat_inputs |= load->io.interpolation == INTERPOLATE_FLAT && load->io.slot != GIVEN_POSITION_SLOT;
        load_place(e, load, fragment_place(e, load->io), 0);
    } else if (load->io.slot == VARYING_POINT_COORD) {
        spv_id variable = spv_builtin(e, storage, SpvBuiltInPointCoord, spv_vector_type(e, KIND_FLOAT, 2));
        spv_id component = spv_uint(e, load->io.component);
        spv_set(e, load->results, KIND_FLOAT, spv_load_part(e, storage, KIND_FLOAT, WORDS(variable, component)));
    } else {
        spv_capability(&e->module, SpvCapabilityGeometry);
        spv_id variable = spv_builtin(e, storage, SpvBuiltInPrimitiveId, spv_vector_type(e, KIND_UINT, 1));
        spv_set(e, load->results, KIND_UINT, spv_load_part(e, storage, KIND_UINT, WORDS(variable)));
    }
}

/* GL's range includes 0.5, which a GPU that keeps four bits takes for -0.5. */
static spv_id interpolation_offset(spv_emitter *e, nir_value *const offset[2])
{
    spv_id least = spv_float(e, e->features->min_interpolation_offset);
    spv_id greatest = spv_float(e, e->features->max_interpolation_offset);
    spv_id clamped[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        clamped[axis] = spv_compute_glsl(&e->module, GLSLstd450NClamp, spv_vector_type(e, KIND_FLOAT, 1),
                                         WORDS(spv_get(e, offset[axis], KIND_FLOAT), least, greatest));
    }
    return spv_join(e, KIND_FLOAT, clamped, 2);
}

/* By now the first source is a load of a varying that is not flat. */
static void interpolate(spv_emitter *e, const nir_instr *instr)
{
    spv_module *m = &e->module;
    spv_capability(m, SpvCapabilityInterpolationFunction);
    unsigned place = fragment_place(e, instr->sources[0]->instr->io);
    spv_id variable = e->inputs[place / SLOT_COMPONENTS];
    unsigned width = spv_location_width(&e->code.inputs, place / SLOT_COMPONENTS);
    spv_id type = spv_vector_type(e, KIND_FLOAT, width);
    spv_id value;
    if (instr->op == NIR_OP_INTERPOLATE_AT_CENTROID) {
        value = spv_compute_glsl(m, GLSLstd450InterpolateAtCentroid, type, WORDS(variable));
    } else if (instr->op == NIR_OP_INTERPOLATE_AT_SAMPLE) {
        spv_id sample = spv_get_index(e, instr->sources[1], MAX(e->key->fragment.samples, 1) - 1);
        value = spv_compute_glsl(m, GLSLstd450InterpolateAtSample, type, WORDS(variable, sample));
    } else {
        spv_id offset = interpolation_offset(e, &instr->sources[1]);
        value = spv_compute_glsl(m, GLSLstd450InterpolateAtOffset, type, WORDS(variable, offset));
    }
    if (width > 1) {
        spv_id scalar = spv_vector_type(e, KIND_FLOAT, 1);
        value = spv_compute(m, SpvOpCompositeExtract, scalar, WORDS(value, place % SLOT_COMPONENTS));
    }
    spv_set(e, instr->results, KIND_FLOAT, value);
}

void spv_declare_inputs(spv_emitter *e)
{
    if (e->shader->stage == STAGE_VERTEX)
        declare_attributes(e);
    else if (e->shader->stage == STAGE_FRAGMENT)
        declare_fragment_inputs(e);
    else if (e->shader->stage != STAGE_COMPUTE)
        declare_per_vertex_inputs(e);
}

bool spv_emit_input(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_INPUT:
        (e->shader->stage == STAGE_VERTEX ? load_attribute : load_fragment_input)(e, instr);
        return true;
    case NIR_OP_LOAD_VERTEX_INPUT:
        load_per_vertex_input(e, instr);
        return true;
    case NIR_OP_INTERPOLATE_AT_CENTROID:
    case NIR_OP_INTERPOLATE_AT_SAMPLE:
    case NIR_OP_INTERPOLATE_AT_OFFSET:
        interpolate(e, instr);
        return true;
    default:
        return false;
    }
}
