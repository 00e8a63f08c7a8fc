/* Rectangles of pixels, and which pixels a blit or a mipmap reaches. */
#pragma once

#include "pipe/context.h"

static inline pipe_rect rect_intersection(pipe_rect a, pipe_rect b)
{
    return (pipe_rect){MAX(a.x0, b.x0), MAX(a.y0, b.y0), MIN(a.x1, b.x1), MIN(a.y1, b.y1)};
}

static inline bool rect_is_empty(pipe_rect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline pipe_rect rect_of_surface(const pipe_surface *surface)
{
    pipe_box box = pipe_level_box(surface->texture, surface->level);
    return (pipe_rect){0, 0, box.width, box.height};
}

/* What generate_mipmaps reaches of a level. */
static inline pipe_box pipe_mipmap_box(const pipe_surface *base, unsigned level)
{
    pipe_box box = pipe_level_box(base->texture, level);
    if (base->texture->desc.target != PIPE_TARGET_3D) {
        box.z = (int32_t)base->first_layer;
        box.depth = (int32_t)base->layer_count;
    }
    return box;
}

/* One axis of a blit. The lengths are negative where it mirrors. */
typedef struct blit_axis {
    double start;
    double length;
    double source_start;
    double source_length;
    int32_t source_size;
    /* The pixels to write. */
    int32_t first;
    int32_t end;
} blit_axis;

/* Where the centre of a pixel of the destination lies in the source. */
static inline double blit_source_position(const blit_axis *axis, int32_t pixel)
{
    return axis->source_start + (pixel + 0.5 - axis->start) * axis->source_length / axis->length;
}

/* Writes the pixels from `low` up to `high` whose centres lie in the destination range, and map into the source. */
blit_axis blit_map_axis(int32_t from_start, int32_t from_end, int32_t source_size, int32_t to_start, int32_t to_end,
                        int32_t low, int32_t high);

/* The x and y axes of a whole blit. */
void blit_map_axes(const pipe_blit *blit, blit_axis *x, blit_axis *y);
