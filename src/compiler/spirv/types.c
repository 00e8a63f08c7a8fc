/* Types (3.49.6). Each has a bare NIR type, and one with the offsets and strides that its decorations give. */
#include "compiler/spirv/reader.h"

#define MAX_TYPE_SCALARS (1 << 22)
#define MAX_TOTAL_MEMBERS (1 << 16)
/* OpTypeImage's `Depth` of a shadow sampler, and its `Sampled` of a storage image. */
#define DEPTH_IMAGE 1
#define STORAGE_IMAGE 2

const spirv_type *spirv_read_type(spirv_reader *r)
{
    return spirv_lookup(r, spirv_read_word(r), SPIRV_ID_TYPE)->type;
}

bool spirv_has_opaque(const spirv_type *type)
{
    return type->bare && type_contains_kind(type->bare, TYPE_KIND_OPAQUE);
}

bool spirv_is_data(const spirv_type *type)
{
    return type->bare && type->op != SpvOpTypeVoid && !type->has_runtime_array && !spirv_has_opaque(type);
}

bool spirv_can_be_kind(const shader_type *type, type_kind kind)
{
    const uint32_t integers = BIT(TYPE_KIND_SIGNED) | BIT(TYPE_KIND_UNSIGNED);
    return BIT(type_kind_of(type_without_arrays(type))) & (BIT(kind) & integers ? integers : BIT(kind));
}

static bool is_array(const spirv_type *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

const spirv_type *spirv_without_arrays(const spirv_type *type)
{
    while (is_array(type))
        type = type->element;
    return type;
}

uint32_t spirv_part_count(const spirv_type *type)
{
    if (type->op == SpvOpTypeStruct)
        return type->member_count;
    if (type->op == SpvOpTypeRuntimeArray)
        return UINT32_MAX;
    bool has_parts = type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix || type->op == SpvOpTypeArray ||
                     type->op == SpvOpTypeCooperativeMatrixKHR;
    return has_parts ? type_index_count(type->bare) : 0;
}

const spirv_type *spirv_part_type(spirv_reader *r, const spirv_type *type, uint32_t index)
{
    if (index >= spirv_part_count(type))
        spirv_fail(r, "type %%%u has no part %u", type->id, index);
    return type->op == SpvOpTypeStruct ? type->members[index] : type->element;
}

static spirv_type begin_type(spirv_reader *r)
{
    return (spirv_type){.op = r->instruction.op, .id = spirv_read_word(r)};
}

/* Only now may the id be used, so no type contains itself. */
static void define_type(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, !type->bare || type->bare->scalar_count <= MAX_TYPE_SCALARS, "the type is too large");
    spirv_define(r, type->id, SPIRV_ID_TYPE)->type = arena_copy(r->pool, type, sizeof(*type));
}

static void define_basic_type(spirv_reader *r, spirv_type *type, const shader_type *bare)
{
    spirv_require(r, bare, "OpenGL has no such type");
    type->bare = bare;
    type->laid_out = bare;
    type->alignment = type_bits(bare) == 8 || type_bits(bare) == 16 ? type_bits(bare) / 8 : sizeof(uint32_t);
    define_type(r, type);
}

static void read_void(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    define_basic_type(r, &type, type_void());
}

static void read_bool(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    define_basic_type(r, &type, type_scalar(TYPE_BOOL));
}

static void read_number(spirv_reader *r)
{
    static const uint16_t features[TYPE_BASE_COUNT] = {
        [TYPE_DOUBLE] = SPIRV_DOUBLES, [TYPE_FLOAT16] = SPIRV_FLOAT16, [TYPE_INT8] = SPIRV_INT8,
        [TYPE_UINT8] = SPIRV_INT8,     [TYPE_INT16] = SPIRV_INT16,     [TYPE_UINT16] = SPIRV_INT16,
        [TYPE_INT64] = SPIRV_INT64,    [TYPE_UINT64] = SPIRV_INT64,
    };
    spirv_type type = begin_type(r);
    uint32_t bits = spirv_read_word(r);
    type_kind kind = TYPE_KIND_FLOAT;
    if (type.op == SpvOpTypeInt)
        kind = spirv_read_word(r) ? TYPE_KIND_SIGNED : TYPE_KIND_UNSIGNED;
    type_base base = TYPE_VOID;
    while (base < TYPE_BASE_COUNT && (type_bases[base].kind != kind || type_bases[base].bits != bits))
        base++;
    if (base == TYPE_BASE_COUNT || spirv_operands_left(r))
        spirv_fail(r, "such numbers of %u bits are not supported", bits);
    spirv_require_features(r, features[base]);
    define_basic_type(r, &type, type_scalar(base));
}

