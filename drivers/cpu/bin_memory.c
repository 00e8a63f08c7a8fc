#include "drivers/cpu/bin_memory.h"

#include <stdlib.h>

#define BIN_BLOCK_SIZE ((size_t)512 << 10)
/* Enough for the scenes that can be in flight at their budget. */
#define MAX_CACHED_BLOCKS 96

typedef struct bin_block {
    struct bin_block *next;
    size_t size;
    _Alignas(BIN_ALIGNMENT) uint8_t bytes[];
} bin_block;

void bin_cache_init(bin_cache *cache)
{
    *cache = (bin_cache){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
}

void bin_cache_destroy(bin_cache *cache)
{
    while (cache->blocks) {
        bin_block *block = cache->blocks;
        cache->blocks = block->next;
        free(block);
    }
    pthread_mutex_destroy(&cache->lock);
}

static bin_block *take_cached_block(bin_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    bin_block *block = cache->blocks;
    if (block) {
        cache->blocks = block->next;
        cache->count--;
    }
    pthread_mutex_unlock(&cache->lock);
    return block;
}

void *bin_alloc_in_new_block(bin_memory *memory, bin_cache *cache, size_t size)
{
    size_t block_size = MAX(size, BIN_BLOCK_SIZE);
    bin_block *block = block_size == BIN_BLOCK_SIZE ? take_cached_block(cache) : NULL;
    if (!block)
        block = malloc(sizeof(*block) + block_size);
    if (!block)
        return NULL;

    block->size = block_size;
    block->next = memory->blocks;
    memory->blocks = block;
    memory->next = block->bytes + size;
    memory->room = block_size - size;
    return block->bytes;
}

void bin_memory_release(bin_memory *memory, bin_cache *cache)
{
    if (!memory->blocks)
        return;

    pthread_mutex_lock(&cache->lock);
    while (memory->blocks) {
        bin_block *block = memory->blocks;
        memory->blocks = block->next;
        if (block->size == BIN_BLOCK_SIZE && cache->count < MAX_CACHED_BLOCKS) {
            block->next = cache->blocks;
            cache->blocks = block;
            cache->count++;
        } else {
            free(block);
        }
    }
    pthread_mutex_unlock(&cache->lock);
    *memory = (bin_memory){0};
}
