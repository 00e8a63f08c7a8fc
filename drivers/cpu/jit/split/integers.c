/* 64-bit integers. Only division leaves the 32-bit integer opcodes: it estimates its quotient with doubles. */
#include "drivers/cpu/jit/split/halves.h"

halves halves_constant(nir_builder *b, uint64_t bits)
{
    nir_value *low = nir_imm(b, bits, 32);
    return (halves){low, nir_imm(b, bits >> 32, 32)};
}

halves halves_select(nir_builder *b, nir_value *condition, halves if_true, halves if_false)
{
    nir_value *low = nir_select(b, condition, if_true.low, if_false.low);
    return (halves){low, nir_select(b, condition, if_true.high, if_false.high)};
}

static halves on_each_half(nir_builder *b, nir_op op, halves left, halves right)
{
    nir_value *low = nir_alu(b, op, (nir_value *[]){left.low, right.low}, 0);
    return (halves){low, nir_alu(b, op, (nir_value *[]){left.high, right.high}, 0)};
}

/* All ones where the word's highest bit is set. */
static nir_value *sign_mask(nir_builder *b, nir_value *word)
{
    return nir_ishr(b, word, nir_imm_int(b, 31));
}

static halves add(nir_builder *b, halves left, halves right)
{
    halves sum = on_each_half(b, NIR_OP_IADD, left, right);
    sum.high = nir_iadd(b, sum.high, nir_b2i(b, nir_ult(b, sum.low, left.low), 32));
    return sum;
}

static halves subtract(nir_builder *b, halves left, halves right)
{
    halves difference = on_each_half(b, NIR_OP_ISUB, left, right);
    difference.high = nir_isub(b, difference.high, nir_b2i(b, nir_ult(b, left.low, right.low), 32));
    return difference;
}

/* The mask is all ones or zero. */
static halves negate_where(nir_builder *b, nir_value *mask, halves value)
{
    halves both = {mask, mask};
    return subtract(b, on_each_half(b, NIR_OP_IXOR, value, both), both);
}

static halves absolute(nir_builder *b, halves value)
{
    return negate_where(b, sign_mask(b, value.high), value);
}

static halves multiply(nir_builder *b, halves left, halves right)
{
    nir_value *high = nir_umul_high(b, left.low, right.low);
    high = nir_iadd(b, high, nir_imul(b, left.low, right.high));
    high = nir_iadd(b, high, nir_imul(b, left.high, right.low));
    return (halves){nir_imul(b, left.low, right.low), high};
}

static nir_value *is_equal(nir_builder *b, halves left, halves right)
{
    halves equal = on_each_half(b, NIR_OP_IEQ, left, right);
    return nir_iand(b, equal.low, equal.high);
}

static nir_value *is_less(nir_builder *b, halves left, halves right, bool is_signed)
{
    nir_value *by_high = is_signed ? nir_ilt(b, left.high, right.high) : nir_ult(b, left.high, right.high);
    nir_value *by_low = nir_ult(b, left.low, right.low);
    return nir_ior(b, by_high, nir_iand(b, nir_ieq(b, left.high, right.high), by_low));
}

static halves sign_of(nir_builder *b, halves value)
{
    nir_value *sign = sign_mask(b, value.high);
    nir_value *any_bits = nir_ior(b, value.low, value.high);
    return (halves){nir_ior(b, sign, nir_umin(b, any_bits, nir_imm_int(b, 1))), sign};
}

/* A count wraps at 32, so the bits that cross between the halves move in two steps: by one, and by the inverse. */
static halves shift(nir_builder *b, nir_op op, halves value, nir_value *count)
{
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *one = nir_imm_int(b, 1);
    nir_value *inverse = nir_inot(b, count);
    nir_value *is_far = nir_ine(b, nir_iand(b, count, nir_imm_int(b, 32)), zero);
    if (op == NIR_OP_ISHL) {
        nir_value *crossing = nir_ushr(b, nir_ushr(b, value.low, one), inverse);
        nir_value *low = nir_ishl(b, value.low, count);
        nir_value *high = nir_ior(b, nir_ishl(b, value.high, count), crossing);
        return halves_select(b, is_far, (halves){zero, low}, (halves){low, high});
    }

    nir_value *crossing = nir_ishl(b, nir_ishl(b, value.high, one), inverse);
    nir_value *low = nir_ior(b, nir_ushr(b, value.low, count), crossing);
    nir_value *high = nir_alu(b, op, (nir_value *[]){value.high, count}, 0);
    nir_value *fill = op == NIR_OP_ISHR ? sign_mask(b, value.high) : zero;
    return halves_select(b, is_far, (halves){high, fill}, (halves){low, high});
}

typedef struct division {
    halves quotient;
    halves remainder;
} division;

/*
 * The reciprocal is made smaller than four roundings can make up for, so no estimate is too large. The first leaves a
 * quotient below 2^16, and the second is at most one too small. A divisor of zero leaves the dividend as the remainder.
 */
