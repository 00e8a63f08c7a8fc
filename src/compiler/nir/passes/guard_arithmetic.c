/* Gives arithmetic NIR's meaning where a GPU may give it another, or none. */
#include <float.h>

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_portable.h"

#define SIGN_BIT BIT(31)
/* Halfway from the least normal float to the number below it. */
#define ROUNDS_UP_TO_NORMAL 0x1.fffffep-127

/*
 * In SPIR-V, dividing by zero or overflowing is undefined behaviour, not just an undefined value. A program need not be
 * at fault, since NIR turns the branch that guards a division into a select.
 */
static nir_value *divide(nir_builder *b, nir_value *dividend, nir_value *divisor, bool is_signed)
{
    nir_value *all_ones = nir_imm(b, low_bits(divisor->bits), divisor->bits);
    nir_value *by_zero = nir_ieq(b, divisor, nir_imm(b, 0, divisor->bits));
    nir_value *negates = is_signed ? nir_ieq(b, divisor, all_ones) : nir_imm_bool(b, false);
    nir_value *safe = nir_select(b, nir_ior(b, by_zero, negates), nir_imm(b, 1, divisor->bits), divisor);
    nir_value *quotient = is_signed ? nir_idiv(b, dividend, safe) : nir_udiv(b, dividend, safe);
    return nir_select(b, by_zero, all_ones, nir_select(b, negates, nir_ineg(b, dividend), quotient));
}

/* OpSRem is undefined for negative operands (Vulkan 1.3, appendix A). */
static nir_value *remainder_of(nir_builder *b, nir_value *dividend, nir_value *divisor, bool is_signed)
{
    return nir_isub(b, dividend, nir_imul(b, divide(b, dividend, divisor, is_signed), divisor));
}

/* A device may flush a double to zero before it rounds it. */
static nir_value *narrow_double(nir_builder *b, nir_value *value)
{
    nir_value *size = nir_fabs(b, value);
    nir_value *rounds_up = nir_iand(b, nir_fge(b, size, nir_imm_float_like(b, ROUNDS_UP_TO_NORMAL, value)),
                                    nir_flt(b, size, nir_imm_float_like(b, FLT_MIN, value)));
    nir_value *sign = nir_iand(b, nir_unpack_64_high(b, value), nir_imm(b, SIGN_BIT, 32));
    return nir_select(b, rounds_up, nir_ior(b, sign, nir_imm_float(b, FLT_MIN)), nir_f2f(b, value, 32));
}

/* SPIR-V has no power of a negative base, nor 0 to the power of 0, which lighting needs when the shininess is 0. */
static nir_value *power(nir_builder *b, nir_value *base, nir_value *exponent)
{
    nir_value *zero = nir_imm_float_like(b, 0, base);
    nir_value *result = nir_fpow(b, nir_fmax(b, base, zero), exponent);
    return nir_select(b, nir_feq(b, exponent, zero), nir_imm_float_like(b, 1, base), result);
}

/* SPIR-V has derivatives of 32 bits only. */
static nir_value *widen_derivative(nir_builder *b, const nir_instr *instr)
{
    nir_value *wide = nir_f2f(b, instr->sources[0], 32);
    if (instr->op == NIR_OP_DDX || instr->op == NIR_OP_DDY)
        wide = instr->op == NIR_OP_DDX ? nir_ddx(b, wide) : nir_ddy(b, wide);
    else
        wide = instr->op == NIR_OP_DDX_COARSE ? nir_ddx_coarse(b, wide) : nir_ddy_coarse(b, wide);
    return nir_f2f(b, wide, instr->results->bits);
}

static nir_value *lower_value(nir_builder *b, const nir_instr *instr)
{
    nir_value *const *sources = instr->sources;
    switch (instr->op) {
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
        return divide(b, sources[0], sources[1], instr->op == NIR_OP_IDIV);
    case NIR_OP_IREM:
    case NIR_OP_UREM:
        return remainder_of(b, sources[0], sources[1], instr->op == NIR_OP_IREM);
    case NIR_OP_FPOW:
        return power(b, sources[0], sources[1]);
    case NIR_OP_F2F:
        return sources[0]->bits == 64 && instr->results->bits == 32 ? narrow_double(b, sources[0]) : NULL;
    case NIR_OP_DDX:
    case NIR_OP_DDY:
    case NIR_OP_DDX_COARSE:
    case NIR_OP_DDY_COARSE:
        return instr->results->bits == 32 ? NULL : widen_derivative(b, instr);
    default:
        return NULL;
    }
}

static bool lower_instr(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_value *value = lower_value(b, instr);
    if (value)
        nir_replace_instr(instr, &value);
    return value;
}

bool nir_guard_arithmetic(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_instr, NULL);
}
