/*
 * Arithmetic in vector registers. Values of 8 and 16 bits are widened by the kind that the opcode gives them, computed
 * in 32 bits, and narrowed again.
 */
#include "drivers/cpu/jit/lower/lowering.h"

#define TWO_TO_THE_31 0x1p31f
#define TWO_TO_THE_32 0x1p32f

static const direct_op direct_ops[NIR_OP_COUNT] = {
    [NIR_OP_FADD] = {.op = LIR_FADD},
    [NIR_OP_FSUB] = {.op = LIR_FSUB},
    [NIR_OP_FMUL] = {.op = LIR_FMUL},
    [NIR_OP_FDIV] = {.op = LIR_FDIV},
    [NIR_OP_FMIN] = {.op = LIR_FMIN},
    [NIR_OP_FMAX] = {.op = LIR_FMAX},
    [NIR_OP_FFLOOR] = {LIR_FROUND, LIR_ROUND_DOWN},
    [NIR_OP_FCEIL] = {LIR_FROUND, LIR_ROUND_UP},
    [NIR_OP_FTRUNC] = {LIR_FROUND, LIR_ROUND_TO_ZERO},
    [NIR_OP_FROUND_EVEN] = {LIR_FROUND, LIR_ROUND_EVEN},
    [NIR_OP_FSQRT] = {.op = LIR_FSQRT},
    [NIR_OP_FLT] = {.op = LIR_FLT},
    [NIR_OP_FGE] = {.op = LIR_FGE},
    [NIR_OP_FEQ] = {.op = LIR_FEQ},
    [NIR_OP_FNE] = {.op = LIR_FNE},
    [NIR_OP_I2F] = {.op = LIR_I2F},
    [NIR_OP_IADD] = {.op = LIR_IADD},
    [NIR_OP_ISUB] = {.op = LIR_ISUB},
    [NIR_OP_IMUL] = {.op = LIR_IMUL},
    [NIR_OP_IABS] = {.op = LIR_IABS},
    [NIR_OP_IMIN] = {.op = LIR_IMIN},
    [NIR_OP_IMAX] = {.op = LIR_IMAX},
    [NIR_OP_UMIN] = {.op = LIR_UMIN},
    [NIR_OP_UMAX] = {.op = LIR_UMAX},
    [NIR_OP_IEQ] = {.op = LIR_IEQ},
    [NIR_OP_IXOR] = {.op = LIR_XOR},
    [NIR_OP_IADD_2X16] = {.op = LIR_IADD_2X16},
    [NIR_OP_ISUB_2X16] = {.op = LIR_ISUB_2X16},
    [NIR_OP_IMUL_2X16] = {.op = LIR_IMUL_2X16},
    [NIR_OP_UMUL_HIGH_2X16] = {.op = LIR_UMUL_HIGH_2X16},
    [NIR_OP_IMUL_ROUND_2X16] = {.op = LIR_IMUL_ROUND_2X16},
    [NIR_OP_UADD_SAT_4X8] = {.op = LIR_UADD_SAT_4X8},
    [NIR_OP_USUB_SAT_4X8] = {.op = LIR_USUB_SAT_4X8},
};

static bool is_narrow(unsigned bits)
{
    return bits == 8 || bits == 16;
}

static lir_ref widen(lir_builder *b, lir_ref value, nir_operand_kind kind, unsigned bits)
{
    if (kind == NIR_OPERAND_FLOAT)
        return lir_unary(b, LIR_HALF_TO_FLOAT, value, 0);
    if (kind == NIR_OPERAND_SIGNED)
        return lir_with_constant(b, LIR_SAR, lir_with_constant(b, LIR_SHL, value, 32 - bits), 32 - bits);
    return value;
}

static lir_ref narrow(lir_builder *b, lir_ref value, nir_operand_kind kind, unsigned bits)
{
    if (kind == NIR_OPERAND_FLOAT)
        return lir_unary(b, LIR_FLOAT_TO_HALF, value, 0);
    return lir_with_constant(b, LIR_AND, value, low_bits(bits));
}

static bool find_constant(const lir_builder *b, lir_ref value, int32_t *constant)
{
    const lir_instr *instr = lir_at(b->function, value);
    *constant = instr->immediate;
    return instr->op == LIR_CONSTANT;
}

static lir_ref signed_less(lir_builder *b, lir_ref left, lir_ref right)
{
    return lir_binary(b, LIR_IGT, right, left);
}

