/* The tessellation primitive generator (GL 4.6, 11.2.2). It keeps the invariance rules of appendix A.4. */
#pragma once

#include "compiler/nir/nir.h"

#define TESS_MAX_LEVEL 64
/* Quads have the most of both. */
#define TESS_MAX_POINTS ((TESS_MAX_LEVEL + 1) * (TESS_MAX_LEVEL + 1))
#define TESS_MAX_PRIMITIVES (2 * TESS_MAX_LEVEL * TESS_MAX_LEVEL)

/* All that decides a pattern. Levels are clamped, rounded if the spacing is equal, and 0 where they do not matter. */
typedef struct tess_request {
    float outer[4];
    float inner[2];
    uint8_t domain;  /* As a layout's tess_primitive. */
    uint8_t spacing; /* tess_spacing */
    bool is_clockwise;
    bool point_mode;
} tess_request;

/* The primitives of one patch. One that is all zeros is valid, and empty. */
typedef struct tess_pattern {
    tess_request request;
    uint32_t point_count;
    uint32_t primitive_count;
    /* u and v. They are multiples of 2^-24, so 1 - u - v is exact. */
    float points[TESS_MAX_POINTS][2];
    /* As many points as a primitive has corners. */
    uint16_t primitives[TESS_MAX_PRIMITIVES][3];
} tess_pattern;

/* Makes `pattern` that of these levels, unless it is so already. A patch that is discarded has an empty one. */
void tessellate(const nir_stage_layout *layout, const float outer[4], const float inner[2], tess_pattern *pattern);
