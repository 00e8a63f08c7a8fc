#include "util/arena.h"

#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>

#include "util/stats.h"
#include "util/text.h"

/* Chunks grow with the arena, so that small arenas stay small and large ones seldom call the allocator. */
#define SMALLEST_CHUNK ((size_t)4 << 10)
#define LARGEST_CHUNK ((size_t)64 << 10)
/* No honest compile comes near this; a hostile one is stopped before it exhausts the host. */
#define ARENA_SIZE_LIMIT ((size_t)1 << 30)

typedef struct arena_chunk {
    struct arena_chunk *older;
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

void arena_release(arena *pool)
{
    arena_chunk *chunk = pool->chunks;
    *pool = (arena){0};
    while (chunk) {
        arena_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void *arena_alloc_in_new_chunk(arena *pool, size_t size)
{
    if (size > ARENA_SIZE_LIMIT || pool->total_size + size > ARENA_SIZE_LIMIT)
        arena_fail(ARENA_OUT_OF_MEMORY);

    size = ALIGN_UP(size, ARENA_ALIGNMENT);
    size_t usual_size = CLAMP(pool->total_size, SMALLEST_CHUNK, LARGEST_CHUNK);
    bool is_dedicated = size > usual_size / 4;
    size_t chunk_size = is_dedicated ? size : usual_size;
    arena_chunk *chunk = calloc(1, sizeof(*chunk) + chunk_size);
    if (!chunk)
        arena_fail(ARENA_OUT_OF_MEMORY);

    chunk->older = pool->chunks;
    pool->chunks = chunk;
    pool->total_size += chunk_size;
    if (!is_dedicated) {
        pool->next = chunk->memory + size;
        pool->end = chunk->memory + chunk_size;
    }
    return chunk->memory;
}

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