static lir_ref signed_not_less(lir_builder *b, lir_ref left, lir_ref right)
{
    int32_t constant;
    if (find_constant(b, right, &constant) && constant != INT32_MIN)
        return lir_with_constant(b, LIR_IGT, left, (uint32_t)(constant - 1));
    return lir_not(b, signed_less(b, left, right));
}

static lir_ref unsigned_not_less(lir_builder *b, lir_ref left, lir_ref right)
{
    return lir_binary(b, LIR_IEQ, lir_binary(b, LIR_UMAX, left, right), left);
}

static lir_ref unsigned_less(lir_builder *b, lir_ref left, lir_ref right)
{
    int32_t constant;
    if (find_constant(b, right, &constant) && constant != 0)
        return lir_binary(b, LIR_IEQ, lir_with_constant(b, LIR_UMIN, left, (uint32_t)constant - 1), left);
    return lir_not(b, unsigned_not_less(b, left, right));
}

static lir_ref shift(lir_builder *b, lir_op op, lir_ref value, lir_ref count, unsigned bits)
{
    int32_t constant;
    if (find_constant(b, count, &constant))
        return lir_with_constant(b, op, value, (uint32_t)constant % bits);
    return lir_binary(b, op, value, lir_with_constant(b, LIR_AND, count, bits - 1));
}

static lir_ref remainder_of(lir_builder *b, lir_ref dividend, lir_ref divisor, lir_ref quotient)
{
    return lir_binary(b, LIR_ISUB, dividend, lir_binary(b, LIR_IMUL, quotient, divisor));
}

/* Half the dividend is a signed integer, and twice its quotient is at most one too small. */
static lir_ref divide_unsigned(lir_builder *b, lir_ref dividend, lir_ref divisor)
{
    lir_ref half = lir_binary(b, LIR_IDIV, lir_with_constant(b, LIR_SHR, dividend, 1), divisor);
    lir_ref is_huge = lir_with_constant(b, LIR_SAR, divisor, 31);
    lir_ref estimate = lir_binary(b, LIR_AND_NOT, is_huge, lir_binary(b, LIR_IADD, half, half));
    lir_ref is_too_small = unsigned_not_less(b, remainder_of(b, dividend, divisor, estimate), divisor);
    return lir_binary(b, LIR_ISUB, estimate, is_too_small);
}

static lir_ref divide(lir_builder *b, nir_op op, lir_ref dividend, lir_ref divisor)
{
    bool is_signed = op == NIR_OP_IDIV || op == NIR_OP_IREM;
    lir_ref quotient = is_signed ? lir_binary(b, LIR_IDIV, dividend, divisor) : divide_unsigned(b, dividend, divisor);
    if (op == NIR_OP_IREM || op == NIR_OP_UREM)
        return remainder_of(b, dividend, divisor, quotient);
    int32_t constant;
    if (find_constant(b, divisor, &constant) && constant != 0)
        return quotient;
    return lir_or(b, quotient, lir_with_constant(b, LIR_IEQ, divisor, 0));
}

static lir_ref float_to_signed(lir_builder *b, lir_op op, lir_ref value, unsigned bits)
{
    lir_ref whole = lir_unary(b, op, value, 0);
    if (bits == 32)
        return whole;
    lir_ref lowest = lir_splat(b, -BIT(bits - 1));
    lir_ref is_too_large = lir_with_constant(b, LIR_IGT, whole, low_bits(bits - 1));
    return lir_select(b, is_too_large, lowest, lir_binary(b, LIR_IMAX, whole, lowest));
}

static lir_ref float_to_unsigned(lir_builder *b, lir_ref value, unsigned bits)
{
    lir_ref positive = lir_with_constant(b, LIR_FMAX, value, 0);
    if (bits < 32)
        return lir_unary(b, LIR_F2I, lir_with_constant(b, LIR_FMIN, positive, float_to_bits(low_bits(bits))), 0);

    /* From 2^31 on, the signed conversion gives just the highest bit, and the rest is converted apart. */
    lir_ref low = lir_unary(b, LIR_F2I, positive, 0);
    lir_ref rest = lir_unary(b, LIR_F2I, lir_with_constant(b, LIR_FSUB, positive, float_to_bits(TWO_TO_THE_31)), 0);
    lir_ref whole = lir_or(b, low, lir_and(b, rest, lir_with_constant(b, LIR_SAR, low, 31)));
    return lir_or(b, whole, lir_with_constant(b, LIR_FGE, positive, float_to_bits(TWO_TO_THE_32)));
}

