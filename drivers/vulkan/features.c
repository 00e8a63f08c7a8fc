#include "drivers/vulkan/features.h"

#include <stdlib.h>

#include "drivers/vulkan/hidden.h"

// clang-format off
#define FEATURES(name, member, type) \
    {name, offsetof(vulkan_features, member), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type}
#define FLAG(name, member) {name, offsetof(vulkan_features, member), 0}
// clang-format on

static const struct extension {
    const char *name;
    size_t offset;
    /* Of the struct at that offset, or 0 for a bool. */
    VkStructureType type;
} known_extensions[] = {
    FEATURES("VK_EXT_border_color_swizzle", border_swizzle, BORDER_COLOR_SWIZZLE_FEATURES_EXT),
    FEATURES("VK_EXT_conditional_rendering", conditions, CONDITIONAL_RENDERING_FEATURES_EXT),
    FEATURES("VK_EXT_custom_border_color", custom_border, CUSTOM_BORDER_COLOR_FEATURES_EXT),
    FEATURES("VK_EXT_depth_clip_control", depth_clip_control, DEPTH_CLIP_CONTROL_FEATURES_EXT),
    FEATURES("VK_EXT_image_2d_view_of_3d", slice_views, IMAGE_2D_VIEW_OF_3D_FEATURES_EXT),
    FEATURES("VK_EXT_index_type_uint8", byte_indices, INDEX_TYPE_UINT8_FEATURES_EXT),
    FEATURES("VK_EXT_line_rasterization", lines, LINE_RASTERIZATION_FEATURES_EXT),
    FEATURES("VK_EXT_non_seamless_cube_map", non_seamless_cube, NON_SEAMLESS_CUBE_MAP_FEATURES_EXT),
    FEATURES("VK_EXT_primitive_topology_list_restart", list_restart, PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT),
    FEATURES("VK_EXT_primitives_generated_query", primitives_generated, PRIMITIVES_GENERATED_QUERY_FEATURES_EXT),
    FEATURES("VK_EXT_provoking_vertex", provoking_vertex, PROVOKING_VERTEX_FEATURES_EXT),
    FEATURES("VK_EXT_robustness2", robustness, ROBUSTNESS_2_FEATURES_EXT),
    FEATURES("VK_EXT_shader_atomic_float", atomic_float, SHADER_ATOMIC_FLOAT_FEATURES_EXT),
    FEATURES("VK_EXT_transform_feedback", transform_feedback, TRANSFORM_FEEDBACK_FEATURES_EXT),
    FEATURES("VK_EXT_vertex_attribute_divisor", divisor, VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT),
    FEATURES("VK_KHR_cooperative_matrix", matrices, COOPERATIVE_MATRIX_FEATURES_KHR),
    FEATURES("VK_KHR_shader_clock", clock, SHADER_CLOCK_FEATURES_KHR),
    FLAG("VK_EXT_calibrated_timestamps", calibrated_timestamps),
    FLAG("VK_EXT_depth_range_unrestricted", depth_range_unrestricted),
    FLAG("VK_EXT_pci_bus_info", pci),
    FLAG("VK_EXT_physical_device_drm", drm),
    FLAG("VK_EXT_post_depth_coverage", post_depth_coverage),
    FLAG("VK_EXT_shader_stencil_export", stencil_export),
};

_Static_assert(ARRAY_SIZE(known_extensions) <= VULKAN_MAX_EXTENSIONS, "a device may have them all");

/* Extensions that cannot be enabled without another. */
static const struct {
    const char *name;
    const char *basis;
} dependencies[] = {
    {"VK_EXT_border_color_swizzle", "VK_EXT_custom_border_color"},
    {"VK_EXT_primitives_generated_query", "VK_EXT_transform_feedback"},
};

// clang-format off
#define USE(member, name) {#name, offsetof(vulkan_features, member.name), false}
/* A device without one of these is refused, and it cannot be hidden. */
#define RELY_ON(member, name) {#name, offsetof(vulkan_features, member.name), true}

