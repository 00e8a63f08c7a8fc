/* What a stage's shaders declare about the stage as a whole, and the array sizes that follow from all of them. */
#include "compiler/link/linker.h"

static void merge_setting(link_stage *stage, int32_t *merged, int32_t declared, const char *what)
{
    if (declared < 0)
        return;
    if (*merged >= 0 && *merged != declared)
        link_error(stage->linker, "two %s shaders declare a different %s", stage->name, what);
    *merged = declared;
}

static void require_setting(link_stage *stage, int32_t value, const char *what)
{
    if (value < 0)
        link_error(stage->linker, "no %s shader declares its %s", stage->name, what);
}

/* GLSL 1.50, 4.3.8. */
static void merge_geometry_layout(link_stage *stage, const nir_stage_layout *declared)
{
    nir_stage_layout *merged = &stage->shader->layout;
    merge_setting(stage, &merged->input_primitive, declared->input_primitive, "input primitive");
    merge_setting(stage, &merged->output_primitive, declared->output_primitive, "output primitive");
    merge_setting(stage, &merged->max_vertices, declared->max_vertices, "max_vertices");
    merge_setting(stage, &merged->invocations, declared->invocations, "number of invocations");
}

static void finish_geometry_layout(link_stage *stage)
{
    nir_stage_layout *layout = &stage->shader->layout;
    require_setting(stage, layout->input_primitive, "input primitive");
    require_setting(stage, layout->output_primitive, "output primitive");
    require_setting(stage, layout->max_vertices, "max_vertices");
    const link_options *options = stage->linker->options;
    link_check_stage_limit(stage, layout->max_vertices, options->max_geometry_output_vertices, "output vertices");
    if (layout->invocations > 1)
        link_check_stage_limit(stage, layout->invocations, options->max_geometry_invocations, "invocations");
    layout->invocations = MAX(layout->invocations, 1);
}

/* GLSL 4.60, 4.4.1.1 and 4.4.2.2. */
static void merge_tessellation_layout(link_stage *stage, const nir_stage_layout *declared)
{
    nir_stage_layout *merged = &stage->shader->layout;
    merge_setting(stage, &merged->tess_vertices, declared->tess_vertices, "number of vertices");
    merge_setting(stage, &merged->tess_primitive, declared->tess_primitive, "primitive mode");
    merge_setting(stage, &merged->tess_spacing, declared->tess_spacing, "spacing");
    merge_setting(stage, &merged->tess_clockwise, declared->tess_clockwise, "vertex order");
    merged->tess_point_mode |= declared->tess_point_mode;
}

static void finish_control_layout(link_stage *stage)
{
    int32_t vertices = stage->shader->layout.tess_vertices;
    uint32_t limit = stage->linker->options->max_patch_vertices;
    require_setting(stage, vertices, "number of vertices");
    if (!vertices || (uint32_t)vertices > limit)
        link_error(stage->linker, "a patch must have 1 to %u vertices, not %d", limit, vertices);
}

static void finish_evaluation_layout(link_stage *stage)
{
    nir_stage_layout *layout = &stage->shader->layout;
    require_setting(stage, layout->tess_primitive, "primitive mode");
    if (layout->tess_spacing < 0)
        layout->tess_spacing = TESS_SPACING_EQUAL;
    if (layout->tess_clockwise < 0)
        layout->tess_clockwise = false;
}

/* In SPIR-V, either tessellation shader may say what the other needs. */
static bool speaks_for(const nir_shader *shader, shader_stage stage)
{
    const uint32_t tessellation = BIT(STAGE_TESS_CONTROL) | BIT(STAGE_TESS_EVALUATION);
    return shader->stage == stage ||
           (shader->is_spirv && BIT(shader->stage) & tessellation && BIT(stage) & tessellation);
}

/* GLSL 4.60, 4.4.1.4, and ARB_compute_variable_group_size. */
static void merge_compute_layout(link_stage *stage, const nir_stage_layout *declared)
{
    nir_stage_layout *merged = &stage->shader->layout;
    merged->has_variable_local_size |= declared->has_variable_local_size;
    if (!declared->local_size[0])
        return;
    if (merged->local_size[0] && memcmp(merged->local_size, declared->local_size, sizeof(merged->local_size)) != 0)
        link_error(stage->linker, "two compute shaders declare a different local size");
    memcpy(merged->local_size, declared->local_size, sizeof(merged->local_size));
}

