/* How each primitive mode takes its vertices (GL 4.6, 10.1). */
#pragma once

#include "compiler/nir/shader_enums.h"
#include "util/macros.h"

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

static inline uint32_t primitive_count_of(primitive_mode mode, uint32_t element_count)
{
    primitive_shape shape = primitive_shape_of(mode);
    if (shape.step == 0 || element_count < shape.first_elements)
        return 0;
    return (element_count - shape.first_elements) / shape.step + 1 + (mode == PRIMITIVE_LINE_LOOP);
}

static inline uint32_t read_index(const uint8_t *indices, unsigned index_size, size_t element)
{
    if (index_size == sizeof(uint8_t))
        return indices[element];
    if (index_size == sizeof(uint16_t)) {
        uint16_t index;
        memcpy(&index, indices + element * sizeof(index), sizeof(index));
        return index;
    }
    uint32_t index;
    memcpy(&index, indices + element * sizeof(index), sizeof(index));
    return index;
}
