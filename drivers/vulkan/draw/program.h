/*
 * A program is the variants that run together, with the layout of their descriptors and the pipelines made from them.
 * It belongs to one context, so draws take no lock.
 */
#pragma once

#include "drivers/vulkan/draw/shader.h"

typedef struct vulkan_context vulkan_context;

/* The set of all descriptors but those of constant buffer 0, which have VK_UNIFORMS_SET. */
#define VULKAN_RESOURCES_SET 0
#define VULKAN_SET_COUNT 2
#define VULKAN_PROGRAM_BUCKETS 256

/* These have no padding that is not zeroed, and are compared as bytes. */
typedef union vulkan_descriptor {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} vulkan_descriptor;

typedef struct vulkan_program_set {
    VkDescriptorSetLayout layout;
    uint32_t count;
    /* One for each binding, which points into `descriptors`. */
    VkWriteDescriptorSet *writes;
    vulkan_descriptor *descriptors;
    /* Holds `descriptors`, if the batch of that number is still open. */
    VkDescriptorSet set;
    uint64_t batch_number;
} vulkan_program_set;

/* Where a stage's table of constants was copied to, if the batch of that number is still open. */
typedef struct vulkan_table_copy {
    VkDescriptorBufferInfo range;
    uint64_t batch_number;
} vulkan_table_copy;

typedef struct vulkan_program {
    vulkan_object object;
    vulkan_screen *screen;
    struct vulkan_program *next;
    vulkan_variant *stages[STAGE_COUNT];
    /* A bit for each stage that reads constant buffer 0. */
    uint32_t uniform_stages;
    bool uses_push_constants;
    vulkan_program_set sets[VULKAN_SET_COUNT];
    vulkan_table_copy tables[STAGE_COUNT];
    /* VK_NULL_HANDLE if the program has more descriptors than the device allows. */
    VkPipelineLayout layout;
    /* The one that was used last comes first. */
    struct vulkan_pipeline *pipelines;
} vulkan_program;

typedef struct vulkan_program_table {
    vulkan_program *buckets[VULKAN_PROGRAM_BUCKETS];
    /* How many shaders the screen had destroyed when their programs were last removed. */
    uint64_t swept_at;
} vulkan_program_table;

/* Finds or makes the program. It lives as long as its shaders. NULL if it cannot run. */
vulkan_program *vulkan_program_of(vulkan_context *ctx, vulkan_variant *const stages[STAGE_COUNT]);

void vulkan_program_table_finish(vulkan_program_table *table);
