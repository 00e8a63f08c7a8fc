/* Lists each stage's inputs and outputs, with the qualifiers and the location of each scalar. */
#include "compiler/link/interface.h"

static interface_scalar qualify_member(interface_scalar block, const type_field *member)
{
    if (member->interpolation != INTERPOLATE_DEFAULT)
        block.io.interpolation = member->interpolation;
    if (member->interpolation_point != INTERPOLATE_AT_CENTER)
        block.io.interpolation_point = member->interpolation_point;
    if (member->stream)
        block.stream = member->stream;
    return block;
}

/* Fills in the scalars of `type` from `pattern`, and returns the one behind them. */
static interface_scalar *qualify_scalars(interface_scalar *next, const shader_type *type, interface_scalar pattern)
{
    if (type_kind_of(type) == TYPE_KIND_AGGREGATE) {
        for (uint32_t i = 0; i < type->length; i++) {
            next = type->base == TYPE_ARRAY
                       ? qualify_scalars(next, type->element, pattern)
                       : qualify_scalars(next, type->fields[i].type, qualify_member(pattern, &type->fields[i]));
        }
        return next;
    }
    pattern.base = link_value_type(type)->base;
    pattern.is_wide = type_bases[pattern.base].bits == 64;
    for (uint32_t i = 0; i < type->scalar_count; i++)
        *next++ = pattern;
    return next;
}

typedef struct location_walk {
    interface_scalar *next;
    /* -1 until the variable or a member gives one. */
    int64_t location;
    /* How far the current element of an array of blocks lies behind the first. */
    int64_t block_shift;
    /* GL 4.6, 11.1.1: an attribute's vector takes one location even if it has 64-bit components. */
    unsigned location_components;
} location_walk;

static void locate_vector(location_walk *walk, unsigned length, unsigned first_component)
{
    unsigned component = first_component;
    for (unsigned i = 0; i < length; i++) {
        interface_scalar *scalar = walk->next++;
        if (walk->location < 0)
            continue;
        scalar->location = MIN(walk->location + component / walk->location_components, INT32_MAX);
        scalar->component = component % walk->location_components;
        component += scalar_width(scalar);
    }
    if (walk->location >= 0)
        walk->location += DIVIDE_ROUND_UP(component, walk->location_components);
}

static void locate_type(location_walk *walk, const shader_type *type, int32_t component)
{
    type = link_value_type(type);
    for (unsigned column = 0; column < type->columns; column++)
        locate_vector(walk, type->rows, MAX(component, 0));
    for (uint32_t i = 0; type->base == TYPE_ARRAY && i < type->length; i++)
        locate_type(walk, type->element, component);
    for (uint32_t i = 0; type_has_fields(type) && i < type->length; i++) {
        const type_field *field = &type->fields[i];
        if (field->location >= 0)
            walk->location = field->location + walk->block_shift;
        locate_type(walk, field->type, field->component);
    }
    if (type->base == TYPE_BLOCK)
        walk->block_shift += type_slot_count(type);
}

void link_locate_scalars(const link_stage *stage, interface_variable *interface)
{
    const nir_variable *variable = interface->variable;
    bool is_attribute = stage->stage == STAGE_VERTEX && variable->mode == NIR_MODE_INPUT;
    location_walk walk = {
        .next = interface->scalars,
        .location = variable->location,
        .location_components = is_attribute && type_bits(link_value_type(type_without_arrays(interface->type))) == 64
                                   ? 2 * SLOT_COMPONENTS
                                   : SLOT_COMPONENTS,
    };
    locate_type(&walk, interface->type, variable->component);
}

void link_use_locations_as_slots(interface_variable *interface, unsigned first_slot)
{
    interface_foreach_scalar (scalar, interface) {
        scalar->io.slot = first_slot + scalar->location;
        scalar->io.component = scalar->component;
    }
}

/* A built-in has no location. Arrays of scalars, such as gl_ClipDistance, are packed. */
static void assign_builtin_slots(link_stage *stage, interface_variable *interface)
{
    const shader_type *element = type_without_arrays(interface->type);
    unsigned per_slot = type_is_scalar(element) ? SLOT_COMPONENTS : element->rows;
    for (uint32_t i = 0; i < interface->type->scalar_count; i++) {
        uint32_t slot = interface->variable->location + i / per_slot;
        if (slot >= VARYING_GENERIC0)
            link_error(stage->linker, "`%s' in the %s shader is too large", interface->name, stage->name);
        interface->scalars[i].io.slot = slot;
        interface->scalars[i].io.component = i % per_slot;
    }
}

