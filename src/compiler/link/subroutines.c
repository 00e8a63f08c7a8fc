/*
 * Subroutines (GL 4.6, 7.10, and GLSL 4.60, 6.1.2).
 *
 * Each location of a subroutine uniform is a word of the constant buffer, which holds a subroutine's index. A call
 * through the uniform compares that with the index of each function of its type, and calls the one that it names.
 * Every subroutine and every subroutine uniform that a stage declares is active.
 */
#include "compiler/link/uniforms.h"

static void take_index(link_stage *stage, nir_function *function, uint32_t index)
{
    linker *link = stage->linker;
    linked_stage *result = stage->result;
    link_check_stage_limit(stage, (uint64_t)index + 1, LINK_MAX_SUBROUTINES, "subroutine indices");
    while (result->subroutines.count <= index)
        array_push(link->pool, &result->subroutines, (linked_subroutine){0});

    const char *name = arena_strndup(link->pool, function->name, strcspn(function->name, "("));
    if (result->subroutines.items[index].name)
        link_error(link, "subroutines `%s' and `%s' both have index %u", result->subroutines.items[index].name, name,
                   index);
    result->subroutines.items[index].name = name;
    function->subroutine_index = index;
}

/* GLSL 4.60, 6.1.2: the application knows a subroutine by its name alone. */
static void check_not_overloaded(link_stage *stage, const nir_function *subroutine)
{
    size_t length = strcspn(subroutine->name, "(");
    nir_foreach_function (function, stage->shader) {
        if (function != subroutine && function->body && strcspn(function->name, "(") == length &&
            memcmp(function->name, subroutine->name, length) == 0)
            link_error(stage->linker, "subroutine `%.*s' shares its name with another function", (int)length,
                       subroutine->name);
    }
}

void link_list_subroutines(link_stage *stage)
{
    nir_foreach_function (function, stage->shader) {
        if (!function->body || !function->subroutine_type_count)
            continue;
        array_push(&stage->linker->scratch, &stage->subroutines, function);
        link_check_stage_limit(stage, stage->subroutines.count, LINK_MAX_SUBROUTINES, "subroutines");
        check_not_overloaded(stage, function);
        if (function->subroutine_index >= 0)
            take_index(stage, function, function->subroutine_index);
    }

    uint32_t next = 0;
    array_foreach (item, &stage->subroutines) {
        while (next < stage->result->subroutines.count && stage->result->subroutines.items[next].name)
            next++;
        if ((*item)->subroutine_index < 0)
            take_index(stage, *item, next);
    }
}

static bool is_of_type(const nir_function *subroutine, const shader_type *type)
{
    for (uint32_t i = 0; i < subroutine->subroutine_type_count; i++) {
        if (type_equal(subroutine->subroutine_types[i], type))
            return true;
    }
    return false;
}

static nir_value *load_choice(nir_builder *b, nir_variable *uniform)
{
    nir_instr *load = nir_instr_create(b->shader, NIR_OP_LOAD_DEREF, 1, 1);
    load->sources[0] = nir_deref_variable(b, uniform);
    load->results[0].bits = 32;
    nir_insert(b, load);
    return load->results;
}

static void call_subroutine(link_stage *stage, nir_builder *b, nir_function *subroutine)
{
    const nir_function *dispatcher = b->function;
    bool fits = subroutine->parameter_count + 1 == dispatcher->parameter_count;
    nir_value **arguments = ARENA_NEW_ARRAY(&stage->linker->scratch, nir_value *, subroutine->parameter_count);
    for (uint32_t i = 0; fits && i < subroutine->parameter_count; i++) {
        fits = type_equal(subroutine->parameters[i]->type, dispatcher->parameters[i]->type);
        arguments[i] = nir_deref_variable(b, dispatcher->parameters[i]);
    }
    if (!fits)
        link_error(stage->linker, "two %s shaders declare the subroutine type `%s' differently", stage->name,
                   dispatcher->dispatches->name);
    nir_call(b, subroutine, arguments);
}

void link_define_dispatcher(link_stage *stage, nir_function *dispatcher)
{
    nir_function_define(stage->shader, dispatcher);
    nir_builder b = nir_builder_at_start(stage->shader, dispatcher);
    nir_value *choice = load_choice(&b, dispatcher->parameters[dispatcher->parameter_count - 1]);
    array_foreach (item, &stage->subroutines) {
        if (!is_of_type(*item, dispatcher->dispatches))
            continue;
        nir_instr *branch = nir_push_if(&b, nir_ieq(&b, choice, nir_imm_int(&b, (*item)->subroutine_index)));
        call_subroutine(stage, &b, *item);
        nir_pop_if(&b, branch);
    }
}

