/* Loads libvulkan, and finds its devices. Each screen has an instance of its own. */
#pragma once

#include "drivers/vulkan/functions.h"
#include "drivers/vulkan/vulkan_screen.h"

typedef struct vulkan_device_list {
    uint32_t count;
    VkPhysicalDevice handles[VULKAN_MAX_DEVICES];
    vulkan_device_info infos[VULKAN_MAX_DEVICES];
} vulkan_device_list;

/* Sets the instance's functions too. Returns NULL, or why it failed. */
const char *vulkan_create_instance(vulkan_functions *vk, VkInstance *instance);

void vulkan_find_devices(const vulkan_functions *vk, VkInstance instance, vulkan_device_list *list);

/* The first family of queues that both draws and computes, or false. */
bool vulkan_find_queue_family(const vulkan_functions *vk, VkPhysicalDevice device, uint32_t *family,
                              uint32_t *timestamp_bits);
