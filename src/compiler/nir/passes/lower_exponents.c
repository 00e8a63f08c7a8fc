/* frexp and ldexp (GLSL 4.60, 8.3) become work on the exponent field, which is in a float's top 32 bits. */
#include "compiler/nir/passes/pass.h"

#include <float.h>

/* So many factors, each a normal number, take the largest float to zero. */
#define SCALING_STEPS 3

typedef struct exponent_field {
    unsigned float_bits;
    /* Within the top word. */
    unsigned shift;
    int bias;
} exponent_field;

static const exponent_field FLOAT_FIELD = {.float_bits = 32, .shift = FLT_MANT_DIG - 1, .bias = FLT_MAX_EXP - 1};
static const exponent_field DOUBLE_FIELD = {.float_bits = 64, .shift = DBL_MANT_DIG - 33, .bias = DBL_MAX_EXP - 1};

static nir_value *exponent_of(nir_builder *b, const exponent_field *field, nir_value *x)
{
    nir_value *top = x->bits == 64 ? nir_unpack_64_high(b, x) : x;
    nir_value *biased = nir_ushr(b, nir_iand(b, top, nir_imm_int(b, INT32_MAX)), nir_imm_int(b, field->shift));
    nir_value *above_lowest = nir_isub(b, biased, nir_imm_int(b, 1));
    nir_value *is_normal = nir_ult(b, above_lowest, nir_imm_int(b, field->bias + field->bias));
    return nir_select(b, is_normal, nir_isub(b, biased, nir_imm_int(b, field->bias - 1)), nir_imm_int(b, 0));
}

static nir_value *times_power_of_two(nir_builder *b, const exponent_field *field, nir_value *x, nir_value *exponent)
{
    for (unsigned i = 0; i < SCALING_STEPS; i++) {
        nir_value *step = nir_imax(b, exponent, nir_imm_int(b, 1 - field->bias));
        step = nir_imin(b, step, nir_imm_int(b, field->bias));
        exponent = nir_isub(b, exponent, step);
        nir_value *top = nir_ishl(b, nir_iadd(b, step, nir_imm_int(b, field->bias)), nir_imm_int(b, field->shift));
        x = nir_fmul(b, x, x->bits == 64 ? nir_pack_64(b, nir_imm_int(b, 0), top) : top);
    }
    return x;
}

static bool lower_exponent(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
    nir_op op = instr->op;
    if (op != NIR_OP_LDEXP && op != NIR_OP_FREXP_EXPONENT && op != NIR_OP_FREXP_SIGNIFICAND)
        return false;
    b->exact = true;
    const exponent_field *field = instr->sources[0]->bits == 64 ? &DOUBLE_FIELD : &FLOAT_FIELD;
    nir_value *x = nir_resize_float(b, instr->sources[0], field->float_bits);
    nir_value *result = op == NIR_OP_LDEXP ? instr->sources[1] : exponent_of(b, field, x);
    if (op == NIR_OP_FREXP_SIGNIFICAND)
        result = nir_ineg(b, result);
    if (op != NIR_OP_FREXP_EXPONENT)
        result = nir_resize_float(b, times_power_of_two(b, field, x, result), instr->results->bits);
    nir_replace_instr(instr, &result);
    return true;
}

bool nir_lower_exponents(nir_shader *shader)
{
    return nir_visit_instrs(shader, lower_exponent, NULL);
}
