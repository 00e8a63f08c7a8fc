/* The types that are static constants: scalars, vectors, matrices, samplers, images and atomic counters. */
#include "compiler/types/type.h"

const type_base_info type_bases[TYPE_BASE_COUNT] = {
    [TYPE_VOID] = {"void", TYPE_KIND_VOID, 0},
    [TYPE_BOOL] = {"bool", TYPE_KIND_BOOL, 1},
    [TYPE_INT] = {"int", TYPE_KIND_SIGNED, 32},
    [TYPE_UINT] = {"uint", TYPE_KIND_UNSIGNED, 32},
    [TYPE_FLOAT] = {"float", TYPE_KIND_FLOAT, 32},
    [TYPE_DOUBLE] = {"double", TYPE_KIND_FLOAT, 64},
    [TYPE_FLOAT16] = {"float16_t", TYPE_KIND_FLOAT, 16},
    [TYPE_INT8] = {"int8_t", TYPE_KIND_SIGNED, 8},
    [TYPE_UINT8] = {"uint8_t", TYPE_KIND_UNSIGNED, 8},
    [TYPE_INT16] = {"int16_t", TYPE_KIND_SIGNED, 16},
    [TYPE_UINT16] = {"uint16_t", TYPE_KIND_UNSIGNED, 16},
    [TYPE_INT64] = {"int64_t", TYPE_KIND_SIGNED, 64},
    [TYPE_UINT64] = {"uint64_t", TYPE_KIND_UNSIGNED, 64},
    [TYPE_SAMPLER] = {"sampler", TYPE_KIND_OPAQUE, 0},
    [TYPE_IMAGE] = {"image", TYPE_KIND_OPAQUE, 0},
    [TYPE_ATOMIC_COUNTER] = {"atomic_uint", TYPE_KIND_OPAQUE, 0},
    [TYPE_SUBROUTINE] = {"subroutine", TYPE_KIND_OPAQUE, 0},
    [TYPE_ARRAY] = {"array", TYPE_KIND_AGGREGATE, 0},
    [TYPE_STRUCT] = {"struct", TYPE_KIND_AGGREGATE, 0},
    [TYPE_BLOCK] = {"block", TYPE_KIND_AGGREGATE, 0},
};

/* clang-format off */
#define NUMERIC(type, spelling, column_count, row_count) \
    {.base = (type), .name = (spelling), .columns = (column_count), .rows = (row_count), \
     .scalar_count = (column_count) * (row_count)}

#define VECTORS(type, scalar, prefix) \
    [type] = {NUMERIC(type, scalar, 1, 1), NUMERIC(type, prefix "vec2", 1, 2), \
              NUMERIC(type, prefix "vec3", 1, 3), NUMERIC(type, prefix "vec4", 1, 4)}

#define MATRICES(type, prefix) \
    [(type) - TYPE_FLOAT] = { \
        {NUMERIC(type, prefix "mat2", 2, 2), NUMERIC(type, prefix "mat2x3", 2, 3), NUMERIC(type, prefix "mat2x4", 2, 4)}, \
        {NUMERIC(type, prefix "mat3x2", 3, 2), NUMERIC(type, prefix "mat3", 3, 3), NUMERIC(type, prefix "mat3x4", 3, 4)}, \
        {NUMERIC(type, prefix "mat4x2", 4, 2), NUMERIC(type, prefix "mat4x3", 4, 3), NUMERIC(type, prefix "mat4", 4, 4)}}

