#include "drivers/vulkan/caps.h"

#include "drivers/vulkan/draw/descriptor_limits.h"
#include "drivers/vulkan/subgroups.h"

/* The GL layer's own limits, which its arrays and tests are sized for. */
#define MAX_TEXTURE_SIZE (1u << (PIPE_MAX_LEVELS - 1))
#define MAX_3D_TEXTURE_SIZE 2048u
#define MAX_TEXTURE_LAYERS 2048u
#define MAX_BUFFER_RANGE (1u << 27)
#define MAX_UNIFORM_BLOCK_SIZE (1u << 16)
#define MAX_VARYING_COMPONENTS 128u
#define LEAST_VERTEX_OUTPUTS 64u
#define LOCATION_COMPONENTS 4u
#define MAX_SAMPLES 8u
/* Constant buffer 0 holds GL's own state too, after the program's uniforms. */
#define STATE_UNIFORM_BYTES 8192u

/* A value passes through memory and control flow as an integer of its size. */
static bool has_half_floats(const vulkan_features *has)
{
    return has->v12.shaderFloat16 && has->core.shaderInt16;
}

/* 16 bits are slower on a CPU, and programs for discrete GPUs count on mediump being highp. */
static bool narrows_mediump(const vulkan_screen *screen)
{
    bool is_integrated = screen->properties.core.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    return is_integrated && has_half_floats(&screen->features);
}

/* Vulkan counts the position too, and the size that every point must be given. That gets room where GL can spare it. */
static uint32_t own_vertex_outputs(uint32_t components)
{
    uint32_t without_position = components - LOCATION_COMPONENTS;
    return without_position > LEAST_VERTEX_OUTPUTS ? without_position - LOCATION_COMPONENTS : without_position;
}

static pipe_stage_caps describe_stage(const vulkan_screen *screen, shader_stage stage)
{
    const VkPhysicalDeviceFeatures *has = &screen->features.core;
    const VkPhysicalDeviceLimits *limits = &screen->properties.core.limits;
    const VkBool32 early_stores = has->vertexPipelineStoresAndAtomics;
    const struct {
        VkBool32 exists;
        VkBool32 stores;
    } rows[STAGE_COUNT] = {
        [STAGE_VERTEX] = {true, early_stores},
        [STAGE_TESS_CONTROL] = {has->tessellationShader, early_stores},
        [STAGE_TESS_EVALUATION] = {has->tessellationShader, early_stores},
        [STAGE_GEOMETRY] = {has->geometryShader, early_stores},
        [STAGE_FRAGMENT] = {true, has->fragmentStoresAndAtomics},
        [STAGE_COMPUTE] = {true, true},
    };
    if (!rows[stage].exists)
        return (pipe_stage_caps){0};

    uint32_t uniform_bytes = MIN(limits->maxUniformBufferRange, MAX_UNIFORM_BLOCK_SIZE) - STATE_UNIFORM_BYTES;
    const vk_stage_limits *varyings = &screen->shader_features.stage_limits[stage];
    uint32_t inputs = varyings->input_components ? varyings->input_components : MAX_VARYING_COMPONENTS;
    uint32_t outputs = varyings->output_components ? varyings->output_components : MAX_VARYING_COMPONENTS;
    if (stage == STAGE_VERTEX)
        outputs = own_vertex_outputs(outputs);
    /* The stages of a draw share one layout. */
    unsigned sharers = stage == STAGE_COMPUTE ? 1 : 2 + 2 * has->tessellationShader + has->geometryShader;
    uint32_t descriptors[VULKAN_DESCRIPTOR_CLASS_COUNT];
    vulkan_share_descriptors(limits, sharers, descriptors);
    uint32_t samplers = MIN(descriptors[VULKAN_SAMPLERS], descriptors[VULKAN_SAMPLED_IMAGES]);
    bool stores = rows[stage].stores;
    return (pipe_stage_caps){
        .supported = true,
        .native_integers = true,
        .fp16 = narrows_mediump(screen),
        .int16 = narrows_mediump(screen),
        .max_uniform_components = uniform_bytes / sizeof(uint32_t),
        .max_input_components = MIN(inputs, MAX_VARYING_COMPONENTS),
        .max_output_components = MIN(outputs, MAX_VARYING_COMPONENTS),
        .max_samplers = MIN(samplers, PIPE_MAX_SAMPLERS),
        .max_uniform_blocks = MIN(descriptors[VULKAN_UNIFORM_BUFFERS], PIPE_MAX_CONSTANT_BUFFERS) - 1,
        .max_storage_buffers = stores ? MIN(descriptors[VULKAN_STORAGE_BUFFERS], PIPE_MAX_STORAGE_BUFFERS) : 0,
        .max_images = stores ? MIN(descriptors[VULKAN_STORAGE_IMAGES], PIPE_MAX_IMAGES) : 0,
    };
}

