#include "gl/program/resource.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const GLenum vector_enums[TYPE_BASE_COUNT][4] = {
    [TYPE_BOOL] = {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    [TYPE_INT] = {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
    [TYPE_UINT] = {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
    [TYPE_FLOAT] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
    [TYPE_DOUBLE] = {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
    [TYPE_INT64] = {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB},
    [TYPE_UINT64] = {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB,
                     GL_UNSIGNED_INT64_VEC4_ARB},
};

/* By columns, then rows, from 2. */
static const GLenum matrix_enums[3][3] = {
    {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
    {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
    {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
};

static const GLenum double_matrix_enums[3][3] = {
    {GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
    {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
    {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4},
};

typedef struct sampler_enums {
    GLenum of_floats;
    GLenum of_ints;
    GLenum of_uints;
    GLenum shadow;
} sampler_enums;

#define SAMPLER_ENUMS(name, shadow)                                                                                    \
    {                                                                                                                  \
        GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name, shadow                               \
    }

/* By dimension, then by whether it is an array. */
static const sampler_enums sampler_table[SAMPLER_DIM_COUNT][2] = {
    [SAMPLER_DIM_1D] = {SAMPLER_ENUMS(1D, GL_SAMPLER_1D_SHADOW), SAMPLER_ENUMS(1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW)},
    [SAMPLER_DIM_2D] = {SAMPLER_ENUMS(2D, GL_SAMPLER_2D_SHADOW), SAMPLER_ENUMS(2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW)},
    [SAMPLER_DIM_3D] = {SAMPLER_ENUMS(3D, GL_NONE)},
    [SAMPLER_DIM_CUBE] = {SAMPLER_ENUMS(CUBE, GL_SAMPLER_CUBE_SHADOW),
                          SAMPLER_ENUMS(CUBE_MAP_ARRAY, GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW)},
    [SAMPLER_DIM_RECT] = {SAMPLER_ENUMS(2D_RECT, GL_SAMPLER_2D_RECT_SHADOW)},
    [SAMPLER_DIM_BUFFER] = {SAMPLER_ENUMS(BUFFER, GL_NONE)},
    [SAMPLER_DIM_MULTISAMPLE] = {SAMPLER_ENUMS(2D_MULTISAMPLE, GL_NONE), SAMPLER_ENUMS(2D_MULTISAMPLE_ARRAY, GL_NONE)},
};

static GLenum sampler_enum(sampler_shape shape)
{
    const sampler_enums *enums = &sampler_table[shape.dim][shape.is_array];
    if (shape.is_shadow)
        return enums->shadow;
    if (shape.result == TYPE_FLOAT)
        return enums->of_floats;
    return shape.result == TYPE_INT ? enums->of_ints : enums->of_uints;
}

GLenum gl_type_enum(const shader_type *type)
{
    if (type->base == TYPE_SAMPLER)
        return sampler_enum(type->sampler);
    if (type_is_matrix(type))
        return (type->base == TYPE_DOUBLE ? double_matrix_enums : matrix_enums)[type->columns - 2][type->rows - 2];
    return vector_enums[type->base][type->rows - 1];
}

bool gl_parse_subscript(const char *name, gl_subscript *subscript)
{
    const char *bracket = strrchr(name, '[');
    if (!bracket || !isdigit((unsigned char)bracket[1]) || (bracket[1] == '0' && bracket[2] != ']'))
        return false;

    char *end;
    unsigned long long index = strtoull(bracket + 1, &end, 10);
    *subscript = (gl_subscript){.base_length = bracket - name, .index = MIN(index, UINT32_MAX)};
    return strcmp(end, "]") == 0;
}

void gl_copy_resource_name(GLchar *destination, GLsizei capacity, GLsizei *length, const char *name, bool is_array)
{
    GLsizei written = 0;
    if (destination && capacity > 0) {
        int whole = snprintf(destination, capacity, "%s%s", name, is_array ? "[0]" : "");
        written = MIN(whole, capacity - 1);
    }
    if (length)
        *length = written;
}
