/*
 * Lays out and reads a stage's inputs. Between stages every location is a vec4, into which the components that are read
 * are packed, whatever their slots. Only the position passes as a built-in.
 */
#include "drivers/vulkan/spirv/emitter.h"
#include "drivers/vulkan/spirv/lower.h"
#include "pipe/primitive.h"

#define MAX_PLACES (VK_MAX_LOCATIONS * SLOT_COMPONENTS)

static noreturn void fail_for_locations(void)
{
    arena_fail("its varyings need too many locations");
}

unsigned spv_interface_place(vk_interface *interface, unsigned slot, unsigned component)
{
    unsigned varying = slot * SLOT_COMPONENTS + component;
    for (unsigned place = 0; place < MAX_PLACES; place++) {
        uint8_t *entry = &interface->varyings[place / SLOT_COMPONENTS][place % SLOT_COMPONENTS];
        if (!*entry)
            *entry = varying;
        if (*entry == varying)
            return place;
    }
    fail_for_locations();
}

unsigned spv_interface_locations(const vk_interface *interface)
{
    unsigned count = 0;
    while (count < VK_MAX_LOCATIONS && interface->varyings[count][0])
        count++;
    return count;
}

spv_id spv_located_variable(spv_emitter *e, SpvStorageClass storage, spv_id type, unsigned location)
{
    spv_id variable = spv_variable(&e->module, storage, type, 0);
    spv_decorate(&e->module, variable, SpvDecorationLocation, WORDS(location));
    return variable;
}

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

static spv_id per_vertex_type(spv_emitter *e)
{
    return spv_array_type(e, spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS), input_vertex_count(e->shader));
}

static void declare_per_vertex_inputs(spv_emitter *e)
{
    const nir_usage *usage = &e->shader->usage;
    vk_interface *interface = &e->code.inputs;
    interface->reads_position = usage->inputs[VARYING_POSITION];
    interface->patch_slots = usage->patch_input_slots >> PATCH_GENERIC0;
    bits_foreach (slot, usage->input_slots & ~BIT64(VARYING_POSITION)) {
        bits_foreach (component, usage->inputs[slot])
            spv_interface_place(interface, slot, component);
    }
    for (unsigned location = 0; location < spv_interface_locations(interface); location++)
        e->inputs[location] = spv_located_variable(e, SpvStorageClassInput, per_vertex_type(e), location);
}

static void load_per_vertex_input(spv_emitter *e, const nir_instr *load)
{
    spv_id variable;
    unsigned component = load->io.component;
    if (load->io.slot == VARYING_POSITION) {
        variable = spv_builtin(e, SpvStorageClassInput, SpvBuiltInPosition, per_vertex_type(e));
    } else {
        unsigned place = spv_interface_place(&e->code.inputs, load->io.slot, component);
        variable = e->inputs[place / SLOT_COMPONENTS];
        component = place % SLOT_COMPONENTS;
    }
    spv_id vertex = spv_get_index(e, load->sources[0], input_vertex_count(e->shader) - 1);
    spv_id value = spv_load_part(e, SpvStorageClassInput, KIND_FLOAT, WORDS(variable, vertex, spv_uint(e, component)));
    spv_set(e, load->results, KIND_FLOAT, value);
}

static void declare_fragment_location(spv_emitter *e, unsigned location, nir_io io)
{
    spv_module *m = &e->module;
    spv_id type = spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS);
    spv_id variable = spv_located_variable(e, SpvStorageClassInput, type, location);
    e->inputs[location] = variable;
    e->input_interpolations[location] = io;
    if (io.interpolation == INTERPOLATE_FLAT)
        spv_decorate(m, variable, SpvDecorationFlat, NO_WORDS);
    if (io.interpolation == INTERPOLATE_NOPERSPECTIVE)
        spv_decorate(m, variable, SpvDecorationNoPerspective, NO_WORDS);
    if (io.interpolation_point == INTERPOLATE_AT_CENTROID)
        spv_decorate(m, variable, SpvDecorationCentroid, NO_WORDS);
    if (io.interpolation_point == INTERPOLATE_AT_SAMPLE) {
        spv_capability(m, SpvCapabilitySampleRateShading);
        spv_decorate(m, variable, SpvDecorationSample, NO_WORDS);
    }
}

