#include "compiler/nir/passes/rule_helpers.h"

#include <float.h>
#include <math.h>

/* How many instructions back a question looks. */
#define LOOK_BACK 4
#define LARGEST_WHOLE_EXPONENT 256

bool is_modest(const nir_value *constant)
{
    double limit = constant->bits == 16 ? 0x1p6 : 0x1p12;
    double size = fabs(nir_constant_float(constant));
    return size >= 1 / limit && size <= limit;
}

bool has_exact_reciprocal(const nir_value *constant)
{
    int exponent;
    double mantissa = frexp(nir_constant_float(constant), &exponent);
    int limit = constant->bits == 16 ? 14 : FLT_MAX_EXP - 4;
    return fabs(mantissa) == 0.5 && exponent > -limit && exponent < limit;
}

bool is_small_whole_exponent(const nir_value *constant)
{
    double exponent = nir_constant_float(constant);
    return exponent >= 1 && exponent <= LARGEST_WHOLE_EXPONENT && exponent == floor(exponent);
}

bool is_flushed(const nir_value *value)
{
    const nir_instr *instr = value->instr;
    if (value->bits == 16)
        return true;
    if (instr->op == NIR_OP_CONSTANT)
        return !instr->constant || fabs(nir_constant_float(value)) >= FLT_MIN;
    return nir_op_infos[instr->op].is_alu && nir_op_infos[instr->op].result.kind == NIR_OPERAND_FLOAT &&
           instr->op != NIR_OP_FNEG && instr->op != NIR_OP_FABS;
}

typedef enum float_fact {
    NOT_NEGATIVE = BIT(0),
    SATURATED = BIT(1),
    WHOLE = BIT(2),
} float_fact;

static unsigned facts_of_constant(const nir_value *constant)
{
    if (!is_flushed(constant))
        return 0;
    double number = nir_constant_float(constant);
    unsigned facts = number == floor(number) ? WHOLE : 0;
    if (!signbit(number))
        facts |= NOT_NEGATIVE | (number <= 1 ? SATURATED : 0);
    return facts;
}

static unsigned facts_of(const nir_value *value, unsigned depth);

static unsigned facts_of_both(nir_value *const *pair, unsigned depth)
{
    unsigned facts = facts_of(pair[0], depth);
    return facts ? facts & facts_of(pair[1], depth) : 0;
}

static unsigned facts_of(const nir_value *value, unsigned depth)
{
    nir_value *const *sources = value->instr->sources;
    if (!depth--)
        return 0;
    switch (value->instr->op) {
    case NIR_OP_CONSTANT:
        return facts_of_constant(value);
    case NIR_OP_B2F:
        return NOT_NEGATIVE | SATURATED | WHOLE;
    case NIR_OP_FSAT:
        return NOT_NEGATIVE | SATURATED;
    case NIR_OP_U2F:
        return NOT_NEGATIVE | WHOLE;
    case NIR_OP_FABS:
        return NOT_NEGATIVE | facts_of(sources[0], depth);
    case NIR_OP_FEXP2:
    case NIR_OP_FPOW:
        return NOT_NEGATIVE;
    case NIR_OP_I2F:
    case NIR_OP_FSIGN:
    case NIR_OP_FFLOOR:
    case NIR_OP_FCEIL:
    case NIR_OP_FTRUNC:
    case NIR_OP_FROUND_EVEN:
        return WHOLE;
    case NIR_OP_FNEG:
        return facts_of(sources[0], depth) & WHOLE;
    case NIR_OP_FSQRT:
        return facts_of(sources[0], depth) & (NOT_NEGATIVE | SATURATED);
    case NIR_OP_FMUL:
        return sources[0] == sources[1] ? NOT_NEGATIVE | facts_of(sources[0], depth) : facts_of_both(sources, depth);
    case NIR_OP_FADD:
        return facts_of_both(sources, depth) & (NOT_NEGATIVE | WHOLE);
    case NIR_OP_FSUB:
        return facts_of_both(sources, depth) & WHOLE;
    case NIR_OP_FMAX:
        return facts_of_both(sources, depth) | (is_float(sources[1], 0) ? NOT_NEGATIVE : 0);
    case NIR_OP_FMIN:
        return facts_of_both(sources, depth);
    case NIR_OP_SELECT:
        return facts_of_both(sources + 1, depth);
    default:
        return 0;
    }
}

