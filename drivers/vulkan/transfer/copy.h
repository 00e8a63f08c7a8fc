/* Copies without scaling. Each returns false when out of memory. */
#pragma once

#include "drivers/vulkan/transfer/region.h"

bool vulkan_copy(pipe_context *pipe, pipe_resource *destination, unsigned destination_level,
                 const int32_t destination_origin[3], pipe_resource *source, unsigned source_level,
                 const pipe_box *source_box);

bool vulkan_copy_bytes(vulkan_recorder *recorder, vulkan_storage *destination, VkDeviceSize destination_offset,
                       vulkan_storage *source, VkDeviceSize source_offset, VkDeviceSize size);

/* Whether vulkan_copy_texels() can copy between these regions, which are of one size. */
bool vulkan_can_copy_texels(const texture_region *destination, const texture_region *source);
bool vulkan_copy_texels(vulkan_recorder *recorder, const texture_region *destination, const texture_region *source,
                        VkImageAspectFlags aspects);

/* Maps two regions of one size and one sample, and converts between their formats. It waits for the device. */
bool vulkan_convert_on_host(pipe_context *pipe, const texture_region *destination, const texture_region *source);
