#include "compiler/nir/nir_clone.h"

nir_cloner nir_cloner_create(nir_shader *destination, const nir_shader *original)
{
    arena *pool = destination->pool;
    nir_cloner cloner = {
        .destination = destination,
        .values = ARENA_NEW_ARRAY(pool, nir_value *, original->value_count),
        .variables = ARENA_NEW_ARRAY(pool, nir_variable *, original->variable_count),
        .value_count = original->value_count,
        .variable_count = original->variable_count,
        .is_within_shader = destination == original,
        .functions.pool = pool,
    };
    if (!cloner.is_within_shader) {
        nir_foreach_function (function, destination)
            map_set_string(&cloner.functions, function->name, function);
    }
    return cloner;
}

static const shader_type *clone_type(nir_cloner *cloner, const shader_type *type)
{
    return cloner->is_within_shader ? type : type_import(&cloner->destination->types, type);
}

nir_variable *nir_clone_variable(nir_cloner *cloner, nir_function *function, const nir_variable *variable)
{
    nir_shader *shader = cloner->destination;
    nir_variable *copy =
        nir_variable_create(shader, function, variable->mode, clone_type(cloner, variable->type), variable->name);
    const nir_variable own = *copy;
    *copy = *variable;
    copy->link = own.link;
    copy->name = own.name;
    copy->type = own.type;
    copy->index = own.index;
    if (variable->initializer && !cloner->is_within_shader)
        copy->initializer = arena_copy(shader->pool, variable->initializer, own.type->scalar_count * sizeof(uint64_t));
    if (variable->index < cloner->variable_count)
        cloner->variables[variable->index] = copy;
    return copy;
}

static void clone_parameters(nir_cloner *cloner, nir_function *copy, const nir_function *function)
{
    copy->position = function->position;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i])
            copy->parameters[i] = nir_clone_variable(cloner, NULL, function->parameters[i]);
    }
}

static void clone_subroutine_types(nir_cloner *cloner, nir_function *copy, const nir_function *function)
{
    copy->dispatches = function->dispatches ? clone_type(cloner, function->dispatches) : NULL;
    if (!function->subroutine_type_count)
        return;
    copy->subroutine_index = function->subroutine_index;
    copy->subroutine_type_count = function->subroutine_type_count;
    copy->subroutine_types =
        ARENA_NEW_ARRAY(cloner->destination->pool, const shader_type *, function->subroutine_type_count);
    for (uint32_t i = 0; i < function->subroutine_type_count; i++)
        copy->subroutine_types[i] = clone_type(cloner, function->subroutine_types[i]);
}

static nir_function *declare_function(nir_cloner *cloner, const nir_function *function)
{
    nir_function *copy = map_find_string(&cloner->functions, function->name);
    if (!copy) {
        copy = nir_function_create(cloner->destination, function->name, function->parameter_count);
        clone_parameters(cloner, copy, function);
        clone_subroutine_types(cloner, copy, function);
        map_set_string(&cloner->functions, copy->name, copy);
    }
    return copy;
}

static void map_values(nir_cloner *cloner, nir_value *copies, const nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        copies[i].bits = values[i].bits;
        cloner->values[values[i].index] = &copies[i];
    }
}

static nir_block *clone_block(nir_cloner *cloner, const nir_block *block)
{
    nir_block *copy = nir_block_create(cloner->destination);
    nir_foreach_instr (instr, block)
        list_append(&copy->instrs, &nir_clone_instr(cloner, instr)->link);
    return copy;
}

/* The type comes from the new variable, whose arrays may have been given a size since. */
static void retarget_deref(nir_cloner *cloner, nir_instr *deref)
{
    if (deref->op == NIR_OP_DEREF_VARIABLE) {
        uint32_t index = deref->deref.variable->index;
        if (index < cloner->variable_count && cloner->variables[index])
            deref->deref.variable = cloner->variables[index];
        deref->deref.type = deref->deref.variable->type;
        return;
    }
    const nir_instr *parent = deref->sources[0]->instr;
    deref->deref.variable = parent->deref.variable;
    if (deref->op == NIR_OP_DEREF_FIELD)
        deref->deref.type = parent->deref.type->fields[deref->deref.field].type;
    else
        deref->deref.type = type_indexed(&cloner->destination->types, parent->deref.type);
}

nir_instr *nir_clone_instr(nir_cloner *cloner, const nir_instr *instr)
{
    nir_instr *copy = nir_instr_create(cloner->destination, instr->op, instr->source_count, instr->result_count);
    nir_value **sources = copy->sources;
    nir_value *results = copy->results;
    *copy = *instr;
    copy->sources = sources;
    copy->results = results;
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = nir_cloned_value(cloner, instr->sources[i]);
    map_values(cloner, results, instr->results, instr->result_count);

    if (instr->op == NIR_OP_IF) {
        copy->then_block = clone_block(cloner, instr->then_block);
        copy->else_block = clone_block(cloner, instr->else_block);
    } else if (instr->op == NIR_OP_LOOP) {
        copy->parameters = nir_values_create(cloner->destination, copy, instr->source_count);
        map_values(cloner, copy->parameters, instr->parameters, instr->source_count);
        copy->body = clone_block(cloner, instr->body);
    } else if (instr->op == NIR_OP_CALL && !cloner->is_within_shader) {
        copy->callee = declare_function(cloner, instr->callee);
    } else if (nir_is_deref(instr)) {
        retarget_deref(cloner, copy);
    }
    return copy;
}

void nir_clone_block_before(nir_cloner *cloner, const nir_block *block, list_link *cursor)
{
    nir_foreach_instr (instr, block) {
        if (!nir_op_infos[instr->op].is_jump)
            list_insert_before(cursor, &nir_clone_instr(cloner, instr)->link);
    }
}

/* Defines the destination's function of that name, which has no body yet or does not exist. */
static nir_function *clone_function(nir_cloner *cloner, const nir_function *function)
{
    bool was_declared = map_find_string(&cloner->functions, function->name);
    nir_function *copy = declare_function(cloner, function);
    if (!function->body)
        return copy;
    if (was_declared) {
        clone_parameters(cloner, copy, function);
        clone_subroutine_types(cloner, copy, function);
    }
    nir_foreach_variable (local, &function->locals)
        nir_clone_variable(cloner, copy, local);
    copy->body = clone_block(cloner, function->body);
    return copy;
}

nir_shader *nir_shader_clone(arena *pool, const nir_shader *shader)
{
    nir_shader *copy = nir_shader_create(pool, shader->stage);
    const type_table types = copy->types;
    *copy = *shader;
    copy->pool = pool;
    copy->types = types;
    copy->table = arena_copy(pool, shader->table, shader->table_words * sizeof(*shader->table));
    copy->value_count = 0;
    copy->variable_count = 0;
    list_init(&copy->variables);
    list_init(&copy->functions);

    nir_cloner cloner = nir_cloner_create(copy, shader);
    nir_foreach_variable (variable, &shader->variables)
        nir_clone_variable(&cloner, NULL, variable);
    nir_foreach_function (function, shader) {
        nir_function *function_copy = clone_function(&cloner, function);
        if (function == shader->entry)
            copy->entry = function_copy;
    }
    return copy;
}
