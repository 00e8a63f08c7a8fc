/* Decides whether a shader's products of cooperative matrices can be the device's, and what memory they then need. */
#include "compiler/nir/nir_cooperative.h"
#include "drivers/vulkan/spirv/lower.h"
#include "drivers/vulkan/spirv/subgroups.h"

/* The most that a device may leave between two arrays of shared memory. */
#define ARRAY_PADDING 16

vk_staged_product vk_stage_product(matrix_product shape)
{
    uint32_t right = (uint32_t)shape.rows * shape.depth;
    uint32_t after_factors = right + (uint32_t)shape.depth * shape.columns;
    return (vk_staged_product){.right = right, .sum = shape.sum_bits == shape.factor_bits ? after_factors : 0};
}

static void reserve(vk_staging *staging, unsigned bits, uint32_t length)
{
    uint32_t *reserved = &staging->lengths[vk_staging_array(bits)];
    *reserved = MAX(*reserved, length);
}

static bool measure_product(UNUSED nir_builder *b, nir_instr *instr, void *staging)
{
    if (instr->op != NIR_OP_MATRIX_PRODUCT)
        return false;
    matrix_product shape = nir_product_of(instr).shape;
    vk_staged_product starts = vk_stage_product(shape);
    reserve(staging, shape.factor_bits, starts.right + (uint32_t)shape.depth * shape.columns);
    reserve(staging, shape.sum_bits, starts.sum + (uint32_t)shape.rows * shape.columns);
    return true;
}

vk_staging vk_measure_staging(const vk_subgroup_features *features, nir_shader *shader)
{
    vk_staging staging = {0};
    const uint32_t *sides = shader->layout.local_size;
    if (shader->stage == STAGE_COMPUTE && nir_visit_instrs(shader, measure_product, &staging))
        staging.subgroup_count = DIVIDE_ROUND_UP(sides[0] * sides[1] * sides[2], features->size);
    return staging;
}

/* Vulkan's matrices need full subgroups, which it promises only where they divide the workgroup's rows. */
static bool can_use_device(const vk_shader_features *features, nir_shader *shader)
{
    const vk_subgroup_features *subgroups = &features->subgroups;
    vk_staging staging = vk_measure_staging(subgroups, shader);
    uint32_t subgroup_bytes = staging.lengths[vk_staging_array(16)] * 2 + staging.lengths[vk_staging_array(32)] * 4;
    uint32_t bytes = shader->shared_size + staging.subgroup_count * subgroup_bytes + STAGING_ARRAYS * ARRAY_PADDING;
    return vk_device_subgroup_size(subgroups, shader) == subgroups->size &&
           shader->layout.local_size[0] % subgroups->size == 0 && bytes <= features->max_shared_size;
}

void vk_lower_matrices(nir_shader *shader, vk_lowering *lowering)
{
    static const matrix_products none;
    const vk_shader_features *features = lowering->features;
    if (shader->stage == STAGE_COMPUTE)
        nir_lower_matrix_products(shader, can_use_device(features, shader) ? &features->matrix_products : &none);
}
