/* What the encoders of BPTC and FXT1 share: texels as points near one line in colour space. Private to this folder. */
#pragma once

#include "util/macros.h"

typedef struct color_point {
    int32_t channels[4];
} color_point;

/* Finds two of the points that are far apart. */
void find_line_ends(const color_point *points, unsigned count, color_point ends[2]);

/* The index of the candidate that is nearest. */
unsigned find_nearest_point(const color_point *candidates, unsigned count, const color_point *point);
