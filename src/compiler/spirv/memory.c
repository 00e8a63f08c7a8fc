/* Pointers, loads and stores (3.49.8). */
#include "compiler/spirv/reader.h"

bool spirv_is_writable(SpvStorageClass storage)
{
    return storage != SpvStorageClassInput && storage != SpvStorageClassUniformConstant &&
           storage != SpvStorageClassAtomicCounter;
}

const spirv_place *spirv_read_pointer(spirv_reader *r)
{
    return spirv_lookup(r, spirv_read_word(r), SPIRV_ID_POINTER)->place;
}

void spirv_define_pointer(spirv_reader *r, const spirv_place *place)
{
    spirv_define(r, r->instruction.result_id, SPIRV_ID_POINTER)->place = place;
}

const spirv_place *spirv_whole_variable(spirv_reader *r, spirv_variable *variable)
{
    spirv_place *place = ARENA_NEW(r->pool, spirv_place);
    *place = (spirv_place){.variable = variable, .type = variable->type};
    return place;
}

spirv_place *spirv_part_of(spirv_reader *r, const spirv_place *parent, uint32_t index)
{
    spirv_spend(r, 1);
    spirv_place *place = ARENA_NEW(r->pool, spirv_place);
    *place = (spirv_place){.variable = parent->variable, .parent = parent, .index = index};
    place->type = spirv_part_type(r, parent->type, index);
    return place;
}

/* It is, or holds, a block of built-ins, which no one deref can name. */
static bool is_split(const spirv_place *place)
{
    const spirv_variable *variable = place->variable;
    return variable->builtin_members && (place->type == variable->type || place->type == variable->type->element);
}

static nir_value *deref_element(spirv_reader *r, nir_value *parent, const spirv_place *place)
{
    nir_value *index = place->index_id ? spirv_index_of(r, place->index_id) : nir_imm_int(&r->b, place->index);
    return nir_deref_element(&r->b, parent, index);
}

static nir_value *deref_builtin_member(spirv_reader *r, const spirv_place *member)
{
    nir_value *deref = nir_deref_variable(&r->b, spirv_emit_builtin_member(r, member->variable, member->index));
    return member->parent->parent ? deref_element(r, deref, member->parent) : deref;
}

static nir_value *deref_of(spirv_reader *r, const spirv_place *place)
{
    spirv_spend(r, 2);
    spirv_require(r, !place->coordinate_id && !is_split(place), "this instruction cannot use such a pointer");
    if (!place->parent)
        return nir_deref_variable(&r->b, spirv_emit_variable(r, place->variable));
    if (is_split(place->parent))
        return deref_builtin_member(r, place);
    nir_value *parent = deref_of(r, place->parent);
    if (place->parent->type->op == SpvOpTypeStruct)
        return nir_deref_field(&r->b, parent, place->index);
    return deref_element(r, parent, place);
}

nir_value *spirv_deref_to_read(spirv_reader *r, const spirv_place *place)
{
    nir_value *deref = deref_of(r, place);
    deref->instr->deref.variable->is_read = true;
    return deref;
}

nir_value *spirv_deref_to_write(spirv_reader *r, const spirv_place *place)
{
    nir_value *deref = deref_of(r, place);
    nir_variable *variable = deref->instr->deref.variable;
    if (!spirv_is_writable(place->variable->storage) || variable->mode == NIR_MODE_UNIFORM_BLOCK)
        spirv_fail(r, "%%%u cannot be written", place->variable->id);
    variable->is_written = true;
    place->variable->write_count++;
    return deref;
}

static void load(spirv_reader *r, const spirv_place *place, nir_value **scalars)
{
    if (!is_split(place)) {
        spirv_load_scalars(r, &r->b, spirv_deref_to_read(r, place), scalars);
        return;
    }
    for (uint32_t i = 0; i < spirv_part_count(place->type); i++) {
        const spirv_place *part = spirv_part_of(r, place, i);
        load(r, part, scalars);
        scalars += part->type->bare->scalar_count;
    }
}

spirv_value spirv_load(spirv_reader *r, const spirv_place *place)
{
    spirv_require(r, place->variable->storage != SpvStorageClassAtomicCounter, "a counter needs an atomic instruction");
    spirv_value value = {.type = place->type, .scalars = spirv_new_scalars(r, place->type)};
    load(r, place, value.scalars);
    return value;
}

void spirv_define_loaded(spirv_reader *r, const spirv_place *place)
{
    if (spirv_has_opaque(place->type)) {
        spirv_define(r, r->instruction.result_id, SPIRV_ID_OPAQUE)->place = place;
        return;
    }
    spirv_value value = spirv_load(r, place);
    spirv_define_result(r, value.scalars, value.type->bare->scalar_count);
}

