/*
 * `precise` reaches back from a store to all the arithmetic that gives the stored value, through the variables that
 * carry parts of it and the functions that compute it (GLSL 4.60, 4.9). Variables count whole and order is ignored,
 * which can only mark more.
 */
#include "compiler/nir/passes/pass.h"

typedef ARRAY_OF(nir_value *) value_list;

/* What may end up in a variable. */
typedef struct variable_node {
    value_list origins;
    ARRAY_OF(const nir_variable *) aliases;
    bool is_reached;
} variable_node;

typedef struct propagation {
    arena *temporary;
    variable_node *variables;
    bool *is_value_reached;
    /* By index: what jumps give to each result of an `if` or a loop, and to each parameter of a loop. */
    value_list *carried;
    value_list pending_values;
    ARRAY_OF(const nir_variable *) pending_variables;
} propagation;

static bool is_precise_place(const nir_instr *deref)
{
    for (; deref->op != NIR_OP_DEREF_VARIABLE; deref = deref->sources[0]->instr) {
        const shader_type *parent = deref->sources[0]->instr->deref.type;
        if (deref->op == NIR_OP_DEREF_FIELD && parent->fields[deref->deref.field].precise)
            return true;
    }
    return deref->deref.variable->precise;
}

static void note_origin(propagation *p, const nir_instr *place, nir_value *origin)
{
    array_push(p->temporary, &p->variables[place->deref.variable->index].origins, origin);
    if (is_precise_place(place))
        array_push(p->temporary, &p->pending_values, origin);
}

/* A parameter stands for the place that is passed, so what is stored in either is in both. */
static void note_call(propagation *p, const nir_instr *call)
{
    for (uint32_t i = 0; i < call->source_count; i++) {
        const nir_variable *parameter = call->callee->parameters[i];
        const nir_instr *place = call->sources[i]->instr;
        if (!parameter)
            continue;
        array_push(p->temporary, &p->variables[parameter->index].aliases, place->deref.variable);
        array_push(p->temporary, &p->variables[place->deref.variable->index].aliases, parameter);
        if (is_precise_place(place))
            array_push(p->temporary, &p->pending_variables, parameter);
    }
}

static void note_carrier(propagation *p, const nir_instr *carrier, const nir_value *receivers)
{
    for (uint32_t i = 0; i < carrier->source_count; i++)
        array_push(p->temporary, &p->carried[receivers[i].index], carrier->sources[i]);
}

static void note_block(propagation *p, nir_block *block, jump_targets around)
{
    nir_foreach_instr (instr, block) {
        nir_resolve_sources(instr);
        switch (instr->op) {
        case NIR_OP_STORE_DEREF:
        case NIR_OP_COPY_DEREF:
            for (uint32_t i = 1; i < instr->source_count; i++)
                note_origin(p, instr->sources[0]->instr, instr->sources[i]);
            break;
        case NIR_OP_CALL:
            note_call(p, instr);
            break;
        case NIR_OP_IF:
            note_block(p, instr->then_block, (jump_targets){instr, around.loop});
            note_block(p, instr->else_block, (jump_targets){instr, around.loop});
            break;
        case NIR_OP_LOOP:
            note_carrier(p, instr, instr->parameters);
            note_block(p, instr->body, (jump_targets){.loop = instr});
            break;
        case NIR_OP_YIELD:
            note_carrier(p, instr, around.branch->results);
            break;
        case NIR_OP_BREAK:
            note_carrier(p, instr, around.loop->results);
            break;
        case NIR_OP_CONTINUE:
            note_carrier(p, instr, around.loop->parameters);
            break;
        default:
            break;
        }
    }
}

static void reach_values(propagation *p, nir_value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        array_push(p->temporary, &p->pending_values, values[i]);
}

static void follow_value(propagation *p, const nir_value *value)
{
    if (p->is_value_reached[value->index])
        return;
    p->is_value_reached[value->index] = true;
    nir_instr *instr = value->instr;
    instr->exact |= nir_op_infos[instr->op].is_alu;
    if (instr->op == NIR_OP_DEREF_VARIABLE)
        array_push(p->temporary, &p->pending_variables, instr->deref.variable);
    reach_values(p, p->carried[value->index].items, p->carried[value->index].count);
    reach_values(p, instr->sources, instr->source_count);
}

static void follow_variable(propagation *p, const nir_variable *variable)
{
    variable_node *node = &p->variables[variable->index];
    if (node->is_reached)
        return;
    node->is_reached = true;
    reach_values(p, node->origins.items, node->origins.count);
    array_foreach (alias, &node->aliases)
        array_push(p->temporary, &p->pending_variables, *alias);
}

static bool propagate(const nir_pass *pass)
{
    nir_shader *shader = pass->shader;
    propagation p = {
        .temporary = pass->temporary,
        .variables = ARENA_NEW_ARRAY(pass->temporary, variable_node, shader->variable_count),
        .is_value_reached = ARENA_NEW_ARRAY(pass->temporary, bool, shader->value_count),
        .carried = ARENA_NEW_ARRAY(pass->temporary, value_list, shader->value_count),
    };
    nir_foreach_function (function, shader) {
        if (function->body)
            note_block(&p, function->body, (jump_targets){0});
    }
    bool has_any = p.pending_values.count || p.pending_variables.count;
    while (p.pending_values.count || p.pending_variables.count) {
        if (p.pending_values.count)
            follow_value(&p, p.pending_values.items[--p.pending_values.count]);
        else
            follow_variable(&p, p.pending_variables.items[--p.pending_variables.count]);
    }
    return has_any;
}

bool nir_propagate_precise(nir_shader *shader)
{
    return nir_run_pass(shader, NULL, propagate, NULL);
}
