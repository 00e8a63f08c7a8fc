/*
 * The screen's one queue, which all contexts share. Submissions get rising serials, and each sees all that those before
 * it wrote. Once the device is lost, all of them count as finished. Any thread may call.
 */
#pragma once

#include <pthread.h>

#include "drivers/vulkan/functions.h"
#include "drivers/vulkan/object.h"
#include "util/list.h"

typedef struct vulkan_screen vulkan_screen;
typedef struct vulkan_batch vulkan_batch;

typedef struct vulkan_queue {
    VkQueue handle;
    uint32_t family;
    uint32_t timestamp_bits;
    /* Counts finished submissions. */
    VkSemaphore timeline;
    _Atomic uint64_t submitted;
    _Atomic uint64_t finished;
    atomic_bool is_lost;
    /* Guards `handle` and the members below. */
    pthread_mutex_t lock;
    /* Prepares new resources, and is submitted before the next batch of any context. NULL while there are none. */
    vulkan_batch *setup;
    list_link submitted_setups;
} vulkan_queue;

bool vulkan_queue_init(vulkan_screen *screen);
void vulkan_queue_finish(vulkan_screen *screen);

/* Ends the batch's commands, and gives it its serial. If that fails, the device counts as lost. */
void vulkan_queue_submit(vulkan_screen *screen, vulkan_batch *batch);

/* Returns whether that submission has finished. */
bool vulkan_queue_wait(vulkan_screen *screen, uint64_t serial, uint64_t timeout_nanoseconds);

/* Locks the queue, and returns commands that prepare an object of `size` bytes; or NULL, without the lock. */
VkCommandBuffer vulkan_queue_begin_setup(vulkan_screen *screen, vulkan_object *object, VkDeviceSize size);
void vulkan_queue_end_setup(vulkan_screen *screen);

/* Returns whether a call succeeded, and notes a lost device. */
bool vulkan_check(vulkan_screen *screen, VkResult result);

/* A forked child's device is lost too. */
bool vulkan_is_lost(vulkan_screen *screen);
