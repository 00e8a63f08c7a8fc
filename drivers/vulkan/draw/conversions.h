/*
 * What the host has made of a buffer's contents, such as rewritten indices, kept for the next draw that needs the same.
 * That spares the work, and reading the buffer back. Only the context's thread may call.
 */
#pragma once

#include "pipe/indices.h"

typedef struct vulkan_context vulkan_context;

typedef enum vulkan_conversion_kind {
    VULKAN_CONVERT_INDICES = 1,
    VULKAN_CONVERT_VERTICES,
    VULKAN_CONVERT_TO_VERTEX_RANGE,
} vulkan_conversion_kind;

/* Its kind, then all else that a conversion depends on besides the buffer's contents. */
typedef struct vulkan_recipe {
    int64_t words[8];
} vulkan_recipe;

typedef struct vulkan_conversion {
    /* From the context's uploader; or nothing. It holds no reference: take one before the next call. */
    pipe_buffer_range range;
    pipe_vertex_range vertices;
} vulkan_conversion;

/* It starts as zeros. */
typedef struct vulkan_conversion_cache {
    struct conversion_entry *entries;
    uint32_t count;
    /* All that was converted since it was last emptied, since an entry keeps its neighbours' memory too. */
    uint64_t bytes;
} vulkan_conversion_cache;

/* `source` is NULL for a conversion that reads no buffer. */
bool vulkan_find_conversion(vulkan_context *ctx, pipe_resource *source, const vulkan_recipe *recipe,
                            vulkan_conversion *conversion);
void vulkan_keep_conversion(vulkan_context *ctx, pipe_resource *source, const vulkan_recipe *recipe,
                            const vulkan_conversion *conversion);

void vulkan_forget_conversions(vulkan_conversion_cache *cache);
