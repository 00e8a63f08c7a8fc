/*
 * The types of shader variables.
 *
 * Types are immutable. Scalars, vectors, matrices and opaque types are static constants. The rest are interned in a
 * type_table, and live as long as its arena. Within one table, equal types have equal addresses; between tables,
 * compare with type_equal().
 */
#pragma once

#include "util/map.h"

typedef enum type_base {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_FLOAT16,
    TYPE_INT8,
    TYPE_UINT8,
    TYPE_INT16,
    TYPE_UINT16,
    TYPE_INT64,
    TYPE_UINT64,
    TYPE_SAMPLER,
    TYPE_IMAGE,
    TYPE_ATOMIC_COUNTER,
    TYPE_SUBROUTINE,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_BLOCK,
    TYPE_BASE_COUNT,
} type_base;

typedef enum type_kind {
    TYPE_KIND_VOID,
    TYPE_KIND_BOOL,
    TYPE_KIND_SIGNED,
    TYPE_KIND_UNSIGNED,
    TYPE_KIND_FLOAT,
    TYPE_KIND_OPAQUE,
    TYPE_KIND_AGGREGATE,
} type_kind;

typedef struct type_base_info {
    const char *name;
    type_kind kind;
    /* The size of a NIR value of this type: 1 for bool, and 0 for what is not a scalar. */
    uint8_t bits;
} type_base_info;

extern const type_base_info type_bases[TYPE_BASE_COUNT];

typedef enum sampler_dim {
    SAMPLER_DIM_1D,
    SAMPLER_DIM_2D,
    SAMPLER_DIM_3D,
    SAMPLER_DIM_CUBE,
    SAMPLER_DIM_RECT,
    SAMPLER_DIM_BUFFER,
    SAMPLER_DIM_MULTISAMPLE,
    /* samplerExternalOES, which is read as a 2D texture is. */
    SAMPLER_DIM_EXTERNAL,
    SAMPLER_DIM_COUNT,
} sampler_dim;

/* What a sampler or an image reads. */
typedef struct sampler_shape {
    uint8_t dim;    /* sampler_dim */
    uint8_t result; /* TYPE_FLOAT, TYPE_INT or TYPE_UINT */
    bool is_array;
    bool is_shadow;
} sampler_shape;

/* How many coordinates a lookup has, besides its layer. */
unsigned sampler_axis_count(sampler_shape shape);

/* The memory qualifiers of an image, a storage block or a member of one (GLSL 4.60, 4.10). */
typedef enum memory_access {
    ACCESS_COHERENT = BIT(0),
    ACCESS_VOLATILE = BIT(1),
    ACCESS_RESTRICT = BIT(2),
    ACCESS_READONLY = BIT(3),
    ACCESS_WRITEONLY = BIT(4),
} memory_access;

/* Desktop GLSL has no precision. It computes as PRECISION_HIGH does. */
typedef enum shader_precision {
    PRECISION_NONE,
    PRECISION_LOW,
    PRECISION_MEDIUM,
    PRECISION_HIGH,
} shader_precision;

/* Whether a device with 16-bit numbers may use them for it. */
static inline bool precision_is_narrow(shader_precision precision)
{
    return precision == PRECISION_LOW || precision == PRECISION_MEDIUM;
}

typedef enum interpolation_mode {
    /* Not qualified: smooth, except that the legacy colours follow glShadeModel. */
    INTERPOLATE_DEFAULT,
    INTERPOLATE_SMOOTH,
    INTERPOLATE_FLAT,
    INTERPOLATE_NOPERSPECTIVE,
} interpolation_mode;

typedef enum interpolation_point {
    INTERPOLATE_AT_CENTER,
    INTERPOLATE_AT_CENTROID,
    INTERPOLATE_AT_SAMPLE,
} interpolation_point;

typedef enum block_packing {
    PACKING_SHARED,
    PACKING_PACKED,
    PACKING_STD140,
    PACKING_STD430,
} block_packing;

typedef enum cooperative_use {
    COOPERATIVE_USE_A,
    COOPERATIVE_USE_B,
    COOPERATIVE_USE_ACCUMULATOR,
} cooperative_use;

