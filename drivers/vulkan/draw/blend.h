/* Blending, and how it is shared between the device and the fragment shader. */
#pragma once

#include "drivers/vulkan/context.h"

/* What the shader does of the bound blend state. The device does the rest. */
vk_blend_key vulkan_shader_blending(const vulkan_context *ctx);

/* Whether the shader then reads a target. */
bool vulkan_blending_reads_targets(const vk_blend_key *blending);

/* Whether it does so in place of the device's own blending, in which GL promises the order of primitives. */
bool vulkan_blending_needs_order(const vulkan_context *ctx);

bool vulkan_blends_second_color(const pipe_blend_desc *blend);

/* For one target that exists, and that the fragment shader writes. What has no effect is left at zero. */
VkPipelineColorBlendAttachmentState vulkan_translate_blend(const pipe_target_blend *blend, const pipe_surface *target);