static void read_vector(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.element = spirv_read_type(r);
    uint32_t count = spirv_read_word(r);
    const shader_type *component = type.element->bare;
    spirv_require(r, component && type_is_scalar(component) && count > 1, "a vector needs several scalars");
    define_basic_type(r, &type, type_vector(component->base, count));
}

static void read_matrix(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.element = spirv_read_type(r);
    uint32_t count = spirv_read_word(r);
    spirv_require(r, type.element->op == SpvOpTypeVector && count > 1, "a matrix needs several vectors");
    define_basic_type(r, &type, type_matrix(type.element->bare->base, count, type.element->bare->rows));
}

/* It has no layout, so no block can hold one. */
static void read_cooperative_matrix(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.element = spirv_read_type(r);
    spirv_require(r, type.element->op == SpvOpTypeFloat, "the elements are not floats");
    uint32_t scope = spirv_constant_integer(r, spirv_read_word(r));
    uint32_t rows = spirv_constant_integer(r, spirv_read_word(r));
    uint32_t columns = spirv_constant_integer(r, spirv_read_word(r));
    uint32_t use = spirv_constant_integer(r, spirv_read_word(r));
    type.bare = type_cooperative_matrix(&r->shader->types, type.element->bare->base, scope, rows, columns, use,
                                        r->request->subgroup_size);
    spirv_require(r, type.bare, "no cooperative matrix has such elements, scope or sides");
    type.alignment = type.element->alignment;
    define_type(r, &type);
}

static sampler_dim read_dim(spirv_reader *r)
{
    static const sampler_dim dims[] = {
        [SpvDim1D] = SAMPLER_DIM_1D,     [SpvDim2D] = SAMPLER_DIM_2D,     [SpvDim3D] = SAMPLER_DIM_3D,
        [SpvDimCube] = SAMPLER_DIM_CUBE, [SpvDimRect] = SAMPLER_DIM_RECT, [SpvDimBuffer] = SAMPLER_DIM_BUFFER,
    };
    uint32_t dim = spirv_read_word(r);
    spirv_require(r, dim < ARRAY_SIZE(dims), "OpenGL has no image of this dimensionality");
    return dims[dim];
}

/* An image that is sampled is a sampler already, since OpenGL has no others to combine it with. */
static void read_image(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    const shader_type *texel = spirv_read_type(r)->bare;
    spirv_require(r, texel && type_is_scalar(texel), "the sampled type is not a scalar");
    sampler_shape shape = {.result = texel->base, .dim = read_dim(r)};
    bool is_depth = spirv_read_word(r) == DEPTH_IMAGE;
    shape.is_array = spirv_read_word(r);
    if (spirv_read_word(r)) {
        spirv_require(r, shape.dim == SAMPLER_DIM_2D, "only a 2D image can be multisampled");
        shape.dim = SAMPLER_DIM_MULTISAMPLE;
    }
    bool is_storage = spirv_read_word(r) == STORAGE_IMAGE;
    type.format = spirv_read_word(r);

    sampler_shape shadow = shape;
    shadow.is_shadow = true;
    if (is_depth && !is_storage && type_sampler(shadow))
        shape = shadow;
    define_basic_type(r, &type, is_storage ? type_image(shape) : type_sampler(shape));
}

static void read_sampled_image(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.element = spirv_read_type(r);
    spirv_require(r, type.element->op == SpvOpTypeImage && type.element->bare->base == TYPE_SAMPLER,
                  "the operand is not an image that can be sampled");
    define_basic_type(r, &type, type.element->bare);
}

/* It may be declared, and nothing can use it. */
static void read_sampler(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    define_type(r, &type);
}

static const spirv_type *read_member_type(spirv_reader *r)
{
    const spirv_type *type = spirv_read_type(r);
    spirv_require(r, type->bare && type->op != SpvOpTypeVoid, "an array or a struct cannot hold this type");
    return type;
}

static bool is_aligned(int32_t bytes, const spirv_type *type)
{
    return bytes >= 0 && bytes % type->alignment == 0;
}

static void read_array(spirv_reader *r)
{
    type_table *table = &r->shader->types;
    spirv_type type = begin_type(r);
    type.element = read_member_type(r);
    uint32_t length = 0;
    if (type.op == SpvOpTypeArray) {
        length = spirv_constant_integer(r, spirv_read_word(r));
        spirv_require(r, length && length <= MAX_TYPE_SCALARS, "the array's length is not positive, or too large");
    }
    type.has_runtime_array = !length || type.element->has_runtime_array;
    type.total_members = type.element->total_members;
    type.alignment = type.element->alignment;
    type.bare = type_array(table, type.element->bare, length);
    int32_t stride = spirv_decoration(r, type.id, SPIRV_NO_MEMBER, SpvDecorationArrayStride);
    if (stride && is_aligned(stride, &type) && type.element->laid_out && !type.element->has_runtime_array)
        type.laid_out = type_with_stride(table, type_array(table, type.element->laid_out, length), stride, false);
    define_type(r, &type);
}

