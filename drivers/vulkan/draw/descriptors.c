/*
 * Each draw works out all of its program's descriptors, since it must declare their resources anyway. A program keeps
 * its sets for as long as those come out the same, so programs that take turns write none.
 */
#include "drivers/vulkan/context.h"

#define UNIFORM_ROW 16

static void describe_buffer(vulkan_context *ctx, const pipe_buffer_range *range, VkDeviceSize alignment,
                            uint32_t max_size, vulkan_access access, VkDescriptorBufferInfo *info)
{
    uint32_t skew = range->offset % alignment;
    info->buffer = vulkan_use_resource(&ctx->recorder, range->buffer, access)->buffer;
    info->offset = range->offset - skew;
    info->range = MIN(range->size + skew, max_size);
}

/* See target_copies.h. */
static void describe_target(vulkan_context *ctx, unsigned index, VkDescriptorImageInfo *info)
{
    pipe_view *view = ctx->target_views[index];
    vulkan_use_view(&ctx->recorder, view, VULKAN_READ);
    info->imageView = view->sampled;
    info->imageLayout = VULKAN_IMAGE_LAYOUT;
}

static bool describe_table(vulkan_context *ctx, vulkan_program *program, shader_stage stage,
                           VkDescriptorBufferInfo *info)
{
    vulkan_table_copy *copy = &program->tables[stage];
    if (copy->batch_number != ctx->batch_number) {
        const vk_shader_code *code = program->stages[stage]->code;
        size_t size = code->table_words * sizeof(uint32_t);
        VkDeviceSize alignment = ctx->screen->properties.core.limits.minStorageBufferOffsetAlignment;
        vulkan_transient memory;
        if (!vulkan_reserve_transient(&ctx->recorder, size, alignment, &memory))
            return false;
        memcpy(memory.data, code->table, size);
        *copy = (vulkan_table_copy){{memory.buffer, memory.offset, size}, ctx->batch_number};
    }
    *info = copy->range;
    return true;
}

static bool describe_binding(vulkan_context *ctx, vulkan_program *program, shader_stage stage, vk_binding binding,
                             vulkan_descriptor *descriptor)
{
    const VkPhysicalDeviceLimits *limits = &ctx->screen->properties.core.limits;
    vulkan_stage_resources *resources = &ctx->resources[stage];
    vulkan_access access = binding.is_written ? VULKAN_WRITE : VULKAN_READ;
    switch ((vk_binding_kind)binding.kind) {
    case VK_BINDING_CONSTANTS:
        describe_buffer(ctx, &resources->constant_buffers[binding.unit], 1, limits->maxUniformBufferRange, access,
                        &descriptor->buffer);
        return true;
    case VK_BINDING_STORAGE:
        describe_buffer(ctx, &resources->storage_buffers[binding.unit], limits->minStorageBufferOffsetAlignment,
                        limits->maxStorageBufferRange, access, &descriptor->buffer);
        return true;
    case VK_BINDING_TABLE:
        return describe_table(ctx, program, stage, &descriptor->buffer);
    case VK_BINDING_TEXTURE:
    case VK_BINDING_TEXELS:
        return vulkan_describe_texture_unit(ctx, &resources->textures[binding.unit], binding, &descriptor->image);
    case VK_BINDING_TEXEL_BUFFER:
        vulkan_use_view(&ctx->recorder, resources->textures[binding.unit].view, access);
        descriptor->texels = resources->textures[binding.unit].view->texels;
        return true;
    case VK_BINDING_IMAGE:
        vulkan_use_view(&ctx->recorder, resources->images[binding.unit], access);
        descriptor->image.imageView = resources->images[binding.unit]->stored;
        descriptor->image.imageLayout = VULKAN_IMAGE_LAYOUT;
        return true;
    case VK_BINDING_IMAGE_BUFFER:
        vulkan_use_view(&ctx->recorder, resources->images[binding.unit], access);
        descriptor->texels = resources->images[binding.unit]->stored_texels;
        return true;
    case VK_BINDING_TARGET:
        describe_target(ctx, binding.unit, &descriptor->image);
        return true;
    }
    return false;
}

static void put_descriptor(vulkan_program_set *set, uint32_t index, const vulkan_descriptor *descriptor)
{
    if (memcmp(&set->descriptors[index], descriptor, sizeof(*descriptor)) == 0)
        return;
    memcpy(&set->descriptors[index], descriptor, sizeof(*descriptor));
    set->batch_number = 0;
}

