#include "drivers/vulkan/subgroups.h"

#include <stdlib.h>

#include "drivers/vulkan/hidden.h"

/* NIR's ballots are one word. */
#define MAX_SUBGROUP_SIZE 32u
#define NARROW_SUBGROUP_SIZE 4u

/* NIR builds all of GL's other operations from these. */
#define NEEDED_OPERATIONS                                                                                              \
    (VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |                \
     VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)

static bool can_require_size(const vulkan_features *features, const VkPhysicalDeviceVulkan13Properties *limits,
                             uint32_t size)
{
    return features->v13.subgroupSizeControl && limits->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
           size >= limits->minSubgroupSize && size <= limits->maxSubgroupSize;
}

vk_subgroup_features vulkan_choose_subgroups(const vulkan_features *features, const vulkan_properties *properties)
{
    const VkPhysicalDeviceVulkan11Properties *device = &properties->v11;
    if ((device->subgroupSupportedOperations & NEEDED_OPERATIONS) != NEEDED_OPERATIONS)
        return (vk_subgroup_features){.size = 1, .device_size = 1};

    uint32_t widest = vulkan_is_hidden(VULKAN_WIDE_SUBGROUPS) ? NARROW_SUBGROUP_SIZE : MAX_SUBGROUP_SIZE;
    uint32_t size = MIN(device->subgroupSize, widest);
    bool can_require = can_require_size(features, &properties->v13, size);
    return (vk_subgroup_features){
        /* Vulkan has the stages in the same order. */
        .stages = device->subgroupSupportedStages & (BIT(STAGE_COUNT) - 1),
        .size = size,
        .device_size = device->subgroupSize,
        .max_required_subgroups = can_require ? properties->v13.maxComputeWorkgroupSubgroups : 0,
        .clusters = device->subgroupSupportedOperations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT,
    };
}

/* 0 for a type that GL's matrices cannot have. */
static uint8_t float_bits(VkComponentTypeNV type)
{
    return type == VK_COMPONENT_TYPE_FLOAT16_NV ? 16 : type == VK_COMPONENT_TYPE_FLOAT32_NV ? 32 : 0;
}

void vulkan_add_matrix_product(matrix_products *products, const VkCooperativeMatrixPropertiesKHR *listed)
{
    bool has_types = float_bits(listed->AType) && listed->BType == listed->AType && float_bits(listed->CType) &&
                     listed->ResultType == listed->CType && !listed->saturatingAccumulation;
    bool has_sides = type_is_cooperative_side(listed->MSize) && type_is_cooperative_side(listed->NSize) &&
                     type_is_cooperative_side(listed->KSize);
    if (!has_types || !has_sides || listed->scope != VK_SCOPE_SUBGROUP_NV || products->count == MAX_MATRIX_PRODUCTS)
        return;
    products->items[products->count++] = (matrix_product){
        .rows = listed->MSize,
        .columns = listed->NSize,
        .depth = listed->KSize,
        .factor_bits = float_bits(listed->AType),
        .sum_bits = float_bits(listed->CType),
    };
}

matrix_products vulkan_find_matrix_products(const vulkan_screen *screen, const vk_subgroup_features *subgroups)
{
    matrix_products products = {0};
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        screen->vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR;
    bool has_whole_subgroups = subgroups->size == subgroups->device_size || subgroups->max_required_subgroups;
    uint32_t count = 0;
    if (!screen->features.matrices.cooperativeMatrix || !list || !has_whole_subgroups ||
        !type_is_cooperative_subgroup(subgroups->size) || list(screen->physical_device, &count, NULL) != VK_SUCCESS)
        return products;

    VkCooperativeMatrixPropertiesKHR *listed = calloc(count + 1, sizeof(*listed));
    if (!listed)
        return products;
    for (uint32_t i = 0; i < count; i++)
        listed[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
    if (list(screen->physical_device, &count, listed) >= VK_SUCCESS) {
        for (uint32_t i = 0; i < count; i++)
            vulkan_add_matrix_product(&products, &listed[i]);
    }
    free(listed);
    return products;
}
