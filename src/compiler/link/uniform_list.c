/*
 * Lists the active uniforms (GL 4.6, 7.6), with their locations, initial values and associations.
 *
 * A variable that any stage reads is active with all its members, so that an application may set a whole structure.
 * An array ends at the last element that is read.
 */
#include "compiler/link/uniforms.h"

/* A short shader can declare a storage block with a hundred million members, and each would need an entry. */
#define MAX_LISTED_VARIABLES (1u << 20)

typedef struct uniform_listing {
    const program_uniform *uniform;
    /* The location and the unit of the next leaf, where the shader chose them; else -1. */
    int32_t next_location;
    int32_t next_binding;
    ARRAY_OF(uint32_t) words;
    ARRAY_OF(linked_state_uniform) state[STAGE_COUNT];
} uniform_listing;

linked_uniform *link_add_uniform(linker *link, linked_uniform_list *list, const nir_variable *variable,
                                 const uniform_leaf *leaf)
{
    if (list->count == MAX_LISTED_VARIABLES)
        link_error(link, "the program has more than %u active uniforms or buffer variables", MAX_LISTED_VARIABLES);

    bool is_array = leaf->type->base == TYPE_ARRAY;
    const shader_type *element = is_array ? leaf->type->element : leaf->type;
    bool is_bindless = type_is_handle(element) && variable->is_bindless && variable->mode == NIR_MODE_UNIFORM;
    bool is_handle = is_bindless || (type_is_handle(element) && variable->mode != NIR_MODE_UNIFORM);
    linked_uniform uniform = {
        .name = link_resource_name(link, variable, leaf->name),
        /* The type without any layout. */
        .type = element->rows ? type_matrix(element->base, element->columns, element->rows) : element,
        .precision = leaf->precision,
        .is_array = is_array,
        .element_count = is_array ? leaf->type->length : 1,
        .words_per_element = element->scalar_count * uniform_scalar_words(is_handle ? TYPE_UINT64 : element->base),
        .is_bindless = is_bindless,
        .location = -1,
        .block = -1,
        .atomic_buffer = -1,
    };
    array_push(link->pool, list, uniform);
    return &list->items[list->count - 1];
}

/* The offsets of a leaf's elements in a stage, or NULL if the stage never names the member. */
static const uint32_t *leaf_offsets(const uniform_member *member, const uniform_leaf *leaf, shader_stage stage)
{
    const uint32_t *offsets = member->stages[stage].offsets;
    return offsets ? &offsets[leaf->number * member->leaf_length] : NULL;
}

static void list_state_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    uniform_listing *listing = data;
    const uniform_member *member = &listing->uniform->members.items[leaf->member];
    uint32_t stage_mask = 0;
    uint32_t read_length = 0;
    link_foreach_stage (stage, link) {
        const uint32_t *offsets = leaf_offsets(member, leaf, stage->stage);
        for (uint32_t i = 0; offsets && i < member->leaf_length; i++) {
            if (offsets[i] == NOT_PLACED)
                continue;
            const char *name = leaf->type->base == TYPE_ARRAY ? arena_printf(link->pool, "%s[%u]", leaf->name, i)
                                                              : arena_strdup(link->pool, leaf->name);
            array_push(link->pool, &listing->state[stage->stage],
                       (linked_state_uniform){.name = name, .type = member->type, .offset = offsets[i]});
            stage_mask |= BIT(stage->stage);
            read_length = MAX(read_length, i + 1);
        }
    }
    if (!stage_mask)
        return;

    linked_uniform *uniform = link_add_uniform(link, &link->program->uniforms, &listing->uniform->declaration, leaf);
    uniform->is_builtin = true;
    uniform->stage_mask = stage_mask;
    uniform->element_count = read_length;
}