/* Only these are enabled, since a feature may cost a GPU speed even if nothing uses it. All others read as false. */
static const struct feature {
    const char *name;
    size_t offset;
    bool is_essential;
} used_features[] = {
    /* Vulkan 1.3 guarantees these. */
    RELY_ON(core, robustBufferAccess),
    RELY_ON(v12, hostQueryReset), RELY_ON(v12, separateDepthStencilLayouts), RELY_ON(v12, shaderSubgroupExtendedTypes),
    RELY_ON(v12, subgroupBroadcastDynamicId), RELY_ON(v12, timelineSemaphore), RELY_ON(v12, uniformBufferStandardLayout),
    RELY_ON(v13, dynamicRendering), RELY_ON(v13, maintenance4), RELY_ON(v13, robustImageAccess),
    RELY_ON(v13, shaderDemoteToHelperInvocation), RELY_ON(v13, shaderTerminateInvocation),
    RELY_ON(v12, vulkanMemoryModel), RELY_ON(v12, vulkanMemoryModelDeviceScope), RELY_ON(v13, computeFullSubgroups),
    /* Even OpenGL 2.1, with the extensions that Eka always offers, cannot do without these. */
    RELY_ON(core, depthBiasClamp), RELY_ON(core, depthClamp), RELY_ON(core, fillModeNonSolid),
    RELY_ON(core, fullDrawIndexUint32), RELY_ON(core, independentBlend), RELY_ON(core, samplerAnisotropy),
    RELY_ON(core, shaderClipDistance), RELY_ON(v12, samplerMirrorClampToEdge),

    USE(core, alphaToOne),
    USE(core, drawIndirectFirstInstance),
    USE(core, dualSrcBlend),
    USE(core, fragmentStoresAndAtomics),
    USE(core, geometryShader),
    USE(core, imageCubeArray),
    USE(core, largePoints),
    USE(core, logicOp),
    USE(core, multiDrawIndirect),
    USE(core, multiViewport),
    USE(core, occlusionQueryPrecise),
    USE(core, pipelineStatisticsQuery),
    USE(core, sampleRateShading),
    USE(core, shaderCullDistance),
    USE(core, shaderFloat64),
    USE(core, shaderImageGatherExtended),
    USE(core, shaderInt16),
    USE(core, shaderInt64),
    USE(core, shaderStorageImageExtendedFormats),
    USE(core, shaderStorageImageMultisample),
    USE(core, shaderTessellationAndGeometryPointSize),
    USE(core, tessellationShader),
    USE(core, vertexPipelineStoresAndAtomics),
    USE(core, wideLines),
    USE(v11, shaderDrawParameters),
    USE(v12, drawIndirectCount),
    USE(v12, samplerFilterMinmax),
    USE(v12, shaderFloat16),
    USE(v12, shaderInt8),
    USE(v12, shaderOutputLayer),
    USE(v12, shaderOutputViewportIndex),
    USE(v13, subgroupSizeControl),
    USE(atomic_float, shaderImageFloat32AtomicAdd),
    USE(atomic_float, shaderImageFloat32Atomics),
    USE(border_swizzle, borderColorSwizzle),
    USE(border_swizzle, borderColorSwizzleFromImage),
    USE(byte_indices, indexTypeUint8),
    USE(clock, shaderSubgroupClock),
    USE(conditions, conditionalRendering),
    USE(custom_border, customBorderColors),
    USE(custom_border, customBorderColorWithoutFormat),
    USE(depth_clip_control, depthClipControl),
    USE(divisor, vertexAttributeInstanceRateDivisor),
    USE(divisor, vertexAttributeInstanceRateZeroDivisor),
    USE(lines, bresenhamLines),
    USE(lines, rectangularLines),
    USE(lines, smoothLines),
    USE(lines, stippledBresenhamLines),
    USE(lines, stippledRectangularLines),
    USE(lines, stippledSmoothLines),
    USE(list_restart, primitiveTopologyListRestart),
    USE(list_restart, primitiveTopologyPatchListRestart),
    USE(matrices, cooperativeMatrix),
    USE(non_seamless_cube, nonSeamlessCubeMap),
    USE(primitives_generated, primitivesGeneratedQuery),
    USE(primitives_generated, primitivesGeneratedQueryWithNonZeroStreams),
    USE(primitives_generated, primitivesGeneratedQueryWithRasterizerDiscard),
    USE(provoking_vertex, provokingVertexLast),
    USE(provoking_vertex, transformFeedbackPreservesProvokingVertex),
    USE(robustness, robustBufferAccess2),
    USE(robustness, robustImageAccess2),
    USE(slice_views, image2DViewOf3D),
    USE(transform_feedback, geometryStreams),
    USE(transform_feedback, transformFeedback),
};
// clang-format on

bool vulkan_can_hide_feature(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(known_extensions); i++) {
        if (strcmp(known_extensions[i].name, name) == 0)
            return true;
    }
    for (size_t i = 0; i < ARRAY_SIZE(used_features); i++) {
        if (strcmp(used_features[i].name, name) == 0)
            return !used_features[i].is_essential;
    }
    return false;
}

const char *vulkan_find_missing_feature(const vulkan_features *features)
{
    for (const struct feature *row = used_features; row < used_features + ARRAY_SIZE(used_features); row++) {
        if (row->is_essential && !*(const VkBool32 *)((const char *)features + row->offset))
            return row->name;
    }
    return NULL;
}

