/*
 * Buffers and textures. A resource belongs to a screen, and any of its contexts may use it. It is counted: the driver
 * holds references of its own while the resource is bound or in use, so an owner may release it at any time.
 */
#pragma once

#include "format/format.h"
#include "util/refcount.h"

#define PIPE_MAX_LEVELS 15

typedef struct pipe_screen pipe_screen;

typedef enum pipe_target {
    PIPE_TARGET_BUFFER,
    PIPE_TARGET_1D,
    PIPE_TARGET_2D,
    PIPE_TARGET_3D,
    PIPE_TARGET_CUBE,
    PIPE_TARGET_1D_ARRAY,
    PIPE_TARGET_2D_ARRAY,
    PIPE_TARGET_CUBE_ARRAY,
} pipe_target;

typedef enum pipe_usage {
    PIPE_USAGE_SAMPLED = BIT(0),
    PIPE_USAGE_COLOR_TARGET = BIT(1),
    PIPE_USAGE_DEPTH_STENCIL_TARGET = BIT(2),
    PIPE_USAGE_VERTEX = BIT(3),
    /* A buffer that may stay mapped while it is used. */
    PIPE_USAGE_PERSISTENT = BIT(4),
    /* Loaded and stored by shaders. */
    PIPE_USAGE_IMAGE = BIT(5),
} pipe_usage;

typedef struct pipe_resource_desc {
    pipe_target target;
    /* FORMAT_NONE for a buffer, which may serve any purpose. */
    pixel_format format;
    /* In bytes for a buffer. The rest are at least 1. */
    uint32_t width;
    uint32_t height;
    /* The slices of a 3D texture; else the layers, six for each cube. A 1D array has a height of 1. */
    uint32_t depth;
    uint32_t levels;
    uint32_t samples;
    uint32_t usage;
} pipe_resource_desc;

/* The public start of a driver's resource. */
typedef struct pipe_resource {
    refcount references;
    pipe_screen *screen;
    pipe_resource_desc desc;
} pipe_resource;

/* In pixels, with z as the layer or slice. A buffer has only x and width, in bytes. */
typedef struct pipe_box {
    int32_t x;
    int32_t y;
    int32_t z;
    int32_t width;
    int32_t height;
    int32_t depth;
} pipe_box;

static inline uint32_t pipe_minify(uint32_t size, unsigned level)
{
    return MAX(size >> level, 1u);
}

/* The whole of a level. */
pipe_box pipe_level_box(const pipe_resource *resource, unsigned level);

/* Takes NULL too. */
void pipe_resource_release(pipe_resource *resource);

/* Makes `*owner` hold `resource` in place of what it held. Either may be NULL. */
static inline void pipe_resource_assign(pipe_resource **owner, pipe_resource *resource)
{
    if (*owner == resource)
        return;
    if (resource)
        refcount_acquire(&resource->references);
    pipe_resource_release(*owner);
    *owner = resource;
}
