#include "compiler/nir/passes/pass.h"

static bool note_variable(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    bool *is_named = data;
    if (instr->op == NIR_OP_DEREF_VARIABLE)
        is_named[instr->deref.variable->index] = true;
    return false;
}

static bool remove_from(list_link *variables, nir_variable_mode modes, const bool *is_named)
{
    bool changed = false;
    nir_foreach_variable (variable, variables) {
        if ((variable->mode & modes) && !is_named[variable->index]) {
            list_remove(&variable->link);
            changed = true;
        }
    }
    return changed;
}

bool nir_remove_unused_variables(nir_shader *shader, nir_variable_mode modes)
{
    bool *is_named = ARENA_NEW_ARRAY(shader->pool, bool, shader->variable_count);
    nir_visit_instrs(shader, note_variable, is_named);
    bool changed = remove_from(&shader->variables, modes, is_named);
    nir_foreach_function (function, shader)
        changed |= remove_from(&function->locals, modes, is_named);
    return changed;
}
