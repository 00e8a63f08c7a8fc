/* Lists each stage's inputs and outputs, and matches them with its neighbour's (GL 4.6, 7.4.1). */
#include "compiler/link/linker.h"

static void set_interpolation(interface_scalar *scalars, uint32_t count, interpolation_mode mode,
                              interpolation_point point)
{
    for (uint32_t i = 0; i < count; i++) {
        scalars[i].io.interpolation = mode;
        scalars[i].io.interpolation_point = point;
    }
}

static void set_block_interpolation(interface_variable *interface, const shader_type *block)
{
    interface_scalar *next = interface->scalars;
    while (next < interface->scalars + interface->type->scalar_count) {
        for (uint32_t i = 0; i < block->length; i++) {
            const type_field *field = &block->fields[i];
            set_interpolation(next, field->type->scalar_count, field->interpolation, field->interpolation_point);
            next += field->type->scalar_count;
        }
    }
}

static interface_scalar *mark_wide_scalars(interface_scalar *next, const shader_type *type)
{
    if (type_kind_of(type) == TYPE_KIND_AGGREGATE) {
        for (uint32_t i = 0; i < type->length; i++)
            next = mark_wide_scalars(next, type->base == TYPE_ARRAY ? type->element : type->fields[i].type);
        return next;
    }
    for (uint32_t i = 0; i < type->scalar_count; i++)
        next[i].is_wide = type_bits(type) == 64;
    return next + type->scalar_count;
}

static interface_scalar *assign_slots(interface_scalar *next, const shader_type *type, unsigned *slot)
{
    if (type->base == TYPE_ARRAY || type_has_fields(type)) {
        for (uint32_t i = 0; i < type->length; i++)
            next = assign_slots(next, type->base == TYPE_ARRAY ? type->element : type->fields[i].type, slot);
        return next;
    }
    for (unsigned column = 0; column < type->columns; column++, (*slot)++) {
        for (unsigned row = 0; row < type->rows; row++, next++) {
            next->io.slot = *slot;
            next->io.component = row;
        }
    }
    return next;
}

void link_assign_whole_slots(interface_variable *interface, unsigned slot)
{
    assign_slots(interface->scalars, interface->type, &slot);
}

static void assign_builtin_slots(interface_variable *interface)
{
    unsigned slot = interface->variable->location;
    if (interface->type->base != TYPE_ARRAY || !type_is_scalar(interface->type->element)) {
        link_assign_whole_slots(interface, slot);
        return;
    }
    /* Arrays of scalars, such as gl_ClipDistance, are packed. */
    for (uint32_t i = 0; i < interface->type->length; i++) {
        interface->scalars[i].io.slot = slot + i / 4;
        interface->scalars[i].io.component = i % 4;
    }
}

static interface_variable *create_interface(link_stage *stage, nir_variable *variable)
{
    linker *link = stage->linker;
    interface_variable *interface = ARENA_NEW(&link->scratch, interface_variable);
    interface->variable = variable;
    interface->name = link_variable_name(variable);
    interface->is_per_vertex =
        stage->stage == STAGE_GEOMETRY && variable->mode == NIR_MODE_INPUT && variable->type->base == TYPE_ARRAY;
    interface->type = interface->is_per_vertex ? variable->type->element : variable->type;

    uint32_t count = interface->type->scalar_count;
    if (count > LINK_MAX_VARIABLE_SCALARS)
        link_error(link, "`%s' in the %s shader is too large", interface->name, stage->name);
    interface->scalars = ARENA_NEW_ARRAY(&link->scratch, interface_scalar, count);

    mark_wide_scalars(interface->scalars, interface->type);

    const shader_type *bare = type_without_arrays(interface->type);
    if (bare->base == TYPE_BLOCK)
        set_block_interpolation(interface, bare);
    else
        set_interpolation(interface->scalars, count, variable->interpolation, variable->interpolation_point);
    if (variable->is_builtin)
        assign_builtin_slots(interface);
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

static bool is_block(const interface_variable *interface)
{
    return type_without_arrays(interface->type)->base == TYPE_BLOCK;
}

static interface_variable *find_source(const link_stage *stage, const interface_variable *input)
{
    const nir_variable *wanted = input->variable;
    array_foreach (item, &stage->previous->outputs) {
        const nir_variable *offered = (*item)->variable;
        if (offered->is_builtin || is_block(*item) != is_block(input))
            continue;
        if (wanted->has_explicit_location ? offered->has_explicit_location && offered->location == wanted->location
                                          : strcmp((*item)->name, input->name) == 0)
            return *item;
    }
    return NULL;
}

static noreturn void fail_on_mismatch(link_stage *stage, const interface_variable *input, const char *what)
{
    link_error(stage->linker, "`%s' differs in %s between the %s shader and the %s shader", input->name, what,
               stage->previous->name, stage->name);
}

static bool is_smooth(interpolation_mode mode)
{
    return mode == INTERPOLATE_DEFAULT || mode == INTERPOLATE_SMOOTH;
}

static void check_match(link_stage *stage, const interface_variable *output, const interface_variable *input)
{
    linker *link = stage->linker;
    if (!type_equal(output->type, input->type)) {
        if (strcmp(output->type->name, input->type->name) == 0)
            fail_on_mismatch(stage, input, "its members");
        link_error(link, "`%s' is %s in the %s shader, but %s in the %s shader", input->name, output->type->name,
                   stage->previous->name, input->type->name, stage->name);
    }
    if (is_block(input)) {
        link_check_block_members(link, type_without_arrays(output->type), type_without_arrays(input->type), false);
        return;
    }

    /* Later versions dropped these rules: GLSL 4.40, 4.5 and GLSL 4.20, 4.8.1. */
    const nir_variable *from = output->variable;
    const nir_variable *to = input->variable;
    bool interpolate_alike =
        from->interpolation == to->interpolation || (is_smooth(from->interpolation) && is_smooth(to->interpolation));
    if (!interpolate_alike && link_is_before(link, 440, UINT16_MAX))
        fail_on_mismatch(stage, input, "its interpolation");
    if (from->invariant != to->invariant && link_is_before(link, 420, 300))
        fail_on_mismatch(stage, input, "whether it is invariant");
}

void link_match_interface(link_stage *stage)
{
    if (!stage->previous)
        return;
    array_foreach (item, &stage->inputs) {
        interface_variable *input = *item;
        if (input->variable->is_builtin)
            continue;
        input->source = find_source(stage, input);
        if (input->source)
            check_match(stage, input->source, input);
        else if (input->variable->is_read)
            link_error(stage->linker, "the %s shader reads `%s', which is no output of the %s shader", stage->name,
                       input->name, stage->previous->name);
    }
}
