/*
 * Lookups through handles. A shader cannot be compiled for a texture that it picks as it runs, so it calls a routine,
 * which runs a small kernel for the instruction and the texture's key. Whichever thread first needs one compiles it.
 */
#pragma once

#include "drivers/cpu/view.h"

/* Immutable. Its resource is not renamed. */
typedef struct resident_handle {
    pipe_object object;
    pipe_view *view;
    /* NULL for an image. */
    pipe_sampler *sampler;
    bool is_written;
    sampler_key key;
    kernel_texture texture;
} resident_handle;

/* Starts with a pipe_object. */
typedef struct lookup_kernels lookup_kernels;

/* Immutable while a scene holds it. */
typedef struct handle_table {
    pipe_object object;
    lookup_kernels *kernels;
    uint32_t capacity;
    resident_handle *handles[];
} handle_table;

/* NULL without memory. */
lookup_kernels *lookup_kernels_create(void);

/* NULL if there is none. It takes NULL too. */
static inline const resident_handle *find_resident_handle(const handle_table *table, uint32_t index)
{
    return table && index < table->capacity ? table->handles[index] : NULL;
}
