/* An array that grows in an arena. A zeroed one is empty. Growing moves the items. */
#pragma once

#include "util/arena.h"

#define ARRAY_OF(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count;                                                                                                \
        uint32_t capacity;                                                                                             \
    }

void *array_grow(arena *pool, const void *items, uint32_t *capacity, size_t item_size);

/* The item comes last, so that it may be a compound literal. It must not itself change the array. */
#define array_push(pool, array, ...)                                                                                   \
    do {                                                                                                               \
        if ((array)->count == (array)->capacity)                                                                       \
            (array)->items =                                                                                           \
                array_grow(pool, (array)->items, &(array)->capacity, sizeof(__typeof__(*(array)->items)));             \
        (array)->items[(array)->count] = (__VA_ARGS__);                                                                \
        (array)->count++;                                                                                              \
    } while (0)

/* Visits a pointer to each item. */
#define array_foreach(item, array)                                                                                     \
    for (__typeof__(*(array)->items) *item = (array)->items; item && item != (array)->items + (array)->count; item++)
