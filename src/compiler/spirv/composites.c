/* Instructions that only move scalars about (3.49.12). */
#include "compiler/spirv/reader.h"

/* OpVectorShuffle's index of a component that has no source. */
#define UNDEFINED_COMPONENT UINT32_MAX

/* Counting past this many members is one unit of work. */
#define MEMBERS_PER_WORK 32

static uint32_t scalar_count(spirv_value value)
{
    return value.type->bare->scalar_count;
}

static spirv_value read_any_vector(spirv_reader *r)
{
    spirv_value vector = spirv_read_value(r);
    spirv_require(r, vector.type->op == SpvOpTypeVector, "an operand is not a vector");
    return vector;
}

static bool is_next_operand(spirv_reader *r, spirv_id_kind kind)
{
    return spirv_operands_left(r) && spirv_entry(r, r->words[r->instruction.next])->kind == kind;
}

/* Follows the remaining operands into a composite. Returns the first scalar of that part. */
static uint32_t read_path(spirv_reader *r, const spirv_type **type)
{
    uint32_t first = 0;
    while (spirv_operands_left(r)) {
        uint32_t index = spirv_read_word(r);
        const spirv_type *part = spirv_part_type(r, *type, index);
        const shader_type *whole = (*type)->bare;
        first += type_has_fields(whole) ? type_scalars_before_field(whole, index) : index * part->bare->scalar_count;
        spirv_spend(r, type_has_fields(whole) ? index / MEMBERS_PER_WORK : 0);
        *type = part;
    }
    return first;
}

static void read_extract(spirv_reader *r)
{
    if (is_next_operand(r, SPIRV_ID_OPAQUE) && r->function) {
        const spirv_place *place = spirv_lookup(r, spirv_read_word(r), SPIRV_ID_OPAQUE)->place;
        while (spirv_operands_left(r))
            place = spirv_part_of(r, place, spirv_read_word(r));
        spirv_define_loaded(r, place);
        return;
    }
    spirv_value composite = spirv_read_value(r);
    const spirv_type *part = composite.type;
    uint32_t first = read_path(r, &part);
    spirv_define_result(r, composite.scalars + first, part->bare->scalar_count);
}

static void read_insert(spirv_reader *r)
{
    spirv_value object = spirv_read_value(r);
    spirv_value composite = spirv_read_value(r);
    const spirv_type *part = composite.type;
    uint32_t first = read_path(r, &part);
    spirv_require(r, part->bare == object.type->bare, "the object does not have the type of its place");
    nir_value **scalars = spirv_new_scalars(r, composite.type);
    memcpy(scalars, composite.scalars, scalar_count(composite) * sizeof(nir_value *));
    memcpy(scalars + first, object.scalars, scalar_count(object) * sizeof(nir_value *));
    spirv_define_result(r, scalars, scalar_count(composite));
}

static void read_construct(spirv_reader *r)
{
    const spirv_type *type = r->instruction.result_type;
    nir_value **scalars = spirv_new_scalars(r, type);
    uint32_t count = 0;
    while (spirv_operands_left(r)) {
        spirv_value part = spirv_read_value(r);
        spirv_require(r, scalar_count(part) <= type->bare->scalar_count - count, "there are too many constituents");
        memcpy(scalars + count, part.scalars, scalar_count(part) * sizeof(nir_value *));
        count += scalar_count(part);
    }
    /* One constituent fills a cooperative matrix. */
    if (type->op == SpvOpTypeCooperativeMatrixKHR && count == 1) {
        for (; count < type->bare->length; count++)
            scalars[count] = scalars[0];
    }
    spirv_define_result(r, scalars, count);
}

static void read_copy(spirv_reader *r)
{
    if (is_next_operand(r, SPIRV_ID_OPAQUE)) {
        spirv_define_loaded(r, spirv_lookup(r, spirv_read_word(r), SPIRV_ID_OPAQUE)->place);
    } else if (is_next_operand(r, SPIRV_ID_POINTER)) {
        spirv_define_pointer(r, spirv_read_pointer(r));
    } else {
        spirv_value value = spirv_read_value(r);
        spirv_define_result(r, value.scalars, scalar_count(value));
    }
}

