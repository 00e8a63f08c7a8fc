/*
 * A hash map from byte strings to pointers, in an arena. Start one with `hash_map map = {.pool = pool}`.
 * Keys are not copied, so they must outlive the map. To remove an entry, set its value to NULL.
 */
#pragma once

#include "util/arena.h"

typedef struct map_entry {
    const void *key;
    void *value;
    uint32_t key_size;
    uint32_t hash;
} map_entry;

typedef struct hash_map {
    arena *pool;
    map_entry *entries;
    uint32_t count;
    uint32_t capacity;
} hash_map;

/* Returns the key's value, or NULL. It allocates nothing, so it needs no guard. */
void *map_find(const hash_map *map, const void *key, size_t key_size);

/* Returns the key's entry, which is new if its value is NULL. The entry moves when another is added. */
map_entry *map_find_or_add(hash_map *map, const void *key, size_t key_size);

static inline void *map_find_string(const hash_map *map, const char *key)
{
    return map_find(map, key, strlen(key));
}

static inline void map_set_string(hash_map *map, const char *key, void *value)
{
    map_find_or_add(map, key, strlen(key))->value = value;
}

/* The first entry at or after `index` that has a value, or NULL. */
map_entry *map_next(const hash_map *map, size_t index);

#define map_foreach(entry, map)                                                                                        \
    for (map_entry *entry = map_next(map, 0); entry; entry = map_next(map, entry - (map)->entries + 1))
