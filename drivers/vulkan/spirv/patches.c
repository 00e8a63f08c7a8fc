/* A control shader's outputs, which are memory, and the inputs that an evaluation shader has once for each patch. */
#include "drivers/vulkan/spirv/emitter.h"

#define OUTER_LEVELS 4
#define INNER_LEVELS 2
#define LEVEL_SLOTS (BIT64(PATCH_TESS_LEVEL_OUTER) | BIT64(PATCH_TESS_LEVEL_INNER))

static bool is_control(const spv_emitter *e)
{
    return e->shader->stage == STAGE_TESS_CONTROL;
}

static SpvStorageClass storage_of(const spv_emitter *e)
{
    return is_control(e) ? SpvStorageClassOutput : SpvStorageClassInput;
}

static const vk_interface *patch_interface(const spv_emitter *e)
{
    return is_control(e) ? &e->key->next : &e->code.inputs;
}

uint64_t spv_located_patch_outputs(const spv_emitter *e)
{
    return e->shader->usage.patch_output_slots & ~LEVEL_SLOTS;
}

/* Those that the evaluation shader reads come first, so that both stages count them alike. */
static unsigned patch_index(const spv_emitter *e, unsigned slot)
{
    uint64_t passed = (uint64_t)patch_interface(e)->patch_slots << PATCH_GENERIC0;
    if (passed & BIT64(slot))
        return __builtin_popcountll(passed & low_bits(slot));
    uint64_t kept = spv_located_patch_outputs(e) & ~passed;
    return __builtin_popcountll(passed) + __builtin_popcountll(kept & low_bits(slot));
}

/*
 * The patch's locations follow those that the vertices pass on. GL allows more of both than Vulkan has locations, and
 * they then start again from 0. Current validators allow that, though the specification's text makes no exception.
 */
static unsigned patch_location(const spv_emitter *e, unsigned slot)
{
    unsigned limit = e->features->patch_components / SLOT_COMPONENTS;
    return (spv_interface_locations(patch_interface(e)) + patch_index(e, slot)) % limit;
}

/* Those that the next stage does not read go after the patch's, if there is room. */
static unsigned vertex_location(const spv_emitter *e, unsigned index)
{
    unsigned limit = e->features->stage_limits[STAGE_TESS_CONTROL].output_components / SLOT_COMPONENTS;
    unsigned patch_count = __builtin_popcountll(spv_located_patch_outputs(e));
    bool is_passed = index < spv_interface_locations(&e->key->next);
    return is_passed || spv_interface_locations(&e->control_layout) + patch_count > limit ? index : index + patch_count;
}

/* Of a slot of the vertices, or of the patch. Only built-ins are floats. */
static spv_kind kind_of_access(const nir_instr *access)
{
    if (access->op == NIR_OP_LOAD_VERTEX_OUTPUT || access->op == NIR_OP_STORE_VERTEX_OUTPUT)
        return access->io.slot == VARYING_POSITION ? KIND_FLOAT : KIND_UINT;
    return LEVEL_SLOTS & BIT64(access->io.slot) ? KIND_FLOAT : KIND_UINT;
}

static spv_id patch_variable(spv_emitter *e, unsigned slot)
{
    spv_id *variable = &e->patch_variables[slot];
    if (*variable)
        return *variable;
    spv_id scalar = spv_vector_type(e, KIND_FLOAT, 1);
    if (slot == PATCH_TESS_LEVEL_OUTER) {
        *variable = spv_builtin(e, storage_of(e), SpvBuiltInTessLevelOuter, spv_array_type(e, scalar, OUTER_LEVELS));
    } else if (slot == PATCH_TESS_LEVEL_INNER) {
        *variable = spv_builtin(e, storage_of(e), SpvBuiltInTessLevelInner, spv_array_type(e, scalar, INNER_LEVELS));
    } else {
        spv_id type = spv_vector_type(e, KIND_UINT, SLOT_COMPONENTS);
        *variable = spv_located_variable(e, storage_of(e), type, patch_location(e, slot));
    }
    spv_decorate(&e->module, *variable, SpvDecorationPatch, NO_WORDS);
    return *variable;
}

