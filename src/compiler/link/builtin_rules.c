/* The rules on built-in variables that no single shader can check. */
#include "compiler/link/interface.h"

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

static uint32_t distance_count(const interface_list *list, varying_slot slot)
{
    array_foreach (item, list) {
        const nir_variable *variable = (*item)->variable;
        if (variable->is_builtin && variable->mode != NIR_MODE_SYSTEM_VALUE && !(*item)->is_patch &&
            variable->location == (int32_t)slot &&
            (variable->is_read || variable->is_written || variable->is_redeclared))
            return (*item)->type->scalar_count;
    }
    return 0;
}

/* GLSL 4.60, 7.1.1. */
static void check_distances(link_stage *stage, const interface_list *list)
{
    linker *link = stage->linker;
    const link_options *options = link->options;
    uint32_t clip = distance_count(list, VARYING_CLIP_DISTANCE0);
    uint32_t cull = distance_count(list, VARYING_CULL_DISTANCE0);
    if (clip > options->max_clip_distances)
        link_error(link, "gl_ClipDistance has %u elements, but the limit is %u", clip, options->max_clip_distances);
    if (cull > options->max_cull_distances)
        link_error(link, "gl_CullDistance has %u elements, but the limit is %u", cull, options->max_cull_distances);
    if (cull && clip + cull > options->max_combined_clip_and_cull_distances)
        link_error(link, "gl_ClipDistance and gl_CullDistance have %u elements together, but the limit is %u",
                   clip + cull, options->max_combined_clip_and_cull_distances);
}

static void check_vertex_outputs(link_stage *stage)
{
    linker *link = stage->linker;
    /* GLSL 1.30, 7.1. Later versions, and GLSL ES, leave the position undefined. */
    if (stage->stage == STAGE_VERTEX && !writes(stage, "gl_Position") && link_is_before(link, 140, 0))
        link_error(link, "the vertex shader does not write gl_Position");
    if (writes(stage, "gl_ClipVertex") && writes(stage, "gl_ClipDistance"))
        link_error(link, "the %s shader writes both gl_ClipVertex and gl_ClipDistance", stage->name);
    if (writes(stage, "gl_ClipVertex") && writes(stage, "gl_CullDistance"))
        link_error(link, "the %s shader writes both gl_ClipVertex and gl_CullDistance", stage->name);
    check_distances(stage, &stage->outputs);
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

/* The members of gl_PerVertex that a shader has in one mode, by slot. */
static uint64_t per_vertex_members(const nir_shader *shader, nir_variable_mode mode)
{
    const uint64_t outside = BIT64(VARYING_PRIMITIVE_ID) | BIT64(VARYING_LAYER) | BIT64(VARYING_VIEWPORT);
    uint64_t members = 0;
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->mode == mode && variable->is_builtin && !variable->is_patch)
            members |= BIT64(variable->location) & ~outside;
    }
    return members;
}

/* GLSL 4.10, 7.1: if one shader at an interface declares gl_PerVertex again, all that use it must, and alike. */
static void check_per_vertex(const link_stage *producer)
{
    const link_request *request = producer->linker->request;
    const link_stage *consumer = producer->next && producer->next->stage != STAGE_FRAGMENT ? producer->next : NULL;
    /* GL 4.6, 7.4.1 asks this of every separable stage, but applications count on it only between two of one program.
     */
    bool must_redeclare = request->is_separable && consumer && !link_is_before(producer->linker, 150, UINT16_MAX);
    bool has_use = false;
    uint64_t declared = 0;
    for (uint32_t i = 0; i < request->shader_count; i++) {
        const nir_shader *shader = request->shaders[i];
        if (shader->stage != producer->stage && !(consumer && shader->stage == consumer->stage))
            continue;
        nir_variable_mode mode = shader->stage == producer->stage ? NIR_MODE_OUTPUT : NIR_MODE_INPUT;
        uint64_t members = per_vertex_members(shader, mode);
        if (!members)
            continue;
        if (!(shader->layout.redeclared_per_vertex & mode))
            members = 0;
        if (!members && must_redeclare)
            link_error(producer->linker, "the %s shader of a separable program must declare gl_PerVertex again",
                       shader_stage_name(shader->stage));
        if (has_use && members != declared)
            link_error(producer->linker, "all shaders that use the %s shader's gl_PerVertex must declare it alike",
                       producer->name);
        has_use = true;
        declared = members;
    }
}

void link_check_builtins(link_stage *stage)
{
    if (stage->stage == STAGE_COMPUTE)
        return;
    if (stage->stage != STAGE_VERTEX)
        check_distances(stage, &stage->inputs);
    if (stage->stage != STAGE_FRAGMENT) {
        check_vertex_outputs(stage);
        if (!stage->linker->program->is_spirv)
            check_per_vertex(stage);
        return;
    }
    check_fragment_outputs(stage);
    if (stage->previous)
        check_fragment_inputs(stage);
}
