/* Declares what a stage is, in execution modes, and emits its parts in order. */
#include "drivers/vulkan/spirv/emitter.h"

static void declare_control_stage(spv_emitter *e)
{
    spv_capability(&e->module, SpvCapabilityTessellation);
    spv_mode(&e->module, SpvExecutionModeOutputVertices, WORDS(e->shader->layout.tess_vertices));
    spv_declare_control_outputs(e);
}

static void declare_evaluation_stage(spv_emitter *e)
{
    static const SpvExecutionMode domains[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_LINES] = SpvExecutionModeIsolines,
        [PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
        [PRIMITIVE_QUADS] = SpvExecutionModeQuads,
    };
    static const SpvExecutionMode spacings[] = {
        [TESS_SPACING_EQUAL] = SpvExecutionModeSpacingEqual,
        [TESS_SPACING_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven,
        [TESS_SPACING_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
    };
    spv_module *m = &e->module;
    const nir_stage_layout *layout = &e->shader->layout;
    spv_capability(m, SpvCapabilityTessellation);
    spv_mode(m, domains[layout->tess_primitive], NO_WORDS);
    spv_mode(m, spacings[layout->tess_spacing], NO_WORDS);
    /* Vulkan's domain has its origin at the upper left, which mirrors GL's. */
    spv_mode(m, layout->tess_clockwise ? SpvExecutionModeVertexOrderCcw : SpvExecutionModeVertexOrderCw, NO_WORDS);
    if (layout->tess_point_mode)
        spv_mode(m, SpvExecutionModePointMode, NO_WORDS);
    spv_declare_outputs(e);
}

static void declare_geometry_stage(spv_emitter *e)
{
    static const SpvExecutionMode inputs[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = SpvExecutionModeInputPoints,
        [PRIMITIVE_LINES] = SpvExecutionModeInputLines,
        [PRIMITIVE_LINES_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
        [PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency,
    };
    static const SpvExecutionMode outputs[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = SpvExecutionModeOutputPoints,
        [PRIMITIVE_LINE_STRIP] = SpvExecutionModeOutputLineStrip,
        [PRIMITIVE_TRIANGLE_STRIP] = SpvExecutionModeOutputTriangleStrip,
    };
    spv_module *m = &e->module;
    const nir_stage_layout *layout = &e->shader->layout;
    spv_capability(m, SpvCapabilityGeometry);
    spv_mode(m, inputs[layout->input_primitive], NO_WORDS);
    spv_mode(m, outputs[layout->output_primitive], NO_WORDS);
    spv_mode(m, SpvExecutionModeInvocations, WORDS(MAX(layout->invocations, 1)));
    spv_mode(m, SpvExecutionModeOutputVertices, WORDS(MAX(layout->max_vertices, 1)));
    spv_declare_outputs(e);
}

static void declare_fragment_stage(spv_emitter *e)
{
    spv_module *m = &e->module;
    const nir_stage_layout *layout = &e->shader->layout;
    bool has_post_depth_coverage = layout->post_depth_coverage && e->features->post_depth_coverage;
    spv_mode(m, SpvExecutionModeOriginUpperLeft, NO_WORDS);
    if (layout->early_fragment_tests || has_post_depth_coverage)
        spv_mode(m, SpvExecutionModeEarlyFragmentTests, NO_WORDS);
    if (has_post_depth_coverage) {
        spv_extension(m, "SPV_KHR_post_depth_coverage", SpvCapabilitySampleMaskPostDepthCoverage);
        spv_mode(m, SpvExecutionModePostDepthCoverage, NO_WORDS);
    }
}

static void declare_compute_stage(spv_emitter *e)
{
    spv_mode(&e->module, SpvExecutionModeLocalSize, (spv_words){e->shader->layout.local_size, 3});
}

/* isnan() and isinf() are comparisons by now, which a device could otherwise take to be false. */
static void preserve_special_floats(spv_emitter *e)
{
    bits_foreach (size_log2, e->float_sizes & e->features->special_float_sizes) {
        spv_capability(&e->module, SpvCapabilitySignedZeroInfNanPreserve);
        spv_mode(&e->module, SpvExecutionModeSignedZeroInfNanPreserve, WORDS(BIT(size_log2)));
    }
}

spv_words spv_emit_shader(spv_emitter *e)
{
    static const struct {
        SpvExecutionModel model;
        void (*declare)(spv_emitter *e);
    } stages[STAGE_COUNT] = {
        [STAGE_VERTEX] = {SpvExecutionModelVertex, spv_declare_outputs},
        [STAGE_TESS_CONTROL] = {SpvExecutionModelTessellationControl, declare_control_stage},
        [STAGE_TESS_EVALUATION] = {SpvExecutionModelTessellationEvaluation, declare_evaluation_stage},
        [STAGE_GEOMETRY] = {SpvExecutionModelGeometry, declare_geometry_stage},
        [STAGE_FRAGMENT] = {SpvExecutionModelFragment, declare_fragment_stage},
        [STAGE_COMPUTE] = {SpvExecutionModelGLCompute, declare_compute_stage},
    };
    spv_module *m = &e->module;
    arena *pool = e->shader->pool;
    spv_module_begin(m, pool, spv_has_vulkan_memory_model(e) ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450);
    e->builtins.pool = pool;
    e->values = ARENA_NEW_ARRAY(pool, spv_value, e->shader->value_count);

    spv_declare_inputs(e);
    stages[e->shader->stage].declare(e);
    spv_emit_body(e);
    preserve_special_floats(e);
    return spv_module_finish(m, stages[e->shader->stage].model);
}
