/* Chooses the subgroups that GL sees on a device, and finds the products of matrices that it computes in them. */
#pragma once

#include "drivers/vulkan/screen.h"

/* EKA_GPU_WITHOUT takes this name too. GL's subgroups are then of 4, each a part of the device's. */
#define VULKAN_WIDE_SUBGROUPS "wideSubgroups"

vk_subgroup_features vulkan_choose_subgroups(const vulkan_features *features, const vulkan_properties *properties);

/* Adds a product that the device lists, if GL has its types and sides, and there is room. */
void vulkan_add_matrix_product(matrix_products *products, const VkCooperativeMatrixPropertiesKHR *listed);

/* There are none unless the device can run a compute shader in subgroups of GL's size. */
matrix_products vulkan_find_matrix_products(const vulkan_screen *screen, const vk_subgroup_features *subgroups);
