/*
 * The start of a driver's state objects, and of all else that its recorded work may keep alive. The last owner, on
 * whatever thread, destroys it. A `pointer` is to any struct that starts with a pipe_object, or is NULL.
 */
#pragma once

#include <stdlib.h>

#include "util/refcount.h"

typedef struct pipe_object {
    refcount references;
    void (*destroy)(void *object);
} pipe_object;

static inline void pipe_object_init(pipe_object *object, void (*destroy)(void *object))
{
    refcount_init(&object->references);
    object->destroy = destroy;
}

/* A zeroed struct that owns nothing but its memory, or NULL. */
static inline void *pipe_object_create(size_t size)
{
    pipe_object *object = calloc(1, size);
    if (object)
        pipe_object_init(object, free);
    return object;
}

static inline void *pipe_object_acquire(void *pointer)
{
    pipe_object *object = pointer;
    if (object)
        refcount_acquire(&object->references);
    return object;
}

static inline void pipe_object_release(void *pointer)
{
    pipe_object *object = pointer;
    if (object && refcount_release(&object->references))
        object->destroy(object);
}

/* Returns `wanted` with a new reference, and releases `held`. */
static inline void *pipe_object_exchange(void *held, void *wanted)
{
    pipe_object_acquire(wanted);
    pipe_object_release(held);
    return wanted;
}
