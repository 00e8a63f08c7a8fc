/* The pipe context's functions that run shaders or write to the framebuffer. */
#pragma once

#include "pipe/context.h"

bool vulkan_draw(pipe_context *pipe, const pipe_draw *draw);
bool vulkan_draw_indirect(pipe_context *pipe, const pipe_draw *draw, const pipe_indirect *indirect);
bool vulkan_dispatch_indirect(pipe_context *pipe, pipe_resource *buffer, uint32_t offset);
bool vulkan_dispatch(pipe_context *pipe, const uint32_t group_counts[3]);
bool vulkan_clear(pipe_context *pipe, const pipe_clear *clear);
