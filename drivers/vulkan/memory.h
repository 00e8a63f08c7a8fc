/* Device memory, cut from large blocks: devices allow few allocations, and make them slowly. Any thread may call. */
#pragma once

#include <pthread.h>

#include "drivers/vulkan/functions.h"
#include "util/list.h"

typedef struct vulkan_screen vulkan_screen;

/* Of all that is mapped, as GL_MIN_MAP_BUFFER_ALIGNMENT promises. */
#define VULKAN_MAP_ALIGNMENT 64

typedef enum vulkan_placement {
    VULKAN_PLACE_IMAGE,
    /* The rest are for buffers. This is quickest for the device, and mapped only if that shares the host's memory. */
    VULKAN_PLACE_DEVICE,
    /* Mapped and coherent, for the host to write; or to read too. */
    VULKAN_PLACE_UPLOAD,
    VULKAN_PLACE_READBACK,
} vulkan_placement;

typedef struct vulkan_allocation {
    struct vulkan_memory_block *block;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
    /* NULL if the host cannot reach it. */
    uint8_t *data;
} vulkan_allocation;

typedef struct vulkan_allocator {
    pthread_mutex_t lock;
    list_link blocks;
} vulkan_allocator;

void vulkan_allocator_init(vulkan_allocator *allocator);
void vulkan_allocator_finish(vulkan_screen *screen);

bool vulkan_allocate(vulkan_screen *screen, const VkMemoryRequirements *needs, vulkan_placement placement,
                     vulkan_allocation *allocation);
/* Takes a zeroed allocation too. */
void vulkan_free(vulkan_screen *screen, const vulkan_allocation *allocation);