static bool write_set(vulkan_context *ctx, vulkan_program_set *set)
{
    if (!set->count || set->batch_number == ctx->batch_number)
        return true;
    set->set = vulkan_allocate_set(ctx, set);
    if (!set->set)
        return false;
    for (uint32_t i = 0; i < set->count; i++)
        set->writes[i].dstSet = set->set;
    ctx->screen->vk.UpdateDescriptorSets(ctx->screen->device, set->count, set->writes, 0, NULL);
    set->batch_number = ctx->batch_number;
    return true;
}

static bool prepare_resources(vulkan_context *ctx, vulkan_program *program)
{
    vulkan_program_set *set = &program->sets[VULKAN_RESOURCES_SET];
    for (shader_stage stage = 0; set->count && stage < STAGE_COUNT; stage++) {
        const vulkan_variant *variant = program->stages[stage];
        for (uint32_t i = 0; variant && i < variant->code->binding_count; i++) {
            vulkan_descriptor descriptor;
            memset(&descriptor, 0, sizeof(descriptor));
            if (!describe_binding(ctx, program, stage, variant->code->bindings[i], &descriptor))
                return false;
            put_descriptor(set, variant->key.first_binding + i, &descriptor);
        }
    }
    return write_set(ctx, set);
}

static bool copy_uniforms(vulkan_context *ctx, shader_stage stage)
{
    const VkPhysicalDeviceLimits *limits = &ctx->screen->properties.core.limits;
    const vulkan_constants *constants = &ctx->bound.constants[stage];
    uint32_t size = constants->data ? MIN(constants->size, limits->maxUniformBufferRange) : 0;
    uint32_t padded = MAX(ALIGN_UP(size, UNIFORM_ROW), UNIFORM_ROW);
    vulkan_transient memory;
    if (!vulkan_reserve_transient(&ctx->recorder, padded, limits->minUniformBufferOffsetAlignment, &memory))
        return false;
    memset(memory.data + padded - UNIFORM_ROW, 0, UNIFORM_ROW);
    if (size)
        memcpy(memory.data, constants->data, size);
    ctx->descriptors.uniforms[stage] = (vulkan_uniform_copy){memory.buffer, memory.offset, padded};
    ctx->descriptors.copied_stages |= BIT(stage);
    return true;
}

static bool prepare_uniforms(vulkan_context *ctx, vulkan_program *program)
{
    vulkan_program_set *set = &program->sets[VK_UNIFORMS_SET];
    uint32_t index = 0;
    bits_foreach (stage, program->uniform_stages) {
        if (!(ctx->descriptors.copied_stages & BIT(stage)) && !copy_uniforms(ctx, stage))
            return false;
        const vulkan_uniform_copy *copy = &ctx->descriptors.uniforms[stage];
        put_descriptor(set, index++, &(vulkan_descriptor){.buffer = {.buffer = copy->buffer, .range = copy->size}});
    }
    return write_set(ctx, set);
}

bool vulkan_prepare_descriptors(vulkan_context *ctx, vulkan_program *program)
{
    vulkan_keep(&ctx->recorder, &program->object);
    return prepare_resources(ctx, program) && prepare_uniforms(ctx, program);
}

void vulkan_bind_descriptors(vulkan_context *ctx, const vulkan_program *program, VkPipelineBindPoint point)
{
    vulkan_bound_sets *bound = &ctx->descriptors.bound[point];
    if (bound->program != program)
        *bound = (vulkan_bound_sets){.program = program};

    uint32_t offset_count = 0;
    bits_foreach (stage, program->uniform_stages) {
        uint32_t offset = ctx->descriptors.uniforms[stage].offset;
        if (bound->offsets[offset_count] != offset)
            bound->sets[VK_UNIFORMS_SET] = VK_NULL_HANDLE;
        bound->offsets[offset_count++] = offset;
    }
    for (uint32_t i = 0; i < VULKAN_SET_COUNT; i++) {
        if (bound->sets[i] == program->sets[i].set)
            continue;
        bound->sets[i] = program->sets[i].set;
        ctx->screen->vk.CmdBindDescriptorSets(ctx->recorder.commands, point, program->layout, i, 1, &bound->sets[i],
                                              i == VK_UNIFORMS_SET ? offset_count : 0, bound->offsets);
    }
}
