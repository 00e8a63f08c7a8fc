/* Chooses the variants of the bound shaders that the bound state calls for. Both return NULL on failure. */
#pragma once

#include "drivers/vulkan/context.h"

/* For the context's `primitive` and `vertex_formats`. It sets `last_vertex_shader`. */
vulkan_program *vulkan_choose_graphics_program(vulkan_context *ctx);
vulkan_program *vulkan_choose_compute_program(vulkan_context *ctx);
