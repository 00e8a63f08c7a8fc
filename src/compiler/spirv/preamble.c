/* What a module begins with: what it needs, its entry points, and what only a debugger reads (2.4). */
#include "compiler/spirv/reader.h"

static const char *const offered_extensions[] = {
    "SPV_KHR_post_depth_coverage",    "SPV_KHR_shader_atomic_counter_ops",    "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_draw_parameters", "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_subgroup_vote",
};

/* These have no name in ARB_spirv_extensions, but compilers declare them for what Eka has, or may ignore. */
static const char *const accepted_extensions[] = {
    "SPV_EXT_shader_stencil_export", "SPV_EXT_shader_viewport_index_layer",
    "SPV_GOOGLE_decorate_string",    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",          "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",     "SPV_KHR_terminate_invocation",
};

/* ARB_gl_spirv's A.spv.3, and then those of the extensions. */
static const SpvCapability capabilities[] = {
    SpvCapabilityMatrix,
    SpvCapabilityShader,
    SpvCapabilityGeometry,
    SpvCapabilityTessellation,
    SpvCapabilityFloat64,
    SpvCapabilityInt64,
    SpvCapabilityAtomicStorage,
    SpvCapabilityTessellationPointSize,
    SpvCapabilityGeometryPointSize,
    SpvCapabilityImageGatherExtended,
    SpvCapabilityStorageImageMultisample,
    SpvCapabilityUniformBufferArrayDynamicIndexing,
    SpvCapabilitySampledImageArrayDynamicIndexing,
    SpvCapabilityStorageBufferArrayDynamicIndexing,
    SpvCapabilityStorageImageArrayDynamicIndexing,
    SpvCapabilityClipDistance,
    SpvCapabilityCullDistance,
    SpvCapabilityImageCubeArray,
    SpvCapabilitySampleRateShading,
    SpvCapabilityImageRect,
    SpvCapabilitySampledRect,
    SpvCapabilitySampled1D,
    SpvCapabilityImage1D,
    SpvCapabilitySampledCubeArray,
    SpvCapabilitySampledBuffer,
    SpvCapabilityImageBuffer,
    SpvCapabilityImageMSArray,
    SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityImageQuery,
    SpvCapabilityDerivativeControl,
    SpvCapabilityInterpolationFunction,
    SpvCapabilityTransformFeedback,
    SpvCapabilityGeometryStreams,
    SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityMultiViewport,

    SpvCapabilityAtomicStorageOps,
    SpvCapabilityDrawParameters,
    SpvCapabilitySampleMaskPostDepthCoverage,
    SpvCapabilityShaderLayer,
    SpvCapabilityShaderViewportIndex,
    SpvCapabilityShaderViewportIndexLayerEXT,
    SpvCapabilityStencilExportEXT,
    SpvCapabilitySubgroupBallotKHR,
    SpvCapabilitySubgroupVoteKHR,
};

const char *spirv_extension_name(unsigned index)
{
    return index < spirv_extension_count() ? offered_extensions[index] : NULL;
}

unsigned spirv_extension_count(void)
{
    return ARRAY_SIZE(offered_extensions);
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

static void read_extension(spirv_reader *r)
{
    const char *name = spirv_read_string(r);
    if (!is_among(name, offered_extensions, ARRAY_SIZE(offered_extensions)) &&
        !is_among(name, accepted_extensions, ARRAY_SIZE(accepted_extensions)))
        spirv_fail(r, "extension %s is not supported", name);
}

static void read_capability(spirv_reader *r)
{
    uint32_t capability = spirv_read_word(r);
    for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
        if (capabilities[i] == capability)
            return;
    }
    spirv_fail(r, "capability %u is not supported", capability);
}

