/* The start of whatever commands refer to. A batch holds a reference until the device has finished with it. */
#pragma once

#include "pipe/object.h"
#include "util/macros.h"

typedef struct vulkan_object {
    pipe_object base;
    /* The serials of the last submitted batches that used it, and that wrote it. */
    _Atomic uint64_t last_use;
    _Atomic uint64_t last_write;
} vulkan_object;

static inline void vulkan_object_init(vulkan_object *object, void (*destroy)(void *object))
{
    *object = (vulkan_object){0};
    pipe_object_init(&object->base, destroy);
}