static const shader_type *with_matrix_layout(type_table *table, const shader_type *type, uint32_t stride,
                                             bool row_major)
{
    if (type->base != TYPE_ARRAY)
        return type_with_stride(table, type, stride, row_major);
    const shader_type *element = with_matrix_layout(table, type->element, stride, row_major);
    return type_with_stride(table, type_array(table, element, type->length), type->explicit_stride, false);
}

/* Returns false if a decoration is missing or unusable, which matters only once a block holds the struct. */
static bool lay_out_member(spirv_reader *r, const spirv_type *record, uint32_t member, type_field *field)
{
    const spirv_type *type = record->members[member];
    field->type = type->laid_out;
    field->offset = spirv_decoration(r, record->id, member, SpvDecorationOffset);
    field->access = spirv_memory_access(r, record->id, member);
    if (!field->type || !is_aligned(field->offset, type))
        return false;
    if (spirv_without_arrays(type)->op != SpvOpTypeMatrix)
        return true;
    int32_t stride = spirv_decoration(r, record->id, member, SpvDecorationMatrixStride);
    if (!stride || !is_aligned(stride, type))
        return false;
    field->row_major = spirv_is_decorated(r, record->id, member, SpvDecorationRowMajor);
    field->type = with_matrix_layout(&r->shader->types, field->type, stride, field->row_major);
    return true;
}

static void read_members(spirv_reader *r, spirv_type *type)
{
    type->member_count = spirv_operands_left(r);
    type->members = ARENA_NEW_ARRAY(r->pool, const spirv_type *, type->member_count);
    spirv_require(r, type->member_count, "a struct needs a member");
    for (uint32_t i = 0; i < type->member_count; i++) {
        spirv_require(r, !type->has_runtime_array, "only the last member can be a runtime array");
        const spirv_type *member = read_member_type(r);
        type->members[i] = member;
        type->alignment = MAX(type->alignment, member->alignment);
        type->has_runtime_array = member->has_runtime_array;
        spirv_require(r, !member->has_runtime_array || member->op == SpvOpTypeRuntimeArray,
                      "a runtime array must be a member of the block itself");
        type->total_members += 1 + member->total_members;
        spirv_require(r, type->total_members <= MAX_TOTAL_MEMBERS, "the struct has too many members");
    }
}

static void read_struct(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    read_members(r, &type);
    spirv_spend(r, type.member_count);
    const char *name = spirv_entry(r, type.id)->name;
    name = name ? name : "";
    type_field *fields = ARENA_NEW_ARRAY(r->pool, type_field, type.member_count);
    for (uint32_t i = 0; i < type.member_count; i++)
        fields[i] = type_plain_field(spirv_member_name(r, type.id, i), type.members[i]->bare);
    type.bare = type_struct(&r->shader->types, name, fields, type.member_count);

    bool has_layout = true;
    for (uint32_t i = 0; i < type.member_count && has_layout; i++)
        has_layout = lay_out_member(r, &type, i, &fields[i]);
    if (has_layout)
        type.laid_out = type_struct(&r->shader->types, name, fields, type.member_count);
    define_type(r, &type);
}

static void read_pointer(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.storage = spirv_read_word(r);
    type.element = spirv_read_type(r);
    define_type(r, &type);
}

static void read_function(spirv_reader *r)
{
    spirv_type type = begin_type(r);
    type.element = spirv_read_type(r);
    type.member_count = spirv_operands_left(r);
    type.members = ARENA_NEW_ARRAY(r->pool, const spirv_type *, type.member_count);
    for (uint32_t i = 0; i < type.member_count; i++)
        type.members[i] = spirv_read_type(r);
    define_type(r, &type);
}

const spirv_opcode spirv_type_opcodes[] = {
    SPIRV_ROW(TypeVoid, read_void, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeBool, read_bool, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeInt, read_number, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeFloat, read_number, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeVector, read_vector, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeMatrix, read_matrix, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeCooperativeMatrixKHR, read_cooperative_matrix, SPIRV_IN_MODULE,
              .features = SPIRV_COOPERATIVE_MATRICES),
    SPIRV_ROW(TypeImage, read_image, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeSampler, read_sampler, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeSampledImage, read_sampled_image, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeArray, read_array, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeRuntimeArray, read_array, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeStruct, read_struct, SPIRV_IN_MODULE),
    SPIRV_ROW(TypePointer, read_pointer, SPIRV_IN_MODULE),
    SPIRV_ROW(TypeFunction, read_function, SPIRV_IN_MODULE),
    {0},
};