static interface_variable *create_interface(link_stage *stage, nir_variable *variable)
{
    linker *link = stage->linker;
    interface_variable *interface = ARENA_NEW(&link->scratch, interface_variable);
    interface->variable = variable;
    interface->name = link_variable_name(variable);
    interface->is_patch = link_is_patch(variable);
    interface->is_per_vertex = link_is_per_vertex(stage->stage, variable);
    interface->type = interface->is_per_vertex ? variable->type->element : variable->type;

    uint32_t count = interface->type->scalar_count;
    if (count > LINK_MAX_VARIABLE_SCALARS)
        link_error(link, "`%s' in the %s shader is too large", interface->name, stage->name);
    if (!count)
        link_error(link, "`%s' in the %s shader has no size", interface->name, stage->name);
    interface->scalars = ARENA_NEW_ARRAY(&link->scratch, interface_scalar, count);
    interface_scalar pattern = {
        .io = {.interpolation = variable->interpolation, .interpolation_point = variable->interpolation_point},
        .location = -1,
        .stream = variable->stream,
    };
    qualify_scalars(interface->scalars, interface->type, pattern);

    if (!variable->is_builtin)
        link_locate_scalars(stage, interface);
    else if (variable->mode != NIR_MODE_SYSTEM_VALUE)
        assign_builtin_slots(stage, interface);
    return interface;
}

void link_list_interface(link_stage *stage)
{
    nir_foreach_variable (variable, &stage->shader->variables) {
        if (!(variable->mode & (NIR_MODE_INPUT | NIR_MODE_SYSTEM_VALUE | NIR_MODE_OUTPUT)))
            continue;
        interface_variable *interface = create_interface(stage, variable);
        interface_list *list = variable->mode == NIR_MODE_OUTPUT ? &stage->outputs : &stage->inputs;
        array_push(&stage->linker->scratch, list, interface);
        stage->roles[variable->index].interface = interface;
    }
}

interface_variable *link_find_interface(const interface_list *list, const char *name)
{
    array_foreach (item, list) {
        if (strcmp((*item)->name, name) == 0)
            return *item;
    }
    return NULL;
}

/* The components of a location that are taken, and the first scalar to take any. */
typedef struct location_use {
    uint8_t components;
    const interface_variable *owner;
    const interface_scalar *scalar;
} location_use;

static const char *find_aliasing_fault(const location_use *use, const interface_variable *interface,
                                       const interface_scalar *scalar)
{
    if (use->components & low_bits(scalar_width(scalar)) << scalar->component)
        return "their components overlap";
    if (scalar_is_float(use->scalar) != scalar_is_float(scalar) ||
        type_bases[use->scalar->base].bits != type_bases[scalar->base].bits)
        return "they hold different types";
    if (!link_interpolate_alike(use->scalar->io.interpolation, scalar->io.interpolation) ||
        use->scalar->io.interpolation_point != scalar->io.interpolation_point ||
        use->owner->is_patch != interface->is_patch)
        return "their qualifiers differ";
    return NULL;
}

/* GLSL 4.60, 4.4.1. */
void link_check_aliasing(link_stage *stage, const interface_list *list, const char *noun)
{
    /* By blend index, then by location. */
    location_use uses[2][GENERIC_SLOT_COUNT] = {0};
    array_foreach (item, list) {
        interface_foreach_scalar (scalar, *item) {
            if (scalar->location < 0)
                continue;
            location_use *use = &uses[(*item)->variable->blend_index != 0][scalar->location];
            if (!use->owner)
                *use = (location_use){.owner = *item, .scalar = scalar};
            const char *fault = find_aliasing_fault(use, *item, scalar);
            if (fault)
                link_error(stage->linker, "%s %s `%s' shares location %d with `%s', but %s", stage->name, noun,
                           (*item)->name, scalar->location, use->owner->name, fault);
            use->components |= low_bits(scalar_width(scalar)) << scalar->component;
        }
    }
}
