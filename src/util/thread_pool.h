/*
 * The process's one pool of rendering threads.
 *
 * Threads start when first needed, and again after a fork. A thread that waits works too, in slot 0, so a pool of size
 * one has no thread of its own and makes progress only while someone waits. Tasks run under Eka's floating-point mode,
 * and must not wait.
 */
#pragma once

#include "util/list.h"
#include "util/stats.h"

#define THREAD_POOL_FOREVER UINT64_MAX

typedef struct pool_task {
    /* No two tasks run in one slot at once, so `slot` may index memory to work in. */
    void (*run)(struct pool_task *task, unsigned slot);
    stats_activity activity;
    list_link link;
    unsigned runs_left;
} pool_task;

/* The number of slots: EKA_THREADS, or else what the affinity mask and the cgroup's quota allow. */
unsigned thread_pool_size(void);

/* Has the task run `runs` times, perhaps at once. The pool does not touch it after its last run has begun. */
void thread_pool_submit(pool_task *task, unsigned runs);

/* Works until `is_done`, which must be quick and take no lock. Returns false if the time ran out first. */
bool thread_pool_wait(bool (*is_done)(const void *data), const void *data, uint64_t timeout_nanoseconds);

/* Calls `body` for each index below `count`, in parallel, and waits for all. */
void thread_pool_for(unsigned count, void (*body)(void *data, unsigned index), void *data);
