/* A render pass on the bound framebuffer begins with the first draw or clear, and lasts until something ends it. */
#pragma once

#include "drivers/vulkan/context.h"

#define VULKAN_EVERYWHERE ((const pipe_rect){0, 0, INT32_MAX, INT32_MAX})

/* What a pass clears as it begins, or a command within it. */
typedef struct vulkan_attachment_clear {
    /* A bit for each colour target. */
    uint32_t colors;
    VkImageAspectFlags depth_stencil;
    VkClearValue color_value;
    VkClearValue depth_stencil_value;
} vulkan_attachment_clear;

/* Those without a texture are counted, up to the last that has one. */
uint32_t vulkan_color_attachment_count(const pipe_framebuffer *framebuffer);
/* The aspects that are stored, which may be more than the surface's format has. */
VkImageAspectFlags vulkan_depth_stencil_aspects(const pipe_framebuffer *framebuffer);

/* Follows vulkan_begin_command(). */
void vulkan_declare_attachments(vulkan_context *ctx);

/* Follows vulkan_order_command(), outside a render pass. False when out of memory. */
bool vulkan_begin_render_pass(vulkan_context *ctx, const vulkan_attachment_clear *clear);

/* The part of a rectangle that lies within the framebuffer. */
VkRect2D vulkan_clip_rect(const pipe_framebuffer *framebuffer, const pipe_rect *rect);
