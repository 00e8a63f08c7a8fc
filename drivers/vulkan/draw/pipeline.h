/* A program's pipelines, which live as long as it does. Those that return one give VK_NULL_HANDLE on failure. */
#pragma once

#include "drivers/vulkan/draw/pipeline_key.h"

VkPipeline vulkan_graphics_pipeline(vulkan_program *program, const vulkan_pipeline_key *key);
VkPipeline vulkan_compute_pipeline(vulkan_program *program);

void vulkan_destroy_pipelines(vulkan_program *program);
