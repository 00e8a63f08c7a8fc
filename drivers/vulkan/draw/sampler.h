/* A Vulkan sampler depends on the view too, for its border's type and range. Any thread may call. */
#pragma once

#include "drivers/vulkan/view.h"

struct pipe_sampler {
    vulkan_object object;
    vulkan_screen *screen;
    pipe_sampler_desc desc;
    _Atomic(struct sampler_variant *) variants;
};

pipe_sampler *vulkan_sampler_create(pipe_screen *screen, const pipe_sampler_desc *desc);

/* It lives as long as `sampler`. VK_NULL_HANDLE if the device cannot sample the view so, or has no room for more. */
VkSampler vulkan_sampler_for_view(pipe_sampler *sampler, const pipe_view *view, bool compares);
