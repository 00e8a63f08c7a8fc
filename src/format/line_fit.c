#include "format/line_fit.h"

static int64_t squared_distance(const color_point *a, const color_point *b)
{
    int64_t sum = 0;
    for (unsigned c = 0; c < 4; c++)
        sum += (int64_t)(a->channels[c] - b->channels[c]) * (a->channels[c] - b->channels[c]);
    return sum;
}

static color_point farthest_point(const color_point *points, unsigned count, const color_point *from)
{
    unsigned farthest = 0;
    for (unsigned i = 1; i < count; i++) {
        if (squared_distance(&points[i], from) > squared_distance(&points[farthest], from))
            farthest = i;
    }
    return points[farthest];
}

void find_line_ends(const color_point *points, unsigned count, color_point ends[2])
{
    ends[1] = farthest_point(points, count, &points[0]);
    ends[0] = farthest_point(points, count, &ends[1]);
}

unsigned find_nearest_point(const color_point *candidates, unsigned count, const color_point *point)
{
    unsigned nearest = 0;
    int64_t least = INT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        int64_t distance = squared_distance(&candidates[i], point);
        if (distance < least) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}
