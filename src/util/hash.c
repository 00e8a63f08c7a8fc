#include "util/hash.h"

/* Inlined, so that Eka needs no xxHash library at run time. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}