static division divide_unsigned(nir_builder *b, halves dividend, halves divisor)
{
    halves nearly_one = double_constant(b, 1 - 0x1p-50);
    halves reciprocal = DOUBLE_OP(b, FDIV, nearly_one, double_from_integer(b, divisor, false));
    division result = {halves_constant(b, 0), dividend};
    for (unsigned round = 0; round < 2; round++) {
        halves estimate = DOUBLE_OP(b, FMUL, double_from_integer(b, result.remainder, false), reciprocal);
        halves part = integer_from_double(b, DOUBLE_OP(b, FFLOOR, estimate));
        result.quotient = add(b, result.quotient, part);
        result.remainder = subtract(b, result.remainder, multiply(b, part, divisor));
    }

    nir_value *is_done = is_less(b, result.remainder, divisor, false);
    halves one_more = add(b, result.quotient, halves_constant(b, 1));
    result.quotient = halves_select(b, is_done, result.quotient, one_more);
    result.remainder = halves_select(b, is_done, result.remainder, subtract(b, result.remainder, divisor));
    return result;
}

static division divide_signed(nir_builder *b, halves dividend, halves divisor)
{
    halves magnitude = absolute(b, dividend);
    division result = divide_unsigned(b, magnitude, absolute(b, divisor));
    result.quotient = negate_where(b, sign_mask(b, nir_ixor(b, dividend.high, divisor.high)), result.quotient);
    result.remainder = negate_where(b, sign_mask(b, dividend.high), result.remainder);
    return result;
}

static halves divide(nir_builder *b, nir_op op, halves dividend, halves divisor)
{
    bool is_signed = op == NIR_OP_IDIV || op == NIR_OP_IREM;
    division result = is_signed ? divide_signed(b, dividend, divisor) : divide_unsigned(b, dividend, divisor);
    if (op == NIR_OP_IREM || op == NIR_OP_UREM)
        return result.remainder;
    nir_value *is_by_zero = is_equal(b, divisor, halves_constant(b, 0));
    return halves_select(b, is_by_zero, halves_constant(b, UINT64_MAX), result.quotient);
}

static halves resize(nir_builder *b, nir_op op, halves value, unsigned bits)
{
    if (value.high && bits == 64)
        return value;
    unsigned low_size = MIN(bits, 32);
    nir_value *low = value.low->bits == low_size ? value.low : nir_alu(b, op, &value.low, low_size);
    if (bits < 64)
        return (halves){.low = low};
    return (halves){low, op == NIR_OP_I2I ? sign_mask(b, low) : nir_imm_int(b, 0)};
}

static nir_value *compare(nir_builder *b, nir_op op, halves left, halves right)
{
    switch (op) {
    case NIR_OP_IEQ:
        return is_equal(b, left, right);
    case NIR_OP_INE:
        return nir_inot(b, is_equal(b, left, right));
    case NIR_OP_ILT:
    case NIR_OP_ULT:
        return is_less(b, left, right, op == NIR_OP_ILT);
    case NIR_OP_IGE:
    case NIR_OP_UGE:
        return nir_inot(b, is_less(b, left, right, op == NIR_OP_IGE));
    default:
        return NULL;
    }
}

halves emit_wide_integer_op(nir_builder *b, nir_op op, const halves *sources, unsigned result_bits)
{
    halves left = sources[0];
    halves right = sources[1];
    switch (op) {
    case NIR_OP_IADD:
        return add(b, left, right);
    case NIR_OP_ISUB:
        return subtract(b, left, right);
    case NIR_OP_IMUL:
        return multiply(b, left, right);
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
    case NIR_OP_IREM:
    case NIR_OP_UREM:
        return divide(b, op, left, right);
    case NIR_OP_INEG:
        return subtract(b, halves_constant(b, 0), left);
    case NIR_OP_IABS:
        return absolute(b, left);
    case NIR_OP_ISIGN:
        return sign_of(b, left);
    case NIR_OP_IMIN:
    case NIR_OP_UMIN:
        return halves_select(b, is_less(b, left, right, op == NIR_OP_IMIN), left, right);
    case NIR_OP_IMAX:
    case NIR_OP_UMAX:
        return halves_select(b, is_less(b, left, right, op == NIR_OP_IMAX), right, left);
    case NIR_OP_ISHL:
    case NIR_OP_ISHR:
    case NIR_OP_USHR:
        return shift(b, op, left, right.low);
    case NIR_OP_IAND:
    case NIR_OP_IOR:
    case NIR_OP_IXOR:
    case NIR_OP_INOT:
        return on_each_half(b, op, left, right);
    case NIR_OP_SELECT:
        return halves_select(b, sources[0].low, sources[1], sources[2]);
    case NIR_OP_I2I:
    case NIR_OP_U2U:
    case NIR_OP_B2I:
        return resize(b, op, left, result_bits);
    case NIR_OP_PACK_64:
        return (halves){left.low, right.low};
    case NIR_OP_UNPACK_64_LOW:
        return (halves){.low = left.low};
    case NIR_OP_UNPACK_64_HIGH:
        return (halves){.low = left.high};
    default:
        return (halves){.low = compare(b, op, left, right)};
    }
}
