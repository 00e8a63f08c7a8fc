/*
 * Buffers and textures. Images stay in VK_IMAGE_LAYOUT_GENERAL: GL lets any context sample, store to and draw to one
 * texture at any time, and no other layout serves all of those. So only memory hazards are tracked.
 */
#pragma once

#include "drivers/vulkan/screen.h"

#define VULKAN_IMAGE_LAYOUT VK_IMAGE_LAYOUT_GENERAL

/* A buffer or an image, with its memory. */
typedef struct vulkan_storage {
    vulkan_object object;
    vulkan_screen *screen;
    VkBuffer buffer;
    VkDeviceSize buffer_size;
    VkImage image;
    VkImageUsageFlags image_usage;
    vulkan_allocation allocation;
    atomic_bool was_used;
    /* Of a buffer, to choose its memory by. A draw has read it since it was last mapped; a draw has ever written it. */
    atomic_bool was_drawn_from;
    atomic_bool was_drawn_to;
    atomic_uint costly_maps;
    /* Of an image, for each surface that was drawn to. */
    _Atomic(struct vulkan_attachment *) attachments;
} vulkan_storage;

typedef struct vulkan_resource {
    pipe_resource base;
    /* A buffer gets new storage when it is overwritten while in use. Read this through vulkan_use_resource(). */
    vulkan_storage *storage;
    /* The one recorder that has used it; or the resource itself, once its storage must stay. */
    _Atomic(const void *) user;
    atomic_uint mappings;
    /* Names a buffer's contents for draw/conversions.c. Whatever lets the host write to it sets this to 0. */
    _Atomic uint64_t version;
} vulkan_resource;

static inline vulkan_resource *vulkan_resource_of(pipe_resource *resource)
{
    return CONTAINER_OF(resource, vulkan_resource, base);
}

pipe_resource *vulkan_resource_create(pipe_screen *screen, const pipe_resource_desc *desc);
void vulkan_resource_destroy(pipe_screen *screen, pipe_resource *resource);

/* A buffer for any purpose, which holds anything. NULL when out of memory. */
vulkan_storage *vulkan_buffer_storage_create(vulkan_screen *screen, VkDeviceSize size, vulkan_placement placement);

/* VK_NULL_HANDLE on failure. */
VkBuffer vulkan_create_unbound_buffer(vulkan_screen *screen, VkDeviceSize size, VkBufferUsageFlags usage,
                                      VkMemoryRequirements *needs);

VkImageType vulkan_image_type(pipe_target target);

/* Notes who uses a resource, and returns its storage. A second user pins that, as does the resource itself. */
vulkan_storage *vulkan_resource_claim(pipe_resource *resource, const void *user);

/* A buffer that is pinned or mapped must keep its storage. */
bool vulkan_resource_may_rename(pipe_resource *buffer, const void *user);

/* Gives it other storage, with a reference of its own, unless it has been pinned since. */
void vulkan_resource_rename(pipe_resource *buffer, const void *user, vulkan_storage *storage);
