#include "drivers/vulkan/features.h"

#include <stdlib.h>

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
    FEATURES("VK_KHR_shader_clock", clock, SHADER_CLOCK_FEATURES_KHR),
    FLAG("VK_EXT_depth_range_unrestricted", depth_range_unrestricted),
    FLAG("VK_EXT_pci_bus_info", pci),
    FLAG("VK_EXT_physical_device_drm", drm),
    FLAG("VK_EXT_post_depth_coverage", post_depth_coverage),
    FLAG("VK_EXT_shader_stencil_export", stencil_export),
};

_Static_assert(ARRAY_SIZE(known_extensions) <= VULKAN_MAX_EXTENSIONS, "a device may have them all");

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

static void query_features(const vulkan_functions *vk, VkPhysicalDevice device, const VkExtensionProperties *offered,
                           uint32_t offered_count, vulkan_features *features, vulkan_extension_list *extensions)
{
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkBaseOutStructure *last = (VkBaseOutStructure *)&all;
    chain(&last, &features->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain(&last, &features->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    chain(&last, &features->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    for (const struct extension *row = known_extensions; row < known_extensions + ARRAY_SIZE(known_extensions); row++) {
        if (!is_listed(row->name, offered, offered_count))
            continue;
        extensions->names[extensions->count++] = row->name;
        void *member = (char *)features + row->offset;
        if (row->type)
            chain(&last, member, row->type);
        else
            *(bool *)member = true;
    }
    vk->GetPhysicalDeviceFeatures2(device, &all);
    features->core = all.features;
}

static void query_properties(const vulkan_functions *vk, VkPhysicalDevice device, const vulkan_features *features,
                             vulkan_properties *properties)
{
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkBaseOutStructure *last = (VkBaseOutStructure *)&all;
    chain(&last, &properties->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    chain(&last, &properties->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    chain(&last, &properties->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
    if (features->drm)
        chain(&last, &properties->drm, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT);
    if (features->pci)
        chain(&last, &properties->pci, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
    if (features->transform_feedback.transformFeedback) {
        chain(&last, &properties->transform_feedback,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT);
    }
    vk->GetPhysicalDeviceProperties2(device, &all);
    properties->core = all.properties;
    vk->GetPhysicalDeviceMemoryProperties(device, &properties->memory);
}

bool vulkan_query_device(const vulkan_functions *vk, VkPhysicalDevice device, vulkan_features *features,
                         vulkan_properties *properties, vulkan_extension_list *extensions)
{
    *features = (vulkan_features){0};
    *properties = (vulkan_properties){0};
    *extensions = (vulkan_extension_list){0};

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
