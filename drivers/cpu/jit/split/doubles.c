/*
 * Doubles. What a CPU has instructions for becomes on_halves, and the rest is made of that. Conversions to and from
 * integers need no instruction: a whole number that is added to 2^52 lies in the low bits of the sum.
 */
#include "drivers/cpu/jit/split/halves.h"

#include <float.h>
#include <math.h>

#define SIGN_BIT BIT(31)
/* The low bits of a 64-bit integer that a double may have no room for. */
#define EXCESS_BITS (64 - DBL_MANT_DIG)

halves double_constant(nir_builder *b, double value)
{
    return halves_constant(b, nir_float_to_bits(value, 64));
}

halves double_op(nir_builder *b, nir_op op, const halves *sources)
{
    const nir_op_info *info = &nir_op_infos[op];
    nir_value *words[2 * NIR_MAX_FIXED_SOURCES];
    unsigned word_count = 0;
    for (unsigned i = 0; i < info->source_count; i++) {
        words[word_count++] = sources[i].low;
        if (sources[i].high)
            words[word_count++] = sources[i].high;
    }

    bool is_test = info->result.kind == NIR_OPERAND_BOOL;
    bool narrows = op == NIR_OP_F2F && sources[0].high;
    nir_value *results[2] = {0};
    nir_on_halves(b, words, word_count, op, results, is_test || narrows ? 1 : 2);
    if (is_test)
        results[0]->bits = 1;
    return (halves){results[0], results[1]};
}

static halves with_constant(nir_builder *b, nir_op op, halves left, double right)
{
    return double_op(b, op, (halves[NIR_MAX_FIXED_SOURCES]){left, double_constant(b, right)});
}

static halves absolute(nir_builder *b, halves value)
{
    return (halves){value.low, nir_iand(b, value.high, nir_imm_int(b, ~SIGN_BIT))};
}

static halves sign_of(nir_builder *b, halves value)
{
    halves zero = double_constant(b, 0);
    nir_value *is_positive = DOUBLE_OP(b, FLT, zero, value).low;
    nir_value *is_negative = DOUBLE_OP(b, FLT, value, zero).low;
    halves otherwise = halves_select(b, is_negative, double_constant(b, -1), zero);
    return halves_select(b, is_positive, double_constant(b, 1), otherwise);
}

/* From a float of any size. */
static halves widen(nir_builder *b, halves value)
{
    if (value.high)
        return value;
    if (value.low->bits != 32)
        value.low = nir_f2f(b, value.low, 32);
    return DOUBLE_OP(b, F2F, value);
}

/* The CPU may flush a double that is to be rounded up to the least normal float. */
static nir_value *to_single(nir_builder *b, halves value)
{
    nir_value *single = DOUBLE_OP(b, F2F, value).low;
    nir_value *is_normal = with_constant(b, NIR_OP_FGE, absolute(b, value), 0x1.fffffep-127).low;
    nir_value *sign = nir_iand(b, value.high, nir_imm_int(b, SIGN_BIT));
    nir_value *least = nir_ior(b, sign, nir_imm_float(b, FLT_MIN));
    return nir_select(b, is_normal, nir_umax(b, single, least), single);
}

static halves narrow(nir_builder *b, halves value, unsigned bits)
{
    if (bits == 64)
        return value;
    if (bits == 32)
        return (halves){.low = to_single(b, value)};
    /* With its low word folded into one bit, the double fits a float, and so is rounded only once. */
    nir_value *sticky = nir_umin(b, value.low, nir_imm_int(b, 1));
    halves shortened = {nir_imm_int(b, 0), nir_ior(b, value.high, sticky)};
    return (halves){.low = nir_f2f(b, DOUBLE_OP(b, F2F, shortened).low, bits)};
}

static halves double_from_word(nir_builder *b, nir_value *word, bool is_signed)
{
    if (word->bits != 32)
        word = is_signed ? nir_i2i(b, word, 32) : nir_u2u(b, word, 32);
    halves sum = double_constant(b, 0x1p52);
    sum.low = is_signed ? nir_ixor(b, word, nir_imm_int(b, SIGN_BIT)) : word;
    return with_constant(b, NIR_OP_FSUB, sum, is_signed ? 0x1p52 + 0x1p31 : 0x1p52);
}

/* Both halves convert exactly, so the sum is rounded once. */
halves double_from_integer(nir_builder *b, halves value, bool is_signed)
{
    if (!value.high)
        return double_from_word(b, value.low, is_signed);
    halves high = double_from_word(b, value.high, is_signed);
    halves low = double_from_word(b, value.low, false);
    return DOUBLE_OP(b, FFMA, high, double_constant(b, 0x1p32), low);
}

/*
 * On its way to a smaller float, a large integer must not be rounded twice. So the bits that a double has no room for
 * go, and set the lowest bit that stays.
 */
