/* A stage may come as several shaders, which share their globals and call each other's functions (GLSL 4.60, 4.2). */
#include "compiler/link/linker.h"

/* A front end starts the names that it makes up with this. Such a function initialises its shader's globals. */
#define PRIVATE_PREFIX '@'

typedef struct merge_state {
    link_stage *stage;
    linker *link;
    nir_shader *merged;
    /* Of nir_variable, by variable_key(). */
    hash_map globals;
    /* Of the nir_function that has a body, by name. */
    hash_map definitions;
    ARRAY_OF(nir_function *) initializers;
    /* Of the shader that is being added: what each of its variables has become, or NULL for itself. */
    nir_variable **replacements;
    /* The functions that main() reaches, as a list and by address. */
    ARRAY_OF(nir_function *) reached;
    hash_map is_reached;
} merge_state;

static const char *variable_key(merge_state *state, const nir_variable *variable)
{
    const char *name = link_variable_name(variable);
    if (!*name || name[0] == PRIVATE_PREFIX)
        return NULL;
    bool is_block = type_without_arrays(variable->type)->base == TYPE_BLOCK;
    return arena_printf(&state->link->scratch, "%x %d %s", variable->mode, is_block, name);
}

static void adopt_variable(merge_state *state, nir_variable *variable)
{
    variable->type = type_import(&state->merged->types, variable->type);
    variable->index += state->merged->variable_count;
}

static void merge_global(merge_state *state, nir_variable *variable)
{
    const char *key = variable_key(state, variable);
    nir_variable *existing = key ? map_find_string(&state->globals, key) : NULL;
    adopt_variable(state, variable);
    if (existing) {
        link_reconcile_variables(state->link, existing, variable, true);
        state->replacements[variable->index] = existing;
        return;
    }
    list_remove(&variable->link);
    list_append(&state->merged->variables, &variable->link);
    if (key)
        map_set_string(&state->globals, key, variable);
}

static bool adopt_instr(nir_builder *b UNUSED, nir_instr *instr, void *data)
{
    merge_state *state = data;
    for (uint32_t i = 0; i < instr->result_count; i++)
        instr->results[i].index += state->merged->value_count;
    if (instr->op == NIR_OP_LOOP) {
        for (uint32_t i = 0; i < instr->source_count; i++)
            instr->parameters[i].index += state->merged->value_count;
    }

    if (instr->op == NIR_OP_DEREF_VARIABLE || instr->op == NIR_OP_DEREF_ELEMENT || instr->op == NIR_OP_DEREF_FIELD) {
        nir_variable *replacement = state->replacements[instr->deref.variable->index];
        if (replacement)
            instr->deref.variable = replacement;
    }
    return false;
}

/* Moves all of `shader` into the merged one, whose numbering it takes on. link_size_arrays() sees to derefs' types. */
static void add_shader(merge_state *state, nir_shader *shader)
{
    nir_shader *merged = state->merged;
    state->replacements =
        ARENA_NEW_ARRAY(&state->link->scratch, nir_variable *, merged->variable_count + shader->variable_count);
    nir_foreach_variable (variable, &shader->variables)
        merge_global(state, variable);
    nir_foreach_function (function, shader) {
        for (uint32_t i = 0; i < function->parameter_count; i++)
            adopt_variable(state, function->parameters[i]);
        nir_foreach_variable (local, &function->locals)
            adopt_variable(state, local);
    }
    nir_visit_instrs(shader, adopt_instr, state);

    if (!list_is_empty(&shader->functions))
        list_move_before(&merged->functions, shader->functions.next, shader->functions.previous);
    merged->value_count += shader->value_count;
    merged->variable_count += shader->variable_count;
    merged->language_version = MAX(merged->language_version, shader->language_version);
    if (shader->entry)
        merged->entry = shader->entry;
}

static void index_globals(merge_state *state)
{
    nir_foreach_variable (variable, &state->merged->variables) {
        const char *key = variable_key(state, variable);
        if (key)
            map_set_string(&state->globals, key, variable);
    }
}