/* As SPIR-V and KHR_memory_scope_semantics number them. */
#define SCOPE_WORKGROUP 2
#define SCOPE_SUBGROUP 3

/* The sides of a cooperative matrix are multiples of the smallest. It is spread over a subgroup within these sizes. */
#define COOPERATIVE_MIN_SIDE 8
#define COOPERATIVE_MAX_SIDE 32
#define COOPERATIVE_MIN_LANES 4
#define COOPERATIVE_MAX_LANES 32

typedef struct cooperative_shape {
    uint8_t scope;
    uint8_t rows;
    uint8_t columns;
    uint8_t use; /* cooperative_use */
} cooperative_shape;

/* Types nest no deeper than this, so code may recurse over them. Making a deeper one fails the guard. */
#define TYPE_MAX_DEPTH 64

typedef struct shader_type shader_type;

typedef struct type_field {
    const char *name;
    const shader_type *type;
    /* In bytes, once the type has an explicit layout; -1 before, unless the shader gave one. */
    int32_t offset;
    shader_precision precision;
    /* The rest qualify members of blocks. */
    interpolation_mode interpolation;
    interpolation_point interpolation_point;
    bool row_major;
    bool invariant;
    /* An array that is only as long as one shader's indices need. */
    bool is_implicitly_sized;
    /* As nir_variable's members of these names, whether they are the member's own or its block's. */
    bool precise;
    bool is_patch;
    uint8_t access; /* memory_access */
    uint8_t stream;
    int32_t location;
    int32_t component;
    int32_t xfb_buffer;
    int32_t xfb_offset;
} type_field;

/* A field without qualifiers. */
static inline type_field type_plain_field(const char *name, const shader_type *type)
{
    return (type_field){
        .name = name, .type = type, .offset = -1, .location = -1, .component = -1, .xfb_buffer = -1, .xfb_offset = -1};
}

struct shader_type {
    type_base base;
    /* As GLSL spells it: "vec3", "Light", "float[4]". */
    const char *name;
    /* A scalar is 1 by 1, and a vector has one column. Both are 0 for other types. */
    uint8_t rows;
    uint8_t columns;
    /* With an explicit layout: the bytes between array elements, matrix columns (or rows) or vector components. */
    uint32_t explicit_stride;
    bool row_major;
    sampler_shape sampler;
    /* All 0, except in a cooperative matrix. */
    cooperative_shape cooperative;
    block_packing packing;
    /*
     * The elements of an array, or the fields of a struct or block. It is 0 for an array that has no size yet, and for
     * the last member of a storage block if the buffer decides its size.
     */
    uint32_t length;
    const shader_type *element;
    const type_field *fields;
    /* All the scalars in it, an opaque value counting as one. It saturates at UINT32_MAX. */
    uint32_t scalar_count;
    /* Of an array, struct or block: how many such levels it has, and what the functions below would add up. */
    uint8_t depth;
    uint8_t contained_kinds;
    bool contains_cooperative_matrix;
    uint32_t contained_bases;
    uint32_t slot_count;
};

/* Start one with `type_table types = {.interned.pool = pool}`. */
typedef struct type_table {
    hash_map interned;
} type_table;

const shader_type *type_void(void);
/* These four return NULL for a type that does not exist. */
const shader_type *type_matrix(type_base base, unsigned columns, unsigned rows);
const shader_type *type_vector(type_base base, unsigned components);
const shader_type *type_sampler(sampler_shape shape);
const shader_type *type_image(sampler_shape shape);
const shader_type *type_atomic_counter(void);
/* Finds one of those by its name, or returns NULL. It searches, so it is not for hot paths. */
const shader_type *type_find_builtin(const char *name);

static inline const shader_type *type_scalar(type_base base)
{
    return type_vector(base, 1);
}

const shader_type *type_array(type_table *table, const shader_type *element, uint32_t length);
/*
 * A cooperative matrix is an array, with a name and a shape, of the elements that one of a subgroup's `lanes`
 * invocations holds. Returns NULL unless its elements are floats of 16 or 32 bits, its scope is the subgroup, and its
 * sides and that subgroup are ones that exist.
 */
