/* libFuzzer's own changes are of bytes, and few of those get past a parser. These keep an input's shape. */
#pragma once

#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

typedef struct mutation {
    uint8_t *data;
    size_t size;
    size_t capacity;
    unsigned seed;
} mutation;

typedef struct span {
    size_t start;
    size_t size;
} span;

static inline size_t choose_below(mutation *m, size_t limit)
{
    return rand_r(&m->seed) % limit;
}

#define CHOOSE(m, array) ((array)[choose_below(m, ARRAY_SIZE(array))])

/* The new bytes may be a part of the input. It does nothing if they do not fit. */
static inline void replace_span(mutation *m, span old, const void *bytes, size_t size)
{
    uint8_t *copy = malloc(size + 1);
    if (copy && m->size - old.size + size <= m->capacity) {
        memcpy(copy, bytes, size);
        memmove(&m->data[old.start + size], &m->data[old.start + old.size], m->size - old.start - old.size);
        memcpy(&m->data[old.start], copy, size);
        m->size += size - old.size;
    }
    free(copy);
}

/* Makes one of the changes; or, at times, one of libFuzzer's own. */
static inline size_t mutate(mutation m, void (*const *changes)(mutation *m), size_t count)
{
    enum {
        LEAST_SIZE = 32,
        ODDS_OF_BYTES = 8
    };
    if (m.size < LEAST_SIZE || choose_below(&m, ODDS_OF_BYTES) == 0)
        return LLVMFuzzerMutate(m.data, m.size, m.capacity);
    changes[choose_below(&m, count)](&m);
    return m.size;
}
