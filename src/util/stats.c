#include "util/stats.h"

#include <pthread.h>
#include <stdatomic.h>

#include "util/clock.h"
#include "util/log.h"
#include "util/settings.h"

#define REPORT_NANOSECONDS NANOSECONDS_PER_SECOND
#define MEGABYTE (1 << 20)

/* Of the frame in hand. */
static struct {
    atomic_uint_fast64_t nanoseconds[ACTIVITY_NONE];
    /* The part of all those that the program's own threads spent. */
    atomic_uint_fast64_t program_nanoseconds;
    atomic_uint_fast64_t counters[COUNTER_COUNT];
    atomic_size_t most_bin_bytes;
} frame;

/* The frames that have ended since the last report. */
typedef struct report {
    uint64_t frames;
    uint64_t elapsed;
    uint64_t nanoseconds[ACTIVITY_NONE];
    uint64_t program_nanoseconds;
    uint64_t counters[COUNTER_COUNT];
    size_t most_bin_bytes;
} report;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static report pending;
static uint64_t frame_start;
static uint64_t reported_frames;
static bool has_swapped;

static _Thread_local struct {
    stats_activity activity;
    uint64_t since;
    bool is_worker;
} thread = {.activity = ACTIVITY_NONE};

stats_activity stats_switch(stats_activity activity)
{
    if (LIKELY(!debug_enabled(DEBUG_STATS)))
        return ACTIVITY_NONE;

    uint64_t now = clock_nanoseconds();
    stats_activity previous = thread.activity;
    if (previous != ACTIVITY_NONE) {
        frame.nanoseconds[previous] += now - thread.since;
        frame.program_nanoseconds += thread.is_worker ? 0 : now - thread.since;
    }
    thread.activity = activity;
    thread.since = now;
    return previous;
}

void stats_mark_worker(void)
{
    if (debug_enabled(DEBUG_STATS))
        thread.is_worker = true;
}

void stats_count(stats_counter counter, uint64_t amount)
{
    if (UNLIKELY(debug_enabled(DEBUG_STATS)))
        frame.counters[counter] += amount;
}

void stats_note_bin_bytes(size_t bytes)
{
    if (LIKELY(!debug_enabled(DEBUG_STATS)))
        return;
    size_t most = frame.most_bin_bytes;
    while (most < bytes && !atomic_compare_exchange_weak(&frame.most_bin_bytes, &most, bytes))
        continue;
}

/* As whole microseconds, since printf's decimal point depends on the locale. */
static unsigned long long microseconds_per_frame(uint64_t nanoseconds)
{
    return nanoseconds / pending.frames / 1000;
}

static unsigned long long count_per_frame(stats_counter counter)
{
    return (pending.counters[counter] + pending.frames / 2) / pending.frames;
}

static void print_report(void)
{
    const uint64_t *spent = pending.nanoseconds;
    uint64_t caller = pending.elapsed - MIN(pending.program_nanoseconds, pending.elapsed);
    log_message("stats: frames %llu to %llu, each %llu us: caller %llu, compiles %llu, geometry %llu, tiles %llu, "
                "compute %llu, copies %llu, waits %llu; draws %llu, vertices %llu, triangles %llu, scenes %llu; "
                "bins %zu MB",
                (unsigned long long)reported_frames + 1, (unsigned long long)reported_frames + pending.frames,
                microseconds_per_frame(pending.elapsed), microseconds_per_frame(caller),
                microseconds_per_frame(spent[ACTIVITY_COMPILES]), microseconds_per_frame(spent[ACTIVITY_GEOMETRY]),
                microseconds_per_frame(spent[ACTIVITY_TILES]), microseconds_per_frame(spent[ACTIVITY_COMPUTE]),
                microseconds_per_frame(spent[ACTIVITY_COPIES]), microseconds_per_frame(spent[ACTIVITY_WAITS]),
                count_per_frame(COUNTER_DRAWS), count_per_frame(COUNTER_VERTICES), count_per_frame(COUNTER_TRIANGLES),
                count_per_frame(COUNTER_SCENES), pending.most_bin_bytes / MEGABYTE);
    reported_frames += pending.frames;
    pending = (report){0};
}

static void add_frame_to_report(void)
{
    uint64_t now = clock_nanoseconds();
    pending.frames++;
    pending.elapsed += now - frame_start;
    frame_start = now;
    for (unsigned activity = 0; activity < ACTIVITY_NONE; activity++)
        pending.nanoseconds[activity] += atomic_exchange(&frame.nanoseconds[activity], 0);
    pending.program_nanoseconds += atomic_exchange(&frame.program_nanoseconds, 0);
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        pending.counters[counter] += atomic_exchange(&frame.counters[counter], 0);
    size_t bin_bytes = atomic_exchange(&frame.most_bin_bytes, 0);
    pending.most_bin_bytes = MAX(pending.most_bin_bytes, bin_bytes);
}

/* The first frame holds the start-up, so it has a report of its own. */
static void end_frame(bool is_swap)
{
    if (LIKELY(!debug_enabled(DEBUG_STATS)))
        return;
    pthread_mutex_lock(&lock);
    if (is_swap || (!has_swapped && frame.counters[COUNTER_DRAWS])) {
        add_frame_to_report();
        if (reported_frames == 0 || pending.elapsed >= REPORT_NANOSECONDS)
            print_report();
    }
    has_swapped |= is_swap;
    pthread_mutex_unlock(&lock);
}

void stats_note_swap(void)
{
    end_frame(true);
}

void stats_note_finish(void)
{
    end_frame(false);
}

__attribute__((constructor)) static void start_first_frame(void)
{
    frame_start = clock_nanoseconds();
}

/* The child of a fork may have inherited the lock from a thread that it lacks. */
__attribute__((destructor)) static void print_last_report(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (pending.frames)
        print_report();
    pthread_mutex_unlock(&lock);
}
