#include "util/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include "util/clock.h"
#include "util/cpu_count.h"
#include "util/float_mode.h"
#include "util/fork_guard.h"
#include "util/settings.h"

/* Waking a thread takes tens of microseconds, which is a whole frame of a light scene. So an idle one first spins. */
#define SPIN_NANOSECONDS 100000
#define SPINS_PER_CLOCK_READING 16
#define WORKER_STACK_SIZE ((size_t)1 << 20)

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    /* For waiters: a task was queued or has ended, or slot 0 became free. */
    pthread_cond_t has_changed;
    list_link queue;
    /* Counts those same changes, for threads that spin without the lock. */
    atomic_uint changes;
    unsigned size;
    unsigned worker_count;
    /* Those of them that are not yet in worker_main(), and may hold a lock of the host's runtime. */
    unsigned starting_workers;
    unsigned running_tasks;
    unsigned sleeping_workers;
    unsigned sleeping_waiters;
    bool waiter_slot_taken;
    atomic_uint fork_guards;
    /* Set only with the lock, which is then held until the fork is over. */
    atomic_bool is_forking;
} pool;

static void relax_cpu(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void announce_change(void)
{
    atomic_fetch_add(&pool.changes, 1);
    if (pool.sleeping_waiters)
        pthread_cond_broadcast(&pool.has_changed);
}

/* Lets go of the lock until something changes, for a short while at most. Returns whether something did. */
static bool spin_for_change(void)
{
    unsigned seen = atomic_load(&pool.changes);
    pthread_mutex_unlock(&pool.lock);
    uint64_t deadline = clock_nanoseconds() + SPIN_NANOSECONDS;
    for (unsigned spins = 1; atomic_load(&pool.changes) == seen; spins++) {
        if (spins % SPINS_PER_CLOCK_READING == 0 && clock_nanoseconds() > deadline)
            break;
        relax_cpu();
    }
    pthread_mutex_lock(&pool.lock);
    return atomic_load(&pool.changes) != seen;
}

/* Called with the lock, which it lets go of while the task runs. */
static void run_next_task(unsigned slot)
{
    pool_task *task = CONTAINER_OF(pool.queue.next, pool_task, link);
    if (--task->runs_left == 0)
        list_remove(&task->link);
    pool.running_tasks++;
    pthread_mutex_unlock(&pool.lock);

    float_mode saved = float_mode_enter();
    stats_activity previous = stats_switch(task->activity);
    task->run(task, slot);
    stats_switch(previous);
    float_mode_leave(saved);

    pthread_mutex_lock(&pool.lock);
    pool.running_tasks--;
    announce_change();
}

static void *worker_main(void *slot)
{
    stats_mark_worker();
    pthread_mutex_lock(&pool.lock);
    pool.starting_workers--;
    announce_change();
    for (;;) {
        if (!list_is_empty(&pool.queue)) {
            run_next_task((uintptr_t)slot);
        } else if (!spin_for_change()) {
            pool.sleeping_workers++;
            pthread_cond_wait(&pool.has_work, &pool.lock);
            pool.sleeping_workers--;
        }
    }
    return NULL;
}

/* Returns false if the host refuses threads. Waiters then do the work. */
static bool start_worker(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    /* The worker inherits this mask, so the host's signals go to the host's threads. */
    sigset_t all_signals;
    sigset_t saved_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &saved_signals);
    pthread_t thread;
    bool started = pthread_create(&thread, &attributes, worker_main, (void *)(uintptr_t)(pool.worker_count + 1)) == 0;
    pthread_sigmask(SIG_SETMASK, &saved_signals, NULL);
    pthread_attr_destroy(&attributes);

    if (started) {
        pthread_setname_np(thread, "eka-render");
        pool.worker_count++;
        pool.starting_workers++;
    }
    return started;
}

/* Called, and returns, with the lock. */
static bool work_until(bool (*is_done)(const void *data), const void *data, uint64_t deadline)
{
    while (!is_done(data)) {
        if (!list_is_empty(&pool.queue) && !pool.waiter_slot_taken) {
            pool.waiter_slot_taken = true;
            run_next_task(0);
            pool.waiter_slot_taken = false;
        } else if (!spin_for_change()) {
            struct timespec until = {(time_t)(deadline / NANOSECONDS_PER_SECOND),
                                     (long)(deadline % NANOSECONDS_PER_SECOND)};
            pool.sleeping_waiters++;
            pthread_cond_clockwait(&pool.has_changed, &pool.lock, CLOCK_MONOTONIC, &until);
            pool.sleeping_waiters--;
        }
        if (deadline != THREAD_POOL_FOREVER && clock_nanoseconds() >= deadline)
            return is_done(data);
    }
    return true;
}

static bool is_idle(UNUSED const void *data)
{
    return list_is_empty(&pool.queue) && pool.running_tasks == 0 && pool.starting_workers == 0;
}

