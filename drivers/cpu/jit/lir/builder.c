#include "drivers/cpu/jit/lir/builder.h"

lir_ref lir_build(lir_builder *b, lir_instr instr, const lir_ref *sources)
{
    const lir_op_info *info = &lir_ops[instr.op];
    if (!instr.source_count)
        instr.source_count = info->source_count;
    if (!instr.result_count)
        instr.result_count = info->result == 's' || info->result == 'v';
    instr.is_vector |= info->result == 'v';
    return lir_append(b->function, instr, sources);
}

bool lir_is_constant(const lir_builder *b, lir_ref value, uint32_t bits)
{
    const lir_instr *instr = lir_at(b->function, value);
    return instr->op == LIR_CONSTANT && (uint32_t)instr->immediate == bits;
}

lir_ref lir_constant(lir_builder *b, uint32_t bits, bool is_vector)
{
    const uint32_t golden_ratio = 0x9e3779b1;
    lir_ref *recent = &b->constants[is_vector][bits * golden_ratio >> (32 - floor_log2(ARRAY_SIZE(b->constants[0])))];
    if (!lir_is_constant(b, *recent, bits)) {
        lir_instr constant = {
            .op = LIR_CONSTANT, .is_vector = is_vector, .result_count = 1, .immediate = (int32_t)bits};
        *recent = lir_append(b->function, constant, NULL);
    }
    return *recent;
}

lir_ref lir_splat(lir_builder *b, uint32_t bits)
{
    return lir_constant(b, bits, true);
}

lir_ref lir_splat_float(lir_builder *b, float value)
{
    return lir_splat(b, float_to_bits(value));
}

lir_ref lir_unary(lir_builder *b, lir_op op, lir_ref source, int32_t immediate)
{
    return lir_build(b, (lir_instr){.op = op, .immediate = immediate}, &source);
}

lir_ref lir_binary(lir_builder *b, lir_op op, lir_ref left, lir_ref right)
{
    return lir_build(b, (lir_instr){.op = op}, (lir_ref[]){left, right});
}

lir_ref lir_with_constant(lir_builder *b, lir_op op, lir_ref left, uint32_t right)
{
    return lir_binary(b, op, left, lir_splat(b, right));
}

/* If the value is another with these bits flipped, returns that one; else LIR_NONE. */
static lir_ref before_flip(const lir_builder *b, lir_ref value, uint32_t bits)
{
    const lir_instr *instr = lir_at(b->function, value);
    if (instr->op != LIR_XOR || !lir_is_constant(b, lir_sources(b->function, instr)[1], bits))
        return LIR_NONE;
    return lir_sources(b->function, instr)[0];
}

lir_ref lir_not(lir_builder *b, lir_ref value)
{
    const lir_instr *instr = lir_at(b->function, value);
    if (instr->op == LIR_CONSTANT)
        return lir_splat(b, ~(uint32_t)instr->immediate);
    lir_ref original = before_flip(b, value, LIR_TRUE);
    return original ? original : lir_with_constant(b, LIR_XOR, value, LIR_TRUE);
}

lir_ref lir_and(lir_builder *b, lir_ref left, lir_ref right)
{
    if (lir_is_constant(b, left, 0) || lir_is_constant(b, right, LIR_TRUE))
        return left;
    if (lir_is_constant(b, right, 0) || lir_is_constant(b, left, LIR_TRUE))
        return right;

    lir_ref left_inverse = before_flip(b, left, LIR_TRUE);
    lir_ref right_inverse = before_flip(b, right, LIR_TRUE);
    if (left_inverse && right_inverse)
        return lir_not(b, lir_binary(b, LIR_OR, left_inverse, right_inverse));
    if (left_inverse)
        return lir_binary(b, LIR_AND_NOT, left_inverse, right);
    if (right_inverse)
        return lir_binary(b, LIR_AND_NOT, right_inverse, left);
    return lir_binary(b, LIR_AND, left, right);
}