static halves round_to_odd(nir_builder *b, halves value, bool is_signed)
{
    nir_value *excess = nir_imm_int(b, low_bits(EXCESS_BITS));
    nir_value *carried = nir_iadd(b, nir_iand(b, value.low, excess), excess);
    nir_value *odd = nir_ior(b, value.low, carried);
    odd = nir_iand(b, odd, nir_inot(b, excess));

    nir_value *magnitude = is_signed ? nir_iabs(b, value.high) : value.high;
    nir_value *fits = nir_ult(b, magnitude, nir_imm_int(b, BIT(32 - EXCESS_BITS)));
    return (halves){nir_select(b, fits, value.low, odd), value.high};
}

static halves float_from_integer(nir_builder *b, halves value, bool is_signed, unsigned bits)
{
    if (bits < 64)
        value = round_to_odd(b, value, is_signed);
    return narrow(b, double_from_integer(b, value, is_signed), bits);
}

/* Of a whole number that is smaller than 2^51 either way. */
static nir_value *low_word_of(nir_builder *b, halves whole)
{
    return with_constant(b, NIR_OP_FADD, whole, 0x1p52 + 0x1p51).low;
}

halves integer_from_double(nir_builder *b, halves whole)
{
    halves high = DOUBLE_OP(b, FFLOOR, with_constant(b, NIR_OP_FMUL, whole, 0x1p-32));
    nir_value *low = low_word_of(b, DOUBLE_OP(b, FFMA, high, double_constant(b, -0x1p32), whole));
    return (halves){low, low_word_of(b, high)};
}

static halves integer_from_float(nir_builder *b, nir_op op, halves value, unsigned bits)
{
    bool is_signed = op != NIR_OP_F2U;
    value = widen(b, value);
    halves whole = op == NIR_OP_F2I_ROUND ? DOUBLE_OP(b, FROUND_EVEN, value) : DOUBLE_OP(b, FTRUNC, value);
    if (!is_signed)
        whole = with_constant(b, NIR_OP_FMAX, whole, 0);

    halves magnitude = is_signed ? absolute(b, whole) : whole;
    nir_value *fits = with_constant(b, NIR_OP_FLT, magnitude, ldexp(1, (int)bits - is_signed)).low;
    halves otherwise = halves_constant(b, is_signed ? BIT64(bits - 1) : UINT64_MAX);
    if (bits == 64)
        return halves_select(b, fits, integer_from_double(b, whole), otherwise);
    nir_value *word = nir_select(b, fits, low_word_of(b, whole), otherwise.low);
    return (halves){.low = bits == 32 ? word : nir_u2u(b, word, bits)};
}

static halves convert(nir_builder *b, nir_op op, halves value, unsigned bits)
{
    switch (op) {
    case NIR_OP_F2F:
        /* To its own size, a conversion still flushes a denormal. */
        if (value.high && bits == 64)
            return with_constant(b, NIR_OP_FMUL, value, 1);
        return narrow(b, widen(b, value), bits);
    case NIR_OP_F2I:
    case NIR_OP_F2I_ROUND:
    case NIR_OP_F2U:
        return integer_from_float(b, op, value, bits);
    case NIR_OP_I2F:
    case NIR_OP_U2F:
        return float_from_integer(b, value, op == NIR_OP_I2F, bits);
    case NIR_OP_B2F: {
        halves one = double_constant(b, 1);
        return halves_select(b, value.low, one, double_constant(b, 0));
    }
    default:
        return (halves){0};
    }
}

halves emit_wide_float_op(nir_builder *b, nir_op op, const halves *sources, unsigned result_bits)
{
    halves value = sources[0];
    switch (op) {
    case NIR_OP_FADD:
    case NIR_OP_FSUB:
    case NIR_OP_FMUL:
    case NIR_OP_FFMA:
    case NIR_OP_FDIV:
    case NIR_OP_FMIN:
    case NIR_OP_FMAX:
    case NIR_OP_FFLOOR:
    case NIR_OP_FCEIL:
    case NIR_OP_FTRUNC:
    case NIR_OP_FROUND_EVEN:
    case NIR_OP_FSQRT:
    case NIR_OP_FLT:
    case NIR_OP_FGE:
    case NIR_OP_FEQ:
    case NIR_OP_FNE:
        return double_op(b, op, sources);
    case NIR_OP_FNEG:
        return (halves){value.low, nir_ixor(b, value.high, nir_imm_int(b, SIGN_BIT))};
    case NIR_OP_FABS:
        return absolute(b, value);
    case NIR_OP_FSAT:
        return with_constant(b, NIR_OP_FMIN, with_constant(b, NIR_OP_FMAX, value, 0), 1);
    case NIR_OP_FSIGN:
        return sign_of(b, value);
    case NIR_OP_FFRACT:
        return DOUBLE_OP(b, FSUB, value, DOUBLE_OP(b, FFLOOR, value));
    case NIR_OP_FRSQ: {
        halves root = DOUBLE_OP(b, FSQRT, value);
        return DOUBLE_OP(b, FDIV, double_constant(b, 1), root);
    }
    default:
        return convert(b, op, value, result_bits);
    }
}
