/* Facts about primitive modes. */
#pragma once

#include "compiler/nir/nir.h"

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

/* The points, lines or triangles that an evaluation shader makes. */
static inline primitive_mode tessellated_primitive_class(const nir_stage_layout *layout)
{
    return layout->tess_point_mode ? PRIMITIVE_POINTS : primitive_class(layout->tess_primitive);
}

/* The same, of a geometry shader or an evaluation shader. */
static inline primitive_mode shaded_primitive_class(const nir_shader *shader)
{
    if (shader->stage == STAGE_GEOMETRY)
        return primitive_class(shader->layout.output_primitive);
    return tessellated_primitive_class(&shader->layout);
}

/* How a mode takes its vertices (GL 4.6, 10.1). All of it is 0 for patches. */
typedef struct primitive_shape {
    /* The elements of the first primitive, and the further ones of each after it. */
    uint8_t first_elements;
    uint8_t step;
    /* What is drawn: 1 for a point, 2 for a line, 3 for a triangle and 4 for a quad. */
    uint8_t corners;
    /* Whether its primitives come back to the run's first element. */
    bool has_hub;
} primitive_shape;

static inline primitive_shape primitive_shape_of(primitive_mode mode)
{
    static const primitive_shape shapes[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = {1, 1, 1, false},
        [PRIMITIVE_LINES] = {2, 2, 2, false},
        [PRIMITIVE_LINE_LOOP] = {2, 1, 2, true},
        [PRIMITIVE_LINE_STRIP] = {2, 1, 2, false},
        [PRIMITIVE_TRIANGLES] = {3, 3, 3, false},
        [PRIMITIVE_TRIANGLE_STRIP] = {3, 1, 3, false},
        [PRIMITIVE_TRIANGLE_FAN] = {3, 1, 3, true},
        [PRIMITIVE_QUADS] = {4, 4, 4, false},
        [PRIMITIVE_QUAD_STRIP] = {4, 2, 4, false},
        [PRIMITIVE_POLYGON] = {3, 1, 3, true},
        [PRIMITIVE_LINES_ADJACENCY] = {4, 4, 2, false},
        [PRIMITIVE_LINE_STRIP_ADJACENCY] = {4, 1, 2, false},
        [PRIMITIVE_TRIANGLES_ADJACENCY] = {6, 6, 3, false},
        [PRIMITIVE_TRIANGLE_STRIP_ADJACENCY] = {6, 2, 3, false},
    };
    return shapes[mode];
}

/* Patches have no corners. */
static inline primitive_shape draw_shape(primitive_mode mode, uint32_t patch_vertices)
{
    if (mode == PRIMITIVE_PATCHES)
        return (primitive_shape){.first_elements = patch_vertices, .step = patch_vertices};
    return primitive_shape_of(mode);
}

/* Of a run without a restart. A polygon counts as its triangles, and a quad as one. */
static inline uint32_t primitive_count_of(primitive_shape shape, uint32_t element_count)
{
    if (shape.step == 0 || element_count < shape.first_elements)
        return 0;
    bool is_loop = shape.has_hub && shape.corners == 2;
    return (element_count - shape.first_elements) / shape.step + 1 + is_loop;
}
