/*
 * A device that is a CPU compiles and draws in this process, and crashes if it does so once exit() has begun to run
 * its libraries' destructors. Yet programs exit with work under way, and destroy contexts in their own exit handlers.
 * So a thread that has submitted work waits for it as it ends, which exit() does before it runs any handler. The
 * main thread ends only so, and then cuts the screen off from its device too.
 */
#pragma once

#include "drivers/vulkan/screen.h"

/* These do nothing for a GPU. A screen is watched from when it has a queue until that is idle for good. */
void vulkan_watch_screen(vulkan_screen *screen);
void vulkan_unwatch_screen(vulkan_screen *screen);

/* Makes the calling thread wait, as it ends, for all screens that are watched then. */
void vulkan_wait_at_thread_exit(const vulkan_screen *screen);
