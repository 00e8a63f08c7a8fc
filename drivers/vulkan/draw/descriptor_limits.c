#include "drivers/vulkan/draw/descriptor_limits.h"

#include "util/log.h"

typedef struct class_limits {
    const char *name;
    uint32_t of_stage;
    uint32_t of_program;
} class_limits;

/* A bit for each vulkan_descriptor_class. */
static const uint8_t classes_of_kinds[] = {
    [VK_BINDING_CONSTANTS] = BIT(VULKAN_UNIFORM_BUFFERS),
    [VK_BINDING_STORAGE] = BIT(VULKAN_STORAGE_BUFFERS),
    [VK_BINDING_TABLE] = BIT(VULKAN_STORAGE_BUFFERS),
    [VK_BINDING_TEXTURE] = BIT(VULKAN_SAMPLERS) | BIT(VULKAN_SAMPLED_IMAGES),
    [VK_BINDING_TEXELS] = BIT(VULKAN_SAMPLED_IMAGES),
    [VK_BINDING_TEXEL_BUFFER] = BIT(VULKAN_SAMPLED_IMAGES),
    [VK_BINDING_IMAGE] = BIT(VULKAN_STORAGE_IMAGES),
    [VK_BINDING_IMAGE_BUFFER] = BIT(VULKAN_STORAGE_IMAGES),
    [VK_BINDING_TARGET] = BIT(VULKAN_SAMPLED_IMAGES),
};

static class_limits limits_of(const VkPhysicalDeviceLimits *limits, vulkan_descriptor_class category)
{
    const class_limits rows[VULKAN_DESCRIPTOR_CLASS_COUNT] = {
        [VULKAN_SAMPLERS] = {"samplers", limits->maxPerStageDescriptorSamplers, limits->maxDescriptorSetSamplers},
        [VULKAN_SAMPLED_IMAGES] = {"textures", limits->maxPerStageDescriptorSampledImages,
                                   limits->maxDescriptorSetSampledImages},
        [VULKAN_UNIFORM_BUFFERS] = {"uniform buffers", limits->maxPerStageDescriptorUniformBuffers,
                                    limits->maxDescriptorSetUniformBuffers},
        [VULKAN_STORAGE_BUFFERS] = {"storage buffers", limits->maxPerStageDescriptorStorageBuffers,
                                    limits->maxDescriptorSetStorageBuffers},
        [VULKAN_STORAGE_IMAGES] = {"images", limits->maxPerStageDescriptorStorageImages,
                                   limits->maxDescriptorSetStorageImages},
    };
    return rows[category];
}

void vulkan_share_descriptors(const VkPhysicalDeviceLimits *limits, unsigned stage_count,
                              uint32_t shares[VULKAN_DESCRIPTOR_CLASS_COUNT])
{
    for (vulkan_descriptor_class category = 0; category < VULKAN_DESCRIPTOR_CLASS_COUNT; category++) {
        class_limits row = limits_of(limits, category);
        shares[category] = MIN(row.of_stage, row.of_program / stage_count);
    }
}

static bool is_within(uint32_t count, uint32_t limit, const char *name)
{
    if (count > limit)
        log_message("cannot run a program: it needs %u %s where the device allows %u", count, name, limit);
    return count <= limit;
}

static uint32_t count_class(const vk_shader_code *code, vulkan_descriptor_class category)
{
    uint32_t count = category == VULKAN_UNIFORM_BUFFERS && code->uses_uniforms;
    for (uint32_t i = 0; i < code->binding_count; i++)
        count += classes_of_kinds[code->bindings[i].kind] >> category & 1;
    return count;
}

static bool class_fits(const VkPhysicalDeviceLimits *limits, vulkan_variant *const stages[STAGE_COUNT],
                       vulkan_descriptor_class category)
{
    uint32_t most = 0;
    uint32_t total = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        uint32_t count = stages[stage] ? count_class(stages[stage]->code, category) : 0;
        most = MAX(most, count);
        total += count;
    }
    class_limits row = limits_of(limits, category);
    return is_within(most, row.of_stage, row.name) && is_within(total, row.of_program, row.name);
}

/* A fragment shader's colour targets count among its resources. */
static bool resources_fit(const VkPhysicalDeviceLimits *limits, const vulkan_variant *variant)
{
    const vk_shader_code *code = variant->code;
    uint32_t count = code->binding_count + code->uses_uniforms;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        count += variant->key.fragment.targets[i] != FORMAT_NONE;
    return is_within(count, limits->maxPerStageResources, "resources in one stage");
}

bool vulkan_descriptors_fit(const VkPhysicalDeviceLimits *limits, vulkan_variant *const stages[STAGE_COUNT])
{
    for (vulkan_descriptor_class category = 0; category < VULKAN_DESCRIPTOR_CLASS_COUNT; category++) {
        if (!class_fits(limits, stages, category))
            return false;
    }
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (stages[stage] && !resources_fit(limits, stages[stage]))
            return false;
    }
    return true;
}