static void index_functions(merge_state *state)
{
    nir_foreach_function (function, state->merged) {
        if (!function->body)
            continue;
        if (function->name[0] == PRIVATE_PREFIX) {
            array_push(&state->link->scratch, &state->initializers, function);
            continue;
        }
        if (map_find_string(&state->definitions, function->name))
            link_error(state->link, "function `%s' is defined by two %s shaders", function->name, state->stage->name);
        map_set_string(&state->definitions, function->name, function);
    }
}

static bool have_same_parameters(const nir_function *a, const nir_function *b)
{
    if (a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        if (!type_equal(a->parameters[i]->type, b->parameters[i]->type))
            return false;
    }
    return true;
}

static nir_function *find_definition(merge_state *state, nir_function *declaration)
{
    nir_function *definition = map_find_string(&state->definitions, declaration->name);
    if (!definition && declaration->dispatches) {
        link_define_dispatcher(state->stage, declaration);
        map_set_string(&state->definitions, declaration->name, declaration);
        return declaration;
    }
    if (!definition)
        link_error(state->link, "function `%s' is called, but no %s shader defines it", declaration->name,
                   state->stage->name);
    if (!have_same_parameters(declaration, definition))
        link_error(state->link, "the types in the declaration of function `%s' differ from those in its definition",
                   declaration->name);
    return definition;
}

/* A function's `name` member serves as a key that holds its identity: no two functions share one string. */
static bool is_reached(const merge_state *state, const nir_function *function)
{
    return map_find(&state->is_reached, &function->name, sizeof(function->name)) == function;
}

static void reach_function(merge_state *state, nir_function *function)
{
    if (is_reached(state, function))
        return;
    map_find_or_add(&state->is_reached, &function->name, sizeof(function->name))->value = function;
    array_push(&state->link->scratch, &state->reached, function);
}

/* A call behind a condition that is constantly false needs no definition, and goes. */
static void resolve_calls(merge_state *state, nir_block *block, bool is_dead)
{
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_IF) {
            resolve_calls(state, instr->then_block, is_dead || nir_is_always(instr->sources[0], false));
            resolve_calls(state, instr->else_block, is_dead || nir_is_always(instr->sources[0], true));
        } else if (instr->op == NIR_OP_LOOP) {
            resolve_calls(state, instr->body, is_dead);
        } else if (instr->op == NIR_OP_CALL && is_dead && !instr->callee->body) {
            nir_instr_remove(instr);
        } else if (instr->op == NIR_OP_CALL) {
            if (!instr->callee->body)
                instr->callee = find_definition(state, instr->callee);
            reach_function(state, instr->callee);
        }
    }
}

/* A function that is never called needs no definition. */
static void keep_reached_functions(merge_state *state)
{
    nir_shader *shader = state->merged;
    nir_builder b = nir_builder_at_start(shader, shader->entry);
    array_foreach (initializer, &state->initializers)
        nir_call(&b, *initializer, NULL);

    reach_function(state, shader->entry);
    for (uint32_t i = 0; i < state->reached.count; i++)
        resolve_calls(state, state->reached.items[i]->body, false);
    nir_foreach_function (function, shader) {
        if (!is_reached(state, function))
            list_remove(&function->link);
    }
}

void link_merge_shaders(link_stage *stage)
{
    linker *link = stage->linker;
    arena *pool = &link->scratch;
    merge_state state = {
        .stage = stage,
        .link = link,
        .globals.pool = pool,
        .definitions.pool = pool,
        .is_reached.pool = pool,
    };

    for (uint32_t i = 0; i < link->request->shader_count; i++) {
        if (link->request->shaders[i]->stage != stage->stage)
            continue;
        nir_shader *shader = nir_shader_clone(pool, link->request->shaders[i]);
        if (!state.merged) {
            state.merged = shader;
            continue;
        }
        if (!state.globals.count)
            index_globals(&state);
        add_shader(&state, shader);
    }

    index_functions(&state);
    if (!state.merged->entry || !state.merged->entry->body)
        link_error(link, "no %s shader defines main()", stage->name);
    stage->shader = state.merged;
    link_list_subroutines(stage);
    keep_reached_functions(&state);
}