const shader_type *type_cooperative_matrix(type_table *table, type_base element, uint32_t scope, uint32_t rows,
                                           uint32_t columns, uint32_t use, uint32_t lanes);
bool type_is_cooperative_side(uint32_t side);
bool type_is_cooperative_subgroup(uint32_t lanes);
/* These copy the name and the fields. */
const shader_type *type_struct(type_table *table, const char *name, const type_field *fields, uint32_t count);
const shader_type *type_block(type_table *table, const char *name, const type_field *fields, uint32_t count,
                              block_packing packing);
/* An opaque type, which only its name tells from others. The name is copied. */
const shader_type *type_subroutine(type_table *table, const char *name);
/* Returns `table`'s own copy of a type from another table. */
const shader_type *type_import(type_table *table, const shader_type *type);

/* Compares names and structure. Precision and the other qualifiers of fields do not count. */
bool type_equal(const shader_type *a, const shader_type *b);

/* An array's element, a matrix's column or a vector's component. */
const shader_type *type_indexed(type_table *table, const shader_type *type);
/* The innermost element of an array, or else the type itself. */
const shader_type *type_without_arrays(const shader_type *type);
bool type_contains_kind(const shader_type *type, type_kind kind);
bool type_contains_base(const shader_type *type, type_base base);
bool type_contains_cooperative_matrix(const shader_type *type);
/* The four-component locations that it takes as a shader input or output. */
uint32_t type_slot_count(const shader_type *type);

/* Returns the type with the offsets and strides of a packing (GL 4.6, 7.6.2.2). Shared and packed are std140. */
const shader_type *type_with_layout(type_table *table, const shader_type *type, block_packing packing, bool row_major);
/* The bytes from the start of an explicitly laid out type to the end of its last scalar. */
uint32_t type_explicit_size(const shader_type *type);
/* Its base alignment under a packing. */
uint32_t type_alignment(const shader_type *type, block_packing packing, bool row_major);
/* A vector or matrix with an explicit stride, or an array with one. */
const shader_type *type_with_stride(type_table *table, const shader_type *type, uint32_t stride, bool row_major);

/* The scalars that come before a field, in the order of a variable's initializer. */
uint32_t type_scalars_before_field(const shader_type *type, unsigned field);
/* The base type of one of its scalars, in that order. */
type_base type_base_of_scalar(const shader_type *type, uint32_t scalar);

static inline type_kind type_kind_of(const shader_type *type)
{
    return type_bases[type->base].kind;
}

static inline unsigned type_bits(const shader_type *type)
{
    return type_bases[type->base].bits;
}

static inline bool type_is_scalar(const shader_type *type)
{
    return type->rows == 1 && type->columns == 1;
}

static inline bool type_is_vector(const shader_type *type)
{
    return type->rows > 1 && type->columns == 1;
}

static inline bool type_is_matrix(const shader_type *type)
{
    return type->columns > 1;
}

static inline bool type_is_cooperative_matrix(const shader_type *type)
{
    return type->cooperative.rows;
}

static inline uint32_t type_cooperative_lanes(const shader_type *type)
{
    return (uint32_t)type->cooperative.rows * type->cooperative.columns / type->length;
}

/* Whether its values may be 64-bit handles (ARB_bindless_texture). */
static inline bool type_is_handle(const shader_type *type)
{
    return type->base == TYPE_SAMPLER || type->base == TYPE_IMAGE;
}

/* How many things type_indexed() can name: elements, columns or components. */
static inline uint32_t type_index_count(const shader_type *type)
{
    if (type->base == TYPE_ARRAY)
        return type->length;
    return type_is_matrix(type) ? type->columns : type->rows;
}

static inline bool type_has_fields(const shader_type *type)
{
    return type->base == TYPE_STRUCT || type->base == TYPE_BLOCK;
}

/* Its fields, or else the things that an index can name. */
static inline uint32_t type_part_count(const shader_type *type)
{
    return type_has_fields(type) ? type->length : type_index_count(type);
}
