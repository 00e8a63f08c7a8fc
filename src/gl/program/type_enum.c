#include "gl/program/type_enum.h"

static const GLenum vector_enums[TYPE_BASE_COUNT][4] = {
    [TYPE_BOOL] = {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    [TYPE_INT] = {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
    [TYPE_UINT] = {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
    [TYPE_FLOAT] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
    [TYPE_DOUBLE] = {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
    [TYPE_FLOAT16] = {GL_FLOAT16_NV, GL_FLOAT16_VEC2_NV, GL_FLOAT16_VEC3_NV, GL_FLOAT16_VEC4_NV},
    [TYPE_INT16] = {GL_INT16_NV, GL_INT16_VEC2_NV, GL_INT16_VEC3_NV, GL_INT16_VEC4_NV},
    [TYPE_UINT16] = {GL_UNSIGNED_INT16_NV, GL_UNSIGNED_INT16_VEC2_NV, GL_UNSIGNED_INT16_VEC3_NV,
                     GL_UNSIGNED_INT16_VEC4_NV},
    [TYPE_INT8] = {GL_INT8_NV, GL_INT8_VEC2_NV, GL_INT8_VEC3_NV, GL_INT8_VEC4_NV},
    [TYPE_UINT8] = {GL_UNSIGNED_INT8_NV, GL_UNSIGNED_INT8_VEC2_NV, GL_UNSIGNED_INT8_VEC3_NV, GL_UNSIGNED_INT8_VEC4_NV},
    [TYPE_INT64] = {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB},
    [TYPE_UINT64] = {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB,
                     GL_UNSIGNED_INT64_VEC4_ARB},
};

/* By base, then columns, then rows, from 2. */
static const GLenum matrix_enums[TYPE_BASE_COUNT][3][3] = {
    [TYPE_FLOAT] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                    {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                    {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
    [TYPE_DOUBLE] = {{GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
                     {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
                     {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}},
    [TYPE_FLOAT16] = {{GL_FLOAT16_MAT2_AMD, GL_FLOAT16_MAT2x3_AMD, GL_FLOAT16_MAT2x4_AMD},
                      {GL_FLOAT16_MAT3x2_AMD, GL_FLOAT16_MAT3_AMD, GL_FLOAT16_MAT3x4_AMD},
                      {GL_FLOAT16_MAT4x2_AMD, GL_FLOAT16_MAT4x3_AMD, GL_FLOAT16_MAT4_AMD}},
};

typedef struct opaque_enums {
    /* Of floats, of signed and of unsigned integers. */
    GLenum samplers[3];
    GLenum images[3];
    GLenum shadow;
} opaque_enums;

#define BY_RESULT(name)                                                                                                \
    {                                                                                                                  \
        GL_##name, GL_INT_##name, GL_UNSIGNED_INT_##name                                                               \
    }
#define OPAQUE_ENUMS(name, shadow)                                                                                     \
    {                                                                                                                  \
        BY_RESULT(SAMPLER_##name), BY_RESULT(IMAGE_##name), shadow                                                     \
    }

/* By dimension, then by whether it is an array. */
static const opaque_enums opaque_table[SAMPLER_DIM_COUNT][2] = {
    [SAMPLER_DIM_1D] = {OPAQUE_ENUMS(1D, GL_SAMPLER_1D_SHADOW), OPAQUE_ENUMS(1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW)},
    [SAMPLER_DIM_2D] = {OPAQUE_ENUMS(2D, GL_SAMPLER_2D_SHADOW), OPAQUE_ENUMS(2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW)},
    [SAMPLER_DIM_3D] = {OPAQUE_ENUMS(3D, GL_NONE)},
    [SAMPLER_DIM_CUBE] = {OPAQUE_ENUMS(CUBE, GL_SAMPLER_CUBE_SHADOW),
                          OPAQUE_ENUMS(CUBE_MAP_ARRAY, GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW)},
    [SAMPLER_DIM_RECT] = {OPAQUE_ENUMS(2D_RECT, GL_SAMPLER_2D_RECT_SHADOW)},
    [SAMPLER_DIM_BUFFER] = {OPAQUE_ENUMS(BUFFER, GL_NONE)},
    [SAMPLER_DIM_MULTISAMPLE] = {OPAQUE_ENUMS(2D_MULTISAMPLE, GL_NONE), OPAQUE_ENUMS(2D_MULTISAMPLE_ARRAY, GL_NONE)},
    [SAMPLER_DIM_EXTERNAL] = {{.samplers = {GL_SAMPLER_EXTERNAL_OES}}},
};

static GLenum opaque_enum(const shader_type *type)
{
    sampler_shape shape = type->sampler;
    const opaque_enums *enums = &opaque_table[shape.dim][shape.is_array];
    if (shape.is_shadow)
        return enums->shadow;
    const GLenum *by_result = type->base == TYPE_IMAGE ? enums->images : enums->samplers;
    return by_result[shape.result == TYPE_FLOAT ? 0 : shape.result == TYPE_INT ? 1 : 2];
}

GLenum gl_type_enum(const shader_type *type)
{
    if (type->base == TYPE_ATOMIC_COUNTER)
        return GL_UNSIGNED_INT_ATOMIC_COUNTER;
    if (type->base == TYPE_SAMPLER || type->base == TYPE_IMAGE)
        return opaque_enum(type);
    if (type_is_matrix(type))
        return matrix_enums[type->base][type->columns - 2][type->rows - 2];
    return vector_enums[type->base][type->rows - 1];
}
