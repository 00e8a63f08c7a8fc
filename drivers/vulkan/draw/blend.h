/* Blending, as a pipeline takes it. */
#pragma once

#include "drivers/vulkan/screen.h"

/* Whether target 0 has one of the equations of KHR_blend_equation_advanced. */
bool vulkan_blends_in_shader(const pipe_blend_desc *blend);
bool vulkan_blends_second_color(const pipe_blend_desc *blend);

/* For one target that exists, and that the fragment shader writes. What has no effect is left at zero. */
VkPipelineColorBlendAttachmentState vulkan_translate_blend(const pipe_target_blend *blend, const pipe_surface *target);
