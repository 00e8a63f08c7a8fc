/* The CPU driver's screen, which all its contexts share. */
#pragma once

#include "drivers/cpu/watchdog.h"

#define CPU_MAX_TEXTURE_SIZE 16384
#define CPU_MAX_POINT_SIZE 255

struct cpu_screen {
    pipe_screen base;
    char name[48];
    worker_jobs jobs;
    bin_cache bin_cache;

    /* Guards the order of scenes. */
    pthread_mutex_t order_lock;
    cpu_scene *newest_scene;
    atomic_uint_fast64_t submitted_scenes;
    atomic_uint_fast64_t finished_scenes;

    /* Held to rename a resource, and to change its `user`. */
    pthread_mutex_t rename_lock;
    /* Set when a thread ran out of memory, until a draw has reported it. */
    atomic_bool has_lost_work;
    /* By slot of the thread pool. */
    cpu_worker workers[SETTINGS_MAX_THREADS];
};

static inline cpu_screen *cpu_screen_of(pipe_screen *screen)
{
    return (cpu_screen *)screen;
}
