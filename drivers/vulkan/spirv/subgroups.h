/* How a shader's subgroups, and its products of cooperative matrices, run on the device. */
#pragma once

#include "drivers/vulkan/spirv/compile.h"

/* The size of the device's subgroups in this shader: GL's size, or a multiple of it. */
uint32_t vk_device_subgroup_size(const vk_subgroup_features *features, const nir_shader *shader);

/* What the pipeline must ask for, given a lowered shader and its usage. */
vk_subgroup_needs vk_find_subgroup_needs(const vk_subgroup_features *features, const nir_shader *shader);

/* Products pass through shared memory: an array of 16-bit floats, and one of 32-bit floats. */
#define STAGING_ARRAYS 2

static inline unsigned vk_staging_array(unsigned bits)
{
    return bits == 32;
}

typedef struct vk_staging {
    uint32_t subgroup_count;
    /* What each subgroup has of each array, in elements. */
    uint32_t lengths[STAGING_ARRAYS];
} vk_staging;

/* All 0 in a shader without a matrix_product. */
vk_staging vk_measure_staging(const vk_subgroup_features *features, nir_shader *shader);

/* Where a product's A, B and C lie, row-major, in a subgroup's part of their arrays. */
typedef struct vk_staged_product {
    uint32_t left;
    uint32_t right;
    uint32_t sum;
} vk_staged_product;

vk_staged_product vk_stage_product(matrix_product shape);
