#include "drivers/vulkan/draw/conversions.h"

#include <stdlib.h>

#include "drivers/vulkan/context.h"
#include "drivers/vulkan/draw/shared.h"
#include "util/hash.h"

/* Nothing tells the cache that an entry is out of date, so it is emptied when it reaches either limit. */
#define MAX_ENTRIES 2048
#define MAX_BYTES (64u << 20)
#define SLOT_COUNT (2 * MAX_ENTRIES)

typedef struct conversion_key {
    /* The host's writes change the first, and the device's the second. */
    uint64_t version;
    uint64_t last_write;
    vulkan_recipe recipe;
} conversion_key;

typedef struct conversion_entry {
    conversion_key key;
    vulkan_conversion conversion;
} conversion_entry;

/* False for contents that are changing, or that may change unseen. */
static bool make_key(vulkan_context *ctx, pipe_resource *source, const vulkan_recipe *recipe, conversion_key *key)
{
    *key = (conversion_key){.recipe = *recipe};
    if (!source)
        return true;
    vulkan_object *storage = &vulkan_resource_claim(source, &ctx->recorder)->object;
    if (source->desc.usage & PIPE_USAGE_PERSISTENT || !vulkan_is_idle(&ctx->recorder, storage, true))
        return false;

    _Atomic uint64_t *version = &vulkan_resource_of(source)->version;
    key->version = atomic_load(version);
    if (!key->version) {
        key->version = ++ctx->screen->draw_shared->last_version;
        atomic_store(version, key->version);
    }
    key->last_write = atomic_load(&storage->last_write);
    return true;
}

static bool is_used(const conversion_entry *entry)
{
    return entry->key.recipe.words[0] != 0;
}

/* The key's entry, or the unused one where it belongs. */
static conversion_entry *find_entry(const vulkan_conversion_cache *cache, const conversion_key *key)
{
    uint32_t slot = hash_bytes(key, sizeof(*key)) % SLOT_COUNT;
    while (is_used(&cache->entries[slot]) && memcmp(&cache->entries[slot].key, key, sizeof(*key)) != 0)
        slot = (slot + 1) % SLOT_COUNT;
    return &cache->entries[slot];
}

bool vulkan_find_conversion(vulkan_context *ctx, pipe_resource *source, const vulkan_recipe *recipe,
                            vulkan_conversion *conversion)
{
    conversion_key key;
    if (!ctx->conversions.entries || !make_key(ctx, source, recipe, &key))
        return false;
    const conversion_entry *entry = find_entry(&ctx->conversions, &key);
    *conversion = entry->conversion;
    return is_used(entry);
}

void vulkan_keep_conversion(vulkan_context *ctx, pipe_resource *source, const vulkan_recipe *recipe,
                            const vulkan_conversion *conversion)
{
    vulkan_conversion_cache *cache = &ctx->conversions;
    if (cache->count == MAX_ENTRIES || cache->bytes > MAX_BYTES)
        vulkan_forget_conversions(cache);
    cache->bytes += conversion->range.size;

    conversion_key key;
    if (!make_key(ctx, source, recipe, &key))
        return;
    if (!cache->entries)
        cache->entries = calloc(SLOT_COUNT, sizeof(*cache->entries));
    if (!cache->entries)
        return;
    conversion_entry *entry = find_entry(cache, &key);
    pipe_resource_assign(&entry->conversion.range.buffer, conversion->range.buffer);
    *entry = (conversion_entry){key, *conversion};
    cache->count++;
}

void vulkan_forget_conversions(vulkan_conversion_cache *cache)
{
    for (uint32_t slot = 0; cache->entries && slot < SLOT_COUNT; slot++)
        pipe_resource_release(cache->entries[slot].conversion.range.buffer);
    free(cache->entries);
    *cache = (vulkan_conversion_cache){0};
}
