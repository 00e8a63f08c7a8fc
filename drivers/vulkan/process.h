/*
 * What fork() and exit() do to screens.
 *
 * A forked child has none of a device's threads, and may lack its mapped memory or share it with the parent. So the
 * child is cut off from every screen that it inherits.
 *
 * A device that is a CPU compiles and draws in this process, and crashes if it does so once exit() has begun to run
 * its libraries' destructors. Yet programs exit with work under way, and destroy contexts in their own exit handlers.
 * So a thread that has submitted work waits for it as it ends, which exit() does before it runs any handler. The
 * main thread ends only so, and then cuts the screen off from its device too.
 */
#pragma once

#include "drivers/vulkan/screen.h"

/* A screen is watched from when it has a queue until that is idle for good. The second takes any screen. */
void vulkan_watch_screen(vulkan_screen *screen);
void vulkan_unwatch_screen(vulkan_screen *screen);

/* Makes the calling thread wait, as it ends, for all CPUs' screens that are watched then. Does nothing for a GPU. */
void vulkan_wait_at_thread_exit(const vulkan_screen *screen);

/* Whether this process made the screen. If not, the user is told so, once. */
static inline bool vulkan_is_ours(vulkan_screen *screen)
{
    return !screen->is_inherited || !vulkan_is_lost(screen);
}