bool link_is_subroutine_uniform(const nir_variable *variable)
{
    return variable->mode == NIR_MODE_UNIFORM && type_without_arrays(variable->type)->base == TYPE_SUBROUTINE;
}

static void list_compatible(link_stage *stage, linked_subroutine_uniform *uniform, const shader_type *type)
{
    bool is_compatible[LINK_MAX_SUBROUTINES] = {0};
    array_foreach (item, &stage->subroutines)
        is_compatible[(*item)->subroutine_index] = is_of_type(*item, type);
    for (uint32_t index = 0; index < LINK_MAX_SUBROUTINES; index++) {
        if (is_compatible[index])
            array_push(stage->linker->pool, &uniform->compatible, index);
    }
    if (!uniform->compatible.count)
        link_error(stage->linker, "the %s shader has no subroutine of type `%s' for `%s'", stage->name, type->name,
                   uniform->name);
}

static void take_location(link_stage *stage, uint32_t location, const char *name)
{
    linked_stage *result = stage->result;
    while (result->subroutine_locations.count <= location)
        array_push(stage->linker->pool, &result->subroutine_locations, -1);
    if (result->subroutine_locations.items[location] >= 0)
        link_error(stage->linker, "subroutine uniform `%s' shares location %u with another", name, location);
    result->subroutine_locations.items[location] = result->subroutine_uniforms.count;
}

typedef struct subroutine_listing {
    link_stage *stage;
    uint32_t first_location;
} subroutine_listing;

static void list_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    const subroutine_listing *listing = data;
    const shader_type *type = type_without_arrays(leaf->type);
    linked_subroutine_uniform uniform = {
        .name = arena_strdup(link->pool, leaf->name),
        .type_name = arena_strdup(link->pool, type->name),
        .is_array = leaf->type != type,
        .element_count = leaf->type->scalar_count,
        .location = listing->first_location + leaf->first_scalar,
    };
    list_compatible(listing->stage, &uniform, type);
    for (uint32_t i = 0; i < uniform.element_count; i++)
        take_location(listing->stage, uniform.location + i, uniform.name);
    array_push(link->pool, &listing->stage->result->subroutine_uniforms, uniform);
}

static uint32_t find_free_locations(const linked_stage *result, uint32_t count)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i - first < count && i < result->subroutine_locations.count; i++) {
        if (result->subroutine_locations.items[i] >= 0)
            first = i + 1;
    }
    return first;
}

static nir_value *place_choice(nir_builder *b, const pending_region *region, const pending_address *address,
                               unsigned bits)
{
    const nir_variable *variable = region->owner;
    uint32_t word = variable->location + address->first;
    nir_value *offset = nir_imm_int(b, region->stage->result->subroutine_offset + word * sizeof(uint32_t));
    if (address->index)
        offset = nir_iadd(b, nir_imul(b, address->index, nir_imm_int(b, sizeof(uint32_t))), offset);
    return nir_load_constant(b, offset, 0, bits);
}

static void list_uniform(link_stage *stage, nir_variable *variable)
{
    uint32_t count = variable->type->scalar_count;
    if (!variable->has_explicit_location)
        variable->location = find_free_locations(stage->result, count);
    link_check_stage_limit(stage, (uint64_t)variable->location + count, LINK_MAX_SUBROUTINE_LOCATIONS,
                           "subroutine uniform locations");
    link_visit_leaves(stage->linker, &(uniform_leaf){.name = variable->name, .type = variable->type}, UINT32_MAX,
                      list_leaf, &(subroutine_listing){stage, variable->location});
    stage->roles[variable->index].subroutine_choices = pending_region_create(stage, count, place_choice, variable);
}

void link_list_subroutine_uniforms(link_stage *stage)
{
    nir_foreach_variable (variable, &stage->shader->variables) {
        if (link_is_subroutine_uniform(variable) && variable->has_explicit_location)
            list_uniform(stage, variable);
    }
    nir_foreach_variable (variable, &stage->shader->variables) {
        if (link_is_subroutine_uniform(variable) && !variable->has_explicit_location)
            list_uniform(stage, variable);
    }
}

bool link_lower_subroutine_load(link_stage *stage, nir_builder *b, nir_instr *load)
{
    const nir_instr *deref = load->sources[0]->instr;
    pending_address address = {0};
    for (const nir_instr *step = deref; step->op != NIR_OP_DEREF_VARIABLE; step = step->sources[0]->instr)
        pending_address_add(b, &address, step, step->deref.type->scalar_count);
    pending_replace_load(b, load, stage->roles[deref->deref.variable->index].subroutine_choices, address, 1);
    return true;
}
