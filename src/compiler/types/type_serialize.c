/*
 * A type is a reference: none, one that came before, or a definition that follows. A static type is defined by its
 * name, so a new kind of them needs nothing here. Fields are kept whole, so a new qualifier needs nothing either.
 */
#include "compiler/types/type_serialize.h"

enum {
    REFERENCE_NONE,
    REFERENCE_NEW,
    REFERENCE_FIRST_KNOWN,
};

typedef struct known_type {
    const shader_type *type;
    uint32_t number;
} known_type;

static void write_fields(type_writer *writer, const shader_type *type)
{
    blob_write_uint(writer->blob, type->packing);
    blob_write_uint(writer->blob, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        type_field field;
        memcpy(&field, &type->fields[i], sizeof(field));
        field.name = NULL;
        field.type = NULL;
        blob_write_record(writer->blob, &field, sizeof(field));
        blob_write_string(writer->blob, type->fields[i].name);
        type_write(writer, type->fields[i].type);
    }
}

static void write_definition(type_writer *writer, const shader_type *type)
{
    blob_write_uint(writer->blob, type->base);
    if (type->base == TYPE_ARRAY) {
        type_write(writer, type->element);
        blob_write_uint(writer->blob, type->length);
        blob_write_record(writer->blob, &type->cooperative, sizeof(type->cooperative));
    } else {
        blob_write_string(writer->blob, type->name);
    }
    if (type_has_fields(type))
        write_fields(writer, type);
    blob_write_uint(writer->blob, type->explicit_stride);
    blob_write_uint(writer->blob, type->row_major);
}

void type_write(type_writer *writer, const shader_type *type)
{
    const known_type *known = map_find(&writer->numbers, &type, sizeof(const shader_type *));
    if (!type || known) {
        blob_write_uint(writer->blob, known ? REFERENCE_FIRST_KNOWN + known->number : REFERENCE_NONE);
        return;
    }
    blob_write_uint(writer->blob, REFERENCE_NEW);
    write_definition(writer, type);

    writer->numbers.pool = writer->blob->bytes.pool;
    known_type *added = ARENA_NEW(writer->numbers.pool, known_type);
    *added = (known_type){.type = type, .number = writer->numbers.count};
    map_find_or_add(&writer->numbers, &added->type, sizeof(const shader_type *))->value = added;
}

static const shader_type *read_type(type_reader *reader, unsigned depth);

static const shader_type *read_member_type(type_reader *reader, unsigned depth)
{
    const shader_type *type = read_type(reader, depth + 1);
    blob_require(type);
    return type;
}

static const char *read_name(type_reader *reader)
{
    const char *name = blob_read_string(reader->blob);
    blob_require(name);
    return name;
}

static const shader_type *read_record_type(type_reader *reader, type_base base, const char *name, unsigned depth)
{
    blob_reader *blob = reader->blob;
    block_packing packing = blob_read_below(blob, UINT8_MAX);
    uint32_t count = blob_read_count(blob);
    type_field *fields = ARENA_NEW_ARRAY(blob->pool, type_field, count);
    for (type_field *field = fields; field < fields + count; field++) {
        blob_read_record(blob, field, sizeof(*field));
        blob_require(BLOB_ARE_FLAGS(&field->row_major, &field->invariant, &field->is_implicitly_sized, &field->precise,
                                    &field->is_patch));
        field->name = read_name(reader);
        field->type = read_member_type(reader, depth);
    }
    if (base == TYPE_BLOCK)
        return type_block(reader->table, name, fields, count, packing);
    return type_struct(reader->table, name, fields, count);
}

static const shader_type *read_array_type(type_reader *reader, unsigned depth)
{
    const shader_type *element = read_member_type(reader, depth);
    uint32_t length = (uint32_t)blob_read_uint(reader->blob);
    cooperative_shape shape;
    blob_read_record(reader->blob, &shape, sizeof(shape));
    if (!shape.rows)
        return type_array(reader->table, element, length);
    uint32_t lanes = length ? (uint32_t)shape.rows * shape.columns / length : 0;
    const shader_type *matrix =
        type_cooperative_matrix(reader->table, element->base, shape.scope, shape.rows, shape.columns, shape.use, lanes);
    blob_require(matrix);
    return matrix;
}

static const shader_type *read_without_stride(type_reader *reader, unsigned depth)
{
    type_base base = blob_read_below(reader->blob, TYPE_BASE_COUNT);
    if (base == TYPE_ARRAY)
        return read_array_type(reader, depth);
    const char *name = read_name(reader);
    if (base == TYPE_STRUCT || base == TYPE_BLOCK)
        return read_record_type(reader, base, name, depth);
    if (base == TYPE_SUBROUTINE)
        return type_subroutine(reader->table, name);
    const shader_type *type = base == TYPE_VOID ? type_void() : type_find_builtin(name);
    blob_require(type && type->base == base);
    return type;
}

static const shader_type *read_type(type_reader *reader, unsigned depth)
{
    blob_reader *blob = reader->blob;
    uint32_t reference = blob_read_below(blob, REFERENCE_FIRST_KNOWN + reader->known.count);
    if (reference != REFERENCE_NEW)
        return reference == REFERENCE_NONE ? NULL : reader->known.items[reference - REFERENCE_FIRST_KNOWN];

    blob_require(depth <= TYPE_MAX_DEPTH);
    const shader_type *type = read_without_stride(reader, depth);
    uint32_t stride = (uint32_t)blob_read_uint(blob);
    bool row_major = blob_read_below(blob, 2);
    if (stride) {
        blob_require(type->base == TYPE_ARRAY || type->columns);
        type = type_with_stride(reader->table, type, stride, row_major);
    }
    array_push(blob->pool, &reader->known, type);
    return type;
}

const shader_type *type_read(type_reader *reader)
{
    return read_type(reader, 0);
}
