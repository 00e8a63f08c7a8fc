#include "drivers/vulkan/process.h"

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
#define REFUSE(name) screen->vk.name = (PFN_vk##name)(PFN_vkVoidFunction)refuse;
    VULKAN_INSTANCE_FUNCTIONS(REFUSE)
    VULKAN_DEVICE_FUNCTIONS(REFUSE)
#undef REFUSE
}

static bool is_cpu(const vulkan_screen *screen)
{
    return screen->properties.core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static void end_thread(UNUSED void *argument)
{
    pthread_mutex_lock(&lock);
    list_foreach (vulkan_screen, screen, &watched, process_link) {
        if (!is_cpu(screen) || screen->is_inherited)
            continue;
        vulkan_queue_wait(screen, atomic_load(&screen->queue.submitted), MAX_WAIT);
        if (gettid() == getpid()) {
            atomic_store(&screen->queue.is_lost, true);
            cut_off(screen);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* With these locks, no other thread is halfway through changing what the child inherits. */
static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    list_foreach (vulkan_screen, screen, &watched, process_link) {
        pthread_mutex_lock(&screen->rename_lock);
        pthread_mutex_lock(&screen->queue.lock);
        pthread_mutex_lock(&screen->allocator.lock);
    }
}

static void after_fork(void)
{
    list_foreach (vulkan_screen, screen, &watched, process_link) {
        pthread_mutex_unlock(&screen->allocator.lock);
        pthread_mutex_unlock(&screen->queue.lock);
        pthread_mutex_unlock(&screen->rename_lock);
    }
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    list_foreach (vulkan_screen, screen, &watched, process_link) {
        screen->is_inherited = true;
        vulkan_allocator_detach(&screen->allocator);
        cut_off(screen);
    }
    after_fork();
}

static void prepare_for_fork(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

void vulkan_watch_screen(vulkan_screen *screen)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_fork);
    pthread_mutex_lock(&lock);
    list_append(&watched, &screen->process_link);
    pthread_mutex_unlock(&lock);
    vulkan_wait_at_thread_exit(screen);
}

void vulkan_unwatch_screen(vulkan_screen *screen)
{
    pthread_mutex_lock(&lock);
    if (screen->process_link.next)
        list_remove(&screen->process_link);
    pthread_mutex_unlock(&lock);
}

void vulkan_wait_at_thread_exit(const vulkan_screen *screen)
{
    static _Thread_local bool will_wait;
    if (!will_wait && is_cpu(screen))
        will_wait = call_at_thread_exit(end_thread, NULL, &watched) == 0;
}
