/* The start of whatever commands refer to. A batch holds a reference until the device has finished with it. */
#pragma once

#include "util/macros.h"
#include "util/refcount.h"

typedef struct vulkan_object {
    refcount references;
    /* Any thread may call it. */
    void (*destroy)(struct vulkan_object *object);
    /* The serials of the last submitted batches that used it, and that wrote it. */
    _Atomic uint64_t last_use;
    _Atomic uint64_t last_write;
} vulkan_object;

static inline void vulkan_object_init(vulkan_object *object, void (*destroy)(vulkan_object *object))
{
    *object = (vulkan_object){.destroy = destroy};
    refcount_init(&object->references);
}

/* These take a pointer to a struct that begins with a vulkan_object, or NULL. */
static inline void *vulkan_object_acquire(void *pointer)
{
    vulkan_object *object = pointer;
    if (object)
        refcount_acquire(&object->references);
    return object;
}

static inline void vulkan_object_release(void *pointer)
{
    vulkan_object *object = pointer;
    if (object && refcount_release(&object->references))
        object->destroy(object);
}
