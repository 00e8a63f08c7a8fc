#include "util/hash.h"

/* Inlined, so that Eka needs no xxHash library at run time. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}

wide_hash hash_bytes_widely(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (wide_hash){{hash.low64, hash.high64}};
}
