/* Matches each stage's inputs with the outputs of the stage before it (GL 4.6, 7.4.1 and 7.4.2). */
#include "compiler/link/interface.h"

static void check_locations(link_stage *stage, const interface_list *list, uint32_t max_components, const char *noun)
{
    int32_t limit = MIN(max_components / SLOT_COMPONENTS, GENERIC_SLOT_COUNT);
    bool has_locations = false;
    array_foreach (item, list) {
        interface_foreach_scalar (scalar, *item) {
            if (scalar->location >= limit)
                link_error(stage->linker, "%s %s `%s' reaches location %d, but there are only %d", stage->name, noun,
                           (*item)->name, scalar->location, limit);
            has_locations |= scalar->location >= 0;
        }
    }
    /* Tools that number locations for SPIR-V let those overlap that no stage reads. Packing keeps them apart. */
    if (has_locations && !stage->linker->program->is_spirv)
        link_check_aliasing(stage, list, noun);
}

/* GL 4.6, 7.4.1: the names of structures do not count. */
static bool have_same_members(const shader_type *a, const shader_type *b)
{
    if (type_kind_of(a) != TYPE_KIND_AGGREGATE)
        return type_equal(a, b);
    if (a->base != b->base || a->length != b->length)
        return false;
    if (a->base == TYPE_ARRAY)
        return have_same_members(a->element, b->element);
    for (uint32_t i = 0; i < a->length; i++) {
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0 ||
            !have_same_members(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

static bool have_same_location(const interface_scalar *a, const interface_scalar *b)
{
    return a->location == b->location && a->component == b->component;
}

/* Desktop GL lets an input without a location find an output that has one. */
static bool is_source(const linker *link, const interface_variable *output, const interface_variable *input)
{
    if (output->variable->is_builtin || interface_is_block(output) != interface_is_block(input))
        return false;
    bool needs_location = input->scalars->location >= 0 || (link->is_es && output->scalars->location >= 0);
    bool needs_name = !needs_location || interface_is_block(input);
    return (!needs_location || have_same_location(output->scalars, input->scalars)) &&
           (!needs_name || strcmp(output->name, input->name) == 0);
}

static noreturn void fail_on_mismatch(link_stage *stage, const interface_variable *input, const char *what)
{
    link_error(stage->linker, "`%s' differs in %s between the %s shader and the %s shader", input->name, what,
               stage->previous->name, stage->name);
}

static void check_block_match(link_stage *stage, const interface_variable *output, const interface_variable *input)
{
    link_check_block_members(stage->linker, type_without_arrays(output->type), type_without_arrays(input->type), false);
    for (uint32_t i = 0; i < input->type->scalar_count; i++) {
        if (!have_same_location(&output->scalars[i], &input->scalars[i]))
            fail_on_mismatch(stage, input, "its locations");
    }
}

static void check_match(link_stage *stage, const interface_variable *output, const interface_variable *input)
{
    linker *link = stage->linker;
    if (output->is_patch != input->is_patch)
        fail_on_mismatch(stage, input, "whether it belongs to the patch");
    if (!(link->is_es ? type_equal : have_same_members)(output->type, input->type)) {
        if (strcmp(output->type->name, input->type->name) == 0)
            fail_on_mismatch(stage, input, "its members");
        link_error(link, "`%s' is %s in the %s shader, but %s in the %s shader", input->name, output->type->name,
                   stage->previous->name, input->type->name, stage->name);
    }
    if (interface_is_block(input)) {
        check_block_match(stage, output, input);
        return;
    }

    /* Later versions dropped these rules: GLSL 4.40, 4.5, GLSL 4.30, 4.3.4 and GLSL 4.20, 4.8.1. */
    const nir_variable *from = output->variable;
    const nir_variable *to = input->variable;
    if (!link_interpolate_alike(from->interpolation, to->interpolation) && link_is_before(link, 440, UINT16_MAX))
        fail_on_mismatch(stage, input, "its interpolation");
    if ((from->interpolation_point == INTERPOLATE_AT_SAMPLE) != (to->interpolation_point == INTERPOLATE_AT_SAMPLE) &&
        link_is_before(link, 430, 0))
        fail_on_mismatch(stage, input, "whether it is interpolated at each sample");
    if (from->invariant != to->invariant && link_is_before(link, 420, 300))
        fail_on_mismatch(stage, input, "whether it is invariant");
}

static bool match_variable(link_stage *stage, interface_variable *input)
{
    array_foreach (item, &stage->previous->outputs) {
        if (!is_source(stage->linker, *item, input))
            continue;
        check_match(stage, *item, input);
        input->source = *item;
        for (uint32_t i = 0; i < input->type->scalar_count; i++)
            input->scalars[i].source = &(*item)->scalars[i];
        return true;
    }
    return false;
}

/* SPIR-V has no names, and a block's members may meet what has another name. */
static bool may_meet_in_parts(const linker *link, const interface_variable *output, const interface_variable *input)
{
    return link->program->is_spirv ||
           ((interface_is_block(input) || interface_is_block(output)) && strcmp(output->name, input->name) != 0);
}

/* Returns whether any of the input's scalars has an output at its location. */
static bool match_scalars(link_stage *stage, interface_variable *input)
{
    bool has_source = false;
    array_foreach (item, &stage->previous->outputs) {
        if (!may_meet_in_parts(stage->linker, *item, input))
            continue;
        interface_foreach_scalar (wanted, input) {
            interface_foreach_scalar (offered, *item) {
                if (wanted->location < 0 || !have_same_location(offered, wanted))
                    continue;
                if (offered->is_wide != wanted->is_wide || scalar_is_float(offered) != scalar_is_float(wanted) ||
                    (*item)->is_patch != input->is_patch)
                    link_error(stage->linker, "location %d has one type in the %s shader, and another in the %s shader",
                               wanted->location, stage->previous->name, stage->name);
                wanted->source = offered;
                has_source = true;
            }
        }
    }
    return has_source;
}

static void match_input(link_stage *stage, interface_variable *input)
{
    linker *link = stage->linker;
    if (link->program->is_spirv) {
        match_scalars(stage, input);
        return;
    }
    if (match_variable(stage, input) || (input->scalars->location >= 0 && match_scalars(stage, input)))
        return;
    if (input->variable->is_read)
        link_error(link, "the %s shader reads `%s', which is no output of the %s shader", stage->name, input->name,
                   stage->previous->name);
}

/* GLSL 4.60, 8.13: only the first stream is rasterised. */
static void check_stream(link_stage *stage, const interface_variable *input)
{
    interface_foreach_scalar (scalar, input) {
        if (scalar->source && scalar->source->stream)
            link_error(stage->linker, "the %s shader's input `%s' comes from stream %u, but only stream 0 reaches it",
                       stage->name, input->name, scalar->source->stream);
    }
}

void link_match_interface(link_stage *stage)
{
    if (stage->stage != STAGE_VERTEX)
        check_locations(stage, &stage->inputs, stage->options->max_input_components, "input");
    if (stage->stage != STAGE_FRAGMENT)
        check_locations(stage, &stage->outputs, stage->options->max_output_components, "output");
    if (!stage->previous)
        return;
    array_foreach (item, &stage->inputs) {
        if ((*item)->variable->is_builtin)
            continue;
        match_input(stage, *item);
        check_stream(stage, *item);
    }
}
