/*
 * A local with a variable index would have to live in memory, where each lane gathers its own element. When the index
 * has only a few values, as for a vector or a matrix, it is cheaper to reach every element and select.
 */
#include "compiler/nir/passes/pass.h"

/* The places that one access may stand for. */
#define MAX_CHOICES 4
#define MAX_SCALAR_CHOICES 16

static bool has_variable_index(const nir_instr *deref)
{
    return deref->op == NIR_OP_DEREF_ELEMENT && !nir_is_constant(deref->sources[1]);
}

/*
 * Returns 1 for a deref with constant indices only, and 0 where selects will not do. They would drop the index of an
 * array of one element, and programs expect a uniform that they index with to be active.
 */
static uint32_t count_choices(const nir_instr *deref)
{
    uint64_t choices = 1;
    for (; deref->op != NIR_OP_DEREF_VARIABLE; deref = deref->sources[0]->instr) {
        if (!has_variable_index(deref))
            continue;
        uint32_t count = type_index_count(deref->sources[0]->instr->deref.type);
        choices = count > 1 ? MIN(choices * count, UINT32_MAX) : 0;
    }
    return choices;
}

static const nir_instr *accessed_local(const nir_instr *instr)
{
    if (instr->op != NIR_OP_LOAD_DEREF && instr->op != NIR_OP_STORE_DEREF)
        return NULL;
    const nir_instr *deref = instr->sources[0]->instr;
    return deref->deref.variable->mode == NIR_MODE_LOCAL ? deref : NULL;
}

static bool note_wide_access(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    bool *stays_in_memory = data;
    const nir_instr *deref = accessed_local(instr);
    if (!deref)
        return false;
    uint32_t choices = count_choices(deref);
    if (!choices || choices > (deref->deref.type->rows == 1 ? MAX_SCALAR_CHOICES : MAX_CHOICES))
        stays_in_memory[deref->deref.variable->index] = true;
    return false;
}

/* Rebuilds a deref with the constant indices that `choice` numbers, and narrows `is_chosen` to match. */
static nir_value *choose(nir_builder *b, nir_instr *deref, uint32_t choice, nir_value **is_chosen)
{
    if (deref->op == NIR_OP_DEREF_VARIABLE)
        return deref->results;
    nir_instr *parent = deref->sources[0]->instr;
    if (deref->op == NIR_OP_DEREF_FIELD)
        return nir_deref_field(b, choose(b, parent, choice, is_chosen), deref->deref.field);

    nir_value *index = deref->sources[1];
    if (has_variable_index(deref)) {
        uint32_t count = type_index_count(parent->deref.type);
        nir_value *constant = nir_imm_int(b, choice % count);
        bool is_last = choice % count == count - 1;
        *is_chosen = nir_iand(b, *is_chosen, is_last ? nir_uge(b, index, constant) : nir_ieq(b, index, constant));
        index = constant;
        choice /= count;
    }
    return nir_deref_element(b, choose(b, parent, choice, is_chosen), index);
}

static void store_if_chosen(nir_builder *b, const nir_instr *store, nir_value *place, nir_value *is_chosen,
                            nir_value *const *old_values)
{
    nir_value *components[NIR_MAX_COMPONENTS] = {0};
    nir_value *const *stored = store->sources + 1;
    bits_foreach (component, store->immediates[0])
        components[component] = nir_select(b, is_chosen, *stored++, old_values[component]);
    nir_store_deref(b, place, components);
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *data)
{
    const bool *stays_in_memory = data;
    const nir_instr *deref = accessed_local(instr);
    if (!deref || stays_in_memory[deref->deref.variable->index] || count_choices(deref) == 1)
        return false;

    nir_value *results[NIR_MAX_COMPONENTS] = {0};
    for (uint32_t choice = count_choices(deref); choice-- > 0;) {
        nir_value *is_chosen = nir_imm_bool(b, true);
        nir_value *place = choose(b, instr->sources[0]->instr, choice, &is_chosen);
        nir_value *loaded[NIR_MAX_COMPONENTS];
        nir_load_deref(b, place, loaded);
        if (instr->op == NIR_OP_STORE_DEREF)
            store_if_chosen(b, instr, place, is_chosen, loaded);
        for (uint32_t i = 0; i < instr->result_count; i++)
            results[i] = results[i] ? nir_select(b, is_chosen, loaded[i], results[i]) : loaded[i];
    }
    nir_replace_instr(instr, results);
    return true;
}

bool nir_index_with_selects_pass(const nir_pass *pass)
{
    if (list_is_empty(&pass->function->locals))
        return false;
    bool *stays_in_memory = ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->variable_count);
    nir_visit_function(pass->shader, pass->function, note_wide_access, stays_in_memory);
    return nir_visit_function(pass->shader, pass->function, lower_access, stays_in_memory);
}
