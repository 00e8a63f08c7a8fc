/* Constants and specialisation constants (3.49.7). The second kind get their values at once, and then are the first. */
#include "compiler/spirv/reader.h"

uint32_t spirv_constant_integer(spirv_reader *r, uint32_t id)
{
    const spirv_id *entry = spirv_lookup(r, id, SPIRV_ID_CONSTANT);
    if (entry->type->op != SpvOpTypeInt)
        spirv_fail(r, "%%%u is not an integer", id);
    return MIN(entry->constant[0], UINT32_MAX);
}

static uint64_t *new_constant(spirv_reader *r)
{
    const spirv_type *type = r->instruction.result_type;
    spirv_require(r, spirv_is_data(type), "no constant can have this type");
    spirv_spend(r, type->bare->scalar_count);
    return ARENA_NEW_ARRAY(r->pool, uint64_t, type->bare->scalar_count);
}

static void define_constant(spirv_reader *r, const uint64_t *scalars)
{
    const spirv_instruction *instruction = &r->instruction;
    spirv_id *entry = spirv_define(r, instruction->result_id, SPIRV_ID_CONSTANT);
    entry->type = instruction->result_type;
    entry->constant = scalars;
    if (spirv_decoration(r, instruction->result_id, SPIRV_NO_MEMBER, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize) {
        const shader_type *type = entry->type->bare;
        spirv_require(r, type->rows == 3 && type_bits(type) == 32, "WorkgroupSize must be three 32-bit integers");
        r->workgroup_size = scalars;
    }
}

/* The row's `detail` says whether the constant can be specialised. If an id is given twice, the last counts. */
static void specialize(spirv_reader *r, uint64_t *scalar)
{
    const spirv_request *request = r->request;
    uint32_t id;
    if (!r->instruction.row->detail ||
        !spirv_find_decoration(r, r->instruction.result_id, SPIRV_NO_MEMBER, SpvDecorationSpecId, &id))
        return;
    const shader_type *type = r->instruction.result_type->bare;
    for (uint32_t i = 0; i < request->constant_count; i++) {
        if (request->constant_ids[i] != id)
            continue;
        r->is_constant_known[i] = true;
        *scalar = type->base == TYPE_BOOL ? request->constant_values[i] != 0 : request->constant_values[i];
    }
}

void spirv_check_requested_constants(spirv_reader *r)
{
    for (uint32_t i = 0; i < r->request->constant_count; i++) {
        if (r->is_constant_known[i])
            continue;
        r->status = SPIRV_NO_SUCH_CONSTANT;
        spirv_fail(r, "the module has no specialization constant %u", r->request->constant_ids[i]);
    }
}

static void read_boolean(spirv_reader *r)
{
    spirv_require(r, r->instruction.result_type->op == SpvOpTypeBool, "the type is not a boolean");
    uint64_t *scalar = new_constant(r);
    *scalar = r->instruction.row->second_detail;
    specialize(r, scalar);
    define_constant(r, scalar);
}

static void read_number(spirv_reader *r)
{
    const spirv_type *type = r->instruction.result_type;
    spirv_require(r, type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat, "the type is not a number");
    uint64_t *scalar = new_constant(r);
    *scalar = spirv_read_word(r);
    if (type_bits(type->bare) == 64)
        *scalar |= (uint64_t)spirv_read_word(r) << 32;
    specialize(r, scalar);
    *scalar &= low_bits(type_bits(type->bare));
    define_constant(r, scalar);
}

/* One constituent fills a cooperative matrix. */
static void read_composite(spirv_reader *r)
{
    const spirv_type *type = r->instruction.result_type;
    uint64_t *scalars = new_constant(r);
    uint64_t *next = scalars;
    uint32_t count = spirv_part_count(type);
    uint32_t given = type->op == SpvOpTypeCooperativeMatrixKHR ? 1 : count;
    spirv_require(r, count && given == spirv_operands_left(r), "the number of constituents is wrong");
    const spirv_id *part = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (i < given)
            part = spirv_lookup(r, spirv_read_word(r), SPIRV_ID_CONSTANT);
        spirv_require(r, part->type->bare == spirv_part_type(r, type, i)->bare, "a constituent has the wrong type");
        memcpy(next, part->constant, part->type->bare->scalar_count * sizeof(*next));
        next += part->type->bare->scalar_count;
    }
    define_constant(r, scalars);
}

/* What is undefined is zero too, so that pixels never vary. */
static void read_zero(spirv_reader *r)
{
    define_constant(r, new_constant(r));
}

/* The operation is built as it would be in a function, and the builder folds it. */
static void read_operation(spirv_reader *r)
{
    spirv_instruction *instruction = &r->instruction;
    instruction->op = spirv_read_word(r);
    instruction->row = spirv_find_opcode(r, instruction->op, SPIRV_IN_SPEC_CONSTANT);
    instruction->row->read(r);

    spirv_value value = spirv_value_of(r, instruction->result_id);
    uint64_t *scalars = new_constant(r);
    for (uint32_t i = 0; i < value.type->bare->scalar_count; i++) {
        spirv_require(r, nir_is_constant(value.scalars[i]), "the result is not a constant");
        scalars[i] = nir_constant_uint(value.scalars[i]);
    }
    spirv_entry(r, instruction->result_id)->kind = SPIRV_ID_UNDEFINED;
    define_constant(r, scalars);
}

const spirv_opcode spirv_constant_opcodes[] = {
    SPIRV_ROW(Undef, read_zero, SPIRV_DECLARES | SPIRV_IN_BLOCK),
    SPIRV_ROW(ConstantNull, read_zero, SPIRV_DECLARES),
    SPIRV_ROW(ConstantTrue, read_boolean, SPIRV_DECLARES, .second_detail = true),
    SPIRV_ROW(ConstantFalse, read_boolean, SPIRV_DECLARES),
    SPIRV_ROW(Constant, read_number, SPIRV_DECLARES),
    SPIRV_ROW(ConstantComposite, read_composite, SPIRV_DECLARES),
    SPIRV_ROW(SpecConstantTrue, read_boolean, SPIRV_DECLARES, .detail = true, .second_detail = true),
    SPIRV_ROW(SpecConstantFalse, read_boolean, SPIRV_DECLARES, .detail = true),
    SPIRV_ROW(SpecConstant, read_number, SPIRV_DECLARES, .detail = true),
    SPIRV_ROW(SpecConstantComposite, read_composite, SPIRV_DECLARES),
    SPIRV_ROW(SpecConstantOp, read_operation, SPIRV_DECLARES),
    {0},
};
