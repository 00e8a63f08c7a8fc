/*
 * Bytes that were costly to make, kept on disk by key. Any number of threads and processes may use one folder at once.
 *
 * A cache that is damaged, full or read-only costs time and nothing else, so no call reports a failure. A key must
 * cover all that its value depends on, the build of Eka included.
 */
#pragma once

#include "util/macros.h"

typedef struct disk_cache {
    /* It is made when first written to. NULL for a cache that is off. */
    const char *folder;
    /* Of disk space, in bytes. The entries that were used least lately make room. */
    uint64_t capacity;
} disk_cache;

/* The cache that the user's settings name. */
disk_cache disk_cache_from_settings(void);

/* The caller frees the value. NULL if there is none. */
void *disk_cache_load(const disk_cache *cache, const void *key, size_t key_size, size_t *size);

void disk_cache_store(const disk_cache *cache, const void *key, size_t key_size, const void *value, size_t size);
