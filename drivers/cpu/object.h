/* The start of everything that recorded work may keep alive. Its last owner, on whatever thread, destroys it. */
#pragma once

#include <stddef.h>

#include "util/refcount.h"

typedef struct cpu_object {
    refcount references;
    void (*destroy)(struct cpu_object *object);
} cpu_object;

static inline void cpu_object_init(cpu_object *object, void (*destroy)(cpu_object *object))
{
    refcount_init(&object->references);
    object->destroy = destroy;
}

/* Takes any struct that starts with a cpu_object, or NULL. */
static inline void cpu_object_release(void *pointer)
{
    cpu_object *object = pointer;
    if (object && refcount_release(&object->references))
        object->destroy(object);
}

/* Returns `wanted` with a new reference, and releases `held`. Either may be NULL. */
static inline void *cpu_object_exchange(void *held, void *wanted)
{
    if (wanted)
        refcount_acquire(&((cpu_object *)wanted)->references);
    cpu_object_release(held);
    return wanted;
}