static void associate(link_stage *stage, linked_uniform *uniform, const uniform_member *member,
                      const uniform_leaf *leaf)
{
    const uint32_t *offsets = leaf_offsets(member, leaf, stage->stage);
    uint32_t count = 0;
    while (offsets && count < member->leaf_length && offsets[count] != NOT_PLACED)
        count++;
    if (!count)
        return;

    const member_placement *placement = &member->stages[stage->stage];
    uniform->stage_mask |= BIT(stage->stage);
    uniform->associations[uniform->association_count++] = (uniform_association){
        .stage = stage->stage,
        .format = placement->format,
        .element_count = count,
        .offset = offsets[0],
        .element_stride = placement->scalar_size * member->type->scalar_count,
        .column_stride = placement->scalar_size * link_value_type(member->type)->rows,
    };

    uint32_t index = uniform - stage->linker->program->uniforms.items;
    linked_sampler *units = member->type->base == TYPE_IMAGE ? stage->result->images : stage->result->samplers;
    for (uint32_t i = 0; type_kind_of(member->type) == TYPE_KIND_OPAQUE && !member->is_handle && i < count; i++)
        units[offsets[i]] = (linked_sampler){.shape = member->type->sampler, .uniform = index, .element = i};
}

static uint32_t initial_unit(linker *link, uniform_listing *listing, const linked_uniform *uniform)
{
    if (listing->next_binding < 0)
        return 0;
    uint32_t unit_count = uniform->type->base == TYPE_IMAGE ? link->options->image_units : link->options->texture_units;
    link_check_binding(link, uniform->name, listing->next_binding, unit_count, "units");
    return listing->next_binding++;
}

static uint64_t initial_scalar(linker *link, uniform_listing *listing, const linked_uniform *uniform, uint32_t scalar)
{
    if (type_kind_of(uniform->type) == TYPE_KIND_OPAQUE)
        return initial_unit(link, listing, uniform);
    const uint64_t *initializer = listing->uniform->declaration.initializer;
    return initializer ? initializer[scalar] : 0;
}

static void add_initial_value(linker *link, uniform_listing *listing, linked_uniform *uniform, uint32_t first_scalar)
{
    uniform->first_word = listing->words.count;
    uniform->has_initializer = listing->uniform->declaration.initializer || listing->next_binding >= 0;
    for (uint32_t i = 0; i < uniform->element_count * uniform->type->scalar_count; i++) {
        uint64_t bits = initial_scalar(link, listing, uniform, first_scalar + i);
        array_push(&link->scratch, &listing->words, (uint32_t)bits);
        if (type_bits(uniform->type) == 64 || uniform->is_bindless)
            array_push(&link->scratch, &listing->words, (uint32_t)(bits >> 32));
    }
}

static void list_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    uniform_listing *listing = data;
    const uniform_member *member = &listing->uniform->members.items[leaf->member];
    linked_uniform *uniform = link_add_uniform(link, &link->program->uniforms, &listing->uniform->declaration, leaf);
    uniform->is_declared_bindless = uniform->is_bindless && !listing->uniform->is_declared_bound;
    if (leaf->type == listing->uniform->declaration.type)
        uniform->element_count = listing->uniform->active_length;
    if (listing->next_location >= 0) {
        uniform->location = listing->next_location;
        listing->next_location += uniform->element_count;
    }
    add_initial_value(link, listing, uniform, leaf->first_scalar);

    uniform->associations =
        ARENA_NEW_ARRAY(link->pool, uniform_association, __builtin_popcount(link->program->stage_mask));
    link_foreach_stage (stage, link)
        associate(stage, uniform, member, leaf);
}

/* How many elements of an array variable reach to the last that is read; 1 for another variable; 0 if inactive. */
static uint32_t count_read_elements(const linker *link, const program_uniform *uniform)
{
    const shader_type *type = uniform->declaration.type;
    uint32_t length = type->base == TYPE_ARRAY ? type->length : 1;
    uint32_t count = 0;
    array_foreach (member, &uniform->members) {
        link_foreach_stage (stage, link) {
            const uint32_t *offsets = member->stages[stage->stage].offsets;
            for (uint32_t entry = 0; offsets && entry < member->entry_count; entry++) {
                if (offsets[entry] != NOT_PLACED)
                    count = MAX(count, entry / (member->entry_count / length) + 1);
            }
        }
    }
    return count;
}

