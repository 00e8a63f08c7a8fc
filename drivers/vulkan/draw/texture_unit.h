/* A texture and a sampler that are bound together. The device filters them where it can, and else the shader. */
#pragma once

#include "drivers/vulkan/draw/sampler.h"

typedef struct vulkan_context vulkan_context;

/* It holds a reference to each object. All zeros is a unit with nothing bound. */
typedef struct vulkan_texture_unit {
    pipe_view *view;
    pipe_sampler *sampler;
    vk_texture_key key;
    /* Made when they are first needed: the sampler that does not compare, and the one that does. */
    VkSampler samplers[2];
    pipe_view *unswizzled;
} vulkan_texture_unit;

/* Returns whether the unit's key changed. */
bool vulkan_bind_texture_unit(vulkan_texture_unit *unit, pipe_view *view, pipe_sampler *sampler);

/* For VK_BINDING_TEXTURE and VK_BINDING_TEXELS. Declares what the descriptor names. False without memory. */
bool vulkan_describe_texture_unit(vulkan_context *ctx, vulkan_texture_unit *unit, vk_binding binding,
                                  VkDescriptorImageInfo *info);