#define SHAPED(opaque, spelling, dimension, type, array, shadow) \
    {.base = (opaque), .name = (spelling), .scalar_count = 1, \
     .sampler = {.dim = SAMPLER_DIM_##dimension, .result = (type), .is_array = (array), .is_shadow = (shadow)}}

#define SAMPLER(...) SHAPED(TYPE_SAMPLER, __VA_ARGS__)

#define IMAGES(suffix, dimension, array) \
    SHAPED(TYPE_IMAGE, "image" suffix, dimension, TYPE_FLOAT, array, false), \
    SHAPED(TYPE_IMAGE, "iimage" suffix, dimension, TYPE_INT, array, false), \
    SHAPED(TYPE_IMAGE, "uimage" suffix, dimension, TYPE_UINT, array, false)

#define SAMPLERS(suffix, dimension, array) \
    SAMPLER("sampler" suffix, dimension, TYPE_FLOAT, array, false), \
    SAMPLER("isampler" suffix, dimension, TYPE_INT, array, false), \
    SAMPLER("usampler" suffix, dimension, TYPE_UINT, array, false)

#define SAMPLERS_WITH_SHADOW(suffix, dimension, array) \
    SAMPLERS(suffix, dimension, array), SAMPLER("sampler" suffix "Shadow", dimension, TYPE_FLOAT, array, true)
/* clang-format on */

static const shader_type vectors[TYPE_UINT64 + 1][4] = {
    VECTORS(TYPE_BOOL, "bool", "b"),       VECTORS(TYPE_INT, "int", "i"),
    VECTORS(TYPE_UINT, "uint", "u"),       VECTORS(TYPE_FLOAT, "float", ""),
    VECTORS(TYPE_DOUBLE, "double", "d"),   VECTORS(TYPE_FLOAT16, "float16_t", "f16"),
    VECTORS(TYPE_INT8, "int8_t", "i8"),    VECTORS(TYPE_UINT8, "uint8_t", "u8"),
    VECTORS(TYPE_INT16, "int16_t", "i16"), VECTORS(TYPE_UINT16, "uint16_t", "u16"),
    VECTORS(TYPE_INT64, "int64_t", "i64"), VECTORS(TYPE_UINT64, "uint64_t", "u64"),
};

static const shader_type matrices[][3][3] = {
    MATRICES(TYPE_FLOAT, ""),
    MATRICES(TYPE_DOUBLE, "d"),
    MATRICES(TYPE_FLOAT16, "f16"),
};

static const shader_type samplers[] = {
    SAMPLERS_WITH_SHADOW("2D", 2D, false),
    SAMPLERS_WITH_SHADOW("Cube", CUBE, false),
    SAMPLERS_WITH_SHADOW("1D", 1D, false),
    SAMPLERS_WITH_SHADOW("2DRect", RECT, false),
    SAMPLERS_WITH_SHADOW("1DArray", 1D, true),
    SAMPLERS_WITH_SHADOW("2DArray", 2D, true),
    SAMPLERS_WITH_SHADOW("CubeArray", CUBE, true),
    SAMPLERS("3D", 3D, false),
    SAMPLERS("Buffer", BUFFER, false),
    SAMPLERS("2DMS", MULTISAMPLE, false),
    SAMPLERS("2DMSArray", MULTISAMPLE, true),
    SAMPLER("samplerExternalOES", EXTERNAL, TYPE_FLOAT, false, false),
};

static const shader_type images[] = {
    IMAGES("2D", 2D, false),
    IMAGES("Cube", CUBE, false),
    IMAGES("1D", 1D, false),
    IMAGES("2DRect", RECT, false),
    IMAGES("1DArray", 1D, true),
    IMAGES("2DArray", 2D, true),
    IMAGES("CubeArray", CUBE, true),
    IMAGES("3D", 3D, false),
    IMAGES("Buffer", BUFFER, false),
    IMAGES("2DMS", MULTISAMPLE, false),
    IMAGES("2DMSArray", MULTISAMPLE, true),
};

static const shader_type atomic_counter = {.base = TYPE_ATOMIC_COUNTER, .name = "atomic_uint", .scalar_count = 1};

unsigned sampler_axis_count(sampler_shape shape)
{
    static const uint8_t counts[SAMPLER_DIM_COUNT] = {
        [SAMPLER_DIM_1D] = 1,   [SAMPLER_DIM_2D] = 2,     [SAMPLER_DIM_3D] = 3,          [SAMPLER_DIM_CUBE] = 3,
        [SAMPLER_DIM_RECT] = 2, [SAMPLER_DIM_BUFFER] = 1, [SAMPLER_DIM_MULTISAMPLE] = 2, [SAMPLER_DIM_EXTERNAL] = 2,
    };
    return counts[shape.dim];
}

const shader_type *type_void(void)
{
    static const shader_type type = {.base = TYPE_VOID, .name = "void"};
    return &type;
}

const shader_type *type_vector(type_base base, unsigned components)
{
    if (!type_bases[base].bits || components < 1 || components > 4)
        return NULL;
    return &vectors[base][components - 1];
}

const shader_type *type_matrix(type_base base, unsigned columns, unsigned rows)
{
    if (columns == 1)
        return type_vector(base, rows);
    if (type_bases[base].kind != TYPE_KIND_FLOAT || columns < 2 || columns > 4 || rows < 2 || rows > 4)
        return NULL;
    return &matrices[base - TYPE_FLOAT][columns - 2][rows - 2];
}

static const shader_type *find_shape(const shader_type *types, size_t count, sampler_shape shape)
{
    for (size_t i = 0; i < count; i++) {
        if (memcmp(&types[i].sampler, &shape, sizeof(shape)) == 0)
            return &types[i];
    }
    return NULL;
}

const shader_type *type_sampler(sampler_shape shape)
{
    return find_shape(samplers, ARRAY_SIZE(samplers), shape);
}

const shader_type *type_image(sampler_shape shape)
{
    return find_shape(images, ARRAY_SIZE(images), shape);
}

const shader_type *type_atomic_counter(void)
{
    return &atomic_counter;
}

static const shader_type *find_among(const shader_type *types, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (types[i].name && strcmp(types[i].name, name) == 0)
            return &types[i];
    }
    return NULL;
}

const shader_type *type_find_builtin(const char *name)
{
    const shader_type *type = find_among(samplers, ARRAY_SIZE(samplers), name);
    if (!type)
        type = find_among(images, ARRAY_SIZE(images), name);
    if (!type)
        type = find_among(&atomic_counter, 1, name);
    for (unsigned base = 0; base < ARRAY_SIZE(vectors) && !type; base++)
        type = find_among(vectors[base], ARRAY_SIZE(vectors[base]), name);
    for (unsigned base = 0; base < ARRAY_SIZE(matrices); base++) {
        for (unsigned columns = 0; columns < ARRAY_SIZE(matrices[base]) && !type; columns++)
            type = find_among(matrices[base][columns], ARRAY_SIZE(matrices[base][columns]), name);
    }
    return type;
}