static vk_shader_features describe_shader_features(const vulkan_features *has, const vulkan_properties *properties)
{
    const VkPhysicalDeviceLimits *limits = &properties->core.limits;
    return (vk_shader_features){
        .subgroups = vulkan_choose_subgroups(has, properties),
        .max_shared_size = limits->maxComputeSharedMemorySize,
        .int64 = has->core.shaderInt64,
        .int16 = has->core.shaderInt16,
        .image_float_exchange = has->atomic_float.shaderImageFloat32Atomics,
        .image_float_add = has->atomic_float.shaderImageFloat32Atomics && has->atomic_float.shaderImageFloat32AtomicAdd,
        .gather_offsets = has->core.shaderImageGatherExtended && limits->minTexelGatherOffset <= VK_MIN_GATHER_OFFSET &&
                          limits->maxTexelGatherOffset >= VK_MAX_GATHER_OFFSET,
        .clock = has->clock.shaderSubgroupClock,
        .stencil_export = has->stencil_export,
        .post_depth_coverage = has->post_depth_coverage,
        .transform_feedback = has->transform_feedback.transformFeedback,
        .vertex_layer = has->v12.shaderOutputLayer && has->v12.shaderOutputViewportIndex,
        .geometry = has->core.geometryShader,
    };
}

static void set_shader_limits(vk_shader_features *shaders, const vulkan_properties *properties)
{
    const VkPhysicalDeviceLimits *limits = &properties->core.limits;
    const VkPhysicalDeviceTransformFeedbackPropertiesEXT *feedback = &properties->transform_feedback;
    const vk_stage_limits stages[STAGE_COUNT] = {
        [STAGE_VERTEX] = {.output_components = limits->maxVertexOutputComponents},
        [STAGE_TESS_CONTROL] = {limits->maxTessellationControlPerVertexInputComponents,
                                limits->maxTessellationControlPerVertexOutputComponents,
                                limits->maxTessellationControlTotalOutputComponents},
        [STAGE_TESS_EVALUATION] = {.input_components = limits->maxTessellationEvaluationInputComponents,
                                   .output_components = limits->maxTessellationEvaluationOutputComponents},
        [STAGE_GEOMETRY] = {limits->maxGeometryInputComponents, limits->maxGeometryOutputComponents,
                            limits->maxGeometryTotalOutputComponents},
        [STAGE_FRAGMENT] = {.input_components = limits->maxFragmentInputComponents},
    };
    memcpy(shaders->stage_limits, stages, sizeof(stages));
    shaders->patch_components = limits->maxTessellationControlPerPatchOutputComponents;
    shaders->recorded_buffer_bytes =
        MIN(feedback->maxTransformFeedbackBufferDataSize, feedback->maxTransformFeedbackBufferDataStride);
    shaders->recorded_stream_bytes = feedback->maxTransformFeedbackStreamDataSize;
    shaders->min_interpolation_offset = limits->minInterpolationOffset;
    shaders->max_interpolation_offset = limits->maxInterpolationOffset;
    shaders->special_float_sizes = (properties->v12.shaderSignedZeroInfNanPreserveFloat16 ? 16 : 0) +
                                   (properties->v12.shaderSignedZeroInfNanPreserveFloat32 ? 32 : 0) +
                                   (properties->v12.shaderSignedZeroInfNanPreserveFloat64 ? 64 : 0);
}

static uint32_t find_max_samples(const VkPhysicalDeviceLimits *limits)
{
    VkSampleCountFlags counts = limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts &
                                limits->framebufferStencilSampleCounts & limits->sampledImageColorSampleCounts;
    return limits->standardSampleLocations ? BIT(floor_log2(counts & (2 * MAX_SAMPLES - 1))) : 1;
}

