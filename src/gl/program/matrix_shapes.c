#include "gl/program/matrix_shapes.h"

/* M, N and K. Each comes with each pair of types. */
static const uint8_t sizes[][3] = {{8, 8, 8}, {16, 8, 8}, {16, 8, 16}, {16, 16, 16}};

static const struct {
    GLenum factor;
    GLenum result;
} types[] = {{GL_FLOAT, GL_FLOAT}, {GL_FLOAT16_NV, GL_FLOAT}, {GL_FLOAT16_NV, GL_FLOAT16_NV}};

uint32_t gl_matrix_shape_count(void)
{
    return ARRAY_SIZE(sizes) * ARRAY_SIZE(types);
}

void gl_get_matrix_shape(uint32_t index, gl_value *value)
{
    for (size_t i = 0; i < ARRAY_SIZE(*sizes); i++)
        gl_value_add(value, sizes[index / ARRAY_SIZE(types)][i]);
    gl_value_add(value, types[index % ARRAY_SIZE(types)].factor);
    gl_value_add(value, types[index % ARRAY_SIZE(types)].result);
}
