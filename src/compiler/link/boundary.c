/*
 * Where a separable program meets another (GL 4.6, 7.4.1).
 *
 * Neither side knows the other, so slots follow from declarations alone. A variable with a location is in that slot.
 * The rest are packed into the slots that are left, in the order of their names. Two interfaces that match therefore
 * get the same layout, and a pipeline needs no code of its own.
 */
#include <stdlib.h>

#include "compiler/link/interface.h"

bool link_inputs_are_open(const link_stage *stage)
{
    return stage->linker->request->is_separable && !stage->previous && stage->stage != STAGE_VERTEX;
}

bool link_outputs_are_open(const link_stage *stage)
{
    return stage->linker->request->is_separable && !stage->next && stage->stage != STAGE_FRAGMENT;
}

/* Streams that no later stage declares come last. */
static int compare_variables(const void *first, const void *second)
{
    const interface_variable *a = *(interface_variable *const *)first;
    const interface_variable *b = *(interface_variable *const *)second;
    if (a->scalars->stream != b->scalars->stream)
        return a->scalars->stream - b->scalars->stream;
    return strcmp(a->name, b->name);
}

/* The slots of each vertex, or those of the patch. */
typedef struct slot_space {
    uint64_t located_slots;
    uint32_t next_component;
    uint32_t max_components;
} slot_space;

static void pack_variable(link_stage *stage, slot_space *space, const interface_variable *interface)
{
    interface_foreach_scalar (scalar, interface) {
        uint32_t component = ALIGN_UP(space->next_component, scalar_width(scalar));
        while (space->located_slots & BIT64(component / SLOT_COMPONENTS))
            component += SLOT_COMPONENTS;
        space->next_component = component + scalar_width(scalar);
        if (space->next_component > space->max_components)
            link_error(stage->linker, "there is no room for `%s' of the %s shader: the limit is %u components",
                       interface->name, stage->name, space->max_components);
        scalar->io.slot = VARYING_GENERIC0 + component / SLOT_COMPONENTS;
        scalar->io.component = component % SLOT_COMPONENTS;
    }
}

static linked_boundary_variable describe(linker *link, const interface_variable *interface)
{
    return (linked_boundary_variable){
        .name = arena_strdup(link->pool, interface->name),
        .type = type_import(&link->types, interface->type),
        .location = interface->scalars->location,
        .component = interface->scalars->component,
        .precision = interface->variable->precision,
        .interpolation = interface->variable->interpolation,
        .is_patch = interface->is_patch,
    };
}

void link_assign_boundary(link_stage *stage, const interface_list *list)
{
    linker *link = stage->linker;
    bool is_input = list == &stage->inputs;
    uint32_t limit = is_input ? stage->options->max_input_components : stage->options->max_output_components;
    slot_space spaces[2] = {
        [false].max_components = MIN(limit, GENERIC_COMPONENTS),
        [true].max_components = MIN(link->options->max_patch_components, GENERIC_COMPONENTS),
    };
    linked_boundary *boundary = is_input ? &link->program->boundary_inputs : &link->program->boundary_outputs;

    interface_list named = {0};
    array_foreach (item, list) {
        if ((*item)->variable->is_builtin)
            continue;
        array_push(link->pool, boundary, describe(link, *item));
        if ((*item)->scalars->location < 0) {
            array_push(&link->scratch, &named, *item);
            continue;
        }
        link_use_locations_as_slots(*item, VARYING_GENERIC0);
        interface_foreach_scalar (scalar, *item)
            spaces[(*item)->is_patch].located_slots |= BIT64(scalar->location);
    }

    if (named.count)
        qsort(named.items, named.count, sizeof(interface_variable *), compare_variables);
    array_foreach (item, &named)
        pack_variable(stage, &spaces[(*item)->is_patch], *item);
}

static bool is_block(const linked_boundary_variable *variable)
{
    return type_without_arrays(variable->type)->base == TYPE_BLOCK;
}

static const linked_boundary_variable *find_counterpart(const linked_boundary *boundary,
                                                        const linked_boundary_variable *wanted)
{
    array_foreach (variable, boundary) {
        if (is_block(variable) != is_block(wanted) || variable->location != wanted->location ||
            variable->component != wanted->component)
            continue;
        if (wanted->location >= 0 || strcmp(variable->name, wanted->name) == 0)
            return variable;
    }
    return NULL;
}

/* ES 3.2, 7.4.1, and GLSL ES 3.20, 9.2.2. */
static const char *find_difference(const linked_boundary_variable *output, const linked_boundary_variable *input)
{
    if (!output)
        return "is no output of the earlier program";
    if (!type_equal(output->type, input->type))
        return "has another type in the earlier program";
    if (output->is_patch != input->is_patch)
        return "belongs to the patch in only one of the programs";
    if (output->precision != input->precision || !link_member_precisions_match(output->type, input->type))
        return "has another precision in the earlier program";

    bool interpolate_alike = link_interpolate_alike(output->interpolation, input->interpolation);
    const shader_type *from = type_without_arrays(output->type);
    const shader_type *to = type_without_arrays(input->type);
    for (uint32_t i = 0; to->base == TYPE_BLOCK && i < to->length; i++)
        interpolate_alike &= link_interpolate_alike(from->fields[i].interpolation, to->fields[i].interpolation);
    return interpolate_alike ? NULL : "has another interpolation in the earlier program";
}

link_mismatch link_find_mismatch(const linked_program *producer, const linked_program *consumer)
{
    array_foreach (input, &consumer->boundary_inputs) {
        const char *difference = find_difference(find_counterpart(&producer->boundary_outputs, input), input);
        if (difference)
            return (link_mismatch){input->name, difference};
    }
    array_foreach (output, &producer->boundary_outputs) {
        if (!find_counterpart(&consumer->boundary_inputs, output))
            return (link_mismatch){output->name, "is no input of the later program"};
    }
    return (link_mismatch){0};
}
