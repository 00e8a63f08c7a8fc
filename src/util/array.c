#include "util/array.h"

#define FIRST_CAPACITY 8

void *array_grow(arena *pool, const void *items, uint32_t *capacity, size_t item_size)
{
    size_t new_capacity = *capacity ? (size_t)*capacity * 2 : FIRST_CAPACITY;
    void *new_items = arena_alloc_array(pool, new_capacity, item_size);
    if (*capacity)
        memcpy(new_items, items, *capacity * item_size);
    *capacity = new_capacity;
    return new_items;
}