static void finish_compute_layout(link_stage *stage)
{
    const nir_stage_layout *layout = &stage->shader->layout;
    if (layout->local_size[0] && layout->has_variable_local_size)
        link_error(stage->linker, "the compute shaders declare both a fixed and a variable local size");
    if (!layout->local_size[0] && !layout->has_variable_local_size)
        link_error(stage->linker, "no compute shader declares its local size");

    const link_options *options = stage->linker->options;
    uint64_t invocations = 1;
    for (size_t axis = 0; axis < ARRAY_SIZE(layout->local_size); axis++) {
        link_check_stage_limit(stage, layout->local_size[axis], options->max_workgroup_sides[axis],
                               "invocations along one side of a workgroup");
        invocations *= layout->local_size[axis];
    }
    link_check_stage_limit(stage, invocations, options->max_workgroup_invocations, "invocations in a workgroup");
}

static void merge_feedback_layout(link_stage *stage, const nir_stage_layout *declared)
{
    nir_stage_layout *merged = &stage->shader->layout;
    merged->uses_xfb |= declared->uses_xfb;
    for (unsigned buffer = 0; buffer < SHADER_MAX_XFB_BUFFERS; buffer++)
        merge_setting(stage, &merged->xfb_stride[buffer], declared->xfb_stride[buffer], "xfb_stride");
}

static const nir_variable *find_frag_coord(const nir_shader *shader)
{
    nir_foreach_variable (variable, &shader->variables) {
        if (variable->mode == NIR_MODE_SYSTEM_VALUE && variable->location == SYSTEM_FRAG_COORD)
            return variable;
    }
    return NULL;
}

/* GLSL 1.50, 4.3.8.1: if one shader redeclares gl_FragCoord, all that use it must, and alike. */
static void merge_fragment_layout(link_stage *stage, const nir_shader *shader, const nir_shader **witness)
{
    nir_stage_layout *merged = &stage->shader->layout;
    merged->early_fragment_tests |= shader->layout.early_fragment_tests;
    merged->post_depth_coverage |= shader->layout.post_depth_coverage;
    merged->advanced_blending |= shader->layout.advanced_blending;

    const nir_variable *coord = find_frag_coord(shader);
    if (!coord)
        return;
    if (*witness && (coord->is_redeclared != find_frag_coord(*witness)->is_redeclared ||
                     shader->layout.origin_upper_left != merged->origin_upper_left ||
                     shader->layout.pixel_center_integer != merged->pixel_center_integer))
        link_error(stage->linker, "all fragment shaders that use gl_FragCoord must declare it with one layout");
    *witness = shader;
    merged->origin_upper_left = shader->layout.origin_upper_left;
    merged->pixel_center_integer = shader->layout.pixel_center_integer;
}

void link_merge_stage_layouts(link_stage *stage)
{
    static const struct {
        void (*merge)(link_stage *stage, const nir_stage_layout *declared);
        void (*finish)(link_stage *stage);
    } rules[STAGE_COUNT] = {
        [STAGE_TESS_CONTROL] = {merge_tessellation_layout, finish_control_layout},
        [STAGE_TESS_EVALUATION] = {merge_tessellation_layout, finish_evaluation_layout},
        [STAGE_GEOMETRY] = {merge_geometry_layout, finish_geometry_layout},
        [STAGE_COMPUTE] = {merge_compute_layout, finish_compute_layout},
    };
    const link_request *request = stage->linker->request;
    const nir_shader *frag_coord_witness = NULL;
    for (uint32_t i = 0; i < request->shader_count; i++) {
        const nir_shader *shader = request->shaders[i];
        if (rules[stage->stage].merge && speaks_for(shader, stage->stage))
            rules[stage->stage].merge(stage, &shader->layout);
        if (shader->stage != stage->stage)
            continue;
        merge_feedback_layout(stage, &shader->layout);
        if (stage->stage == STAGE_FRAGMENT)
            merge_fragment_layout(stage, shader, &frag_coord_witness);
    }
    if (rules[stage->stage].finish)
        rules[stage->stage].finish(stage);
}

