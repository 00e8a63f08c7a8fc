/*
 * The memory of a scene: taken piece by piece without a lock, and given back at once. Its blocks are kept for the next
 * scene, since fresh pages from the system cost more than filling them does.
 */
#pragma once

#include <pthread.h>

#include "util/macros.h"

#define BIN_ALIGNMENT 16

/* Any thread may use a cache. */
typedef struct bin_cache {
    pthread_mutex_t lock;
    struct bin_block *blocks;
    unsigned count;
} bin_cache;

/* One thread at a time uses this. A zeroed one is empty. */
typedef struct bin_memory {
    uint8_t *next;
    size_t room;
    struct bin_block *blocks;
} bin_memory;

void bin_cache_init(bin_cache *cache);
void bin_cache_destroy(bin_cache *cache);

void *bin_alloc_in_new_block(bin_memory *memory, bin_cache *cache, size_t size);
void bin_memory_release(bin_memory *memory, bin_cache *cache);

/* Returns memory that holds anything, or NULL. */
static inline void *bin_alloc(bin_memory *memory, bin_cache *cache, size_t size)
{
    size = ALIGN_UP(size, BIN_ALIGNMENT);
    if (UNLIKELY(size >= memory->room))
        return bin_alloc_in_new_block(memory, cache, size);
    void *result = memory->next;
    memory->next += size;
    memory->room -= size;
    return result;
}