static spv_id patch_pointer(spv_emitter *e, const nir_instr *access)
{
    nir_io io = access->io;
    unsigned component = io.slot == PATCH_TESS_LEVEL_INNER ? MIN(io.component, INNER_LEVELS - 1) : io.component;
    return spv_part(e, storage_of(e), spv_vector_type(e, kind_of_access(access), 1),
                    WORDS(patch_variable(e, io.slot), spv_uint(e, component)));
}

static spv_id vertex_output_type(spv_emitter *e, spv_kind kind, unsigned width)
{
    return spv_array_type(e, spv_vector_type(e, kind, width), e->shader->layout.tess_vertices);
}

static spv_id vertex_output_pointer(spv_emitter *e, nir_io io, const nir_value *vertex)
{
    const SpvStorageClass storage = SpvStorageClassOutput;
    bool is_own = vertex->instr->op == NIR_OP_LOAD_SYSTEM_VALUE && vertex->instr->io.slot == SYSTEM_INVOCATION_ID;
    spv_id index =
        is_own ? spv_get(e, vertex, KIND_UINT) : spv_get_index(e, vertex, e->shader->layout.tess_vertices - 1);
    if (io.slot == VARYING_POSITION) {
        spv_id variable =
            spv_builtin(e, storage, SpvBuiltInPosition, vertex_output_type(e, KIND_FLOAT, SLOT_COMPONENTS));
        spv_id component = spv_uint(e, io.component);
        return spv_part(e, storage, spv_vector_type(e, KIND_FLOAT, 1), WORDS(variable, index, component));
    }
    unsigned place = spv_find_place(&e->control_layout, ALL_LOCATIONS, io);
    return spv_place_pointer(e, storage, &e->control_layout, place, e->control_outputs[place / SLOT_COMPONENTS], index);
}

void spv_declare_control_outputs(spv_emitter *e)
{
    uint8_t kept[SHADER_MAX_SLOTS] = {0};
    bits_foreach (slot, e->shader->usage.output_slots) {
        bits_foreach (component, e->shader->usage.outputs[slot]) {
            if (spv_find_place(&e->key->next, ALL_LOCATIONS, (nir_io){.slot = slot, .component = component}) ==
                NO_PLACE)
                kept[slot] |= BIT(component);
        }
    }
    e->control_layout = e->key->next;
    spv_add_varyings(&e->control_layout, kept);
    for (unsigned i = 0; i < spv_interface_locations(&e->control_layout); i++) {
        spv_id type = vertex_output_type(e, KIND_UINT, spv_location_width(&e->control_layout, i));
        e->control_outputs[i] = spv_located_variable(e, SpvStorageClassOutput, type, vertex_location(e, i));
    }
}

static void load(spv_emitter *e, const nir_instr *instr, spv_id pointer)
{
    spv_kind kind = kind_of_access(instr);
    spv_set(e, instr->results, kind, spv_compute(&e->module, SpvOpLoad, spv_vector_type(e, kind, 1), WORDS(pointer)));
}

static void store(spv_emitter *e, const nir_instr *instr, spv_id pointer)
{
    spv_do(&e->module, SpvOpStore, WORDS(pointer, spv_get(e, instr->sources[0], kind_of_access(instr))));
}

bool spv_emit_patch_access(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_PATCH_INPUT:
    case NIR_OP_LOAD_PATCH_OUTPUT:
        load(e, instr, patch_pointer(e, instr));
        return true;
    case NIR_OP_STORE_PATCH_OUTPUT:
        store(e, instr, patch_pointer(e, instr));
        return true;
    case NIR_OP_LOAD_VERTEX_OUTPUT:
        load(e, instr, vertex_output_pointer(e, instr->io, instr->sources[0]));
        return true;
    case NIR_OP_STORE_VERTEX_OUTPUT:
        store(e, instr, vertex_output_pointer(e, instr->io, instr->sources[1]));
        return true;
    default:
        return false;
    }
}
