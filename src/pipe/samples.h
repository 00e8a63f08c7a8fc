/* Where a pixel's samples lie: Vulkan's standard pattern. */
#pragma once

#include "pipe/resource.h"

/* Offsets count these fractions of a pixel, from its centre. */
#define SAMPLE_GRID 16

typedef struct sample_offset {
    int8_t x;
    int8_t y;
} sample_offset;

/* For 1, 2, 4 or 8 samples. */
static inline const sample_offset *sample_pattern(unsigned samples)
{
    static const sample_offset patterns[][8] = {
        {{0, 0}},
        {{4, 4}, {-4, -4}},
        {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}},
        {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}},
    };
    return patterns[floor_log2(samples)];
}

/* A screen's get_sample_position. */
static inline void pipe_get_standard_sample_position(UNUSED pipe_screen *screen, unsigned samples, unsigned index,
                                                     float position[2])
{
    sample_offset offset = sample_pattern(samples)[index];
    position[0] = 0.5f + (float)offset.x / SAMPLE_GRID;
    position[1] = 0.5f + (float)offset.y / SAMPLE_GRID;
}
