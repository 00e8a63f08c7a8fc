/* Lists the first stage's inputs and the last stage's outputs, as GL 4.6, 7.3.1.1 names them. */
#include "compiler/link/interface.h"
#include "compiler/link/uniforms.h"

typedef struct variable_listing {
    const link_stage *stage;
    const interface_variable *interface;
    linked_variable_list *list;
} variable_listing;

/* The array of vertices takes no locations, so each of its elements has the same scalars. */
static const interface_scalar *scalar_at(const interface_variable *interface, uint32_t position)
{
    return &interface->scalars[position % interface->type->scalar_count];
}

static void list_leaf(linker *link, const uniform_leaf *leaf, void *data)
{
    const variable_listing *listing = data;
    const interface_variable *interface = listing->interface;
    const interface_scalar *first = scalar_at(interface, leaf->first_scalar);
    linked_variable variable = {
        .name = link_resource_name(link, interface->variable, leaf->name),
        .type = type_import(&link->types, leaf->type),
        .location = first->location,
        .component = first->component,
        .blend_index = interface->variable->blend_index,
        .stage_mask = BIT(listing->stage->stage),
        .is_patch = interface->is_patch,
    };
    if (leaf->type->base == TYPE_ARRAY && leaf->type->length > 1)
        variable.location_stride =
            scalar_at(interface, leaf->first_scalar + leaf->type->element->scalar_count)->location - first->location;
    array_push(link->pool, listing->list, variable);
}

static void list_variable(const link_stage *stage, const interface_variable *interface, linked_variable_list *list)
{
    linker *link = stage->linker;
    const nir_variable *variable = interface->variable;
    uniform_leaf root = {.name = interface->name, .type = variable->type};
    if (interface_is_block(interface)) {
        root = (uniform_leaf){.name = variable->name ? interface->name : NULL,
                              .type = type_without_arrays(interface->type)};
    } else if (variable->is_builtin && interface->is_per_vertex) {
        root = (uniform_leaf){.name = arena_printf(&link->scratch, "gl_PerVertex.%s", interface->name),
                              .type = interface->type};
    }
    link_visit_leaves(link, &root, UINT32_MAX, list_leaf, &(variable_listing){stage, interface, list});
}

void link_list_program_interface(linker *link)
{
    linked_program *program = link->program;
    const link_stage *first = link->first_stage;
    if (!first)
        return;

    /* GL 4.6, 7.4.1: all that meets another program is active. */
    array_foreach (item, &first->inputs) {
        if (interface_is_read(*item) || (link_inputs_are_open(first) && !(*item)->variable->is_builtin))
            list_variable(first, *item, &program->inputs);
    }

    array_foreach (item, &link->last_stage->outputs) {
        if ((*item)->variable->is_written || !(*item)->variable->is_builtin)
            list_variable(link->last_stage, *item, &program->outputs);
    }
}
