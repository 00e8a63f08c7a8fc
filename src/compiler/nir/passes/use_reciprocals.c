/*
 * A division costs several multiplications. A divisor that is constant, uniform or shared is inverted once (GLSL 4.60,
 * 4.7.1 allows 2.5 ULP). A quotient that is about to be rounded or compared is left alone, so that mod(41.0, 41.0)
 * stays 0.
 */
#include <math.h>

#include "compiler/nir/passes/rule_helpers.h"
#include "compiler/nir/passes/value_survey.h"

#define SHARED_DIVISOR_USES 3

typedef struct divisor_info {
    /* Its reciprocal, or that of its square root; and the block in which that is. */
    nir_value *inverse;
    uint32_t block;
} divisor_info;

typedef struct inversion {
    const value_facts *values;
    divisor_info *divisors;
} inversion;

static bool is_worth_inverting(const inversion *in, const nir_value *divisor)
{
    if (nir_is_constant(divisor)) {
        double size = fabs(nir_constant_float(divisor));
        return size > 0x1p-100 && size < 0x1p100;
    }
    const value_facts *facts = &in->values[divisor->index];
    return facts->is_uniform || facts->uses_as_divisor >= SHARED_DIVISOR_USES;
}

static bool multiply_by_reciprocal(nir_builder *b, nir_instr *instr, void *data)
{
    inversion *in = data;
    if ((instr->op != NIR_OP_FDIV && instr->op != NIR_OP_FRSQ) || instr->exact || instr->results->bits != 32)
        return false;
    const value_facts *quotient = &in->values[instr->results->index];
    nir_value *divisor = instr->sources[instr->source_count - 1];
    divisor_info *known = &in->divisors[divisor->index];
    /* Lighting normalises a vector, and then divides by its squared length. */
    if (instr->op == NIR_OP_FRSQ && is_not_negative(divisor))
        *known = (divisor_info){instr->results, quotient->block};
    if (instr->op == NIR_OP_FRSQ || quotient->is_uniform || quotient->is_scrutinised || quotient->must_repeat)
        return false;

    if (known->block != quotient->block) {
        if (!is_worth_inverting(in, divisor))
            return false;
        *known = (divisor_info){nir_fdiv(b, nir_imm_float(b, 1), divisor), quotient->block};
    }
    if (known->inverse->instr->op == NIR_OP_FRSQ)
        known->inverse = nir_fmul(b, known->inverse, known->inverse);
    instr->op = NIR_OP_FMUL;
    instr->sources[1] = known->inverse;
    return true;
}

bool nir_use_reciprocals_pass(const nir_pass *pass)
{
    inversion in = {.values = nir_survey_values(pass)};
    in.divisors = ARENA_NEW_ARRAY(pass->temporary, divisor_info, pass->shader->value_count);
    return nir_visit_function(pass->shader, pass->function, multiply_by_reciprocal, &in);
}