static void store(spirv_reader *r, const spirv_place *place, nir_value *const *scalars)
{
    if (!is_split(place)) {
        spirv_store_scalars(r, &r->b, spirv_deref_to_write(r, place), scalars);
        return;
    }
    for (uint32_t i = 0; i < spirv_part_count(place->type); i++) {
        const spirv_place *part = spirv_part_of(r, place, i);
        store(r, part, scalars);
        scalars += part->type->bare->scalar_count;
    }
}

void spirv_store(spirv_reader *r, const spirv_place *place, spirv_value value)
{
    spirv_require(r, spirv_is_data(place->type) && place->type->bare->scalar_count == value.type->bare->scalar_count,
                  "a value does not have the type of its place");
    store(r, place, value.scalars);
}

/*
 * A constant cannot have a variable index, so compilers store a table in a local just before they index it. That is one
 * copy here, which spirv_find_constant_locals() removes if nothing else writes the local.
 */
static void store_table(spirv_reader *r, const spirv_place *place, const spirv_id *constant)
{
    nir_variable *table = spirv_temporary(r, constant->type, "table");
    table->initializer = constant->constant;
    spirv_spend(r, table->type->scalar_count);
    nir_value *destination = spirv_deref_to_write(r, place);
    nir_copy_deref(&r->b, destination, nir_deref_variable(&r->b, table));
    place->variable->table_copy = CONTAINER_OF(r->b.cursor->previous, nir_instr, link);
}

void spirv_find_constant_locals(spirv_reader *r)
{
    array_foreach (item, &r->locals) {
        const spirv_variable *local = *item;
        if (!local->table_copy || local->write_count > 1 || local->initializer_id)
            continue;
        local->emitted->initializer = local->table_copy->sources[1]->instr->deref.variable->initializer;
        nir_instr_remove(local->table_copy);
    }
}

static void read_store(spirv_reader *r)
{
    const spirv_place *place = spirv_read_pointer(r);
    uint32_t id = spirv_read_word(r);
    const spirv_id *object = spirv_entry(r, id);
    bool is_whole_local = !place->parent && place->variable->storage == SpvStorageClassFunction;
    if (is_whole_local && object->kind == SPIRV_ID_CONSTANT && object->type == place->type &&
        place->type->op == SpvOpTypeArray)
        store_table(r, place, spirv_lookup(r, id, SPIRV_ID_CONSTANT));
    else
        spirv_store(r, place, spirv_value_of(r, id));
}

static void read_load(spirv_reader *r)
{
    spirv_define_loaded(r, spirv_read_pointer(r));
}

static void read_copy(spirv_reader *r)
{
    const spirv_place *target = spirv_read_pointer(r);
    spirv_store(r, target, spirv_load(r, spirv_read_pointer(r)));
}

static void read_access_chain(spirv_reader *r)
{
    const spirv_place *place = spirv_read_pointer(r);
    while (spirv_operands_left(r)) {
        uint32_t id = spirv_read_word(r);
        bool is_member = place->type->op == SpvOpTypeStruct;
        spirv_place *part = spirv_part_of(r, place, is_member ? spirv_constant_integer(r, id) : 0);
        if (!is_member) {
            spirv_lookup(r, id, spirv_entry(r, id)->kind == SPIRV_ID_CONSTANT ? SPIRV_ID_CONSTANT : SPIRV_ID_VALUE);
            part->index_id = id;
        }
        place = part;
    }
    spirv_define_pointer(r, place);
}

static void read_array_length(spirv_reader *r)
{
    const spirv_place *block = spirv_read_pointer(r);
    const spirv_place *array = spirv_part_of(r, block, spirv_read_word(r));
    spirv_require(r, array->type->op == SpvOpTypeRuntimeArray, "the member is not a runtime array");
    nir_value *length = nir_deref_array_length(&r->b, spirv_deref_to_read(r, array));
    spirv_define_result(r, &length, 1);
}

const spirv_opcode spirv_memory_opcodes[] = {
    SPIRV_ROW(Load, read_load, SPIRV_COMPUTES),
    SPIRV_ROW(Store, read_store, SPIRV_IN_BLOCK),
    SPIRV_ROW(CopyMemory, read_copy, SPIRV_IN_BLOCK),
    SPIRV_ROW(AccessChain, read_access_chain, SPIRV_COMPUTES),
    SPIRV_ROW(InBoundsAccessChain, read_access_chain, SPIRV_COMPUTES),
    SPIRV_ROW(ArrayLength, read_array_length, SPIRV_COMPUTES),
    {0},
};
