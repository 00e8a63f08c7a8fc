#include "pipe/rect.h"

static bool has_source(const blit_axis *axis, int32_t pixel)
{
    double position = blit_source_position(axis, pixel);
    return position >= 0 && position < axis->source_size;
}

blit_axis blit_map_axis(int32_t from_start, int32_t from_end, int32_t source_size, int32_t to_start, int32_t to_end,
                        int32_t low, int32_t high)
{
    blit_axis axis = {
        .start = to_start,
        .length = (double)to_end - to_start,
        .source_start = from_start,
        .source_length = (double)from_end - from_start,
        .source_size = source_size,
        .first = MAX(MIN(to_start, to_end), low),
        .end = MIN(MAX(to_start, to_end), high),
    };
    if (from_start == from_end || axis.end < axis.first)
        axis.end = axis.first;
    while (axis.first < axis.end && !has_source(&axis, axis.first))
        axis.first++;
    while (axis.first < axis.end && !has_source(&axis, axis.end - 1))
        axis.end--;
    return axis;
}

void blit_map_axes(const pipe_blit *blit, blit_axis *x, blit_axis *y)
{
    const pipe_rect *from = &blit->source_rect;
    const pipe_rect *to = &blit->destination_rect;
    pipe_rect source = rect_of_surface(&blit->source);
    pipe_rect bounds = rect_intersection(blit->scissor, rect_of_surface(&blit->destination));
    *x = blit_map_axis(from->x0, from->x1, source.x1, to->x0, to->x1, bounds.x0, bounds.x1);
    *y = blit_map_axis(from->y0, from->y1, source.y1, to->y0, to->y1, bounds.y0, bounds.y1);
}
