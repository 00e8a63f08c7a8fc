/* The device's limits on descriptors, for each stage and for a whole program. Any thread may call. */
#pragma once

#include "drivers/vulkan/draw/shader.h"

/* What the limits count. One descriptor may count in two. */
typedef enum vulkan_descriptor_class {
    VULKAN_SAMPLERS,
    VULKAN_SAMPLED_IMAGES,
    VULKAN_UNIFORM_BUFFERS,
    VULKAN_STORAGE_BUFFERS,
    VULKAN_STORAGE_IMAGES,
    VULKAN_DESCRIPTOR_CLASS_COUNT,
} vulkan_descriptor_class;

/* How many each stage of a program can have, if it has that many stages. */
void vulkan_share_descriptors(const VkPhysicalDeviceLimits *limits, unsigned stage_count,
                              uint32_t shares[VULKAN_DESCRIPTOR_CLASS_COUNT]);

/* Says so, if they do not. The caps keep a program's own within the limits, but the driver adds a few. */
bool vulkan_descriptors_fit(const VkPhysicalDeviceLimits *limits, vulkan_variant *const stages[STAGE_COUNT]);
