/* Counts the primitives of a draw, and reads its indices. */
#pragma once

#include "pipe/primitive.h"

/* Patches have no corners. */
static inline primitive_shape draw_shape(primitive_mode mode, uint32_t patch_vertices)
{
    if (mode == PRIMITIVE_PATCHES)
        return (primitive_shape){.first_elements = patch_vertices, .step = patch_vertices};
    return primitive_shape_of(mode);
}

static inline uint32_t primitive_count_of(primitive_shape shape, uint32_t element_count)
{
    if (shape.step == 0 || element_count < shape.first_elements)
        return 0;
    bool is_loop = shape.has_hub && shape.corners == 2;
    return (element_count - shape.first_elements) / shape.step + 1 + is_loop;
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