bool link_is_patch(const nir_variable *variable)
{
    const shader_type *bare = type_without_arrays(variable->type);
    return variable->is_patch || (bare->base == TYPE_BLOCK && bare->length && bare->fields[0].is_patch);
}

bool link_is_per_vertex(shader_stage stage, const nir_variable *variable)
{
    static const nir_variable_mode modes[STAGE_COUNT] = {
        [STAGE_TESS_CONTROL] = NIR_MODE_INPUT | NIR_MODE_OUTPUT,
        [STAGE_TESS_EVALUATION] = NIR_MODE_INPUT,
        [STAGE_GEOMETRY] = NIR_MODE_INPUT,
    };
    return variable->mode & modes[stage] && variable->type->base == TYPE_ARRAY && !link_is_patch(variable);
}

static uint32_t input_vertex_count(const nir_shader *shader)
{
    static const uint8_t counts[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = 1,
        [PRIMITIVE_LINES] = 2,
        [PRIMITIVE_TRIANGLES] = 3,
        [PRIMITIVE_LINES_ADJACENCY] = 4,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    return counts[shader->layout.input_primitive];
}

/* GLSL 1.50, 4.3.8.1: the input primitive sizes each of a geometry shader's input arrays. */
static uint32_t geometry_input_length(link_stage *stage, const nir_variable *input)
{
    uint32_t vertices = input_vertex_count(stage->shader);
    if (input->type->length && input->type->length != vertices)
        link_error(stage->linker, "geometry shader input `%s' has %u elements, but the input primitive has %u vertices",
                   link_variable_name(input), input->type->length, vertices);
    if (input->highest_index >= (int32_t)vertices)
        link_error(stage->linker, "the geometry shader reads vertex %d of `%s', but the input primitive has only %u",
                   input->highest_index, link_variable_name(input), vertices);
    return vertices;
}

/* GLSL 4.60, 4.4.2.2. */
static uint32_t control_output_length(link_stage *stage, const nir_variable *output)
{
    int32_t vertices = stage->shader->layout.tess_vertices;
    if ((output->type->length && output->type->length != (uint32_t)vertices) || output->highest_index >= vertices)
        link_error(stage->linker, "%s output `%s' must have %d elements, one for each vertex of the patch", stage->name,
                   link_variable_name(output), vertices);
    return vertices;
}

static uint32_t vertex_array_length(link_stage *stage, const nir_variable *variable)
{
    if (stage->stage == STAGE_GEOMETRY)
        return geometry_input_length(stage, variable);
    if (variable->mode == NIR_MODE_OUTPUT)
        return control_output_length(stage, variable);
    return variable->type->length ? variable->type->length : stage->linker->options->max_patch_vertices;
}

static bool update_deref_type(nir_builder *b, nir_instr *instr, void *data UNUSED)
{
    if (instr->op == NIR_OP_DEREF_VARIABLE)
        instr->deref.type = instr->deref.variable->type;
    else if (instr->op == NIR_OP_DEREF_FIELD)
        instr->deref.type = deref_parent_type(instr)->fields[instr->deref.field].type;
    else if (instr->op == NIR_OP_DEREF_ELEMENT)
        instr->deref.type = type_indexed(&b->shader->types, deref_parent_type(instr));
    else if (instr->op == NIR_OP_DEREF_ARRAY_LENGTH && deref_parent_type(instr)->length)
        nir_replace_instr(instr, (nir_value *[]){nir_imm_int(b, deref_parent_type(instr)->length)});
    return false;
}

static const shader_type *sized_type(link_stage *stage, const nir_variable *variable)
{
    type_table *types = &stage->shader->types;
    const shader_type *type = type_import(types, variable->type);
    if (type->base != TYPE_ARRAY)
        return type;
    if (link_is_per_vertex(stage->stage, variable))
        return type_array(types, type->element, vertex_array_length(stage, variable));
    /* GLSL 4.60, 4.1.9: an array without a size is as long as its constant indices need. */
    return type->length ? type : type_array(types, type->element, MAX(variable->highest_index + 1, 1));
}

void link_size_arrays(link_stage *stage)
{
    nir_foreach_variable (variable, &stage->shader->variables)
        variable->type = sized_type(stage, variable);
    nir_visit_instrs(stage->shader, update_deref_type, NULL);
}