static void set_sizes(pipe_caps *caps, const VkPhysicalDeviceLimits *limits)
{
    uint32_t image_size = MIN(limits->maxImageDimension2D, limits->maxImageDimensionCube);
    uint32_t target_size = MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    VkDeviceSize alignment = MAX(limits->minUniformBufferOffsetAlignment, limits->minStorageBufferOffsetAlignment);
    caps->max_texture_size = BIT(floor_log2(MIN(MIN(image_size, target_size), MAX_TEXTURE_SIZE)));
    /* All slices of a 3D texture may be attached as layers. */
    uint32_t slice_count = MIN(limits->maxImageDimension3D, limits->maxFramebufferLayers);
    caps->max_3d_texture_size = BIT(floor_log2(MIN(slice_count, MAX_3D_TEXTURE_SIZE)));
    caps->max_texture_layers = MIN(MIN(limits->maxImageArrayLayers, limits->maxFramebufferLayers), MAX_TEXTURE_LAYERS);
    caps->max_texel_buffer_elements = MIN(limits->maxTexelBufferElements, MAX_BUFFER_RANGE);
    caps->max_uniform_block_size = MIN(limits->maxUniformBufferRange, MAX_UNIFORM_BLOCK_SIZE);
    caps->max_storage_block_size = MIN(limits->maxStorageBufferRange, MAX_BUFFER_RANGE);
    caps->buffer_alignment = MAX(MAX(alignment, limits->minTexelBufferOffsetAlignment), 16);
    caps->max_color_targets = MIN(limits->maxColorAttachments, PIPE_MAX_COLOR_TARGETS);
    caps->max_samples = find_max_samples(limits);
    caps->max_viewports = MIN(limits->maxViewports, PIPE_MAX_VIEWPORTS);
    caps->max_clip_distances = MIN(limits->maxClipDistances, 8);
    caps->max_geometry_invocations = CLAMP(limits->maxGeometryShaderInvocations, 1, 32);
    caps->max_emitted_vertices = MIN(limits->maxGeometryOutputVertices, 256);
    caps->max_tess_level = MIN(limits->maxTessellationGenerationLevel, 64);
    uint32_t workgroup_side = MIN(limits->maxComputeWorkGroupSize[0], limits->maxComputeWorkGroupSize[1]);
    caps->max_workgroup_size = MIN(MIN(limits->maxComputeWorkGroupInvocations, workgroup_side), 1024);
    caps->max_workgroup_depth = MIN(limits->maxComputeWorkGroupSize[2], caps->max_workgroup_size);
    caps->max_shared_size = MIN(limits->maxComputeSharedMemorySize, 1u << 16);
    caps->subpixel_bits = limits->subPixelPrecisionBits;
    caps->max_point_size = limits->pointSizeRange[1];
    caps->max_line_width = limits->lineWidthRange[1];
}

static void set_abilities(pipe_caps *caps, const vulkan_screen *screen)
{
    const vulkan_features *has = &screen->features;
    const vk_shader_features *shaders = &screen->shader_features;
    uint32_t streams = screen->properties.transform_feedback.maxTransformFeedbackStreams;
    caps->max_streams = has->transform_feedback.geometryStreams ? CLAMP(streams, 1, PIPE_MAX_STREAMS) : 1;
    caps->subgroup_size = shaders->subgroups.size;
    caps->subgroup_stages = shaders->subgroups.stages;
    caps->matrix_products = shaders->matrix_products;
    caps->explicit_float16 = has_half_floats(has);
    caps->explicit_int16 = has->core.shaderInt16;
    caps->explicit_int8 = has->v12.shaderInt8;
    caps->float64 = has->core.shaderFloat64;
    caps->stencil_export = shaders->stencil_export;
    caps->post_depth_coverage = shaders->post_depth_coverage;
    caps->shader_clock = shaders->clock;
    caps->vertex_layer = shaders->vertex_layer;
    caps->image_float_add = shaders->image_float_add;
    caps->filter_minmax = has->v12.samplerFilterMinmax;
    caps->counts_builtin_varyings = true;
}

/* Features that have no cap, since the versions which need them, and the extensions offered with those, are the cap. */
static void limit_versions_by_features(pipe_caps *caps, const vulkan_features *has)
{
    const uint32_t any = UINT32_MAX;
    /* What the device has, and the highest versions that can do without it. */
    const struct {
        bool is_present;
        uint32_t gl_version;
        uint32_t es_version;
    } needs[] = {
        {has->transform_feedback.transformFeedback, 21, 20},
        {has->divisor.vertexAttributeInstanceRateDivisor, 21, 20},
        {has->core.sampleRateShading && has->core.dualSrcBlend && has->core.shaderCullDistance, 21, 20},
        {has->core.imageCubeArray && has->core.shaderImageGatherExtended, 21, 30},
        {has->core.shaderStorageImageExtendedFormats, 21, 30},
        {has->core.pipelineStatisticsQuery && has->transform_feedback.geometryStreams, 31, any},
        {has->core.shaderTessellationAndGeometryPointSize, 31, 30},
        {has->core.shaderInt64, 33, any},
    };
    for (size_t i = 0; i < ARRAY_SIZE(needs); i++) {
        if (needs[i].is_present)
            continue;
        caps->max_gl_version = MIN(caps->max_gl_version, needs[i].gl_version);
        caps->max_es_version = MIN(caps->max_es_version, needs[i].es_version);
    }
}

void vulkan_init_caps(vulkan_screen *screen)
{
    screen->shader_features = describe_shader_features(&screen->features, &screen->properties);
    set_shader_limits(&screen->shader_features, &screen->properties);
    screen->shader_features.matrix_products = vulkan_find_matrix_products(screen, &screen->shader_features.subgroups);
    pipe_caps *caps = &screen->base.caps;
    *caps = (pipe_caps){.true_value = PIPE_TRUE_IS_ALL_ONES, .max_gl_version = 46, .max_es_version = 32};
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        caps->stages[stage] = describe_stage(screen, stage);
    set_sizes(caps, &screen->properties.core.limits);
    /* A blit between surfaces of several samples runs its shader for each. */
    if (!screen->features.core.sampleRateShading)
        caps->max_samples = 1;
    set_abilities(caps, screen);
    limit_versions_by_features(caps, &screen->features);
    pipe_caps_limit_versions(caps);
}