bool is_not_negative(const nir_value *value)
{
    return facts_of(value, LOOK_BACK) & NOT_NEGATIVE;
}

bool is_saturated(const nir_value *value)
{
    return facts_of(value, LOOK_BACK) & SATURATED;
}

bool is_whole(const nir_value *value)
{
    return facts_of(value, LOOK_BACK) & WHOLE;
}

static bool never_is_nan(const nir_value *value, unsigned depth)
{
    nir_value *const *sources = value->instr->sources;
    if (!depth--)
        return false;
    switch (value->instr->op) {
    case NIR_OP_CONSTANT:
        return !isnan(nir_constant_float(value));
    case NIR_OP_B2F:
    case NIR_OP_I2F:
    case NIR_OP_U2F:
    case NIR_OP_FSAT:
    case NIR_OP_FSIGN:
    case NIR_OP_FEXP2:
    case NIR_OP_FPOW:
    case NIR_OP_FSIN:
    case NIR_OP_FCOS:
        return true;
    case NIR_OP_FNEG:
    case NIR_OP_FABS:
    case NIR_OP_FFLOOR:
        return never_is_nan(sources[0], depth);
    case NIR_OP_FMIN:
    case NIR_OP_FMAX:
        return never_is_nan(sources[1], depth);
    default:
        return false;
    }
}

bool is_number(const nir_value *value)
{
    return never_is_nan(value, LOOK_BACK);
}

static uint64_t bits_of(const nir_value *value, unsigned depth)
{
    nir_value *const *sources = value->instr->sources;
    uint64_t all = low_bits(value->bits);
    if (nir_is_constant(value))
        return value->instr->constant;
    if (!depth--)
        return all;
    switch (value->instr->op) {
    case NIR_OP_B2I:
        return 1;
    case NIR_OP_U2U:
        return bits_of(sources[0], depth) & all;
    case NIR_OP_IAND:
        return bits_of(sources[0], depth) & bits_of(sources[1], depth);
    case NIR_OP_IOR:
    case NIR_OP_IXOR:
        return bits_of(sources[0], depth) | bits_of(sources[1], depth);
    case NIR_OP_SELECT:
        return bits_of(sources[1], depth) | bits_of(sources[2], depth);
    case NIR_OP_UMIN:
        return low_bits(floor_log2(bits_of(sources[1], depth)) + 1);
    case NIR_OP_ISHL:
    case NIR_OP_USHR: {
        if (!nir_is_constant(sources[1]))
            return all;
        unsigned shift = nir_constant_uint(sources[1]) % value->bits;
        uint64_t shifted = bits_of(sources[0], depth);
        return value->instr->op == NIR_OP_ISHL ? shifted << shift & all : shifted >> shift;
    }
    default:
        return all;
    }
}

uint64_t possible_bits(const nir_value *value)
{
    return bits_of(value, LOOK_BACK);
}

nir_value *whole_power(simplifier *s, nir_instr *root, nir_value *base, const nir_value *exponent)
{
    /* A negative base is undefined. It gives 0, as it does with a variable exponent, so that no highlight is mirrored.
     */
    nir_value *zero = simplifier_float(s, 0, base->bits);
    base = simplifier_emit(s, root, NIR_OP_FMAX, (nir_value *[]){base, zero}, 0);
    unsigned power = (unsigned)nir_constant_float(exponent);
    nir_value *product = base;
    for (unsigned bit = floor_log2(power); bit-- > 0;) {
        product = simplifier_emit(s, root, NIR_OP_FMUL, (nir_value *[]){product, product}, 0);
        if (power & BIT(bit))
            product = simplifier_emit(s, root, NIR_OP_FMUL, (nir_value *[]){product, base}, 0);
    }
    return product;
}
