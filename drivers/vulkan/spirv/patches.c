/* A control shader's outputs, which are memory, and the inputs that an evaluation shader has once for each patch. */
#include "drivers/vulkan/spirv/emitter.h"

#define OUTER_LEVELS 4
#define INNER_LEVELS 2
/* So many locations every device with GL's limits has. */
#define COMMON_LOCATIONS 32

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

/* Those that the evaluation shader reads come first, so that both stages count them alike. */
static unsigned patch_index(const spv_emitter *e, unsigned slot)
{
    uint64_t passed = (uint64_t)patch_interface(e)->patch_slots << PATCH_GENERIC0;
    if (passed & BIT64(slot))
        return __builtin_popcountll(passed & low_bits(slot));
    uint64_t levels = BIT64(PATCH_TESS_LEVEL_OUTER) | BIT64(PATCH_TESS_LEVEL_INNER);
    uint64_t kept = e->shader->usage.patch_output_slots & ~passed & ~levels;
    return __builtin_popcountll(passed) + __builtin_popcountll(kept & low_bits(slot));
}

/* They follow those of the vertices. Where both cannot fit, they have numbers of their own, as their limits do. */
static unsigned first_patch_location(const vk_interface *interface)
{
    unsigned count = spv_interface_locations(interface);
    return count + __builtin_popcount(interface->patch_slots) <= COMMON_LOCATIONS ? count : 0;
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
        unsigned location = first_patch_location(patch_interface(e)) + patch_index(e, slot);
        *variable = spv_located_variable(e, storage_of(e), spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS), location);
    }
    spv_decorate(&e->module, *variable, SpvDecorationPatch, NO_WORDS);
    return *variable;
}

static spv_id patch_pointer(spv_emitter *e, nir_io io)
{
    unsigned component = io.slot == PATCH_TESS_LEVEL_INNER ? MIN(io.component, INNER_LEVELS - 1) : io.component;
    return spv_part(e, storage_of(e), spv_vector_type(e, KIND_FLOAT, 1),
                    WORDS(patch_variable(e, io.slot), spv_uint(e, component)));
}

static spv_id vertex_output_type(spv_emitter *e)
{
    return spv_array_type(e, spv_vector_type(e, KIND_FLOAT, SLOT_COMPONENTS), e->shader->layout.tess_vertices);
}

/* Those that the next stage does not read go after the patch's. */
static spv_id vertex_output_variable(spv_emitter *e, unsigned index)
{
    if (e->control_outputs[index])
        return e->control_outputs[index];
    const vk_interface *next = &e->key->next;
    unsigned location = index;
    if (index >= spv_interface_locations(next)) {
        uint64_t levels = BIT64(PATCH_TESS_LEVEL_OUTER) | BIT64(PATCH_TESS_LEVEL_INNER);
        location += __builtin_popcountll(e->shader->usage.patch_output_slots & ~levels);
    }
    e->control_outputs[index] = spv_located_variable(e, SpvStorageClassOutput, vertex_output_type(e), location);
    return e->control_outputs[index];
}

static spv_id vertex_output_pointer(spv_emitter *e, nir_io io, const nir_value *vertex)
{
    spv_id variable;
    unsigned component = io.component;
    if (io.slot == VARYING_POSITION) {
        variable = spv_builtin(e, SpvStorageClassOutput, SpvBuiltInPosition, vertex_output_type(e));
    } else {
        unsigned place = spv_interface_place(&e->control_layout, io.slot, io.component);
        variable = vertex_output_variable(e, place / SLOT_COMPONENTS);
        component = place % SLOT_COMPONENTS;
    }
    bool is_own = vertex->instr->op == NIR_OP_LOAD_SYSTEM_VALUE && vertex->instr->io.slot == SYSTEM_INVOCATION_ID;
    spv_id index =
        is_own ? spv_get(e, vertex, KIND_UINT) : spv_get_index(e, vertex, e->shader->layout.tess_vertices - 1);
    return spv_part(e, SpvStorageClassOutput, spv_vector_type(e, KIND_FLOAT, 1),
                    WORDS(variable, index, spv_uint(e, component)));
}

void spv_declare_control_outputs(spv_emitter *e)
{
    e->control_layout = e->key->next;
}

static void load(spv_emitter *e, const nir_instr *instr, spv_id pointer)
{
    spv_id value = spv_compute(&e->module, SpvOpLoad, spv_vector_type(e, KIND_FLOAT, 1), WORDS(pointer));
    spv_set(e, instr->results, KIND_FLOAT, value);
}

static void store(spv_emitter *e, const nir_instr *instr, spv_id pointer)
{
    spv_do(&e->module, SpvOpStore, WORDS(pointer, spv_get(e, instr->sources[0], KIND_FLOAT)));
}

bool spv_emit_patch_access(spv_emitter *e, const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_PATCH_INPUT:
    case NIR_OP_LOAD_PATCH_OUTPUT:
        load(e, instr, patch_pointer(e, instr->io));
        return true;
    case NIR_OP_STORE_PATCH_OUTPUT:
        store(e, instr, patch_pointer(e, instr->io));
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
