#include "drivers/cpu/bin_memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "drivers/cpu/tile_size.h"
#include "util/fork_guard.h"
#include "util/stats.h"

/* One huge page. */
#define BLOCK_SIZE ((size_t)2 << 20)
#define MIN_SHARE_SIZE ((size_t)64 << 10)
/* Enough for the scenes that can be in flight at their budget. */
#define MAX_CACHED_BLOCKS 24
/* Light scenes touch little of their blocks, and so are spared the memory of huge pages and the time to zero them. */
#define BYTES_IN_SMALL_PAGES (2 * BLOCK_SIZE)

typedef struct bin_block {
    struct bin_block *next;
    size_t size;
    _Alignas(CACHE_LINE) uint8_t bytes[];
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

/* A tile reads a little of each set, so in small pages most of its reads would miss the TLB. */
static bin_block *create_block(const bin_cache *cache, size_t size)
{
    bool is_huge = cache->bytes_in_use >= BYTES_IN_SMALL_PAGES;
    bin_block *block = aligned_alloc(is_huge ? BLOCK_SIZE : CACHE_LINE, size);
    if (!block)
        return NULL;
    if (is_huge)
        madvise(block, size, MADV_HUGEPAGE);
    block->size = size;
    return block;
}

static bool add_block(bin_heap *heap, size_t needed)
{
    bin_cache *cache = heap->cache;
    size_t size = ALIGN_UP(sizeof(bin_block) + needed, BLOCK_SIZE);
    bin_block *block = size == BLOCK_SIZE ? cache->blocks : NULL;
    if (block) {
        cache->blocks = block->next;
        cache->count--;
    } else if (!(block = create_block(cache, size))) {
        return false;
    }

    block->next = heap->blocks;
    heap->blocks = block;
    heap->rest = (bin_memory){.next = block->bytes, .room = size - sizeof(bin_block)};
    cache->bytes_in_use += size;
    stats_note_bin_bytes(cache->bytes_in_use);
    return true;
}

/* A share grows with its use, so that a busy thread knows where it will write next, and an idle one holds little. */
void *bin_alloc_from_heap(bin_memory *share, bin_heap *heap, size_t size)
{
    size_t needed = ALIGN_UP(MAX(size, 1), CACHE_LINE);
    size_t wanted = needed + MAX(ALIGN_UP(share->total / 2, CACHE_LINE), MIN_SHARE_SIZE);
    fork_guard_enter();
    pthread_mutex_lock(&heap->cache->lock);
    bool has_room = needed <= heap->rest.room || add_block(heap, needed);
    size_t taken = MIN(wanted, heap->rest.room);
    if (has_room)
        *share = (bin_memory){.next = bin_take(&heap->rest, taken), .room = taken, .total = share->total + taken};
    pthread_mutex_unlock(&heap->cache->lock);
    fork_guard_leave();
    return has_room ? bin_take(share, size) : NULL;
}

void bin_heap_release(bin_heap *heap)
{
    bin_cache *cache = heap->cache;
    fork_guard_enter();
    pthread_mutex_lock(&cache->lock);
    while (heap->blocks) {
        bin_block *block = heap->blocks;
        heap->blocks = block->next;
        cache->bytes_in_use -= block->size;
        if (block->size == BLOCK_SIZE && cache->count < MAX_CACHED_BLOCKS) {
            block->next = cache->blocks;
            cache->blocks = block;
            cache->count++;
        } else {
            free(block);
        }
    }
    pthread_mutex_unlock(&cache->lock);
    fork_guard_leave();
}
