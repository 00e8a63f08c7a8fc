/* How shaders and render passes see a resource. Any thread may call. */
#pragma once

#include "drivers/vulkan/resource.h"

struct pipe_view {
    vulkan_object object;
    pipe_resource *resource;
    /* The resource's, which a view pins. */
    vulkan_storage *storage;
    pipe_view_desc desc;
    /* To sample through: with the view's swizzle, which `components` repeats, and its one aspect. */
    VkImageView sampled;
    VkComponentMapping components;
    /* To load and store through: the first level, with no swizzle. The format is FORMAT_NONE if that cannot be done. */
    pixel_format stored_format;
    VkImageView stored;
    /* Of a buffer, for those two purposes. VK_NULL_HANDLE if it has no texel. */
    VkBufferView texels;
    VkBufferView stored_texels;
    VkBuffer alias;
};

pipe_view *vulkan_view_create(pipe_screen *screen, pipe_resource *resource, const pipe_view_desc *desc);

/* All aspects of a surface, to draw to. It lives as long as the texture's storage. VK_NULL_HANDLE on failure. */
VkImageView vulkan_attachment_view(const pipe_surface *surface);
void vulkan_destroy_attachment_views(vulkan_storage *storage);
