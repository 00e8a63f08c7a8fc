/*
 * Memory that is allocated piece by piece and freed at once.
 *
 * Allocation never returns NULL. When memory runs out, or someone calls arena_fail(), control jumps back to the
 * innermost arena_guard() of the thread. Code under a guard therefore holds no lock and no memory outside arenas,
 * and an arena is allocated from only under a guard. An arena belongs to one thread at a time.
 */
#pragma once

#include <stdnoreturn.h>

#include "util/macros.h"

#define ARENA_ALIGNMENT 8

typedef struct arena {
    /* The unused part of the newest chunk, which is already zeroed. */
    char *next;
    char *end;
    struct arena_chunk *chunks;
    size_t total_size;
} arena;

/* The reason that a guard returns when memory ran out. Compare by address. */
extern const char ARENA_OUT_OF_MEMORY[];

/* Runs `work`. Returns NULL if it finished, or else the reason that it was abandoned. Guards nest. */
const char *arena_guard(void (*work)(void *data), void *data);

/* Abandons the work under the innermost guard. `reason` must outlive that guard: a literal, or arena text. */
noreturn void arena_fail(const char *reason);

/* A zeroed arena is empty and ready. This frees all that it holds, and leaves it empty again. */
void arena_release(arena *pool);

void *arena_alloc_in_new_chunk(arena *pool, size_t size);

/* Returns zeroed memory. */
static inline void *arena_alloc(arena *pool, size_t size)
{
    if (UNLIKELY(size >= (size_t)(pool->end - pool->next)))
        return arena_alloc_in_new_chunk(pool, size);
    void *memory = pool->next;
    pool->next += ALIGN_UP(size, ARENA_ALIGNMENT);
    return memory;
}

static inline void *arena_alloc_array(arena *pool, size_t count, size_t element_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, element_size, &size))
        arena_fail(ARENA_OUT_OF_MEMORY);
    return arena_alloc(pool, size);
}

#define ARENA_NEW(pool, type) ((type *)arena_alloc(pool, sizeof(type)))
#define ARENA_NEW_ARRAY(pool, type, count) ((type *)arena_alloc_array(pool, count, sizeof(type)))

void *arena_copy(arena *pool, const void *data, size_t size);
char *arena_strdup(arena *pool, const char *string);
/* Copies exactly `length` bytes, and terminates them. */
char *arena_strndup(arena *pool, const char *string, size_t length);
char *arena_printf(arena *pool, const char *format, ...) PRINTF_LIKE(2, 3);
