/* The locations that the application sees: of vertex attributes (GL 4.6, 11.1.1) and fragment outputs (15.2.3). */
#include "compiler/link/linker.h"

/* One kind of location, and those of it that are taken. */
typedef struct location_space {
    linker *link;
    const char *noun;
    const link_binding *bindings;
    uint32_t binding_count;
    /* For each blend index. Attributes have only the first. */
    uint32_t limits[2];
    uint64_t taken[2];
    bool allows_aliasing;
} location_space;

/* An array may be bound as "name" or as "name[0]". */
static bool binding_names(const link_binding *binding, const interface_variable *interface)
{
    size_t length = strlen(interface->name);
    if (strncmp(binding->name, interface->name, length) != 0)
        return false;
    const char *rest = binding->name + length;
    return !*rest || (interface->type->base == TYPE_ARRAY && strcmp(rest, "[0]") == 0);
}

/* A location in the shader comes before one from the application. */
static void apply_binding(const location_space *space, interface_variable *interface)
{
    nir_variable *variable = interface->variable;
    if (variable->has_explicit_location)
        return;
    variable->location = -1;
    for (uint32_t i = 0; i < space->binding_count; i++) {
        if (binding_names(&space->bindings[i], interface)) {
            variable->location = space->bindings[i].location;
            variable->blend_index = space->bindings[i].index;
        }
    }
}

static void take_location(location_space *space, const interface_variable *interface)
{
    const nir_variable *variable = interface->variable;
    uint64_t count = type_slot_count(interface->type);
    uint32_t limit = space->limits[variable->blend_index];
    if (variable->location + count > limit)
        link_error(space->link, "%s `%s' does not fit at location %d: there are %u locations", space->noun,
                   interface->name, variable->location, limit);

    uint64_t mask = low_bits(count) << variable->location;
    if (space->taken[variable->blend_index] & mask && !space->allows_aliasing)
        link_error(space->link, "%s `%s' shares location %d with another", space->noun, interface->name,
                   variable->location);
    space->taken[variable->blend_index] |= mask;
}

static void find_location(location_space *space, interface_variable *interface)
{
    uint64_t count = type_slot_count(interface->type);
    for (uint32_t location = 0; location + count <= space->limits[0]; location++) {
        if (!(space->taken[0] & low_bits(count) << location)) {
            interface->variable->location = location;
            interface->variable->blend_index = 0;
            take_location(space, interface);
            return;
        }
    }
    link_error(space->link, "there is no room for %s `%s': there are %u locations", space->noun, interface->name,
               space->limits[0]);
}

/* The largest of those without a location, and of equals the first, since small ones can fill the gaps. */
static interface_variable *next_to_place(const interface_list *list)
{
    interface_variable *largest = NULL;
    array_foreach (item, list) {
        if ((*item)->variable->location < 0 &&
            (!largest || type_slot_count((*item)->type) > type_slot_count(largest->type)))
            largest = *item;
    }
    return largest;
}

static void assign_locations(location_space *space, const interface_list *list)
{
    array_foreach (item, list) {
        apply_binding(space, *item);
        if ((*item)->variable->location >= 0)
            take_location(space, *item);
    }
    for (interface_variable *next = next_to_place(list); next; next = next_to_place(list))
        find_location(space, next);
}

static linked_variable describe(linker *link, const interface_variable *interface)
{
    return (linked_variable){
        .name = arena_strdup(link->pool, interface->name),
        .type = type_import(&link->types, interface->type),
        .location = interface->variable->is_builtin ? -1 : interface->variable->location,
        .blend_index = interface->variable->blend_index,
    };
}

static bool is_active_input(const interface_variable *input)
{
    return input->region && input->region->is_ever_read;
}

/* GLSL ES 3.00, 12.46: there, even attributes that are not active may not share a location. */
static void check_declared_attributes(location_space space, const interface_list *inputs)
{
    array_foreach (item, inputs) {
        if ((*item)->variable->is_builtin)
            continue;
        apply_binding(&space, *item);
        if ((*item)->variable->location >= 0)
            take_location(&space, *item);
    }
}

void link_assign_attributes(link_stage *stage)
{
    linker *link = stage->linker;
    location_space space = {
        .link = link,
        .noun = "attribute",
        .bindings = link->request->attribute_bindings,
        .binding_count = link->request->attribute_binding_count,
        .limits = {link->options->max_attributes},
        .allows_aliasing = link_is_before(link, UINT16_MAX, 300),
    };

    if (!space.allows_aliasing)
        check_declared_attributes(space, &stage->inputs);

    interface_list generic = {0};
    array_foreach (item, &stage->inputs) {
        const nir_variable *variable = (*item)->variable;
        if (is_active_input(*item) && (*item)->scalars->is_wide)
            link_error(link, "attribute `%s' has 64 bits, which attributes cannot have", (*item)->name);
        if (is_active_input(*item) && !variable->is_builtin)
            array_push(&link->scratch, &generic, *item);
        /* Generic attribute 0 is gl_Vertex by another name (GL 2.1, 2.7). */
        else if (is_active_input(*item) && variable->mode == NIR_MODE_INPUT && variable->location == ATTRIBUTE_POSITION)
            space.taken[0] |= BIT(0);
    }
    assign_locations(&space, &generic);

    array_foreach (item, &generic)
        link_assign_whole_slots(*item, ATTRIBUTE_GENERIC0 + (*item)->variable->location);
    array_foreach (item, &stage->inputs) {
        if (is_active_input(*item))
            array_push(link->pool, &link->program->attributes, describe(link, *item));
    }
}

void link_assign_fragment_outputs(link_stage *stage)
{
    linker *link = stage->linker;
    location_space space = {
        .link = link,
        .noun = "fragment output",
        .bindings = link->request->output_bindings,
        .binding_count = link->request->output_binding_count,
        .limits = {link->options->max_draw_buffers, link->options->max_dual_source_draw_buffers},
    };

    interface_list own = {0};
    array_foreach (item, &stage->outputs) {
        if (!(*item)->variable->is_builtin)
            array_push(&link->scratch, &own, *item);
    }
    /* GLSL ES 3.00, 4.3.8.2. EXT_blend_func_extended lifts the rule. */
    bool needs_locations = link->is_es && own.count > 1 && !space.limits[1];
    array_foreach (item, &own) {
        apply_binding(&space, *item);
        if (needs_locations && (*item)->variable->location < 0)
            link_error(link, "fragment output `%s' needs a location, because it is not the only one", (*item)->name);
    }
    assign_locations(&space, &own);
    if (space.taken[1] && space.taken[0] > low_bits(space.limits[1]))
        link_error(link, "with a second blend source, outputs must have locations below %u", space.limits[1]);

    array_foreach (item, &own) {
        const nir_variable *variable = (*item)->variable;
        link_assign_whole_slots(*item, variable->blend_index ? FRAGMENT_RESULT_SECOND_COLOR
                                                             : FRAGMENT_RESULT_DATA0 + variable->location);
    }
    array_foreach (item, &stage->outputs) {
        for (uint32_t i = 0; i < (*item)->type->scalar_count; i++)
            (*item)->scalars[i].is_live = (*item)->scalars[i].is_written;
        array_push(link->pool, &link->program->outputs, describe(link, *item));
    }
}
