/* The std140 and std430 layouts (GL 4.6, 7.6.2.2). Sizes saturate, so that a huge block is refused for its size. */
#include "compiler/types/type.h"

#define VEC4_BYTES 16

static uint32_t saturate_bytes(uint64_t bytes)
{
    return MIN(bytes, INT32_MAX);
}

static uint32_t scalar_bytes(const shader_type *type)
{
    if (type_is_handle(type))
        return sizeof(uint64_t);
    return type_bits(type) < 8 ? 4 : type_bits(type) / 8;
}

static uint32_t vector_alignment(const shader_type *type, unsigned components)
{
    return scalar_bytes(type) * (components == 3 ? 4 : MAX(components, 1));
}

/* Rules 4 and 9, which std430 drops. */
static uint32_t aggregate_alignment(uint32_t member_alignment, block_packing packing)
{
    return packing == PACKING_STD430 ? member_alignment : MAX(member_alignment, VEC4_BYTES);
}

/* A struct inherits its order from the member that holds it. A block's fields say their own. */
static bool field_is_row_major(const shader_type *record, const type_field *field, bool inherited)
{
    return field->row_major || (inherited && record->base == TYPE_STRUCT);
}

uint32_t type_alignment(const shader_type *type, block_packing packing, bool row_major)
{
    if (type->base == TYPE_ARRAY)
        return aggregate_alignment(type_alignment(type->element, packing, row_major), packing);
    if (type_is_matrix(type))
        return aggregate_alignment(vector_alignment(type, row_major ? type->columns : type->rows), packing);
    if (!type_has_fields(type))
        return vector_alignment(type, type->rows);

    uint32_t largest = 1;
    for (uint32_t i = 0; i < type->length; i++) {
        const type_field *field = &type->fields[i];
        uint32_t alignment = type_alignment(field->type, packing, field_is_row_major(type, field, row_major));
        largest = MAX(largest, alignment);
    }
    return aggregate_alignment(largest, packing);
}

uint32_t type_explicit_size(const shader_type *type)
{
    if (type_has_fields(type)) {
        uint64_t size = 0;
        for (uint32_t i = 0; i < type->length; i++) {
            uint64_t end = (uint64_t)type->fields[i].offset + type_explicit_size(type->fields[i].type);
            size = MAX(size, end);
        }
        return saturate_bytes(size);
    }
    if (type->base == TYPE_ARRAY) {
        /* An unsized array counts as one element (GL 4.6, 7.3.1.1). */
        uint64_t last = type->length ? type->length - 1 : 0;
        return saturate_bytes(last * type->explicit_stride + type_explicit_size(type->element));
    }
    if (type_is_matrix(type)) {
        unsigned vectors = type->row_major ? type->rows : type->columns;
        unsigned components = type->row_major ? type->columns : type->rows;
        return (vectors - 1) * type->explicit_stride + components * scalar_bytes(type);
    }
    uint32_t stride = type->explicit_stride ? type->explicit_stride : scalar_bytes(type);
    return (MAX(type->rows, 1) - 1) * stride + scalar_bytes(type);
}

static const shader_type *lay_out_record(type_table *table, const shader_type *type, block_packing packing,
                                         bool inherited_row_major)
{
    type_field *fields = arena_copy(table->interned.pool, type->fields, type->length * sizeof(*fields));
    uint64_t end = 0;
    for (type_field *field = fields; field < fields + type->length; field++) {
        bool row_major = field_is_row_major(type, field, inherited_row_major);
        uint32_t alignment = type_alignment(field->type, packing, row_major);
        field->type = type_with_layout(table, field->type, packing, row_major);
        if (type->base == TYPE_STRUCT || field->offset < 0)
            field->offset = (int32_t)saturate_bytes(ALIGN_UP(end, alignment));
        end = (uint64_t)field->offset + type_explicit_size(field->type);
        /* Nothing is packed into the padding at the end of an array, a matrix or a struct. */
        if (field->type->columns != 1)
            end = ALIGN_UP(end, alignment);
    }
    if (type->base == TYPE_STRUCT)
        return type_struct(table, type->name, fields, type->length);
    return type_block(table, type->name, fields, type->length, type->packing);
}

const shader_type *type_with_layout(type_table *table, const shader_type *type, block_packing packing, bool row_major)
{
    if (type_has_fields(type))
        return lay_out_record(table, type, packing, row_major);
    uint32_t alignment = type_alignment(type, packing, row_major);
    if (type_is_matrix(type))
        return type_with_stride(table, type, alignment, row_major);
    if (type->base != TYPE_ARRAY)
        return type;

    const shader_type *element = type_with_layout(table, type->element, packing, row_major);
    uint64_t size = type_explicit_size(element);
    return type_with_stride(table, type_array(table, element, type->length), saturate_bytes(ALIGN_UP(size, alignment)),
                            false);
}
