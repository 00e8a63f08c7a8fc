/* Emits the steps of transcendental.c, so that a driver needs only plain arithmetic to give the folder's bits. */
#include "compiler/nir/passes/pass.h"

#include <float.h>
#include <math.h>

#include "compiler/nir/transcendental_constants.h"

static nir_value *multiply_add(nir_builder *b, nir_value *x, float factor, nir_value *addend)
{
    return nir_ffma(b, x, nir_imm_float(b, factor), addend);
}

static nir_value *add(nir_builder *b, nir_value *x, float addend)
{
    return nir_fadd(b, x, nir_imm_float(b, addend));
}

static nir_value *clamp(nir_builder *b, nir_value *x, float low, float high)
{
    x = nir_fmax(b, x, nir_imm_float(b, low));
    return nir_fmin(b, x, nir_imm_float(b, high));
}

static nir_value *polynomial(nir_builder *b, nir_value *x, const float *coefficients, unsigned count)
{
    nir_value *sum = nir_imm_float(b, coefficients[0]);
    for (unsigned i = 1; i < count; i++)
        sum = nir_ffma(b, sum, x, nir_imm_float(b, coefficients[i]));
    return sum;
}

static nir_value *emit_exp2(nir_builder *b, nir_value *x)
{
    x = clamp(b, x, EXP2_LOWEST, EXP2_HIGHEST);
    nir_value *whole = nir_ffloor(b, x);
    nir_value *power = polynomial(b, nir_fsub(b, x, whole), EXP2_POLYNOMIAL, ARRAY_SIZE(EXP2_POLYNOMIAL));
    nir_value *scale = multiply_add(b, whole, FLOAT_EXPONENT_UNIT, nir_imm_float(b, FLOAT_EXPONENT_BIAS));
    return nir_fmul(b, power, nir_f2i(b, scale, 32));
}

static nir_value *emit_log2_or(nir_builder *b, nir_value *x, float if_not_positive)
{
    nir_value *shift = nir_imm_int(b, FLOAT_MANTISSA_BITS);
    nir_value *exponent = nir_ishr(b, nir_isub(b, x, nir_imm_int(b, SQRT_HALF_BITS)), shift);
    nir_value *fraction = add(b, nir_isub(b, x, nir_ishl(b, exponent, shift)), -1);
    nir_value *slope = polynomial(b, fraction, LOG2_POLYNOMIAL, ARRAY_SIZE(LOG2_POLYNOMIAL));
    nir_value *logarithm = nir_ffma(b, slope, fraction, nir_i2f(b, exponent, 32));
    nir_value *is_positive = nir_flt(b, nir_imm_float(b, 0), x);
    return nir_select(b, is_positive, logarithm, nir_imm_float(b, if_not_positive));
}

static nir_value *emit_reduced_sine(nir_builder *b, nir_value *angle, nir_value *half_turns, nir_value *parity)
{
    nir_value *rest = multiply_add(b, half_turns, -PI_LOW, multiply_add(b, half_turns, -PI_HIGH, angle));
    nir_value *square = nir_fmul(b, rest, rest);
    nir_value *series = polynomial(b, square, SINE_POLYNOMIAL, ARRAY_SIZE(SINE_POLYNOMIAL));
    nir_value *sine = clamp(b, nir_ffma(b, series, nir_fmul(b, square, rest), rest), -1, 1);
    return nir_ixor(b, sine, nir_ishl(b, parity, nir_imm_int(b, 31)));
}

static nir_value *emit_function(nir_builder *b, nir_op op, nir_value *x, nir_value *y)
{
    if (op == NIR_OP_FEXP2)
        return emit_exp2(b, x);
    if (op == NIR_OP_FLOG2)
        return emit_log2_or(b, x, -INFINITY);
    if (op == NIR_OP_FPOW)
        return emit_exp2(b, nir_fmul(b, emit_log2_or(b, x, -FLT_MAX), y));
    if (op == NIR_OP_FSIN) {
        nir_value *rounded = multiply_add(b, x, INVERSE_PI, nir_imm_float(b, ROUNDING_OFFSET));
        return emit_reduced_sine(b, x, add(b, rounded, -ROUNDING_OFFSET), rounded);
    }
    nir_value *rounded = add(b, multiply_add(b, x, INVERSE_PI, nir_imm_float(b, 0.5f)), ROUNDING_OFFSET);
    return emit_reduced_sine(b, x, add(b, add(b, rounded, -ROUNDING_OFFSET), -0.5f), rounded);
}

static bool lower_transcendental(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_op op = instr->op;
    if (op != NIR_OP_FEXP2 && op != NIR_OP_FLOG2 && op != NIR_OP_FPOW && op != NIR_OP_FSIN && op != NIR_OP_FCOS)
        return false;
    b->exact = true;
    nir_value *x = nir_resize_float(b, instr->sources[0], 32);
    nir_value *y = op == NIR_OP_FPOW ? nir_resize_float(b, instr->sources[1], 32) : NULL;
    nir_value *result = nir_resize_float(b, emit_function(b, op, x, y), instr->results->bits);
    nir_replace_instr(instr, &result);
    return true;
}

bool nir_lower_transcendentals(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_transcendental, NULL);
}
