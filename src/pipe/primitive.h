/* Facts about primitive modes. */
#pragma once

#include "compiler/nir/shader_enums.h"
#include "util/macros.h"

/* PRIMITIVE_POINTS, PRIMITIVE_LINES or PRIMITIVE_TRIANGLES: what the mode's vertices are rasterised as. */
static inline primitive_mode primitive_class(primitive_mode mode)
{
    const uint32_t lines = BIT(PRIMITIVE_LINES) | BIT(PRIMITIVE_LINE_LOOP) | BIT(PRIMITIVE_LINE_STRIP) |
                           BIT(PRIMITIVE_LINES_ADJACENCY) | BIT(PRIMITIVE_LINE_STRIP_ADJACENCY);
    if (mode == PRIMITIVE_POINTS)
        return mode;
    return lines & BIT(mode) ? PRIMITIVE_LINES : PRIMITIVE_TRIANGLES;
}

/* The input that a geometry shader must declare to take the mode. None takes quads or polygons. */
static inline primitive_mode primitive_input_class(primitive_mode mode)
{
    if (mode <= PRIMITIVE_TRIANGLE_FAN)
        return primitive_class(mode);
    if (mode == PRIMITIVE_LINE_STRIP_ADJACENCY)
        return PRIMITIVE_LINES_ADJACENCY;
    return mode == PRIMITIVE_TRIANGLE_STRIP_ADJACENCY ? PRIMITIVE_TRIANGLES_ADJACENCY : mode;
}