/* Whether the highest bit is known to be clear, as it is in any unpacked field. */
static bool is_small(const lir_builder *b, lir_ref value)
{
    const lir_instr *instr = lir_at(b->function, value);
    if (instr->op == LIR_LOAD_LANES || instr->op == LIR_LOAD_QUADS || instr->op == LIR_GATHER)
        return instr->size < 4;
    if (instr->op == LIR_PERMUTE_BYTES)
        return instr->immediate < 0;

    int32_t constant;
    bool limits = instr->op == LIR_AND || instr->op == LIR_UMIN || instr->op == LIR_SHR;
    return limits && find_constant(b, lir_sources(b->function, instr)[1], &constant) && constant > 0;
}

/* Both halves convert exactly, so the sum is rounded once. */
static lir_ref unsigned_to_float(lir_builder *b, lir_ref value)
{
    if (is_small(b, value))
        return lir_unary(b, LIR_I2F, value, 0);
    lir_ref high = lir_unary(b, LIR_I2F, lir_with_constant(b, LIR_SHR, value, 16), 0);
    lir_ref low = lir_unary(b, LIR_I2F, lir_with_constant(b, LIR_AND, value, UINT16_MAX), 0);
    return lir_ffma(b, high, lir_splat_float(b, 0x1p16f), low);
}

static lir_ref float_sign(lir_builder *b, lir_ref value)
{
    lir_ref zero = lir_splat(b, 0);
    lir_ref plus = lir_with_constant(b, LIR_AND, lir_binary(b, LIR_FLT, zero, value), float_to_bits(1));
    return lir_or(b, plus, lir_with_constant(b, LIR_AND, lir_binary(b, LIR_FLT, value, zero), float_to_bits(-1)));
}

static lir_ref expand_unary(lowering *l, const nir_instr *instr, lir_ref value)
{
    lir_builder *b = &l->b;
    unsigned result_bits = instr->results[0].bits;
    switch (instr->op) {
    case NIR_OP_FSAT:
        return lir_with_constant(b, LIR_FMIN, lir_with_constant(b, LIR_FMAX, value, 0), float_to_bits(1));
    case NIR_OP_FSIGN:
        return float_sign(b, value);
    case NIR_OP_FFRACT:
        return lir_binary(b, LIR_FSUB, value, lir_unary(b, LIR_FROUND, value, LIR_ROUND_DOWN));
    case NIR_OP_FRSQ:
        value = lir_unary(b, LIR_FSQRT, value, 0);
        return lir_binary(b, LIR_FDIV, lir_splat_float(b, 1), value);
    case NIR_OP_INEG:
        return lir_binary(b, LIR_ISUB, lir_splat(b, 0), value);
    case NIR_OP_ISIGN:
        return lir_with_constant(b, LIR_IMIN, lir_with_constant(b, LIR_IMAX, value, LIR_TRUE), 1);
    case NIR_OP_INOT:
        return lir_not(b, value);
    case NIR_OP_F2I:
        return float_to_signed(b, LIR_F2I, value, result_bits);
    case NIR_OP_F2I_ROUND:
        return float_to_signed(b, LIR_F2I_ROUND, value, result_bits);
    case NIR_OP_F2U:
        return float_to_unsigned(b, value, result_bits);
    case NIR_OP_U2F:
        return unsigned_to_float(b, value);
    case NIR_OP_F2F:
        /* To its own size, a conversion still flushes a denormal. */
        return result_bits == instr->sources[0]->bits ? lir_with_constant(b, LIR_FMUL, value, float_to_bits(1)) : value;
    case NIR_OP_I2I:
    case NIR_OP_U2U:
        return value;
    case NIR_OP_B2F:
        return lir_and(b, value, lir_splat_float(b, 1));
    case NIR_OP_B2I:
        return lir_and(b, value, lir_splat(b, 1));
    case NIR_OP_DDX:
    case NIR_OP_DDY: {
        /* Lanes 1, 1, 3, 3 less 0, 0, 2, 2; or 2, 3, 2, 3 less 0, 1, 0, 1. */
        lir_ref far = lir_unary(b, LIR_QUAD_SWIZZLE, value, instr->op == NIR_OP_DDX ? 0xf5 : 0xee);
        lir_ref near = lir_unary(b, LIR_QUAD_SWIZZLE, value, instr->op == NIR_OP_DDX ? 0xa0 : 0x44);
        return lir_binary(b, LIR_FSUB, far, near);
    }
    case NIR_OP_DDX_COARSE:
    case NIR_OP_DDY_COARSE: {
        /* Lane 1, or lane 2, less lane 0. */
        lir_ref far = lir_unary(b, LIR_QUAD_SWIZZLE, value, instr->op == NIR_OP_DDX_COARSE ? 0x55 : 0xaa);
        return lir_binary(b, LIR_FSUB, far, lir_unary(b, LIR_QUAD_SWIZZLE, value, 0));
    }
    default:
        fail_on_instr(l, instr);
    }
}

