#include "drivers/vulkan/draw/render_pass.h"

uint32_t vulkan_color_attachment_count(const pipe_framebuffer *framebuffer)
{
    uint32_t count = PIPE_MAX_COLOR_TARGETS;
    while (count && !framebuffer->colors[count - 1].texture)
        count--;
    return count;
}

VkImageAspectFlags vulkan_depth_stencil_aspects(const pipe_framebuffer *framebuffer)
{
    const pipe_surface *surface = &framebuffer->depth_stencil;
    return surface->texture ? vulkan_view_format(surface->texture, surface->format)->aspects : 0;
}

void vulkan_declare_attachments(vulkan_context *ctx)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (framebuffer->colors[i].texture)
            vulkan_use_resource(&ctx->recorder, framebuffer->colors[i].texture, VULKAN_WRITE_IN_PASS);
    }
    if (framebuffer->depth_stencil.texture)
        vulkan_use_resource(&ctx->recorder, framebuffer->depth_stencil.texture, VULKAN_WRITE_IN_PASS);
}

static bool describe_attachment(const pipe_surface *surface, bool clears, VkClearValue value,
                                VkRenderingAttachmentInfo *info)
{
    *info = (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = surface->texture ? vulkan_attachment_view(surface) : VK_NULL_HANDLE,
        .imageLayout = VULKAN_IMAGE_LAYOUT,
        .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = value,
    };
    return info->imageView || !surface->texture;
}

bool vulkan_begin_render_pass(vulkan_context *ctx, const vulkan_attachment_clear *clear)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    uint32_t color_count = vulkan_color_attachment_count(framebuffer);
    VkRenderingAttachmentInfo colors[PIPE_MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < color_count; i++) {
        if (!describe_attachment(&framebuffer->colors[i], clear->colors & BIT(i), clear->color_value, &colors[i]))
            return false;
    }
    VkRenderingAttachmentInfo depth;
    VkRenderingAttachmentInfo stencil;
    if (!describe_attachment(&framebuffer->depth_stencil, clear->depth_stencil & VK_IMAGE_ASPECT_DEPTH_BIT,
                             clear->depth_stencil_value, &depth) ||
        !describe_attachment(&framebuffer->depth_stencil, clear->depth_stencil & VK_IMAGE_ASPECT_STENCIL_BIT,
                             clear->depth_stencil_value, &stencil))
        return false;

    VkImageAspectFlags aspects = vulkan_depth_stencil_aspects(framebuffer);
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {MAX(framebuffer->width, 1), MAX(framebuffer->height, 1)},
        .layerCount = MAX(framebuffer->layers, 1),
        .colorAttachmentCount = color_count,
        .pColorAttachments = colors,
        .pDepthAttachment = aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? &depth : NULL,
        .pStencilAttachment = aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? &stencil : NULL,
    };
    vulkan_begin_rendering(&ctx->recorder, &info);
    ctx->recorded.pass_has_draws = false;
    return true;
}

VkRect2D vulkan_clip_rect(const pipe_framebuffer *framebuffer, const pipe_rect *rect)
{
    int32_t x0 = CLAMP(rect->x0, 0, (int32_t)framebuffer->width);
    int32_t y0 = CLAMP(rect->y0, 0, (int32_t)framebuffer->height);
    int32_t x1 = CLAMP(rect->x1, x0, (int32_t)framebuffer->width);
    int32_t y1 = CLAMP(rect->y1, y0, (int32_t)framebuffer->height);
    return (VkRect2D){{x0, y0}, {x1 - x0, y1 - y0}};
}