/* A location has one interpolation, where in NIR each component has its own. */
static unsigned fragment_place(spv_emitter *e, nir_io io)
{
    unsigned varying = io.slot * SLOT_COMPONENTS + io.component;
    for (unsigned place = 0; place < MAX_PLACES; place++) {
        unsigned location = place / SLOT_COMPONENTS;
        if (!e->inputs[location])
            declare_fragment_location(e, location, io);
        const nir_io *shared = &e->input_interpolations[location];
        if (shared->interpolation != io.interpolation || shared->interpolation_point != io.interpolation_point)
            continue;
        uint8_t *entry = &e->code.inputs.varyings[location][place % SLOT_COMPONENTS];
        if (!*entry)
            *entry = varying;
        if (*entry == varying)
            return place;
    }
    fail_for_locations();
}

static void load_fragment_input(spv_emitter *e, const nir_instr *load)
{
    const vk_fragment_key *key = &e->key->fragment;
    spv_kind kind = KIND_FLOAT;
    spv_id value;
    if (load->io.slot == VARYING_POINT_COORD && key->point_coord != VK_POINT_COORD_NONE) {
        spv_id variable = spv_builtin(e, SpvStorageClassInput, SpvBuiltInPointCoord, spv_vector_type(e, kind, 2));
        value = spv_load_part(e, SpvStorageClassInput, kind, WORDS(variable, spv_uint(e, load->io.component)));
    } else if (load->io.slot == VARYING_PRIMITIVE_ID && !key->follows_geometry && e->features->geometry) {
        kind = KIND_UINT;
        spv_capability(&e->module, SpvCapabilityGeometry);
        spv_id variable = spv_builtin(e, SpvStorageClassInput, SpvBuiltInPrimitiveId, spv_vector_type(e, kind, 1));
        value = spv_load_part(e, SpvStorageClassInput, kind, WORDS(variable));
    } else {
        e->code.has_flat_inputs |= load->io.interpolation == INTERPOLATE_FLAT && load->io.slot != GIVEN_POSITION_SLOT;
        unsigned place = fragment_place(e, load->io);
        spv_id component = spv_uint(e, place % SLOT_COMPONENTS);
        value = spv_load_part(e, SpvStorageClassInput, kind, WORDS(e->inputs[place / SLOT_COMPONENTS], component));
    }
    spv_set(e, load->results, kind, value);
}

/* By now the first source is a load of a varying that is not flat. */
static void interpolate(spv_emitter *e, const nir_instr *instr)
{
    spv_module *m = &e->module;
    spv_capability(m, SpvCapabilityInterpolationFunction);
    unsigned place = fragment_place(e, instr->sources[0]->instr->io);
    spv_id variable = e->inputs[place / SLOT_COMPONENTS];
    spv_id type = spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS);
    spv_id vector;
    if (instr->op == NIR_OP_INTERPOLATE_AT_CENTROID) {
        vector = spv_compute_glsl(m, GLSLstd450InterpolateAtCentroid, type, WORDS(variable));
    } else if (instr->op == NIR_OP_INTERPOLATE_AT_SAMPLE) {
        spv_id sample = spv_get_index(e, instr->sources[1], MAX(e->key->fragment.samples, 1) - 1);
        vector = spv_compute_glsl(m, GLSLstd450InterpolateAtSample, type, WORDS(variable, sample));
    } else {
        spv_id offset = spv_get_vector(e, &instr->sources[1], 2, KIND_FLOAT);
        vector = spv_compute_glsl(m, GLSLstd450InterpolateAtOffset, type, WORDS(variable, offset));
    }
    spv_id scalar = spv_vector_type(e, KIND_FLOAT, 1);
    spv_id value = spv_compute(m, SpvOpCompositeExtract, scalar, WORDS(vector, place % SLOT_COMPONENTS));
    spv_set(e, instr->results, KIND_FLOAT, value);
}

void spv_declare_inputs(spv_emitter *e)
{
    if (e->shader->stage == STAGE_VERTEX)
        declare_attributes(e);
    else if (e->shader->stage < STAGE_FRAGMENT)
        declare_per_vertex_inputs(e);
}

bool spv_emit_input(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_INPUT:
        (e->shader->stage == STAGE_VERTEX ? load_attribute : load_fragment_input)(e, instr);
        return true;
    case NIR_OP_LOAD_VERTEX_INPUT:
    case NIR_OP_LOAD_INDEXED_INPUT:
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
