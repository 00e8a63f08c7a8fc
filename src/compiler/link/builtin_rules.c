/* The rules on built-in variables that no single shader can check. */
#include "compiler/link/linker.h"

static const nir_variable *find(const interface_list *list, const char *name)
{
    const interface_variable *interface = link_find_interface(list, name);
    return interface ? interface->variable : NULL;
}

static bool writes(const link_stage *stage, const char *name)
{
    const nir_variable *output = find(&stage->outputs, name);
    return output && output->is_written;
}

static void check_vertex_outputs(link_stage *stage)
{
    linker *link = stage->linker;
    /* GLSL 1.30, 7.1. Later versions, and GLSL ES, leave the position undefined. */
    if (stage->stage == STAGE_VERTEX && !writes(stage, "gl_Position") && link_is_before(link, 140, 0))
        link_error(link, "the vertex shader does not write gl_Position");
    if (writes(stage, "gl_ClipVertex") && writes(stage, "gl_ClipDistance"))
        link_error(link, "the %s shader writes both gl_ClipVertex and gl_ClipDistance", stage->name);

    const nir_variable *distances = find(&stage->outputs, "gl_ClipDistance");
    if (distances && distances->type->length > link->options->max_clip_distances)
        link_error(link, "gl_ClipDistance has %u elements, but the limit is %u", distances->type->length,
                   link->options->max_clip_distances);
}

/* GLSL 1.30, 7.2. */
static void check_fragment_outputs(link_stage *stage)
{
    bool writes_own_output = false;
    array_foreach (item, &stage->outputs)
        writes_own_output |= !(*item)->variable->is_builtin && (*item)->variable->is_written;
    if (writes(stage, "gl_FragColor") + writes(stage, "gl_FragData") + writes_own_output > 1)
        link_error(stage->linker, "fragment shaders may write only one of gl_FragColor, gl_FragData and own outputs");
}

/* GLSL 1.30, 4.3.7: a colour that is used on both sides has one interpolation qualifier. */
static void check_color_interpolation(link_stage *stage, const char *input_name, const char *output_name)
{
    const nir_variable *input = find(&stage->inputs, input_name);
    const nir_variable *output = find(&stage->previous->outputs, output_name);
    if (input && input->is_read && output && output->is_written && input->interpolation != output->interpolation &&
        link_is_before(stage->linker, 440, 0))
        link_error(stage->linker, "%s and %s differ in their interpolation", output_name, input_name);
}

/* GLSL ES 1.00, 4.6.4. */
static void check_invariance(link_stage *stage, const char *input_name, const char *output_name)
{
    const nir_variable *input = find(&stage->inputs, input_name);
    const nir_variable *output = find(&stage->previous->outputs, output_name);
    if (input && input->invariant && !(output && output->invariant) && link_is_before(stage->linker, 0, 300))
        link_error(stage->linker, "%s can be invariant only if %s is", input_name, output_name);
}

static void check_fragment_inputs(link_stage *stage)
{
    check_color_interpolation(stage, "gl_Color", "gl_FrontColor");
    check_color_interpolation(stage, "gl_Color", "gl_BackColor");
    check_color_interpolation(stage, "gl_SecondaryColor", "gl_FrontSecondaryColor");
    check_color_interpolation(stage, "gl_SecondaryColor", "gl_BackSecondaryColor");
    check_invariance(stage, "gl_FragCoord", "gl_Position");
    check_invariance(stage, "gl_PointCoord", "gl_PointSize");
}

void link_check_builtins(link_stage *stage)
{
    if (stage->stage != STAGE_FRAGMENT) {
        check_vertex_outputs(stage);
        return;
    }
    check_fragment_outputs(stage);
    if (stage->previous)
        check_fragment_inputs(stage);
}
