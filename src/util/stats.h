/*
 * EKA_DEBUG=stats: where the time of a frame went, over all of a process's threads and contexts.
 *
 * Any thread may call these. Without that setting they return at once, and they are called for tasks and scenes, never
 * for each draw.
 */
#pragma once

#include "util/macros.h"

/* What a thread is doing. One may begin within another, whose clock then stands still. */
typedef enum stats_activity {
    /* Blits, conversions and any other parallel loop. */
    ACTIVITY_COPIES,
    ACTIVITY_GEOMETRY,
    ACTIVITY_TILES,
    ACTIVITY_COMPUTE,
    ACTIVITY_COMPILES,
    /* A thread of the program waits for the pool, and finds no work to take. */
    ACTIVITY_WAITS,
    ACTIVITY_NONE,
} stats_activity;

typedef enum stats_counter {
    /* Dispatches count as draws. */
    COUNTER_DRAWS,
    COUNTER_VERTICES,
    COUNTER_TRIANGLES,
    COUNTER_SCENES,
    COUNTER_COUNT,
} stats_counter;

/* Returns what the thread did before, which it must pass here when the activity ends. */
stats_activity stats_switch(stats_activity activity);
/* The calling thread is the pool's, and not the program's. */
void stats_mark_worker(void);

void stats_count(stats_counter counter, uint64_t amount);
void stats_note_bin_bytes(size_t bytes);

/* A swap ends a frame. Until the first one, so does a wait for the picture, if something was drawn. */
void stats_note_swap(void);
void stats_note_finish(void);
