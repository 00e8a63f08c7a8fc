#include "pipe/state_cache.h"

#include <stdlib.h>

#include "util/hash.h"

#define FIRST_CAPACITY 16
/* A program that animates a float, such as a polygon offset, would otherwise fill memory. */
#define MAX_CAPACITY 4096

typedef struct pipe_state_entry {
    void *object;
    uint32_t hash;
    uint32_t size;
    char desc[];
} pipe_state_entry;

static void *create_object(pipe_screen *screen, pipe_state_kind kind, const void *desc)
{
    switch (kind) {
    case PIPE_STATE_BLEND:
        return screen->create_blend(screen, desc);
    case PIPE_STATE_DEPTH_STENCIL:
        return screen->create_depth_stencil(screen, desc);
    case PIPE_STATE_RASTERIZER:
        return screen->create_rasterizer(screen, desc);
    case PIPE_STATE_SAMPLER:
        return screen->create_sampler(screen, desc);
    default: {
        const pipe_vertex_layout_desc *layout = desc;
        pipe_vertex_layout_desc whole = {.count = layout->count};
        memcpy(whole.elements, layout->elements, layout->count * sizeof(*layout->elements));
        return screen->create_vertex_layout(screen, &whole);
    }
    }
}

static void destroy_object(pipe_screen *screen, pipe_state_kind kind, void *object)
{
    switch (kind) {
    case PIPE_STATE_BLEND:
        screen->destroy_blend(screen, object);
        break;
    case PIPE_STATE_DEPTH_STENCIL:
        screen->destroy_depth_stencil(screen, object);
        break;
    case PIPE_STATE_RASTERIZER:
        screen->destroy_rasterizer(screen, object);
        break;
    case PIPE_STATE_SAMPLER:
        screen->destroy_sampler(screen, object);
        break;
    default:
        screen->destroy_vertex_layout(screen, object);
        break;
    }
}

static void clear_set(pipe_state_cache *cache, pipe_state_kind kind)
{
    pipe_state_set *set = &cache->sets[kind];
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->slots[i])
            destroy_object(cache->screen, kind, set->slots[i]->object);
        free(set->slots[i]);
    }
    free(set->slots);
    *set = (pipe_state_set){0};
}

void pipe_state_cache_free(pipe_state_cache *cache)
{
    for (unsigned kind = 0; kind < PIPE_STATE_KIND_COUNT; kind++)
        clear_set(cache, kind);
}

static ALWAYS_INLINE bool describes(const pipe_state_entry *entry, const void *desc, size_t size)
{
    return entry->size == size && memcmp(entry->desc, desc, size) == 0;
}

/* The slot that holds the description, or the empty one where it belongs. */
static pipe_state_entry **find_slot(const pipe_state_set *set, uint32_t hash, const void *desc, size_t size)
{
    for (uint32_t i = hash;; i++) {
        pipe_state_entry **slot = &set->slots[i & (set->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && describes(*slot, desc, size)))
            return slot;
    }
}

/* Keeps the set at most half full. */
static bool make_room(pipe_state_cache *cache, pipe_state_kind kind)
{
    pipe_state_set *set = &cache->sets[kind];
    if (set->count < set->capacity / 2)
        return true;
    if (set->capacity == MAX_CAPACITY)
        clear_set(cache, kind);

    pipe_state_set grown = {.count = set->count, .capacity = MAX(set->capacity * 2, FIRST_CAPACITY)};
    grown.slots = calloc(grown.capacity, sizeof(pipe_state_entry *));
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < set->capacity; i++) {
        pipe_state_entry *entry = set->slots[i];
        if (entry)
            *find_slot(&grown, entry->hash, entry->desc, entry->size) = entry;
    }
    free(set->slots);
    *set = grown;
    return true;
}

static void *find_or_create(pipe_state_cache *cache, pipe_state_kind kind, const void *desc, size_t size)
{
    pipe_state_set *set = &cache->sets[kind];
    if (!make_room(cache, kind))
        return NULL;
    uint32_t hash = (uint32_t)hash_bytes(desc, size);
    pipe_state_entry **slot = find_slot(set, hash, desc, size);
    if (!*slot) {
        pipe_state_entry *entry = malloc(sizeof(*entry) + size);
        void *object = entry ? create_object(cache->screen, kind, desc) : NULL;
        if (!object) {
            free(entry);
            return NULL;
        }
        *entry = (pipe_state_entry){.object = object, .hash = hash, .size = size};
        memcpy(entry->desc, desc, size);
        *slot = entry;
        set->count++;
    }
    set->latest = *slot;
    return set->latest->object;
}

static ALWAYS_INLINE void *cached(pipe_state_cache *cache, pipe_state_kind kind, const void *desc, size_t size)
{
    const pipe_state_entry *latest = cache->sets[kind].latest;
    return latest && describes(latest, desc, size) ? latest->object : find_or_create(cache, kind, desc, size);
}

pipe_blend *pipe_cached_blend(pipe_state_cache *cache, const pipe_blend_desc *desc)
{
    return cached(cache, PIPE_STATE_BLEND, desc, sizeof(*desc));
}

pipe_depth_stencil *pipe_cached_depth_stencil(pipe_state_cache *cache, const pipe_depth_stencil_desc *desc)
{
    return cached(cache, PIPE_STATE_DEPTH_STENCIL, desc, sizeof(*desc));
}

pipe_rasterizer *pipe_cached_rasterizer(pipe_state_cache *cache, const pipe_rasterizer_desc *desc)
{
    return cached(cache, PIPE_STATE_RASTERIZER, desc, sizeof(*desc));
}

pipe_sampler *pipe_cached_sampler(pipe_state_cache *cache, const pipe_sampler_desc *desc)
{
    return cached(cache, PIPE_STATE_SAMPLER, desc, sizeof(*desc));
}

pipe_vertex_layout *pipe_cached_vertex_layout(pipe_state_cache *cache, const pipe_vertex_layout_desc *desc)
{
    size_t size = offsetof(pipe_vertex_layout_desc, elements) + desc->count * sizeof(*desc->elements);
    return cached(cache, PIPE_STATE_VERTEX_LAYOUT, desc, size);
}
