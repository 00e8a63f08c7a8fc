#include "drivers/vulkan/queue.h"

#include "drivers/vulkan/batch.h"
#include "drivers/vulkan/process.h"
#include "util/log.h"

static void lose_device(vulkan_screen *screen)
{
    if (atomic_exchange(&screen->queue.is_lost, true))
        return;
    if (screen->is_inherited)
        log_message("a forked child cannot draw on its parent's %s: fork before opening a display, or exec",
                    screen->name);
    else
        log_message("%s was lost, and draws nothing more", screen->name);
}

bool vulkan_is_lost(vulkan_screen *screen)
{
    if (screen->is_inherited)
        lose_device(screen);
    return atomic_load(&screen->queue.is_lost);
}

bool vulkan_check(vulkan_screen *screen, VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST)
        lose_device(screen);
    return result == VK_SUCCESS;
}

bool vulkan_queue_init(vulkan_screen *screen)
{
    vulkan_queue *queue = &screen->queue;
    queue->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    list_init(&queue->submitted_setups);
    screen->vk.GetDeviceQueue(screen->device, queue->family, 0, &queue->handle);

    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    VkSemaphore timeline;
    if (screen->vk.CreateSemaphore(screen->device, &info, NULL, &timeline) != VK_SUCCESS)
        return false;
    queue->timeline = timeline;
    return true;
}

void vulkan_queue_finish(vulkan_screen *screen)
{
    vulkan_queue *queue = &screen->queue;
    if (queue->setup)
        vulkan_batch_destroy(screen, queue->setup);
    if (!queue->timeline)
        return;
    list_foreach (vulkan_batch, batch, &queue->submitted_setups, link)
        vulkan_batch_destroy(screen, batch);
    screen->vk.DestroySemaphore(screen->device, queue->timeline, NULL);
}

bool vulkan_queue_wait(vulkan_screen *screen, uint64_t serial, uint64_t timeout_nanoseconds)
{
    vulkan_queue *queue = &screen->queue;
    uint64_t finished = atomic_load(&queue->finished);
    if (serial <= finished || atomic_load(&queue->is_lost))
        return true;

    const VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .semaphoreCount = 1,
                                      .pSemaphores = &queue->timeline,
                                      .pValues = &serial};
    VkResult result = screen->vk.WaitSemaphores(screen->device, &info, timeout_nanoseconds);
    if (result == VK_TIMEOUT)
        return false;
    if (result != VK_SUCCESS)
        lose_device(screen);
    while (finished < serial && !atomic_compare_exchange_weak(&queue->finished, &finished, serial))
        continue;
    return true;
}

/* With the lock held. */
static VkResult submit_commands(vulkan_screen *screen, const VkCommandBuffer *commands, uint32_t count, uint64_t serial)
{
    for (uint32_t i = 0; i < count; i++) {
        vulkan_record_barrier(screen, commands[i], true);
        VkResult result = screen->vk.EndCommandBuffer(commands[i]);
        if (result != VK_SUCCESS)
            return result;
    }
    vulkan_queue *queue = &screen->queue;
    if (atomic_load(&queue->is_lost))
        return VK_SUCCESS;

    const VkTimelineSemaphoreSubmitInfo values = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                  .signalSemaphoreValueCount = 1,
                                                  .pSignalSemaphoreValues = &serial};
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .commandBufferCount = count,
        .pCommandBuffers = commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &queue->timeline,
    };
    VkResult result = screen->vk.QueueSubmit(queue->handle, 1, &info, VK_NULL_HANDLE);
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST)
        return result;
    /* A submission that finds no memory has no effect, and an idle device may have more. */
    screen->vk.DeviceWaitIdle(screen->device);
    return screen->vk.QueueSubmit(queue->handle, 1, &info, VK_NULL_HANDLE);
}

/* With the lock held. */
static void submit(vulkan_screen *screen, vulkan_batch *batch)
{
    vulkan_queue *queue = &screen->queue;
    vulkan_wait_at_thread_exit(screen);
    uint64_t serial = atomic_load(&queue->submitted) + 1;
    const VkCommandBuffer both[] = {batch->uploads, batch->commands};
    VkResult result = batch->has_uploads ? submit_commands(screen, both, ARRAY_SIZE(both), serial)
                                         : submit_commands(screen, &batch->commands, 1, serial);
    if (result != VK_SUCCESS) {
        /* The device may be sound, and still running what is about to count as finished. */
        screen->vk.DeviceWaitIdle(screen->device);
        lose_device(screen);
    }
    vulkan_batch_set_serial(batch, serial);
    atomic_store(&queue->submitted, serial);
}

/* With the lock held. */
static void submit_setup(vulkan_screen *screen)
{
    vulkan_queue *queue = &screen->queue;
    if (!queue->setup)
        return;
    submit(screen, queue->setup);
    list_append(&queue->submitted_setups, &queue->setup->link);
    queue->setup = NULL;
}

/* With the lock held. */
static void retire_setups(vulkan_screen *screen, uint64_t timeout_nanoseconds)
{
    list_foreach (vulkan_batch, batch, &screen->queue.submitted_setups, link) {
        if (!vulkan_queue_wait(screen, batch->serial, timeout_nanoseconds))
            return;
        list_remove(&batch->link);
        vulkan_batch_destroy(screen, batch);
    }
}

void vulkan_queue_submit(vulkan_screen *screen, vulkan_batch *batch)
{
    pthread_mutex_lock(&screen->queue.lock);
    retire_setups(screen, 0);
    submit_setup(screen);
    submit(screen, batch);
    pthread_mutex_unlock(&screen->queue.lock);
}

/* With the lock held. */
static bool open_setup(vulkan_screen *screen)
{
    vulkan_queue *queue = &screen->queue;
    if (queue->setup)
        return true;
    vulkan_batch *batch = vulkan_batch_create(screen);
    if (batch && vulkan_batch_begin(screen, batch))
        queue->setup = batch;
    else if (batch)
        vulkan_batch_destroy(screen, batch);
    return queue->setup != NULL;
}

VkCommandBuffer vulkan_queue_begin_setup(vulkan_screen *screen, vulkan_object *object, VkDeviceSize size)
{
    vulkan_queue *queue = &screen->queue;
    pthread_mutex_lock(&queue->lock);
    if (open_setup(screen) && vulkan_batch_add(queue->setup, object)) {
        queue->setup->new_bytes += size;
        return queue->setup->commands;
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

void vulkan_queue_end_setup(vulkan_screen *screen)
{
    vulkan_queue *queue = &screen->queue;
    if (queue->setup->new_bytes >= VULKAN_BATCH_BYTES) {
        retire_setups(screen, PIPE_WAIT_FOREVER);
        submit_setup(screen);
    }
    pthread_mutex_unlock(&queue->lock);
}