/* A child has none of its parent's threads, so it must inherit no half-done task. */
static void before_fork(void)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        work_until(is_idle, NULL, THREAD_POOL_FOREVER);
        atomic_store(&pool.is_forking, true);
        if (!atomic_load(&pool.fork_guards))
            return;
        atomic_store(&pool.is_forking, false);
        pthread_mutex_unlock(&pool.lock);
        sched_yield();
        pthread_mutex_lock(&pool.lock);
    }
}

void fork_guard_enter(void)
{
    atomic_fetch_add(&pool.fork_guards, 1);
    if (!atomic_load(&pool.is_forking))
        return;
    fork_guard_leave();
    pthread_mutex_lock(&pool.lock);
    atomic_fetch_add(&pool.fork_guards, 1);
    pthread_mutex_unlock(&pool.lock);
}

void fork_guard_leave(void)
{
    atomic_fetch_sub(&pool.fork_guards, 1);
}

static void after_fork_in_parent(void)
{
    atomic_store(&pool.is_forking, false);
    pthread_mutex_unlock(&pool.lock);
}

static void reset_pool(void)
{
    /* The lock is held for moments, so a contender should spin rather than sleep. */
    pool.lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_cond_init(&pool.has_work, NULL);
    pthread_cond_init(&pool.has_changed, NULL);
    list_init(&pool.queue);
    atomic_store(&pool.fork_guards, 0);
    atomic_store(&pool.is_forking, false);
    pool.worker_count = 0;
    pool.sleeping_workers = 0;
    pool.sleeping_waiters = 0;
}

/* TSan does not see a lock being made anew, and would take it to be held for ever. */
static void after_fork_in_child(void)
{
    pthread_mutex_unlock(&pool.lock);
    reset_pool();
}

static void create_pool(void)
{
    unsigned size = settings_get()->threads ? settings_get()->threads : usable_cpu_count();
    pool.size = MIN(size, SETTINGS_MAX_THREADS);
    reset_pool();
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

unsigned thread_pool_size(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_pool);
    return pool.size;
}

void thread_pool_submit(pool_task *task, unsigned runs)
{
    unsigned size = thread_pool_size();
    task->runs_left = runs;

    pthread_mutex_lock(&pool.lock);
    list_append(&pool.queue, &task->link);
    announce_change();
    unsigned woken = MIN(runs, pool.sleeping_workers);
    for (unsigned i = woken; i < runs && pool.worker_count + 1 < size; i++) {
        if (!start_worker())
            break;
    }
    pthread_mutex_unlock(&pool.lock);

    for (unsigned i = 0; i < woken; i++)
        pthread_cond_signal(&pool.has_work);
}

bool thread_pool_wait(bool (*is_done)(const void *data), const void *data, uint64_t timeout_nanoseconds)
{
    if (is_done(data))
        return true;

    uint64_t deadline;
    if (__builtin_add_overflow(clock_nanoseconds(), timeout_nanoseconds, &deadline))
        deadline = THREAD_POOL_FOREVER;
    stats_activity previous = stats_switch(ACTIVITY_WAITS);
    pthread_mutex_lock(&pool.lock);
    bool done = work_until(is_done, data, deadline);
    pthread_mutex_unlock(&pool.lock);
    stats_switch(previous);
    return done;
}

typedef struct parallel_loop {
    pool_task task;
    void (*body)(void *data, unsigned index);
    void *data;
    unsigned count;
    atomic_uint next_index;
    atomic_uint unfinished_runs;
} parallel_loop;

static void run_loop(pool_task *task, UNUSED unsigned slot)
{
    parallel_loop *loop = CONTAINER_OF(task, parallel_loop, task);
    for (unsigned index; (index = atomic_fetch_add(&loop->next_index, 1)) < loop->count;)
        loop->body(loop->data, index);
    atomic_fetch_sub(&loop->unfinished_runs, 1);
}

static bool loop_is_done(const void *data)
{
    const parallel_loop *loop = data;
    return atomic_load(&loop->unfinished_runs) == 0;
}

void thread_pool_for(unsigned count, void (*body)(void *data, unsigned index), void *data)
{
    unsigned size = thread_pool_size();
    unsigned runs = CLAMP(count, 1, size);
    parallel_loop loop = {.task = {.run = run_loop, .activity = ACTIVITY_COPIES},
                          .body = body,
                          .data = data,
                          .count = count,
                          .unfinished_runs = runs};
    if (runs > 1)
        thread_pool_submit(&loop.task, runs - 1);
    stats_activity previous = stats_switch(ACTIVITY_COPIES);
    run_loop(&loop.task, 0);
    stats_switch(previous);
    thread_pool_wait(loop_is_done, &loop, THREAD_POOL_FOREVER);
}