static void list_variable(linker *link, uniform_listing *listing, program_uniform *uniform)
{
    const nir_variable *variable = &uniform->declaration;
    uniform->active_length = count_read_elements(link, uniform);
    /* Applications count on every location that they chose, and on reading back every value that a shader gave. */
    if (variable->initializer || (variable->has_explicit_location && uniform->active_length))
        uniform->active_length = variable->type->base == TYPE_ARRAY ? variable->type->length : 1;
    if (!uniform->active_length)
        return;
    link_cut_into_members(link, uniform);

    listing->uniform = uniform;
    listing->next_location = variable->has_explicit_location ? variable->location : -1;
    listing->next_binding = variable->binding;
    uniform_leaf root = {.name = variable->name, .type = variable->type, .precision = variable->precision};
    link_visit_leaves(link, &root, uniform->active_length, variable->is_builtin ? list_state_leaf : list_leaf, listing);
}

void link_list_uniforms(linker *link)
{
    uniform_listing listing = {0};
    array_foreach (item, &link->uniforms) {
        if (link_is_counter(&(*item)->declaration))
            link_list_counters(link, *item);
        else
            list_variable(link, &listing, *item);
    }

    linked_program *program = link->program;
    program->word_count = listing.words.count;
    if (program->word_count)
        program->initial_words = arena_copy(link->pool, listing.words.items, program->word_count * sizeof(uint32_t));
    link_foreach_stage (stage, link) {
        stage->result->state_uniforms = listing.state[stage->stage].items;
        stage->result->state_uniform_count = listing.state[stage->stage].count;
    }
}

static uniform_location *location_at(linker *link, uint64_t location, const char *name)
{
    if (location >= link->options->max_uniform_locations)
        link_error(link, "uniform `%s' does not fit in the %u locations", name, link->options->max_uniform_locations);
    while (link->program->locations.count <= location)
        array_push(link->pool, &link->program->locations, (uniform_location){0});
    return &link->program->locations.items[location];
}

static uint64_t location_count(const shader_type *type)
{
    if (type->base == TYPE_ARRAY)
        return type->length * MIN(location_count(type->element), UINT32_MAX);
    uint64_t count = 0;
    for (uint32_t i = 0; type_has_fields(type) && i < type->length; i++)
        count += location_count(type->fields[i].type);
    return MAX(count, 1);
}

/* GLSL 4.60, 4.4.3: a location from the shader is taken whether or not its uniform is active. */
static void reserve_locations(linker *link, const nir_variable *variable)
{
    uint64_t count = location_count(variable->type);
    for (uint64_t i = 0; i < count; i++) {
        uniform_location *entry = location_at(link, variable->location + i, variable->name);
        if (entry->is_reserved)
            link_error(link, "uniform `%s' shares location %u with another", variable->name,
                       (unsigned)(variable->location + i));
        entry->is_reserved = true;
    }
}

/* The first run of `count` locations at or after `first` that no shader reserved. */
static uint32_t find_free_locations(const linked_program *program, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count && i < program->locations.count; i++) {
        if (program->locations.items[i].is_reserved)
            first = i + 1;
    }
    return first;
}

static void index_names(linker *link, hash_map *by_name, const linked_uniform_list *list, const char *things)
{
    array_foreach (uniform, list) {
        if (map_find_string(by_name, uniform->name))
            link_error(link, "two different %s are named `%s'", things, uniform->name);
        map_set_string(by_name, uniform->name, uniform);
    }
}

void link_index_uniforms(linker *link)
{
    linked_program *program = link->program;
    array_foreach (item, &link->uniforms) {
        if ((*item)->declaration.has_explicit_location)
            reserve_locations(link, &(*item)->declaration);
    }

    if (!program->is_spirv) {
        index_names(link, &program->uniforms_by_name, &program->uniforms, "uniforms");
        index_names(link, &(hash_map){.pool = &link->scratch}, &program->buffer_variables, "buffer variables");
    }

    uint32_t next_free = 0;
    array_foreach (uniform, &program->uniforms) {
        /* A SPIR-V uniform has only the location that its module gives it. */
        if (uniform->is_builtin || uniform->block >= 0 || uniform->atomic_buffer >= 0 ||
            (program->is_spirv && uniform->location < 0))
            continue;

        if (uniform->location < 0) {
            uniform->location = find_free_locations(program, next_free, uniform->element_count);
            next_free = uniform->location + uniform->element_count;
        }
        for (uint32_t i = 0; i < uniform->element_count; i++) {
            uniform_location *entry = location_at(link, uniform->location + i, uniform->name);
            entry->uniform = uniform;
            entry->element = i;
        }
    }
}
