/*
 * Makes each distinct state object once. A cache serves one thread at a time, and owns the objects.
 * A full cache starts afresh, so bind an object before asking for another of its kind.
 */
#pragma once

#include "pipe/screen.h"

typedef enum pipe_state_kind {
    PIPE_STATE_BLEND,
    PIPE_STATE_DEPTH_STENCIL,
    PIPE_STATE_RASTERIZER,
    PIPE_STATE_SAMPLER,
    PIPE_STATE_VERTEX_LAYOUT,
    PIPE_STATE_KIND_COUNT,
} pipe_state_kind;

typedef struct pipe_state_set {
    struct pipe_state_entry **slots;
    uint32_t count;
    uint32_t capacity;
    struct pipe_state_entry *latest;
} pipe_state_set;

/* Start one with `pipe_state_cache cache = {.screen = screen}`. */
typedef struct pipe_state_cache {
    pipe_screen *screen;
    pipe_state_set sets[PIPE_STATE_KIND_COUNT];
} pipe_state_cache;

void pipe_state_cache_free(pipe_state_cache *cache);

/* Each returns NULL when out of memory. */
pipe_blend *pipe_cached_blend(pipe_state_cache *cache, const pipe_blend_desc *desc);
pipe_depth_stencil *pipe_cached_depth_stencil(pipe_state_cache *cache, const pipe_depth_stencil_desc *desc);
pipe_rasterizer *pipe_cached_rasterizer(pipe_state_cache *cache, const pipe_rasterizer_desc *desc);
pipe_sampler *pipe_cached_sampler(pipe_state_cache *cache, const pipe_sampler_desc *desc);
/* Elements from `count` on are not read. */
pipe_vertex_layout *pipe_cached_vertex_layout(pipe_state_cache *cache, const pipe_vertex_layout_desc *desc);
