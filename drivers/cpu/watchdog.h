/*
 * Stops the shaders of one context once one of them has run for too long. Only a context that asks for that has a
 * watchdog, and so its thread, which sleeps while the context has no work.
 */
#pragma once

#include "drivers/cpu/worker.h"

typedef struct watchdog watchdog;

/* `workers` is the screen's. Returns NULL without memory, or if the host refuses a thread. */
watchdog *watchdog_create(const cpu_worker *workers, uint64_t limit_nanoseconds);
/* None of the context's work may be left. Takes NULL too. */
void watchdog_destroy(watchdog *dog);

/* Whether it has cancelled anything. From then on it cancels all that it watches. Takes NULL too. */
bool watchdog_has_tripped(const watchdog *dog);

void watchdog_replace(watchdog *dog, const cpu_worker *worker, void *workspaces, size_t stride, uint32_t count);

/*
 * A worker says where its kernels run, in place of what it said before: in `count` workspaces, `stride` bytes apart.
 * They are cancelled if its `progress` stands still. It ends with a count of 0, which leaves no `cancel` flag set.
 */
static inline void watchdog_watch(watchdog *dog, const cpu_worker *worker, void *workspaces, size_t stride,
                                  uint32_t count)
{
    if (UNLIKELY(dog))
        watchdog_replace(dog, worker, workspaces, stride, count);
}

static inline void watchdog_leave(watchdog *dog, const cpu_worker *worker)
{
    watchdog_watch(dog, worker, NULL, 0, 0);
}

/* What a cancelled kernel should have written is not there. */
static inline bool is_cancelled(const jit_workspace *workspace)
{
    return UNLIKELY(atomic_load_explicit(&workspace->cancel, memory_order_relaxed));
}
