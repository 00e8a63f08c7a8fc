/* Chooses among Vulkan's devices. */
#pragma once

#include "drivers/vulkan/vulkan_screen.h"

/*
 * `wish` is a device's number, its PCI address, the path of one of its DRM nodes, or a part of its name in any case.
 * Without one, a discrete GPU comes first and a CPU last. Returns the index of a usable device, or -1 after saying why
 * there is none.
 */
int vulkan_choose_device(const vulkan_device_info *devices, unsigned count, const char *wish);
