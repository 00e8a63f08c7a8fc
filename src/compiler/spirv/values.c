/*
 * The values of ids.
 *
 * SPIR-V lets a value be read wherever its definition dominates, and NIR only until the end of its block. A value that
 * is read beyond that gets a local to carry it, with a store added after each of its definitions. It has several if its
 * block was emitted more than once. The optimiser turns the local back into SSA.
 */
#include "compiler/spirv/reader.h"

typedef struct spirv_definition {
    nir_value **scalars;
    const spirv_scope *scope;
    /* The last link of its NIR block when it was made. */
    list_link *after;
    const struct spirv_definition *previous;
} definition;

nir_value **spirv_new_scalars(spirv_reader *r, const spirv_type *type)
{
    spirv_require(r, spirv_is_data(type), "no value can have this type");
    spirv_spend(r, type->bare->scalar_count);
    return ARENA_NEW_ARRAY(r->pool, nir_value *, type->bare->scalar_count);
}

nir_variable *spirv_temporary(spirv_reader *r, const spirv_type *type, const char *name)
{
    spirv_require(r, spirv_is_data(type), "no value can have this type");
    return nir_variable_create(r->shader, r->b.function, NIR_MODE_LOCAL, type->bare, name);
}

static nir_value *deref_part(spirv_reader *r, nir_builder *b, nir_value *whole, uint32_t part)
{
    spirv_spend(r, 2);
    return nir_deref_part(b, whole, part);
}

void spirv_load_scalars(spirv_reader *r, nir_builder *b, nir_value *deref, nir_value **scalars)
{
    const shader_type *type = deref->instr->deref.type;
    if (type->columns == 1) {
        nir_load_deref(b, deref, scalars);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        nir_value *part = deref_part(r, b, deref, i);
        spirv_load_scalars(r, b, part, scalars);
        scalars += part->instr->deref.type->scalar_count;
    }
}

void spirv_store_scalars(spirv_reader *r, nir_builder *b, nir_value *deref, nir_value *const *scalars)
{
    const shader_type *type = deref->instr->deref.type;
    if (type->columns == 1) {
        for (unsigned i = 0; i < type->rows; i++)
            spirv_require(r, scalars[i]->bits == type_bits(type), "a value does not have the type of its place");
        nir_store_deref(b, deref, scalars);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        nir_value *part = deref_part(r, b, deref, i);
        spirv_store_scalars(r, b, part, scalars);
        scalars += part->instr->deref.type->scalar_count;
    }
}

static void build_constant(spirv_reader *r, const shader_type *type, const uint64_t *bits, nir_value **scalars)
{
    if (type->columns) {
        for (uint32_t i = 0; i < type->scalar_count; i++)
            scalars[i] = nir_imm(&r->b, bits[i], type_bits(type));
        return;
    }
    spirv_spend(r, type->length);
    for (uint32_t i = 0, done = 0; i < type->length; i++) {
        const shader_type *part = type_has_fields(type) ? type->fields[i].type : type->element;
        build_constant(r, part, bits + done, scalars + done);
        done += part->scalar_count;
    }
}

static void store_in_carrier(spirv_reader *r, const spirv_id *entry, const definition *made)
{
    nir_builder there = r->b;
    there.cursor = made->after->next;
    spirv_store_scalars(r, &there, nir_deref_variable(&there, entry->carrier), made->scalars);
}

static nir_value **carry_into_scope(spirv_reader *r, spirv_id *entry)
{
    if (!entry->carrier) {
        entry->carrier = spirv_temporary(r, entry->type, "carrier");
        for (const definition *made = entry->definition; made; made = made->previous)
            store_in_carrier(r, entry, made);
    }
    nir_value **scalars = spirv_new_scalars(r, entry->type);
    spirv_load_scalars(r, &r->b, nir_deref_variable(&r->b, entry->carrier), scalars);
    return scalars;
}

spirv_value spirv_value_of(spirv_reader *r, uint32_t id)
{
    spirv_id *entry = spirv_entry(r, id);
    spirv_lookup(r, id, entry->kind == SPIRV_ID_CONSTANT ? SPIRV_ID_CONSTANT : SPIRV_ID_VALUE);
    spirv_value value = {.type = entry->type};
    if (entry->kind == SPIRV_ID_CONSTANT) {
        value.scalars = spirv_new_scalars(r, value.type);
        build_constant(r, value.type->bare, entry->constant, value.scalars);
    } else if (!entry->definition->scope || entry->definition->scope->is_open) {
        value.scalars = entry->definition->scalars;
    } else {
        value.scalars = carry_into_scope(r, entry);
    }
    return value;
}

spirv_value spirv_read_value(spirv_reader *r)
{
    return spirv_value_of(r, spirv_read_word(r));
}

nir_value **spirv_vector_of(spirv_reader *r, uint32_t id, unsigned count, unsigned bits)
{
    spirv_value value = spirv_value_of(r, id);
    const shader_type *type = value.type->bare;
    if (type->columns != 1 || type->rows < count || type_bits(type) != bits)
        spirv_fail(r, "an operand is a %s, where %u components of %u bits are needed", type->name, count, bits);
    return value.scalars;
}

nir_value **spirv_read_vector(spirv_reader *r, unsigned count, unsigned bits)
{
    return spirv_vector_of(r, spirv_read_word(r), count, bits);
}

nir_value *spirv_index_of(spirv_reader *r, uint32_t id)
{
    spirv_value value = spirv_value_of(r, id);
    spirv_require(r, value.type->op == SpvOpTypeInt, "an index is not an integer");
    nir_value *index = value.scalars[0];
    if (index->bits == 32)
        return index;
    return type_kind_of(value.type->bare) == TYPE_KIND_SIGNED ? nir_i2i(&r->b, index, 32) : nir_u2u(&r->b, index, 32);
}

/* The scalars of a struct are checked when they leave it. */
void spirv_define_value(spirv_reader *r, uint32_t id, spirv_value value)
{
    unsigned bits = type_bits(type_without_arrays(value.type->bare));
    for (uint32_t i = 0; bits && i < value.type->bare->scalar_count; i++)
        spirv_require(r, value.scalars[i]->bits == bits, "the result's type is wrong");

    spirv_id *entry = spirv_define(r, id, SPIRV_ID_VALUE);
    definition *made = ARENA_NEW(r->pool, definition);
    *made = (definition){
        .scalars = value.scalars, .scope = r->scope, .after = r->b.cursor->previous, .previous = entry->definition};
    entry->type = value.type;
    entry->definition = made;
    if (entry->carrier)
        store_in_carrier(r, entry, made);
}

void spirv_define_result(spirv_reader *r, nir_value *const *scalars, uint32_t count)
{
    const spirv_type *type = r->instruction.result_type;
    spirv_value value = {.type = type, .scalars = spirv_new_scalars(r, type)};
    spirv_require(r, count == type->bare->scalar_count, "the result's type is wrong");
    memcpy(value.scalars, scalars, count * sizeof(nir_value *));
    spirv_define_value(r, r->instruction.result_id, value);
}
