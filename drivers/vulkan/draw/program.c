#include "drivers/vulkan/draw/program.h"

#include <stdlib.h>

#include "drivers/vulkan/context.h"
#include "drivers/vulkan/draw/descriptor_limits.h"
#include "drivers/vulkan/draw/pipeline.h"
#include "drivers/vulkan/draw/shared.h"
#include "util/hash.h"

static const VkDescriptorType descriptor_types[] = {
    [VK_BINDING_CONSTANTS] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [VK_BINDING_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [VK_BINDING_TABLE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [VK_BINDING_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [VK_BINDING_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [VK_BINDING_TEXELS] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [VK_BINDING_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [VK_BINDING_IMAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [VK_BINDING_TARGET] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
};

static void destroy_program(void *object)
{
    vulkan_program *program = object;
    vulkan_screen *screen = program->screen;
    vulkan_destroy_pipelines(program);
    screen->vk.DestroyPipelineLayout(screen->device, program->layout, NULL);
    for (unsigned i = 0; i < VULKAN_SET_COUNT; i++) {
        screen->vk.DestroyDescriptorSetLayout(screen->device, program->sets[i].layout, NULL);
        free(program->sets[i].writes);
        free(program->sets[i].descriptors);
    }
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        pipe_object_release(program->stages[stage]);
    free(program);
}

static bool create_set(vulkan_screen *screen, vulkan_program_set *set, const VkDescriptorSetLayoutBinding *bindings,
                       uint32_t count)
{
    set->count = count;
    set->writes = calloc(count + 1, sizeof(*set->writes));
    set->descriptors = calloc(count + 1, sizeof(*set->descriptors));
    if (!set->writes || !set->descriptors)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        /* The type says which of the three pointers is read. */
        set->writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = bindings[i].binding,
            .descriptorCount = 1,
            .descriptorType = bindings[i].descriptorType,
            .pImageInfo = &set->descriptors[i].image,
            .pBufferInfo = &set->descriptors[i].buffer,
            .pTexelBufferView = &set->descriptors[i].texels,
        };
    }
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    return vulkan_check(screen, screen->vk.CreateDescriptorSetLayout(screen->device, &info, NULL, &set->layout));
}

static bool create_resources_set(vulkan_program *program)
{
    uint32_t count = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        count += program->stages[stage] ? program->stages[stage]->code->binding_count : 0;
    VkDescriptorSetLayoutBinding *bindings = calloc(count + 1, sizeof(*bindings));
    if (!bindings)
        return false;

    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const vulkan_variant *variant = program->stages[stage];
        for (uint32_t i = 0; variant && i < variant->code->binding_count; i++) {
            uint32_t number = variant->key.first_binding + i;
            bindings[number] = (VkDescriptorSetLayoutBinding){
                .binding = number,
                .descriptorType = descriptor_types[variant->code->bindings[i].kind],
                .descriptorCount = 1,
                .stageFlags = vulkan_stage_bit(stage),
            };
        }
    }
    bool succeeded = create_set(program->screen, &program->sets[VULKAN_RESOURCES_SET], bindings, count);
    free(bindings);
    return succeeded;
}

/* New values of uniforms then change only an offset. */
static bool create_uniforms_set(vulkan_program *program)
{
    VkDescriptorSetLayoutBinding bindings[STAGE_COUNT];
    uint32_t count = 0;
    bits_foreach (stage, program->uniform_stages) {
        bindings[count++] = (VkDescriptorSetLayoutBinding){
            .binding = stage,
            .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
            .descriptorCount = 1,
            .stageFlags = vulkan_stage_bit(stage),
        };
    }
    return create_set(program->screen, &program->sets[VK_UNIFORMS_SET], bindings, count);
}

static bool create_layout(vulkan_program *program)
{
    vulkan_screen *screen = program->screen;
    VkDescriptorSetLayout sets[VULKAN_SET_COUNT] = {program->sets[0].layout, program->sets[1].layout};
    VkPushConstantRange pushed = {.stageFlags = VK_SHADER_STAGE_ALL_GRAPHICS, .size = sizeof(vk_push_constants)};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = VULKAN_SET_COUNT,
        .pSetLayouts = sets,
        .pushConstantRangeCount = program->uses_push_constants,
        .pPushConstantRanges = &pushed,
    };
    return vulkan_check(screen, screen->vk.CreatePipelineLayout(screen->device, &info, NULL, &program->layout));
}

static vulkan_program *create_program(vulkan_screen *screen, vulkan_variant *const stages[STAGE_COUNT])
{
    vulkan_program *program = calloc(1, sizeof(*program));
    if (!program)
        return NULL;
    vulkan_object_init(&program->object, destroy_program);
    program->screen = screen;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!stages[stage])
            continue;
        program->stages[stage] = pipe_object_acquire(stages[stage]);
        program->uniform_stages |= stages[stage]->code->uses_uniforms ? BIT(stage) : 0;
        program->uses_push_constants |= stages[stage]->code->uses_push_constants;
    }
    /* It is kept all the same, so that it costs its message once. */
    if (!vulkan_descriptors_fit(&screen->properties.core.limits, stages))
        return program;
    if (create_resources_set(program) && create_uniforms_set(program) && create_layout(program))
        return program;
    pipe_object_release(program);
    return NULL;
}

static bool has_orphan(const vulkan_program *program)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (program->stages[stage] && program->stages[stage]->is_orphan)
            return true;
    }
    return false;
}

static void remove_programs(vulkan_program_table *table, bool only_orphans)
{
    for (unsigned i = 0; i < VULKAN_PROGRAM_BUCKETS; i++) {
        for (vulkan_program **link = &table->buckets[i]; *link;) {
            vulkan_program *program = *link;
            if (only_orphans && !has_orphan(program)) {
                link = &program->next;
                continue;
            }
            *link = program->next;
            pipe_object_release(program);
        }
    }
}

vulkan_program *vulkan_program_of(vulkan_context *ctx, vulkan_variant *const stages[STAGE_COUNT])
{
    vulkan_program_table *table = &ctx->programs;
    size_t key_size = STAGE_COUNT * sizeof(*stages);
    vulkan_program **bucket = &table->buckets[hash_bytes(stages, key_size) % VULKAN_PROGRAM_BUCKETS];
    for (vulkan_program *program = *bucket; program; program = program->next) {
        if (memcmp(program->stages, stages, key_size) == 0)
            return program->layout ? program : NULL;
    }

    uint64_t destroyed_shaders = ctx->screen->draw_shared->destroyed_shaders;
    if (table->swept_at != destroyed_shaders)
        remove_programs(table, true);
    table->swept_at = destroyed_shaders;

    vulkan_program *program = create_program(ctx->screen, stages);
    if (program) {
        program->next = *bucket;
        *bucket = program;
    }
    return program && program->layout ? program : NULL;
}

void vulkan_program_table_finish(vulkan_program_table *table)
{
    remove_programs(table, false);
}
