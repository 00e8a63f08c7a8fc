/* Draws whose parameters the device reads from a buffer. */
#pragma once

#include "drivers/vulkan/context.h"

typedef struct vulkan_indirect_buffers {
    VkBuffer records;
    VkBuffer count;
} vulkan_indirect_buffers;

/* It does not look at the vertex arrays. */
bool vulkan_takes_indirect(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect);

/* What the vertex shader must be compiled for. `indirect` may be NULL. */
vk_indirection vulkan_indirection(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect);

/* Follows vulkan_begin_command(). */
vulkan_indirect_buffers vulkan_declare_indirect(vulkan_context *ctx, const pipe_indirect *indirect);
/* All else is bound by now, the indices too. */
void vulkan_record_indirect(vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect,
                            const vulkan_indirect_buffers *buffers);