/* Puts a struct after `*last`, and makes it the last. */
static void chain(VkBaseOutStructure **last, void *next, VkStructureType type)
{
    (*last)->pNext = next;
    *last = next;
    (*last)->sType = type;
}

static bool is_listed(const char *name, const VkExtensionProperties *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(list[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

static bool is_usable(const char *name, const VkExtensionProperties *offered, uint32_t offered_count)
{
    for (size_t i = 0; i < ARRAY_SIZE(dependencies); i++) {
        if (strcmp(dependencies[i].name, name) == 0 && vulkan_is_hidden(dependencies[i].basis))
            return false;
    }
    return is_listed(name, offered, offered_count) && !vulkan_is_hidden(name);
}

/* Chains the structs of the core and of the usable extensions, from `v11` on, with every feature false. */
static void chain_features(const VkExtensionProperties *offered, uint32_t offered_count, vulkan_features *features,
                           vulkan_extension_list *extensions)
{
    *features = (vulkan_features){.v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    *extensions = (vulkan_extension_list){0};
    VkBaseOutStructure *last = (VkBaseOutStructure *)&features->v11;
    chain(&last, &features->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    chain(&last, &features->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    for (const struct extension *row = known_extensions; row < known_extensions + ARRAY_SIZE(known_extensions); row++) {
        if (!is_usable(row->name, offered, offered_count))
            continue;
        extensions->names[extensions->count++] = row->name;
        void *member = (char *)features + row->offset;
        if (row->type)
            chain(&last, member, row->type);
        else
            *(bool *)member = true;
    }
}

static void query_features(const vulkan_functions *vk, VkPhysicalDevice device, const VkExtensionProperties *offered,
                           uint32_t offered_count, vulkan_features *features, vulkan_extension_list *extensions)
{
    vulkan_features present;
    chain_features(offered, offered_count, &present, extensions);
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &present.v11};
    vk->GetPhysicalDeviceFeatures2(device, &all);
    present.core = all.features;

    chain_features(offered, offered_count, features, extensions);
    for (const struct feature *row = used_features; row < used_features + ARRAY_SIZE(used_features); row++) {
        if (row->is_essential || !vulkan_is_hidden(row->name))
            memcpy((char *)features + row->offset, (const char *)&present + row->offset, sizeof(VkBool32));
    }
}

/* Gives the limits of a hidden feature the values that they have on a device without it. */
static void limit_by_features(VkPhysicalDeviceLimits *limits, const VkPhysicalDeviceFeatures *has)
{
    if (!has->multiViewport)
        limits->maxViewports = 1;
    if (!has->multiDrawIndirect)
        limits->maxDrawIndirectCount = 1;
    if (!has->largePoints)
        limits->pointSizeRange[1] = 1;
    if (!has->wideLines)
        limits->lineWidthRange[1] = 1;
}

static void query_properties(const vulkan_functions *vk, VkPhysicalDevice device, const vulkan_features *features,
                             vulkan_properties *properties)
{
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkBaseOutStructure *last = (VkBaseOutStructure *)&all;
    chain(&last, &properties->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain(&last, &properties->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    chain(&last, &properties->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
    if (features->custom_border.customBorderColors)
        chain(&last, &properties->custom_border, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_PROPERTIES_EXT);
    if (features->drm)
        chain(&last, &properties->drm, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT);
    if (features->pci)
        chain(&last, &properties->pci, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
    if (features->transform_feedback.transformFeedback) {
        chain(&last, &properties->transform_feedback,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT);
    }
    if (features->divisor.vertexAttributeInstanceRateDivisor)
        chain(&last, &properties->divisor, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT);
    vk->GetPhysicalDeviceProperties2(device, &all);
    properties->core = all.properties;
    limit_by_features(&properties->core.limits, &features->core);
    vk->GetPhysicalDeviceMemoryProperties(device, &properties->memory);
}

bool vulkan_query_device(const vulkan_functions *vk, VkPhysicalDevice device, vulkan_features *features,
                         vulkan_properties *properties, vulkan_extension_list *extensions)
{
    *properties = (vulkan_properties){0};

    uint32_t count = 0;
    vk->EnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count + 1, sizeof(*offered));
    bool succeeded = offered && vk->EnumerateDeviceExtensionProperties(device, NULL, &count, offered) >= VK_SUCCESS;
    if (succeeded) {
        query_features(vk, device, offered, count, features, extensions);
        query_properties(vk, device, features, properties);
    }
    free(offered);
    return succeeded;
}
