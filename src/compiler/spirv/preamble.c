/* What a module begins with: what it needs, its entry points, and what only a debugger reads (2.4). */
#include "compiler/spirv/reader.h"

typedef struct extension_row {
    const char *name;
    uint32_t features;
} extension_row;

static const extension_row extensions[] = {
    {"SPV_AMD_gpu_shader_half_float", SPIRV_FLOAT16},
    {"SPV_AMD_gpu_shader_int16", SPIRV_INT16},
    {"SPV_AMD_shader_ballot", SPIRV_SUBGROUPS},
    {"SPV_AMD_shader_image_load_store_lod", SPIRV_IMAGE_LOD},
    {"SPV_AMD_shader_trinary_minmax", 0},
    {"SPV_EXT_demote_to_helper_invocation", SPIRV_DEMOTE},
    {"SPV_EXT_shader_stencil_export", 0},
    {"SPV_EXT_shader_viewport_index_layer", 0},
    {"SPV_KHR_16bit_storage", SPIRV_FLOAT16 | SPIRV_INT16},
    {"SPV_KHR_8bit_storage", SPIRV_INT8},
    {"SPV_KHR_cooperative_matrix", SPIRV_COOPERATIVE_MATRICES},
    {"SPV_KHR_no_integer_wrap_decoration", 0},
    {"SPV_KHR_non_semantic_info", 0},
    {"SPV_KHR_post_depth_coverage", 0},
    {"SPV_KHR_shader_atomic_counter_ops", 0},
    {"SPV_KHR_shader_ballot", SPIRV_SUBGROUPS},
    {"SPV_KHR_shader_draw_parameters", 0},
    {"SPV_KHR_storage_buffer_storage_class", 0},
    {"SPV_KHR_subgroup_vote", SPIRV_SUBGROUPS},
    {"SPV_KHR_terminate_invocation", 0},
    {"SPV_KHR_vulkan_memory_model", 0},
};

/* These only add decorations that Eka ignores. */
static const char ignored_extension_prefix[] = "SPV_GOOGLE_";

/* ARB_gl_spirv's A.spv.3, and then those of the extensions. What a device lacks is refused where it is used. */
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
    SpvCapabilityCooperativeMatrixKHR,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityImageReadWriteLodAMD,
    SpvCapabilityVulkanMemoryModel,
    SpvCapabilityVulkanMemoryModelDeviceScope,

    SpvCapabilityFloat16,
    SpvCapabilityInt16,
    SpvCapabilityInt8,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStorageInputOutput16,
    SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess,

    SpvCapabilityGroups,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformQuad,
};

const char *spirv_offered_extension(uint32_t missing_features, unsigned index)
{
    for (const extension_row *row = extensions; row < extensions + ARRAY_SIZE(extensions); row++) {
        if (!(row->features & missing_features) && index-- == 0)
            return row->name;
    }
    return NULL;
}

static bool begins_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void read_extension(spirv_reader *r)
{
    const char *name = spirv_read_string(r);
    bool is_offered = begins_with(name, ignored_extension_prefix);
    for (const extension_row *row = extensions; row < extensions + ARRAY_SIZE(extensions); row++)
        is_offered |= strcmp(name, row->name) == 0 && !(row->features & r->request->missing_features);
    if (!is_offered)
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

static void read_memory_model(spirv_reader *r)
{
    spirv_require(r, spirv_read_word(r) == SpvAddressingModelLogical, "the addressing model must be Logical");
    uint32_t model = spirv_read_word(r);
    spirv_require(r, model == SpvMemoryModelGLSL450 || model == SpvMemoryModelSimple || model == SpvMemoryModelVulkan,
                  "the memory model must be GLSL450, Simple or Vulkan");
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