static void read_shuffle(spirv_reader *r)
{
    spirv_value first = read_any_vector(r);
    spirv_value second = read_any_vector(r);
    nir_value *components[NIR_MAX_COMPONENTS];
    uint32_t count = spirv_operands_left(r);
    spirv_require(r, count <= NIR_MAX_COMPONENTS, "there are too many components");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = spirv_read_word(r);
        if (index == UNDEFINED_COMPONENT)
            index = 0;
        spirv_require(r, index < scalar_count(first) + scalar_count(second), "there is no such component");
        components[i] =
            index < scalar_count(first) ? first.scalars[index] : second.scalars[index - scalar_count(first)];
    }
    spirv_define_result(r, components, count);
}

static nir_value *select_if_index(spirv_reader *r, nir_value *index, uint32_t wanted, nir_value *chosen,
                                  nir_value *other)
{
    nir_value *is_chosen = nir_ieq(&r->b, index, nir_imm_int(&r->b, wanted));
    return spirv_alu(r, NIR_OP_SELECT, (nir_value *[]){is_chosen, chosen, other}, 0);
}

static void read_dynamic_extract(spirv_reader *r)
{
    spirv_value vector = read_any_vector(r);
    nir_value *index = spirv_index_of(r, spirv_read_word(r));
    nir_value *component = vector.scalars[0];
    for (uint32_t i = 1; i < scalar_count(vector); i++)
        component = select_if_index(r, index, i, vector.scalars[i], component);
    spirv_define_result(r, &component, 1);
}

static void read_dynamic_insert(spirv_reader *r)
{
    spirv_value vector = read_any_vector(r);
    nir_value *component = spirv_read_value(r).scalars[0];
    nir_value *index = spirv_index_of(r, spirv_read_word(r));
    nir_value *components[NIR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < scalar_count(vector); i++)
        components[i] = select_if_index(r, index, i, component, vector.scalars[i]);
    spirv_define_result(r, components, scalar_count(vector));
}

/* Since 1.4 one condition may choose between composites. */
static void read_select(spirv_reader *r)
{
    spirv_value condition = spirv_read_value(r);
    spirv_value chosen = spirv_read_value(r);
    spirv_value other = spirv_read_value(r);
    uint32_t count = scalar_count(chosen);
    bool is_single = scalar_count(condition) == 1;
    spirv_require(r, scalar_count(other) == count && (is_single || scalar_count(condition) == count),
                  "the operands differ in size");
    nir_value **scalars = spirv_new_scalars(r, chosen.type);
    for (uint32_t i = 0; i < count; i++) {
        nir_value *sources[] = {condition.scalars[is_single ? 0 : i], chosen.scalars[i], other.scalars[i]};
        scalars[i] = spirv_alu(r, NIR_OP_SELECT, sources, 0);
    }
    spirv_define_result(r, scalars, count);
}

const spirv_opcode spirv_composite_opcodes[] = {
    SPIRV_ROW(CompositeExtract, read_extract, SPIRV_FOLDS),
    SPIRV_ROW(CompositeInsert, read_insert, SPIRV_FOLDS),
    SPIRV_ROW(CompositeConstruct, read_construct, SPIRV_COMPUTES),
    SPIRV_ROW(CopyObject, read_copy, SPIRV_COMPUTES),
    SPIRV_ROW(CopyLogical, read_copy, SPIRV_COMPUTES),
    SPIRV_ROW(VectorShuffle, read_shuffle, SPIRV_FOLDS),
    SPIRV_ROW(VectorExtractDynamic, read_dynamic_extract, SPIRV_COMPUTES),
    SPIRV_ROW(VectorInsertDynamic, read_dynamic_insert, SPIRV_COMPUTES),
    SPIRV_ROW(Select, read_select, SPIRV_FOLDS),
    {0},
};
