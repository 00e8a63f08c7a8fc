#include "util/arena.h"

#include <assert.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include "util/stats.h"
#include "util/text.h"

/* Chunks grow with the arena, so that small arenas stay small and large ones seldom call the allocator. */
#define SMALLEST_CHUNK ((size_t)4 << 10)
#define LARGEST_CHUNK ((size_t)64 << 10)
#define SPARE_CHUNK_COUNT 32
/* No honest compile comes near this; a hostile one is stopped before it exhausts the host. */
#define ARENA_SIZE_LIMIT ((size_t)1 << 30)

typedef struct arena_chunk {
    struct arena_chunk *older;
    size_t size;
#ifdef __SANITIZE_ADDRESS__
    /* The start of `memory` that is not yet given out. */
    size_t poisoned_size;
#endif
    char memory[];
} arena_chunk;

typedef struct guard {
    jmp_buf resume;
    const char *volatile reason;
} guard;

const char ARENA_OUT_OF_MEMORY[] = "out of memory";

static _Thread_local guard *innermost_guard;

const char *arena_guard(void (*work)(void *data), void *data)
{
    guard *outer = innermost_guard;
    guard current;
    current.reason = NULL;
    innermost_guard = &current;
    stats_activity previous = stats_switch(ACTIVITY_COMPILES);
    if (setjmp(current.resume) == 0)
        work(data);
    stats_switch(previous);
    innermost_guard = outer;
    return current.reason;
}

noreturn void arena_fail(const char *reason)
{
    assert(innermost_guard);
    innermost_guard->reason = reason;
    longjmp(innermost_guard->resume, 1);
}

/*
 * The C library gives a compile's memory back to the kernel, so the next compile would fault every page in again. A few
 * of the largest chunks wait here instead. Under ASan none does, so that it sees each use after a release.
 */
static arena_chunk *_Atomic spare_chunks[SPARE_CHUNK_COUNT];

static bool may_be_spare(UNUSED size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    return false;
#else
    return size == LARGEST_CHUNK;
#endif
}

static void free_chunk(arena_chunk *chunk)
{
    for (unsigned i = 0; may_be_spare(chunk->size) && i < SPARE_CHUNK_COUNT; i++) {
        arena_chunk *none = NULL;
        if (!atomic_load(&spare_chunks[i]) && atomic_compare_exchange_strong(&spare_chunks[i], &none, chunk))
            return;
    }
    free(chunk);
}

/* It holds zeros. NULL when out of memory. */
static arena_chunk *allocate_chunk(size_t size)
{
    for (unsigned i = 0; may_be_spare(size) && i < SPARE_CHUNK_COUNT; i++) {
        arena_chunk *chunk = atomic_load(&spare_chunks[i]) ? atomic_exchange(&spare_chunks[i], NULL) : NULL;
        if (chunk)
            return memset(chunk, 0, sizeof(*chunk) + size);
    }
    return calloc(1, sizeof(arena_chunk) + size);
}

void arena_release(arena *pool)
{
    arena_chunk *chunk = pool->chunks;
    *pool = (arena){0};
    while (chunk) {
        arena_chunk *older = chunk->older;
        free_chunk(chunk);
        chunk = older;
    }
}

static char *add_chunk(arena *pool, size_t size)
{
    if (size > ARENA_SIZE_LIMIT || pool->total_size + size > ARENA_SIZE_LIMIT)
        arena_fail(ARENA_OUT_OF_MEMORY);
    arena_chunk *chunk = allocate_chunk(size);
    if (!chunk)
        arena_fail(ARENA_OUT_OF_MEMORY);
    chunk->older = pool->chunks;
    chunk->size = size;
    pool->chunks = chunk;
    pool->total_size += size;
    return chunk->memory;
}

static size_t usual_chunk_size(const arena *pool)
{
    return ALIGN_UP(CLAMP(pool->total_size, SMALLEST_CHUNK, LARGEST_CHUNK), ARENA_ALIGNMENT);
}

#ifdef __SANITIZE_ADDRESS__

#define GAP_SIZE 16

/* ASan sees an overrun only into poisoned bytes. The arena offers no unused part, so that every piece comes here. */
void *arena_alloc_in_new_chunk(arena *pool, size_t size)
{
    size_t chunk_size = usual_chunk_size(pool);
    if (size > chunk_size / 4)
        return add_chunk(pool, size);

    size_t stride = ALIGN_UP(size, ARENA_ALIGNMENT) + GAP_SIZE;
    if (!pool->chunks || pool->chunks->poisoned_size < stride) {
        ASAN_POISON_MEMORY_REGION(add_chunk(pool, chunk_size), chunk_size);
        pool->chunks->poisoned_size = chunk_size;
    }
    pool->chunks->poisoned_size -= stride;
    char *memory = pool->chunks->memory + pool->chunks->poisoned_size;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

#else

void *arena_alloc_in_new_chunk(arena *pool, size_t size)
{
    size_t chunk_size = usual_chunk_size(pool);
    if (size > chunk_size / 4)
        return add_chunk(pool, size);

    char *memory = add_chunk(pool, chunk_size);
    pool->next = memory + ALIGN_UP(size, ARENA_ALIGNMENT);
    pool->end = memory + chunk_size;
    return memory;
}

#endif

void *arena_copy(arena *pool, const void *data, size_t size)
{
    void *copy = arena_alloc(pool, size);
    if (size)
        memcpy(copy, data, size);
    return copy;
}

char *arena_strdup(arena *pool, const char *string)
{
    return arena_strndup(pool, string, strlen(string));
}

char *arena_strndup(arena *pool, const char *string, size_t length)
{
    return memcpy(arena_alloc(pool, length + 1), string, length);
}

char *arena_printf(arena *pool, const char *format, ...)
{
    text_buffer text = {.pool = pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.data;
}