static void read_import(spirv_reader *r)
{
    static const char ignored_prefix[] = "NonSemantic.";
    uint32_t id = spirv_read_word(r);
    const char *name = spirv_read_string(r);
    if (strcmp(name, "GLSL.std.450") == 0)
        spirv_define(r, id, SPIRV_ID_GLSL_INSTRUCTIONS);
    else if (strncmp(name, ignored_prefix, strlen(ignored_prefix)) == 0)
        spirv_define(r, id, SPIRV_ID_IGNORED_INSTRUCTIONS);
    else
        spirv_fail(r, "the instructions of %s are not supported", name);
}

static void read_memory_model(spirv_reader *r)
{
    spirv_require(r, spirv_read_word(r) == SpvAddressingModelLogical, "the addressing model must be Logical");
    uint32_t model = spirv_read_word(r);
    spirv_require(r, model == SpvMemoryModelGLSL450 || model == SpvMemoryModelSimple,
                  "the memory model must be GLSL450 or Simple");
    r->has_memory_model = true;
}

const char *spirv_read_entry_point(spirv_reader *r, shader_stage *stage, uint32_t *function_id)
{
    static const shader_stage stages[] = {
        [SpvExecutionModelVertex] = STAGE_VERTEX,
        [SpvExecutionModelTessellationControl] = STAGE_TESS_CONTROL,
        [SpvExecutionModelTessellationEvaluation] = STAGE_TESS_EVALUATION,
        [SpvExecutionModelGeometry] = STAGE_GEOMETRY,
        [SpvExecutionModelFragment] = STAGE_FRAGMENT,
        [SpvExecutionModelGLCompute] = STAGE_COMPUTE,
    };
    uint32_t model = spirv_read_word(r);
    *stage = model < ARRAY_SIZE(stages) ? stages[model] : STAGE_COUNT;
    *function_id = spirv_read_word(r);
    return spirv_read_string(r);
}

static void read_entry_point(spirv_reader *r)
{
    shader_stage stage;
    uint32_t function_id;
    const char *name = spirv_read_entry_point(r, &stage, &function_id);
    spirv_entry(r, function_id);
    if (stage != r->request->stage || strcmp(name, r->request->entry_point) != 0)
        return;
    spirv_require(r, !r->entry_id, "two entry points have one name and stage");
    r->entry_id = function_id;
    r->interface = r->instruction;
}

/* A mode may name constants, which come later. */
static void read_execution_mode(spirv_reader *r)
{
    if (spirv_read_word(r) == r->entry_id)
        array_push(r->pool, &r->execution_modes, r->instruction.offset);
}

static void read_line(spirv_reader *r)
{
    spirv_read_word(r);
    uint32_t line = spirv_read_word(r);
    uint32_t column = spirv_read_word(r);
    r->b.position = (source_position){.line = line, .column = MIN(column, UINT16_MAX)};
}

static void read_no_line(spirv_reader *r)
{
    r->b.position = (source_position){0};
}

const spirv_opcode spirv_preamble_opcodes[] = {
    SPIRV_ROW(Capability, read_capability, SPIRV_IN_MODULE),
    SPIRV_ROW(Extension, read_extension, SPIRV_IN_MODULE),
    SPIRV_ROW(ExtInstImport, read_import, SPIRV_IN_MODULE),
    SPIRV_ROW(MemoryModel, read_memory_model, SPIRV_IN_MODULE),
    SPIRV_ROW(EntryPoint, read_entry_point, SPIRV_IN_MODULE),
    SPIRV_ROW(ExecutionMode, read_execution_mode, SPIRV_IN_MODULE),
    SPIRV_ROW(ExecutionModeId, read_execution_mode, SPIRV_IN_MODULE),
    SPIRV_ROW(Source, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(SourceContinued, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(SourceExtension, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(String, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(ModuleProcessed, spirv_ignore, SPIRV_IN_MODULE),
    SPIRV_ROW(Nop, spirv_ignore, SPIRV_IN_MODULE | SPIRV_IN_BLOCK),
    SPIRV_ROW(Line, read_line, SPIRV_IN_MODULE | SPIRV_IN_BLOCK),
    SPIRV_ROW(NoLine, read_no_line, SPIRV_IN_MODULE | SPIRV_IN_BLOCK),
    {0},
};
