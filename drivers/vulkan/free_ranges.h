/* The unused parts of a span of memory. It knows nothing of Vulkan. */
#pragma once

#include "util/macros.h"

typedef struct free_range {
    uint64_t start;
    uint64_t end;
} free_range;

typedef struct free_ranges {
    /* In order, and never touching. */
    free_range *items;
    uint32_t count;
    uint32_t capacity;
    /* How many parts are in use. */
    uint32_t taken;
} free_ranges;

bool free_ranges_init(free_ranges *ranges, uint64_t size);
void free_ranges_finish(free_ranges *ranges);

/* Takes the lowest place that fits. False if there is none, or when out of memory. */
bool free_ranges_take(free_ranges *ranges, uint64_t size, uint64_t alignment, uint64_t *start);

/* It cannot fail. */
void free_ranges_give_back(free_ranges *ranges, uint64_t start, uint64_t size);
