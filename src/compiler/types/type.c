/* Interning, and questions about types. */
#include "compiler/types/type.h"

#include "util/text.h"

static uint32_t saturate_count(uint64_t value)
{
    return MIN(value, UINT32_MAX);
}

static uint8_t kinds_in(const shader_type *type)
{
    return type->contained_kinds | BIT(type_kind_of(type));
}

/* Adds `count` members of one type to the totals of an aggregate. */
static void count_members(shader_type *aggregate, const shader_type *member, uint64_t count)
{
    if (member->depth >= TYPE_MAX_DEPTH)
        arena_fail("a type is nested too deeply");
    aggregate->depth = MAX(aggregate->depth, member->depth + 1);
    aggregate->contained_kinds |= kinds_in(member);
    aggregate->contains_cooperative_matrix |= type_contains_cooperative_matrix(member);
    aggregate->contained_bases |= member->contained_bases | BIT(member->base);
    aggregate->scalar_count = saturate_count(aggregate->scalar_count + count * member->scalar_count);
    aggregate->slot_count = saturate_count(aggregate->slot_count + count * type_slot_count(member));
}

/* The key of an array, or of a vector or matrix with a stride. It has no padding. */
typedef struct derived_key {
    const shader_type *from;
    uint32_t stride;
    cooperative_shape cooperative;
    uint32_t length;
    uint16_t is_array;
    uint16_t row_major;
} derived_key;

static shader_type *add_derived(type_table *table, const derived_key *key)
{
    arena *pool = table->interned.pool;
    shader_type *type = ARENA_NEW(pool, shader_type);
    map_find_or_add(&table->interned, arena_copy(pool, key, sizeof(*key)), sizeof(*key))->value = type;
    return type;
}

/* The outermost size comes first: two of float[3] are a float[2][3]. */
static const char *array_name(arena *pool, const shader_type *element, uint32_t length)
{
    const shader_type *named = element;
    while (named->base == TYPE_ARRAY && !type_is_cooperative_matrix(named))
        named = named->element;
    const char *innermost = named->name;
    const char *inner_sizes = element->name + strlen(innermost);
    if (!length)
        return arena_printf(pool, "%s[]%s", innermost, inner_sizes);
    return arena_printf(pool, "%s[%u]%s", innermost, length, inner_sizes);
}

static const shader_type *strided_array(type_table *table, const shader_type *element, uint32_t length, uint32_t stride)
{
    const derived_key key = {.from = element, .stride = stride, .length = length, .is_array = true};
    const shader_type *known = map_find(&table->interned, &key, sizeof(key));
    if (known)
        return known;

    shader_type array = {
        .base = TYPE_ARRAY,
        .name = array_name(table->interned.pool, element, length),
        .explicit_stride = stride,
        .length = length,
        .element = element,
    };
    count_members(&array, element, length);
    shader_type *type = add_derived(table, &key);
    *type = array;
    return type;
}

const shader_type *type_array(type_table *table, const shader_type *element, uint32_t length)
{
    return strided_array(table, element, length, 0);
}

bool type_is_cooperative_side(uint32_t side)
{
    return side && side <= COOPERATIVE_MAX_SIDE && side % COOPERATIVE_MIN_SIDE == 0;
}

bool type_is_cooperative_subgroup(uint32_t lanes)
{
    return lanes >= COOPERATIVE_MIN_LANES && lanes <= COOPERATIVE_MAX_LANES && is_power_of_two(lanes);
}

const shader_type *type_cooperative_matrix(type_table *table, type_base element, uint32_t scope, uint32_t rows,
                                           uint32_t columns, uint32_t use, uint32_t lanes)
{
    static const char *const uses[] = {"A", "B", "Accumulator"};
    if ((element != TYPE_FLOAT && element != TYPE_FLOAT16) || scope != SCOPE_SUBGROUP || use >= ARRAY_SIZE(uses) ||
        !type_is_cooperative_side(rows) || !type_is_cooperative_side(columns) || !type_is_cooperative_subgroup(lanes))
        return NULL;
    const derived_key key = {
        .from = type_scalar(element), .cooperative = {scope, rows, columns, use}, .length = rows * columns / lanes};
    const shader_type *known = map_find(&table->interned, &key, sizeof(key));
    if (known)
        return known;

    const shader_type *elements = type_array(table, key.from, key.length);
    const char *name = arena_printf(table->interned.pool, "coopmat<%s, gl_ScopeSubgroup, %u, %u, gl_MatrixUse%s>",
                                    key.from->name, rows, columns, uses[use]);
    shader_type *type = add_derived(table, &key);
    *type = *elements;
    type->name = name;
    type->cooperative = key.cooperative;
    return type;
}

const shader_type *type_with_stride(type_table *table, const shader_type *type, uint32_t stride, bool row_major)
{
    if (type->base == TYPE_ARRAY)
        return strided_array(table, type->element, type->length, stride);

    const shader_type *bare = type_matrix(type->base, type->columns, type->rows);
    if (!stride)
        return bare;
    const derived_key key = {.from = bare, .stride = stride, .row_major = row_major};
    const shader_type *known = map_find(&table->interned, &key, sizeof(key));
    if (known)
        return known;

    shader_type *strided = add_derived(table, &key);
    *strided = *bare;
    strided->explicit_stride = stride;
    strided->row_major = row_major;
    return strided;
}

