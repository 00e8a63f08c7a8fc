/* The Vulkan driver's public functions. Each loads libvulkan, which nothing else in Eka does. */
#pragma once

#include <sys/types.h>

#include "pipe/screen.h"

#define VULKAN_MAX_DEVICES 16

typedef struct vulkan_device_info {
    char name[256];
    /* NULL if Eka can use it; else what it lacks, such as "Vulkan 1.3". */
    const char *lack;
    bool is_cpu;
    bool is_discrete;
    /* Its DRM nodes, or 0. */
    dev_t primary_node;
    dev_t render_node;
    /* Such as "0000:01:00.0", or empty. */
    char pci_address[16];
} vulkan_device_info;

/* Returns how many it wrote. It says nothing, and finds none without a loader. */
unsigned vulkan_list_devices(vulkan_device_info *devices, unsigned capacity);

/* On the device that the setting EKA_GPU names, or else on the best one. Returns NULL after saying why. */
pipe_screen *vulkan_screen_create(void);

/* The same on a device of that list. */
pipe_screen *vulkan_screen_create_on(unsigned index);
