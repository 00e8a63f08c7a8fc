/* The locations that the application sees: of vertex attributes (GL 4.6, 11.1.1) and fragment outputs (15.2.3). */
#include "compiler/link/interface.h"

/* One kind of location, and those of it that are taken. */
typedef struct location_space {
    link_stage *stage;
    const char *noun;
    const link_binding *bindings;
    uint32_t binding_count;
    /* For each blend index. Attributes have only the first. */
    uint32_t limits[2];
    uint64_t taken[2];
    bool allows_aliasing;
} location_space;

/* An attribute's vector takes one location, whatever its size. */
static uint64_t location_count(const interface_variable *interface)
{
    const shader_type *element = type_without_arrays(interface->type);
    return element->rows ? interface->type->scalar_count / element->rows : type_slot_count(interface->type);
}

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
    uint64_t count = location_count(interface);
    uint32_t limit = space->limits[variable->blend_index];
    if (variable->location + count > limit)
        link_error(space->stage->linker, "%s `%s' does not fit at location %d: there are %u locations", space->noun,
                   interface->name, variable->location, limit);

    uint64_t mask = low_bits(count) << variable->location;
    if (space->taken[variable->blend_index] & mask && !space->allows_aliasing)
        link_error(space->stage->linker, "%s `%s' shares location %d with another", space->noun, interface->name,
                   variable->location);
    space->taken[variable->blend_index] |= mask;
}

static void find_location(location_space *space, interface_variable *interface)
{
    uint64_t count = location_count(interface);
    for (uint32_t location = 0; location + count <= space->limits[0]; location++) {
        if (!(space->taken[0] & low_bits(count) << location)) {
            interface->variable->location = location;
            interface->variable->blend_index = 0;
            take_location(space, interface);
            return;
        }
    }
    link_error(space->stage->linker, "there is no room for %s `%s': there are %u locations", space->noun,
               interface->name, space->limits[0]);
}

/* The largest of those without a location, and of equals the first, since small ones can fill the gaps. */
static interface_variable *next_to_place(const interface_list *list)
{
    interface_variable *largest = NULL;
    array_foreach (item, list) {
        if ((*item)->variable->location < 0 && (!largest || location_count(*item) > location_count(largest)))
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
    array_foreach (item, list)
        link_locate_scalars(space->stage, *item);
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

/* A slot has no room for the last two of four 64-bit values, so they take one that no attribute has. */
static unsigned second_slot(location_space *space, const interface_variable *attribute, unsigned location)
{
    uint8_t *slot = &space->stage->linker->program->wide_attribute_slots[location];
    uint64_t free_locations = ~space->taken[0] & low_bits(space->limits[0]);
    if (*slot)
        return *slot;
    if (!free_locations)
        link_error(
            space->stage->linker,
            "there is no room for attribute `%s': there are %u locations, and more than two 64-bit values need two",
            attribute->name, space->limits[0]);
    space->taken[0] |= BIT64(floor_log2(free_locations));
    *slot = ATTRIBUTE_GENERIC0 + floor_log2(free_locations);
    return *slot;
}

static void assign_attribute_slots(location_space *space, interface_variable *attribute)
{
    link_use_locations_as_slots(attribute, ATTRIBUTE_GENERIC0);
    interface_foreach_scalar (scalar, attribute) {
        if (!scalar->is_wide || !scalar->is_live)
            continue;
        space->stage->linker->program->wide_attributes |= BIT(scalar->location);
        if (scalar->component >= SLOT_COMPONENTS) {
            scalar->io.slot = second_slot(space, attribute, scalar->location);
            scalar->io.component -= SLOT_COMPONENTS;
        }
    }
}

void link_assign_attributes(link_stage *stage)
{
    linker *link = stage->linker;
    location_space space = {
        .stage = stage,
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
        if (interface_is_read(*item) && !variable->is_builtin)
            array_push(&link->scratch, &generic, *item);
        /* Generic attribute 0 is gl_Vertex by another name (GL 2.1, 2.7). */
        else if (interface_is_read(*item) && variable->mode == NIR_MODE_INPUT &&
                 variable->location == ATTRIBUTE_POSITION)
            space.taken[0] |= BIT(0);
    }
    assign_locations(&space, &generic);

    array_foreach (item, &generic)
        assign_attribute_slots(&space, *item);
}

void link_assign_fragment_outputs(link_stage *stage)
{
    linker *link = stage->linker;
    location_space space = {
        .stage = stage,
        .noun = "fragment output",
        .bindings = link->request->output_bindings,
        .binding_count = link->request->output_binding_count,
        .limits = {link->options->max_draw_buffers, link->options->max_dual_source_draw_buffers},
        /* Outputs may share a location, component by component. */
        .allows_aliasing = true,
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
    link_check_aliasing(stage, &own, "output");
    if (space.taken[1] && space.taken[0] > low_bits(space.limits[1]))
        link_error(link, "with a second blend source, outputs must have locations below %u", space.limits[1]);

    array_foreach (item, &own)
        link_use_locations_as_slots(*item, (*item)->variable->blend_index ? FRAGMENT_RESULT_SECOND_COLOR
                                                                          : FRAGMENT_RESULT_DATA0);
    array_foreach (item, &stage->outputs) {
        interface_foreach_scalar (scalar, *item)
            scalar->is_live = scalar->is_written;
    }
}
