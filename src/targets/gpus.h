/* The machine's Vulkan devices, and the DRM device that each one is. Any thread may call. */
#pragma once

#include "drivers/vulkan/vulkan_screen.h"
#include "winsys/drm/device.h"

/* Returns their count. They are listed once, which loads Vulkan, and last as long as the process. */
unsigned gpus_list(const vulkan_device_info **list);

bool gpu_is_drm_device(const vulkan_device_info *gpu, const drm_device *device);
