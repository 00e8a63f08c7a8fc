/* One Vulkan device. All but the queue, the allocator and what `rename_lock` guards is constant. */
#pragma once

#include "drivers/vulkan/features.h"
#include "drivers/vulkan/format.h"
#include "drivers/vulkan/memory.h"
#include "drivers/vulkan/queue.h"
#include "drivers/vulkan/spirv/compile.h"
#include "pipe/screen.h"

struct vulkan_screen {
    pipe_screen base;
    vulkan_functions vk;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    vulkan_features features;
    vulkan_properties properties;
    vk_shader_features shader_features;
    vulkan_format formats[FORMAT_COUNT];
    vulkan_queue queue;
    vulkan_allocator allocator;
    /* Keeps a buffer from being renamed while a second context begins to use it. */
    pthread_mutex_t rename_lock;
    /* For process.c. */
    list_link process_link;
    /* This process is a forked child of the one that made it, and must touch neither the device nor its memory. */
    bool is_inherited;
    /* What contexts share to draw with. */
    struct vulkan_draw_shared *draw_shared;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE + sizeof("Vulkan ()")];
};

struct pipe_fence {
    uint64_t serial;
};

static inline vulkan_screen *vulkan_screen_of(pipe_screen *screen)
{
    return CONTAINER_OF(screen, vulkan_screen, base);
}

/* Sets `draw_shared`, and the functions that make contexts, state objects and shaders. All else is ready by then. */
bool vulkan_init_drawing(vulkan_screen *screen);
/* Follows vulkan_init_drawing(), whatever that returned. The device is idle. */
void vulkan_finish_drawing(vulkan_screen *screen);
