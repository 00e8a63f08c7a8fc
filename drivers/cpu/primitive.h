/* Counts the primitives of a draw, and reads its indices. */
#pragma once

#include "pipe/primitive.h"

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