lir_ref lir_or(lir_builder *b, lir_ref left, lir_ref right)
{
    if (lir_is_constant(b, left, LIR_TRUE) || lir_is_constant(b, right, 0))
        return left;
    if (lir_is_constant(b, right, LIR_TRUE) || lir_is_constant(b, left, 0))
        return right;
    if (before_flip(b, left, LIR_TRUE) || before_flip(b, right, LIR_TRUE)) {
        lir_ref left_inverse = lir_not(b, left);
        return lir_not(b, lir_and(b, left_inverse, lir_not(b, right)));
    }
    return lir_binary(b, LIR_OR, left, right);
}

lir_ref lir_select(lir_builder *b, lir_ref condition, lir_ref if_true, lir_ref if_false)
{
    if (if_true == if_false || lir_is_constant(b, condition, LIR_TRUE))
        return if_true;
    if (lir_is_constant(b, condition, 0))
        return if_false;
    if (lir_is_constant(b, if_false, 0))
        return lir_and(b, condition, if_true);
    if (lir_is_constant(b, if_true, 0))
        return lir_and(b, lir_not(b, condition), if_false);
    if (lir_is_constant(b, if_true, LIR_TRUE))
        return lir_or(b, condition, if_false);

    lir_ref inverse = before_flip(b, condition, LIR_TRUE);
    if (inverse)
        return lir_build(b, (lir_instr){.op = LIR_SELECT}, (lir_ref[]){inverse, if_false, if_true});
    return lir_build(b, (lir_instr){.op = LIR_SELECT}, (lir_ref[]){condition, if_true, if_false});
}

lir_ref lir_ffma(lir_builder *b, lir_ref left, lir_ref right, lir_ref addend)
{
    static const lir_negation effects[] = {LIR_NEGATE_PRODUCT, LIR_NEGATE_PRODUCT, LIR_NEGATE_ADDEND};
    lir_ref sources[] = {left, right, addend};
    lir_instr instr = {.op = LIR_FFMA};
    for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
        lir_ref positive = before_flip(b, sources[i], LIR_SIGN_BIT);
        if (positive) {
            sources[i] = positive;
            instr.immediate ^= (int32_t)effects[i];
        }
    }
    return lir_build(b, instr, sources);
}

lir_ref lir_scalar(lir_builder *b, lir_op op, unsigned size, lir_ref left, lir_ref right)
{
    bool swaps = (lir_ops[op].flags & LIR_COMMUTES) && lir_at(b->function, left)->op == LIR_CONSTANT;
    return lir_build(b, (lir_instr){.op = op, .size = size}, (lir_ref[]){swaps ? right : left, swaps ? left : right});
}

lir_ref lir_scalar_select(lir_builder *b, lir_comparison comparison, lir_ref if_true, lir_ref if_false)
{
    return lir_build(b, (lir_instr){.op = LIR_S_SELECT, .size = comparison.size, .condition = comparison.condition},
                     (lir_ref[]){comparison.left, comparison.right, if_true, if_false});
}

lir_ref lir_scalar_boolean(lir_builder *b, lir_comparison comparison)
{
    lir_ref if_true = lir_constant(b, LIR_TRUE, false);
    return lir_scalar_select(b, comparison, if_true, lir_constant(b, 0, false));
}

lir_comparison lir_test(lir_builder *b, lir_ref boolean)
{
    lir_instr instr = *lir_at(b->function, boolean);
    if (instr.is_vector) {
        lir_ref inverse = before_flip(b, boolean, LIR_TRUE);
        lir_ref lanes = lir_unary(b, LIR_SIGN_BITS, inverse ? inverse : boolean, 0);
        return (lir_comparison){LIR_NOT_EQUAL, 4, lanes, lir_constant(b, inverse ? low_bits(LIR_LANES) : 0, false)};
    }

    const lir_ref *sources = lir_sources(b->function, &instr);
    if (instr.op == LIR_S_SELECT && lir_is_constant(b, sources[2], LIR_TRUE) && lir_is_constant(b, sources[3], 0))
        return (lir_comparison){instr.condition, instr.size, sources[0], sources[1]};
    return (lir_comparison){LIR_NOT_EQUAL, 4, boolean, lir_constant(b, 0, false)};
}
