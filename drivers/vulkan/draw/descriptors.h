/* Gives a program the resources and the uniforms that are bound. */
#pragma once

#include "drivers/vulkan/draw/program.h"
#include "drivers/vulkan/recorder.h"

/* Where a stage's constant buffer 0 was copied to. */
typedef struct vulkan_uniform_copy {
    VkBuffer buffer;
    uint32_t offset;
    uint32_t size;
} vulkan_uniform_copy;

/* What the open batch's commands have bound, for draws or for dispatches. */
typedef struct vulkan_bound_sets {
    const vulkan_program *program;
    VkDescriptorSet sets[VULKAN_SET_COUNT];
    uint32_t offsets[STAGE_COUNT];
} vulkan_bound_sets;

typedef struct vulkan_descriptor_state {
    /* Oldest first. The last is the one that sets come from. */
    list_link pools;
    /* A bit for each stage whose copy is up to date, and in the open batch. */
    uint32_t copied_stages;
    vulkan_uniform_copy uniforms[STAGE_COUNT];
    /* By VkPipelineBindPoint. */
    vulkan_bound_sets bound[2];
} vulkan_descriptor_state;

/* Follows vulkan_begin_command(). Declares all that the program touches, and fills its sets. False without memory. */
bool vulkan_prepare_descriptors(vulkan_context *ctx, vulkan_program *program);

/* Follows vulkan_order_command(). */
void vulkan_bind_descriptors(vulkan_context *ctx, const vulkan_program *program, VkPipelineBindPoint point);

/* A set that lasts until the open batch has finished, or VK_NULL_HANDLE. */
VkDescriptorSet vulkan_allocate_set(vulkan_context *ctx, const vulkan_program_set *set);
void vulkan_free_descriptor_pools(vulkan_descriptor_state *state);
