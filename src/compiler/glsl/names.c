#include "compiler/glsl/names.h"

#define FIRST_BUCKET_COUNT 256

#define GATHERED_TEXELS 4

/* It belongs to no table, so only its code can be compared. */
static const shader_type gather_offsets = {
    .base = TYPE_ARRAY,
    .name = "ivec2[4]",
    .length = GATHERED_TEXELS,
    .scalar_count = 2 * GATHERED_TEXELS,
};

const shader_type *glsl_decode_type(glsl_type_code code)
{
    unsigned high = code >> 8 & 0x7f;
    unsigned middle = code >> 4 & 0xf;
    if (code & GLSL_SAMPLER_FLAG) {
        sampler_shape shape = {.dim = high, .result = middle, .is_array = code & 2, .is_shadow = code & 1};
        return code & GLSL_IMAGE_FLAG ? type_image(shape) : type_sampler(shape);
    }
    if (code == GLSL_GATHER_OFFSETS_CODE)
        return &gather_offsets;
    if (high == TYPE_ATOMIC_COUNTER)
        return type_atomic_counter();
    return high == TYPE_VOID ? type_void() : type_matrix(high, middle, code & 0xf);
}

glsl_type_code glsl_encode_type(const shader_type *type)
{
    if (type->base == TYPE_SAMPLER || type->base == TYPE_IMAGE) {
        sampler_shape shape = type->sampler;
        return GLSL_SAMPLER_CODE(shape.dim, shape.result, shape.is_array, shape.is_shadow) |
               (type->base == TYPE_IMAGE ? GLSL_IMAGE_FLAG : 0);
    }
    if (type->length == GATHERED_TEXELS && type->element == type_vector(TYPE_INT, 2))
        return GLSL_GATHER_OFFSETS_CODE;
    return GLSL_TYPE_CODE(type->base, type->columns, type->rows);
}

static const glsl_predefined *find_predefined(const char *text, uint32_t length, uint32_t hash)
{
    for (uint32_t slot = hash;; slot++) {
        const glsl_predefined *row = &glsl_predefined_names[glsl_predefined_slots[slot % GLSL_PREDEFINED_SLOTS]];
        if (!row->length || (row->length == length && !memcmp(glsl_predefined_text + row->text_offset, text, length)))
            return row;
    }
}

static void link_name(glsl_name_table *table, glsl_name *name)
{
    glsl_name **bucket = &table->buckets[name->hash & (table->bucket_count - 1)];
    name->next_in_bucket = *bucket;
    *bucket = name;
}

static void grow(glsl_name_table *table)
{
    glsl_name **old_buckets = table->buckets;
    uint32_t old_count = table->bucket_count;
    table->bucket_count = old_count ? old_count * 4 : FIRST_BUCKET_COUNT;
    table->buckets = ARENA_NEW_ARRAY(table->pool, glsl_name *, table->bucket_count);
    for (uint32_t i = 0; i < old_count; i++) {
        for (glsl_name *name = old_buckets[i], *next; name; name = next) {
            next = name->next_in_bucket;
            link_name(table, name);
        }
    }
}

glsl_name *glsl_intern(glsl_name_table *table, const char *text, uint32_t length, uint32_t hash)
{
    if (UNLIKELY(table->count == table->bucket_count))
        grow(table);
    for (glsl_name *name = table->buckets[hash & (table->bucket_count - 1)]; name; name = name->next_in_bucket) {
        if (name->hash == hash && name->length == length && !memcmp(name->text, text, length))
            return name;
    }

    glsl_name *name = arena_alloc(table->pool, sizeof(glsl_name) + length + 1);
    memcpy(name->text, text, length);
    name->hash = hash;
    name->length = length;
    name->predefined = find_predefined(text, length, hash);
    name->may_be_predefined_macro = glsl_name_starts_with(name, "GL_") || glsl_name_starts_with(name, "__");
    link_name(table, name);
    table->count++;
    return name;
}

glsl_name *glsl_intern_text(glsl_name_table *table, const char *text, size_t length)
{
    uint32_t hash = GLSL_HASH_START;
    for (size_t i = 0; i < length; i++)
        hash = glsl_hash_step(hash, text[i]);
    return glsl_intern(table, text, (uint32_t)length, hash);
}
