/* A count of owners that any thread may change. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct refcount {
    atomic_uint owners;
} refcount;

static inline void refcount_init(refcount *count)
{
    atomic_init(&count->owners, 1);
}

static inline void refcount_acquire(refcount *count)
{
    atomic_fetch_add_explicit(&count->owners, 1, memory_order_relaxed);
}

/* Returns whether that was the last owner, who must then free the object. */
static inline bool refcount_release(refcount *count)
{
    return atomic_fetch_sub_explicit(&count->owners, 1, memory_order_acq_rel) == 1;
}
