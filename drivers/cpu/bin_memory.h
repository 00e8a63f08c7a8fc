/*
 * The memory of a scene: taken piece by piece, and given back at once.
 *
 * A scene's heap takes large blocks from the screen's cache, which keeps them for the next scene, since fresh pages
 * from the system cost more than filling them does. Each thread takes its small pieces from a share of the heap,
 * without a lock. Functions that allocate return memory that holds anything, or NULL.
 */
#pragma once

#include <pthread.h>

#include "util/macros.h"

#define BIN_ALIGNMENT 16

/* Any thread may use a cache. */
typedef struct bin_cache {
    /* Guards its heaps too. */
    pthread_mutex_t lock;
    struct bin_block *blocks;
    unsigned count;
    /* In all its heaps. */
    size_t bytes_in_use;
} bin_cache;

/* One thread at a time uses a share. A zeroed one is empty. */
typedef struct bin_memory {
    uint8_t *next;
    size_t room;
    /* All that it has had. */
    size_t total;
} bin_memory;

/* Any thread may use a heap. It starts as zeros, but for its cache. */
typedef struct bin_heap {
    bin_cache *cache;
    struct bin_block *blocks;
    /* What is left of its latest block. */
    bin_memory rest;
} bin_heap;

void bin_cache_init(bin_cache *cache);
void bin_cache_destroy(bin_cache *cache);

void *bin_alloc_from_heap(bin_memory *share, bin_heap *heap, size_t size);
/* Its shares are void afterwards. */
void bin_heap_release(bin_heap *heap);

static inline void *bin_take(bin_memory *memory, size_t size)
{
    void *piece = memory->next;
    memory->next += size;
    memory->room -= size;
    return piece;
}

static inline void *bin_alloc(bin_memory *share, bin_heap *heap, size_t size)
{
    size = ALIGN_UP(size, BIN_ALIGNMENT);
    return LIKELY(size < share->room) ? bin_take(share, size) : bin_alloc_from_heap(share, heap, size);
}
