#include "util/map.h"

#include "util/hash.h"

#define FIRST_CAPACITY 16

/* Returns the key's entry, or the free one where it belongs. A map is at most half full, so there is one. */
static map_entry *probe(const hash_map *map, const void *key, size_t key_size, uint32_t hash)
{
    for (uint32_t index = hash;; index++) {
        map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key)
            return entry;
        if (entry->hash == hash && entry->key_size == key_size && memcmp(entry->key, key, key_size) == 0)
            return entry;
    }
}

static void grow(hash_map *map)
{
    hash_map larger = {.pool = map->pool, .capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY};
    larger.entries = ARENA_NEW_ARRAY(map->pool, map_entry, larger.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const map_entry *entry = &map->entries[i];
        if (entry->value) {
            *probe(&larger, entry->key, entry->key_size, entry->hash) = *entry;
            larger.count++;
        }
    }
    *map = larger;
}

void *map_find(const hash_map *map, const void *key, size_t key_size)
{
    return map->count ? probe(map, key, key_size, hash_bytes(key, key_size))->value : NULL;
}

map_entry *map_find_or_add(hash_map *map, const void *key, size_t key_size)
{
    if (2 * map->count >= map->capacity)
        grow(map);

    uint32_t hash = hash_bytes(key, key_size);
    map_entry *entry = probe(map, key, key_size, hash);
    if (!entry->key) {
        *entry = (map_entry){.key = key, .key_size = key_size, .hash = hash};
        map->count++;
    }
    return entry;
}

map_entry *map_next(const hash_map *map, size_t index)
{
    for (; index < map->capacity; index++) {
        if (map->entries[index].value)
            return &map->entries[index];
    }
    return NULL;
}