static void append_field_key(text_buffer *key, const type_field *field)
{
    const uint64_t properties[] = {
        (uintptr_t)field->type,
        (uint64_t)field->offset,
        field->precision,
        field->interpolation,
        field->interpolation_point,
        field->row_major,
        field->invariant,
        field->is_implicitly_sized,
        field->precise,
        field->is_patch,
        field->access,
        field->stream,
        (uint64_t)field->location,
        (uint64_t)field->component,
        (uint64_t)field->xfb_buffer,
        (uint64_t)field->xfb_offset,
    };
    text_append(key, field->name, strlen(field->name) + 1);
    text_append(key, (const char *)properties, sizeof(properties));
}

static const shader_type *intern_record(type_table *table, shader_type record)
{
    arena *pool = table->interned.pool;
    text_buffer key = {.pool = pool};
    text_append(&key, (const char[]){(char)record.base, (char)record.packing}, 2);
    text_append(&key, record.name, strlen(record.name) + 1);
    for (uint32_t i = 0; i < record.length; i++)
        append_field_key(&key, &record.fields[i]);
    map_entry *entry = map_find_or_add(&table->interned, key.data, key.length);
    if (entry->value)
        return entry->value;

    type_field *fields = arena_copy(pool, record.fields, record.length * sizeof(*fields));
    for (uint32_t i = 0; i < record.length; i++) {
        fields[i].name = arena_strdup(pool, fields[i].name);
        count_members(&record, fields[i].type, 1);
    }
    record.name = arena_strdup(pool, record.name);
    record.fields = fields;
    entry->value = arena_copy(pool, &record, sizeof(record));
    return entry->value;
}

const shader_type *type_struct(type_table *table, const char *name, const type_field *fields, uint32_t count)
{
    return intern_record(table, (shader_type){.base = TYPE_STRUCT, .name = name, .fields = fields, .length = count});
}

const shader_type *type_block(type_table *table, const char *name, const type_field *fields, uint32_t count,
                              block_packing packing)
{
    shader_type block = {.base = TYPE_BLOCK, .name = name, .fields = fields, .length = count, .packing = packing};
    return intern_record(table, block);
}

const shader_type *type_subroutine(type_table *table, const char *name)
{
    return intern_record(table, (shader_type){.base = TYPE_SUBROUTINE, .name = name, .scalar_count = 1});
}

const shader_type *type_import(type_table *table, const shader_type *type)
{
    cooperative_shape shape = type->cooperative;
    if (type_is_cooperative_matrix(type))
        return type_cooperative_matrix(table, type->element->base, shape.scope, shape.rows, shape.columns, shape.use,
                                       type_cooperative_lanes(type));
    if (type->base == TYPE_SUBROUTINE)
        return type_subroutine(table, type->name);
    if (type->base == TYPE_ARRAY)
        return strided_array(table, type_import(table, type->element), type->length, type->explicit_stride);
    if (!type_has_fields(type))
        return type->explicit_stride ? type_with_stride(table, type, type->explicit_stride, type->row_major) : type;

    type_field *fields = arena_copy(table->interned.pool, type->fields, type->length * sizeof(*fields));
    for (uint32_t i = 0; i < type->length; i++)
        fields[i].type = type_import(table, fields[i].type);
    shader_type record = {
        .base = type->base, .name = type->name, .fields = fields, .length = type->length, .packing = type->packing};
    return intern_record(table, record);
}

bool type_equal(const shader_type *a, const shader_type *b)
{
    if (a == b)
        return true;
    if (a->base != b->base || a->length != b->length || strcmp(a->name, b->name) != 0)
        return false;
    if (a->base == TYPE_ARRAY)
        return type_equal(a->element, b->element);
    for (uint32_t i = 0; i < a->length; i++) {
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0 || !type_equal(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

const shader_type *type_indexed(type_table *table, const shader_type *type)
{
    if (type->base == TYPE_ARRAY)
        return type->element;
    if (!type_is_matrix(type))
        return type_scalar(type->base);
    const shader_type *column = type_vector(type->base, type->rows);
    return type->row_major ? type_with_stride(table, column, type->explicit_stride, false) : column;
}

const shader_type *type_without_arrays(const shader_type *type)
{
    while (type->base == TYPE_ARRAY)
        type = type->element;
    return type;
}

bool type_contains_kind(const shader_type *type, type_kind kind)
{
    return kinds_in(type) & BIT(kind);
}

bool type_contains_base(const shader_type *type, type_base base)
{
    return type->base == base || type->contained_bases & BIT(base);
}

bool type_contains_cooperative_matrix(const shader_type *type)
{
    return type_is_cooperative_matrix(type) || type->contains_cooperative_matrix;
}

uint32_t type_slot_count(const shader_type *type)
{
    if (type_kind_of(type) == TYPE_KIND_AGGREGATE)
        return type->slot_count;
    if (!type->columns)
        return type->scalar_count;
    /* GLSL 4.60, 4.4.1: a dvec3 or dvec4 takes two locations. */
    return type->columns * (type_bits(type) == 64 && type->rows > 2 ? 2 : 1);
}

uint32_t type_scalars_before_field(const shader_type *type, unsigned field)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < field; i++)
        count += type->fields[i].type->scalar_count;
    return saturate_count(count);
}

type_base type_base_of_scalar(const shader_type *type, uint32_t scalar)
{
    for (type = type_without_arrays(type); type_has_fields(type); type = type_without_arrays(type)) {
        scalar %= type->scalar_count;
        const type_field *field = type->fields;
        for (; scalar >= field->type->scalar_count; field++)
            scalar -= field->type->scalar_count;
        type = field->type;
    }
    return type->base;
}
