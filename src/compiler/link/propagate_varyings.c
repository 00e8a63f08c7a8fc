/* Keeps out of a stage's interface the outputs that its reader can do without: constants, and copies of others. */
#include "compiler/link/interface.h"

static unsigned generic_index(nir_io io)
{
    return (io.slot - VARYING_GENERIC0) * SLOT_COMPONENTS + io.component;
}

static const nir_instr *find_equal_store(nir_instr *const *stores, unsigned index)
{
    const nir_instr *store = stores[index];
    for (unsigned i = 0; i < index; i++) {
        if (stores[i] && stores[i]->sources[0] == store->sources[0] &&
            stores[i]->io.interpolation == store->io.interpolation &&
            stores[i]->io.interpolation_point == store->io.interpolation_point)
            return stores[i];
    }
    return NULL;
}

static void propagate_scalar(interface_scalar *scalar, nir_instr **stores)
{
    unsigned index = generic_index(scalar->io);
    nir_instr *store = stores[index];
    if (nir_is_constant(store->sources[0])) {
        scalar->constant = store->sources[0];
    } else {
        const nir_instr *equal = find_equal_store(stores, index);
        if (!equal)
            return;
        scalar->io = equal->io;
    }
    nir_instr_remove(store);
    stores[index] = NULL;
}

static void propagate_stored_outputs(link_stage *stage)
{
    nir_instr **stores = ARENA_NEW_ARRAY(&stage->linker->scratch, nir_instr *, GENERIC_COMPONENTS);
    nir_foreach_instr (instr, stage->shader->entry->body) {
        if (instr->op == NIR_OP_STORE_OUTPUT && instr->io.slot >= VARYING_GENERIC0)
            stores[generic_index(instr->io)] = instr;
    }

    array_foreach (item, &stage->outputs) {
        if ((*item)->variable->is_builtin)
            continue;
        interface_foreach_scalar (scalar, *item) {
            if (scalar->is_live && !scalar->is_recorded && !scalar->is_wide)
                propagate_scalar(scalar, stores);
        }
    }
}

/* What a control shader stores in one component, at any time and for any vertex. */
typedef struct control_output {
    const nir_value *value;
    bool varies;
    /* Some store is outside all control flow. */
    bool is_always_stored;
    bool is_propagated;
} control_output;

typedef struct control_outputs {
    control_output of_vertex[GENERIC_COMPONENTS];
    control_output of_patch[GENERIC_COMPONENTS];
} control_outputs;

/* NULL unless the instruction loads or stores one of the program's own outputs. */
static control_output *accessed_output(control_outputs *outputs, const nir_instr *instr)
{
    bool is_of_vertex = instr->op == NIR_OP_LOAD_VERTEX_OUTPUT || instr->op == NIR_OP_STORE_VERTEX_OUTPUT;
    bool is_of_patch = instr->op == NIR_OP_LOAD_PATCH_OUTPUT || instr->op == NIR_OP_STORE_PATCH_OUTPUT;
    if ((!is_of_vertex && !is_of_patch) || instr->io.slot < VARYING_GENERIC0)
        return NULL;
    return &(is_of_patch ? outputs->of_patch : outputs->of_vertex)[generic_index(instr->io)];
}

static bool note_control_store(UNUSED nir_builder *b, nir_instr *instr, void *outputs)
{
    control_output *output = accessed_output(outputs, instr);
    if (!output || instr->result_count)
        return false;
    const nir_value *value = instr->sources[0];
    if (!nir_is_constant(value) || (output->value && output->value->instr->constant != value->instr->constant))
        output->varies = true;
    else
        output->value = value;
    return false;
}

static bool remove_control_access(nir_builder *b, nir_instr *instr, void *outputs)
{
    const control_output *output = accessed_output(outputs, instr);
    if (!output || !output->is_propagated)
        return false;
    nir_value *constant = instr->result_count ? nir_imm(b, output->value->instr->constant, 32) : NULL;
    nir_replace_instr(instr, &constant);
    return true;
}

/* An output is undefined until it is stored, so one that is sure to get one constant may hold it from the start. */
static void propagate_control_outputs(link_stage *stage)
{
    control_outputs *outputs = ARENA_NEW(&stage->linker->scratch, control_outputs);
    nir_visit_instrs(stage->shader, note_control_store, outputs);
    nir_foreach_instr (instr, stage->shader->entry->body) {
        control_output *output = accessed_output(outputs, instr);
        if (output && !instr->result_count)
            output->is_always_stored = true;
    }

    array_foreach (item, &stage->outputs) {
        if ((*item)->variable->is_builtin)
            continue;
        control_output *components = (*item)->is_patch ? outputs->of_patch : outputs->of_vertex;
        interface_foreach_scalar (scalar, *item) {
            if (!scalar->is_live || scalar->is_recorded || scalar->is_wide)
                continue;
            control_output *output = &components[generic_index(scalar->io)];
            output->is_propagated = output->is_always_stored && !output->varies;
            scalar->constant = output->is_propagated ? output->value : NULL;
        }
    }
    stage->has_new_constants |= nir_visit_instrs(stage->shader, remove_control_access, outputs);
}

void link_propagate_varyings(link_stage *stage)
{
    if (stage->stage == STAGE_TESS_CONTROL)
        propagate_control_outputs(stage);
    else
        propagate_stored_outputs(stage);
}
