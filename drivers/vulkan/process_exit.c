#include "drivers/vulkan/process_exit.h"

#include <unistd.h>

#include "util/clock.h"

/* A shader that never ends must not keep the program from ending. */
#define MAX_WAIT (10 * NANOSECONDS_PER_SECOND)

/* What C++ destroys thread_local objects with. Unlike a pthread key's destructor, it runs in exit() too. */
int call_at_thread_exit(void (*function)(void *), void *argument,
                        void *address_in_library) __asm__("__cxa_thread_atexit_impl");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static list_link watched = {&watched, &watched};

/* Stands in for every function. In C's calling conventions, arguments and results may be ignored. */
static VkResult refuse(void)
{
    return VK_ERROR_DEVICE_LOST;
}

static void cut_off(vulkan_screen *screen)
{
    atomic_store(&screen->queue.is_lost, true);
#define REFUSE(name) screen->vk.name = (PFN_vk##name)(PFN_vkVoidFunction)refuse;
    VULKAN_INSTANCE_FUNCTIONS(REFUSE)
    VULKAN_DEVICE_FUNCTIONS(REFUSE)
#undef REFUSE
}

static void end_thread(UNUSED void *argument)
{
    pid_t process = getpid();
    pthread_mutex_lock(&lock);
    list_foreach (vulkan_screen, screen, &watched, exit_link) {
        /* A fork's child has none of the device's threads. */
        if (screen->process == process)
            vulkan_queue_wait(screen, atomic_load(&screen->queue.submitted), MAX_WAIT);
        if (gettid() == process)
            cut_off(screen);
    }
    pthread_mutex_unlock(&lock);
}

void vulkan_watch_screen(vulkan_screen *screen)
{
    if (screen->properties.core.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
        return;
    screen->process = getpid();
    pthread_mutex_lock(&lock);
    list_append(&watched, &screen->exit_link);
    pthread_mutex_unlock(&lock);
    vulkan_wait_at_thread_exit(screen);
}

void vulkan_unwatch_screen(vulkan_screen *screen)
{
    pthread_mutex_lock(&lock);
    if (screen->process)
        list_remove(&screen->exit_link);
    pthread_mutex_unlock(&lock);
}

void vulkan_wait_at_thread_exit(const vulkan_screen *screen)
{
    static _Thread_local bool will_wait;
    if (!will_wait && screen->process)
        will_wait = call_at_thread_exit(end_thread, NULL, &watched) == 0;
}
