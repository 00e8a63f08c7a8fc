/* Device memory, cut from large blocks: devices allow few allocations, and make them slowly. Any thread may call. */
#pragma once

#include <pthread.h>

#include "drivers/vulkan/functions.h"
#include "util/list.h"

typedef struct vulkan_screen vulkan_screen;

/* Of all that is mapped, as GL_MIN_MAP_BUFFER_ALIGNMENT promises. */
#define VULKAN_MAP_ALIGNMENT 64

/* Of a buffer. */
typedef enum vulkan_placement {
    /* Quickest for the device, and mapped only if that shares the host's memory. */
    VULKAN_PLACE_DEVICE,
    /* Mapped and coherent, for the host to write; or to read too. */
    VULKAN_PLACE_UPLOAD,
    VULKAN_PLACE_HOST,
    /* Mapped, for the host only to read, after vulkan_show_to_host(). */
    VULKAN_PLACE_DOWNLOAD,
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
    uint32_t block_count;
} vulkan_allocator;

void vulkan_allocator_init(vulkan_allocator *allocator);
/* For a forked child: puts plain zeros in place of all mapped memory, to which pointers may still be held. */
void vulkan_allocator_detach(vulkan_allocator *allocator);
void vulkan_allocator_finish(vulkan_screen *screen);

/* When the device's own memory is full, these take the host's. */
bool vulkan_allocate_for_buffer(vulkan_screen *screen, const VkMemoryRequirements *needs, vulkan_placement placement,
                                vulkan_allocation *allocation);
bool vulkan_allocate_for_image(vulkan_screen *screen, VkImage image, vulkan_allocation *allocation);

/* Lets the host see what finished commands wrote, if the memory is not coherent. False when out of memory. */
bool vulkan_show_to_host(vulkan_screen *screen, const vulkan_allocation *allocation);

/* Takes a zeroed allocation too. */
void vulkan_free(vulkan_screen *screen, const vulkan_allocation *allocation);
