/*
 * Decides what passes from one stage to the next.
 *
 * Built-in outputs keep their slots, since fixed function and the rasteriser know them there. Of a program's own
 * outputs, only the scalars that are read or recorded pass, packed four to a slot whatever variables they came from.
 */
#include "compiler/link/interface.h"

/* For each built-in slot, the components that something after the stage may read. */
static void find_wanted_builtins(const link_stage *stage, uint8_t wanted[VARYING_GENERIC0])
{
    const link_stage *next = stage->next;
    bool feeds_rasterizer = !next || next->stage == STAGE_FRAGMENT;
    /* The raster position skips the stages between the vertex and the fragment shader, so it may read any. */
    bool keeps_all = !next || (stage->stage == STAGE_VERTEX && !feeds_rasterizer);
    for (unsigned slot = 0; slot < VARYING_GENERIC0; slot++)
        wanted[slot] = keeps_all || (feeds_rasterizer && slot < VARYING_COLOR0) ? 0xf : 0;
    /* Applications expect what feeds the position to be active, even before a geometry shader that ignores it. */
    wanted[VARYING_POSITION] = 0xf;
    if (!next)
        return;

    array_foreach (item, &next->inputs) {
        const interface_variable *input = *item;
        if (!input->variable->is_builtin || input->variable->mode != NIR_MODE_INPUT || input->is_patch)
            continue;
        for (uint32_t i = 0; i < input->type->scalar_count; i++) {
            if (input->scalars[i].is_live)
                wanted[input->scalars[i].io.slot] |= BIT(input->scalars[i].io.component);
        }
    }
    /* Two-sided lighting gives the fragment shader either colour. */
    if (feeds_rasterizer) {
        wanted[VARYING_BACK_COLOR0] = wanted[VARYING_COLOR0];
        wanted[VARYING_BACK_COLOR1] = wanted[VARYING_COLOR1];
    }
}

static void choose_builtin_outputs(link_stage *stage)
{
    uint8_t wanted[VARYING_GENERIC0];
    find_wanted_builtins(stage, wanted);
    array_foreach (item, &stage->outputs) {
        if (!(*item)->variable->is_builtin)
            continue;
        interface_foreach_scalar (scalar, *item) {
            /* The tessellator reads the patch's. */
            bool is_wanted = (*item)->is_patch || wanted[scalar->io.slot] & BIT(scalar->io.component);
            scalar->is_live = scalar->is_recorded || (scalar->is_written && (is_wanted || scalar->is_read_back));
        }
    }
}

/* The reader's qualifiers decide how a value is interpolated (GLSL 4.60, 4.5). */
static void mark_read_outputs(link_stage *stage, const interface_variable *input)
{
    interface_foreach_scalar (scalar, input) {
        if (!scalar->is_live || !scalar->source)
            continue;
        scalar->source->is_live = true;
        scalar->source->io = scalar->io;
        /* GLSL 1.20, 4.3.6. Later versions leave the value undefined. */
        if (input->source && !input->source->variable->is_written && link_is_before(stage->linker, 130, 0))
            link_error(stage->linker, "the %s shader reads `%s', which the %s shader never writes", stage->next->name,
                       input->name, stage->name);
    }
}

static void choose_own_outputs(link_stage *stage)
{
    bool keeps_all = link_outputs_are_open(stage) || (!stage->next && stage->linker->request->is_partial);
    array_foreach (item, &stage->outputs) {
        if ((*item)->variable->is_builtin)
            continue;
        interface_foreach_scalar (scalar, *item)
            scalar->is_live = scalar->is_recorded || (scalar->is_written && (keeps_all || scalar->is_read_back));
    }
    if (!stage->next)
        return;
    array_foreach (item, &stage->next->inputs)
        mark_read_outputs(stage, *item);
}

/*
 * Packs the live scalars of each vertex, or of the patch, and returns their components, which may exceed the slots.
 * The wide ones go first, so that none straddles two slots.
 */
static uint32_t pack_own_outputs(link_stage *stage, bool is_patch)
{
    uint32_t count = 0;
    for (unsigned width = 2; width > 0; width--) {
        array_foreach (item, &stage->outputs) {
            if ((*item)->variable->is_builtin || (*item)->is_patch != is_patch)
                continue;
            interface_foreach_scalar (scalar, *item) {
                if (!scalar->is_live || scalar_width(scalar) != width)
                    continue;
                scalar->io.slot = VARYING_GENERIC0 + count / SLOT_COMPONENTS;
                scalar->io.component = count % SLOT_COMPONENTS;
                count += width;
            }
        }
    }
    return count;
}

static void check_limits(link_stage *stage, uint32_t components, uint32_t patch_components)
{
    linker *link = stage->linker;
    const link_options *options = link->options;
    const nir_stage_layout *layout = &stage->shader->layout;
    uint32_t limit = MIN(stage->options->max_output_components, GENERIC_COMPONENTS);
    if (stage->next)
        limit = MIN(limit, stage->next->options->max_input_components);
    if (components > limit)
        link_error(link, "the %s shader passes on %u components, but the limit is %u", stage->name, components, limit);

    uint32_t patch_limit = MIN(options->max_patch_components, GENERIC_COMPONENTS);
    if (patch_components > patch_limit)
        link_error(link, "the %s shader passes on %u components for the patch, but the limit is %u", stage->name,
                   patch_components, patch_limit);
    if (stage->stage == STAGE_TESS_CONTROL && (uint64_t)components * layout->tess_vertices + patch_components >
                                                  options->max_tess_control_total_output_components)
        link_error(link, "the %s shader writes %u vertices of %u components, but the limit is %u in all", stage->name,
                   layout->tess_vertices, components, options->max_tess_control_total_output_components);
    if (stage->stage == STAGE_GEOMETRY &&
        (uint64_t)components * layout->max_vertices > options->max_geometry_total_output_components)
        link_error(link, "the geometry shader may emit %u vertices of %u components, but the limit is %u in all",
                   layout->max_vertices, components, options->max_geometry_total_output_components);
}

void link_assign_varyings(link_stage *stage)
{
    choose_builtin_outputs(stage);
    choose_own_outputs(stage);
    uint32_t components = pack_own_outputs(stage, false);
    check_limits(stage, components, pack_own_outputs(stage, true));
    if (link_outputs_are_open(stage))
        link_assign_boundary(stage, &stage->outputs);
}

static void check_components(link_stage *stage, const uint8_t *slots, unsigned first, uint32_t limit, const char *verb)
{
    uint32_t count = 0;
    for (unsigned slot = first; slot < VARYING_SLOT_COUNT; slot++)
        count += __builtin_popcount(slots[slot]);
    if (count > limit)
        link_error(stage->linker, "the %s shader %s %u components, with the built-in ones, but the limit is %u",
                   stage->name, verb, count, limit);
}

/* GL lets all count (GL 4.6, 11.2.1.2 and 11.3.4.5). A vertex shader's limit leaves room for its position and size. */
void link_check_all_varyings(link_stage *stage)
{
    const nir_usage *usage = &stage->shader->usage;
    bool is_vertex = stage->stage == STAGE_VERTEX;
    unsigned first_output = is_vertex ? VARYING_POINT_SIZE + 1 : VARYING_POSITION;
    if (!is_vertex)
        check_components(stage, usage->inputs, VARYING_POSITION, stage->options->max_input_components, "reads");
    if (stage->stage != STAGE_FRAGMENT)
        check_components(stage, usage->outputs, first_output, stage->options->max_output_components, "writes");
}
