/*
 * What a physical device has, of all that features.c lists and the user has not hidden. The screen enables all that is
 * true here; a missing extension's struct holds zeros.
 */
#pragma once

#include "drivers/vulkan/functions.h"
#include "util/macros.h"

#define VULKAN_MAX_EXTENSIONS 32

typedef struct vulkan_features {
    VkPhysicalDeviceFeatures core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceBorderColorSwizzleFeaturesEXT border_swizzle;
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions;
    VkPhysicalDeviceCustomBorderColorFeaturesEXT custom_border;
    VkPhysicalDeviceDepthClipControlFeaturesEXT depth_clip_control;
    VkPhysicalDeviceImage2DViewOf3DFeaturesEXT slice_views;
    VkPhysicalDeviceIndexTypeUint8FeaturesEXT byte_indices;
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
    VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT non_seamless_cube;
    VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT list_restart;
    VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT primitives_generated;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking_vertex;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback;
    VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisor;
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    /* Extensions that have no struct of features. */
    bool calibrated_timestamps;
    bool depth_range_unrestricted;
    bool drm;
    bool pci;
    bool post_depth_coverage;
    bool stencil_export;
} vulkan_features;

typedef struct vulkan_properties {
    VkPhysicalDeviceProperties core;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceCustomBorderColorPropertiesEXT custom_border;
    VkPhysicalDeviceDrmPropertiesEXT drm;
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci;
    VkPhysicalDeviceTransformFeedbackPropertiesEXT transform_feedback;
    VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT divisor;
    VkPhysicalDeviceMemoryProperties memory;
} vulkan_properties;

typedef struct vulkan_extension_list {
    const char *names[VULKAN_MAX_EXTENSIONS];
    uint32_t count;
} vulkan_extension_list;

/*
 * For a device of Vulkan 1.3. The structs of features stay chained, from `v11` on, as vkCreateDevice takes them.
 * Returns false when out of memory.
 */
bool vulkan_query_device(const vulkan_functions *vk, VkPhysicalDevice device, vulkan_features *features,
                         vulkan_properties *properties, vulkan_extension_list *extensions);

/* The name of one that the driver cannot do without, or NULL. */
const char *vulkan_find_missing_feature(const vulkan_features *features);

/* Whether EKA_GPU_WITHOUT takes this name, as that of an extension or a feature. */
bool vulkan_can_hide_feature(const char *name);
