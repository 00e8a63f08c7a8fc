#include "drivers/cpu/watchdog.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/clock.h"

/* It looks this many times within the limit. */
#define TICKS_PER_LIMIT 4

typedef struct watched_worker {
    uint8_t *workspaces;
    size_t stride;
    /* 0 while it does none of the context's work. */
    uint32_t count;
    uint32_t seen_progress;
    unsigned still_ticks;
} watched_worker;

struct watchdog {
    const cpu_worker *workers;
    uint64_t tick_nanoseconds;
    atomic_bool has_tripped;
    pthread_t thread;
    /* The one that has the thread; negated while the child of a fork starts its own. */
    _Atomic pid_t process;

    /* Guards all below. */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_asleep;
    bool is_ending;
    watched_worker watched[SETTINGS_MAX_THREADS];
};

static void set_cancel_flags(const watched_worker *watched, bool value)
{
    for (uint32_t i = 0; i < watched->count; i++)
        atomic_store(&((jit_workspace *)(watched->workspaces + i * watched->stride))->cancel, value);
}

/* Returns whether any worker has work of the context. */
static bool look_at_workers(watchdog *dog)
{
    bool is_busy = false;
    for (unsigned slot = 0; slot < SETTINGS_MAX_THREADS; slot++) {
        watched_worker *watched = &dog->watched[slot];
        if (!watched->count)
            continue;
        uint32_t progress = atomic_load_explicit(&dog->workers[slot].progress, memory_order_relaxed);
        watched->still_ticks = progress == watched->seen_progress ? watched->still_ticks + 1 : 0;
        watched->seen_progress = progress;
        if (watched->still_ticks > TICKS_PER_LIMIT)
            atomic_store(&dog->has_tripped, true);
        is_busy = true;
    }
    for (unsigned slot = 0; atomic_load(&dog->has_tripped) && slot < SETTINGS_MAX_THREADS; slot++)
        set_cancel_flags(&dog->watched[slot], true);
    return is_busy;
}

static void wait_for_tick(watchdog *dog)
{
    uint64_t end = clock_nanoseconds() + dog->tick_nanoseconds;
    struct timespec deadline = {(time_t)(end / NANOSECONDS_PER_SECOND), (long)(end % NANOSECONDS_PER_SECOND)};
    while (!dog->is_ending && clock_nanoseconds() < end)
        pthread_cond_timedwait(&dog->wake, &dog->lock, &deadline);
}

static void *keep_watch(void *data)
{
    watchdog *dog = data;
    pthread_mutex_lock(&dog->lock);
    while (!dog->is_ending) {
        dog->is_asleep = !look_at_workers(dog);
        while (dog->is_asleep && !dog->is_ending)
            pthread_cond_wait(&dog->wake, &dog->lock);
        wait_for_tick(dog);
    }
    pthread_mutex_unlock(&dog->lock);
    return NULL;
}

static bool start_thread(watchdog *dog)
{
    pthread_mutex_init(&dog->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&dog->wake, &attributes);
    pthread_condattr_destroy(&attributes);

    /* The thread inherits this mask, so the host's signals go to the host's threads. */
    sigset_t all_signals;
    sigset_t saved_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &saved_signals);
    bool is_started = pthread_create(&dog->thread, NULL, keep_watch, dog) == 0;
    pthread_sigmask(SIG_SETMASK, &saved_signals, NULL);
    if (is_started)
        pthread_setname_np(dog->thread, "eka-watchdog");
    return is_started;
}

/* The first worker to come here in the child of a fork starts the thread again. Returns whether it runs. */
static bool follow_fork(watchdog *dog)
{
    pid_t here = getpid();
    pid_t process = atomic_load(&dog->process);
    if (process != here && process != -here && atomic_compare_exchange_strong(&dog->process, &process, -here))
        atomic_store(&dog->process, start_thread(dog) ? here : process);
    while (atomic_load(&dog->process) == -here)
        sched_yield();
    return atomic_load(&dog->process) == here;
}

void watchdog_replace(watchdog *dog, const cpu_worker *worker, void *workspaces, size_t stride, uint32_t count)
{
    if (!follow_fork(dog))
        return;
    watched_worker *watched = &dog->watched[worker - dog->workers];
    pthread_mutex_lock(&dog->lock);
    set_cancel_flags(watched, false);
    *watched = (watched_worker){.workspaces = workspaces, .stride = stride, .count = count};
    if (atomic_load(&dog->has_tripped))
        set_cancel_flags(watched, true);
    if (dog->is_asleep) {
        dog->is_asleep = false;
        pthread_cond_signal(&dog->wake);
    }
    pthread_mutex_unlock(&dog->lock);
}

bool watchdog_has_tripped(const watchdog *dog)
{
    return dog && atomic_load(&dog->has_tripped);
}

watchdog *watchdog_create(const cpu_worker *workers, uint64_t limit_nanoseconds)
{
    watchdog *dog = calloc(1, sizeof(*dog));
    if (!dog)
        return NULL;

    dog->workers = workers;
    dog->tick_nanoseconds = limit_nanoseconds / TICKS_PER_LIMIT;
    dog->process = getpid();
    if (start_thread(dog))
        return dog;
    free(dog);
    return NULL;
}

void watchdog_destroy(watchdog *dog)
{
    if (dog && dog->process == getpid()) {
        pthread_mutex_lock(&dog->lock);
        dog->is_ending = true;
        pthread_cond_signal(&dog->wake);
        pthread_mutex_unlock(&dog->lock);
        pthread_join(dog->thread, NULL);
        pthread_cond_destroy(&dog->wake);
        pthread_mutex_destroy(&dog->lock);
    }
    free(dog);
}
