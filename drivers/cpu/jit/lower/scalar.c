/* Integer arithmetic that is equal in all lanes. divergence.c lists the opcodes that come here. */
#include "drivers/cpu/jit/lower/lowering.h"

static const uint8_t direct_ops[NIR_OP_COUNT] = {
    [NIR_OP_IADD] = LIR_S_ADD, [NIR_OP_ISUB] = LIR_S_SUB, [NIR_OP_IMUL] = LIR_S_MUL,
    [NIR_OP_IAND] = LIR_S_AND, [NIR_OP_IOR] = LIR_S_OR,   [NIR_OP_IXOR] = LIR_S_XOR,
    [NIR_OP_ISHL] = LIR_S_SHL, [NIR_OP_USHR] = LIR_S_SHR, [NIR_OP_ISHR] = LIR_S_SAR,
};

/* A minimum or a maximum takes its first source where the condition holds. */
static const uint8_t conditions[NIR_OP_COUNT] = {
    [NIR_OP_IEQ] = LIR_EQUAL,  [NIR_OP_INE] = LIR_NOT_EQUAL,  [NIR_OP_ILT] = LIR_LESS,  [NIR_OP_IGE] = LIR_NOT_LESS,
    [NIR_OP_ULT] = LIR_BELOW,  [NIR_OP_UGE] = LIR_NOT_BELOW,  [NIR_OP_IMIN] = LIR_LESS, [NIR_OP_IMAX] = LIR_NOT_LESS,
    [NIR_OP_UMIN] = LIR_BELOW, [NIR_OP_UMAX] = LIR_NOT_BELOW,
};

static unsigned size_of(const nir_value *value)
{
    return value->bits == 64 ? 8 : 4;
}

static lir_ref resize(lowering *l, const nir_instr *instr, lir_ref value)
{
    if (instr->results[0].bits <= instr->sources[0]->bits)
        return value;
    if (instr->op == NIR_OP_I2I)
        return lir_unary(&l->b, LIR_S_EXTEND, value, 0);
    lir_ref half = lir_constant(&l->b, 32, false);
    return lir_scalar(&l->b, LIR_S_SHR, 8, lir_scalar(&l->b, LIR_S_SHL, 8, value, half), half);
}

static lir_ref lower_unary(lowering *l, const nir_instr *instr)
{
    lir_builder *b = &l->b;
    lir_ref value = as_scalar(l, instr->sources[0]);
    unsigned size = size_of(&instr->results[0]);
    switch (instr->op) {
    case NIR_OP_INEG:
        return lir_scalar(b, LIR_S_SUB, size, lir_constant(b, 0, false), value);
    case NIR_OP_INOT:
        if (instr->results[0].bits == 1)
            return lir_scalar_boolean(b, lir_negate(lir_test(b, value)));
        return lir_scalar(b, LIR_S_XOR, size, value, lir_constant(b, LIR_TRUE, false));
    case NIR_OP_B2I:
        return lir_scalar(b, LIR_S_AND, size, value, lir_constant(b, 1, false));
    case NIR_OP_I2I:
    case NIR_OP_U2U:
        return resize(l, instr, value);
    default:
        fail_on_instr(l, instr);
    }
}

static lir_ref lower_select(lowering *l, const nir_instr *instr)
{
    lir_comparison test = lir_test(&l->b, as_scalar(l, instr->sources[0]));
    lir_ref if_true = as_scalar(l, instr->sources[1]);
    return lir_scalar_select(&l->b, test, if_true, as_scalar(l, instr->sources[2]));
}

lir_ref lower_scalar_arithmetic(lowering *l, const nir_instr *instr)
{
    if (instr->source_count == 1)
        return lower_unary(l, instr);
    if (instr->op == NIR_OP_SELECT)
        return lower_select(l, instr);

    lir_ref left = as_scalar(l, instr->sources[0]);
    lir_ref right = as_scalar(l, instr->sources[1]);
    unsigned size = size_of(instr->sources[0]);
    if (direct_ops[instr->op])
        return lir_scalar(&l->b, direct_ops[instr->op], size, left, right);
    if (instr->op != NIR_OP_IEQ && conditions[instr->op] == LIR_EQUAL)
        fail_on_instr(l, instr);

    lir_comparison comparison = {conditions[instr->op], size, left, right};
    if (instr->results[0].bits == 1)
        return lir_scalar_boolean(&l->b, comparison);
    return lir_scalar_select(&l->b, comparison, left, right);
}