static lir_ref expand_binary(lowering *l, const nir_instr *instr, lir_ref left, lir_ref right)
{
    lir_builder *b = &l->b;
    int32_t pattern;
    switch (instr->op) {
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
    case NIR_OP_IREM:
    case NIR_OP_UREM:
        return divide(b, instr->op, left, right);
    case NIR_OP_ISHL:
        return shift(b, LIR_SHL, left, right, instr->results[0].bits);
    case NIR_OP_ISHR:
        return shift(b, LIR_SAR, left, right, instr->results[0].bits);
    case NIR_OP_USHR:
        return shift(b, LIR_SHR, left, right, instr->results[0].bits);
    case NIR_OP_ILT:
        return signed_less(b, left, right);
    case NIR_OP_IGE:
        return signed_not_less(b, left, right);
    case NIR_OP_ULT:
        return unsigned_less(b, left, right);
    case NIR_OP_UGE:
        return unsigned_not_less(b, left, right);
    case NIR_OP_INE:
        return lir_not(b, lir_binary(b, LIR_IEQ, left, right));
    case NIR_OP_IAND:
        return lir_and(b, left, right);
    case NIR_OP_IOR:
        return lir_or(b, left, right);
    case NIR_OP_PERMUTE_BYTES:
        if (!find_constant(b, right, &pattern))
            fail_on_instr(l, instr);
        return lir_unary(b, LIR_PERMUTE_BYTES, left, pattern);
    default:
        fail_on_instr(l, instr);
    }
}

static lir_ref compute_wide(lowering *l, const nir_instr *instr, const lir_ref *sources)
{
    direct_op direct = direct_ops[instr->op];
    if (direct.op)
        return lir_build(&l->b, (lir_instr){.op = direct.op, .immediate = direct.immediate}, sources);
    if (instr->op == NIR_OP_FFMA)
        return lir_ffma(&l->b, sources[0], sources[1], sources[2]);
    if (instr->op == NIR_OP_SELECT)
        return lir_select(&l->b, sources[0], sources[1], sources[2]);
    if (instr->source_count == 1)
        return expand_unary(l, instr, sources[0]);
    return expand_binary(l, instr, sources[0], sources[1]);
}

lir_ref lower_vector_arithmetic(lowering *l, const nir_instr *instr)
{
    unsigned result_bits = instr->results[0].bits;
    if (instr->op == NIR_OP_FNEG)
        return lir_with_constant(&l->b, LIR_XOR, as_vector(l, instr->sources[0]), BIT(result_bits - 1));
    if (instr->op == NIR_OP_FABS)
        return lir_with_constant(&l->b, LIR_AND, as_vector(l, instr->sources[0]), low_bits(result_bits - 1));

    /* True is -1. */
    if (instr->op == NIR_OP_IADD && result_bits == 32 && instr->sources[1]->instr->op == NIR_OP_B2I) {
        lir_ref sum = as_vector(l, instr->sources[0]);
        return lir_binary(&l->b, LIR_ISUB, sum, as_vector(l, instr->sources[1]->instr->sources[0]));
    }

    const nir_op_info *info = &nir_op_infos[instr->op];
    lir_ref sources[NIR_MAX_FIXED_SOURCES] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        sources[i] = as_vector(l, instr->sources[i]);
        if (is_narrow(instr->sources[i]->bits))
            sources[i] = widen(&l->b, sources[i], info->sources[i].kind, instr->sources[i]->bits);
    }
    lir_ref result = compute_wide(l, instr, sources);
    return is_narrow(result_bits) ? narrow(&l->b, result, info->result.kind, result_bits) : result;
}
