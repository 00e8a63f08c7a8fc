/*
 * A division costs several multiplications. In a fragment shader, a divisor that is constant, uniform or shared is
 * inverted once (GLSL 4.60, 4.7.1 allows 2.5 ULP). A quotient that is about to be rounded or compared is left alone, so
 * that mod(41.0, 41.0) stays 0.
 */
#include "compiler/nir/passes/pass.h"

#include <math.h>

#define SHARED_DIVISOR_USES 3

typedef struct value_info {
    uint8_t divisor_uses;
    bool is_uniform;
    bool is_scrutinised;
} value_info;

static bool scrutinises(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_FFLOOR:
    case NIR_OP_FCEIL:
    case NIR_OP_FTRUNC:
    case NIR_OP_FFRACT:
    case NIR_OP_F2I:
    case NIR_OP_F2U:
        return true;
    default:
        return nir_op_infos[instr->op].result.kind == NIR_OPERAND_BOOL;
    }
}

static bool survey(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    value_info *values = data;
    bool is_uniform =
        nir_op_infos[instr->op].is_alu || instr->op == NIR_OP_CONSTANT || instr->op == NIR_OP_LOAD_CONSTANT;
    bool is_scrutiny = scrutinises(instr);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        value_info *source = &values[instr->sources[i]->index];
        is_uniform &= source->is_uniform;
        source->is_scrutinised |= is_scrutiny;
    }
    if (is_uniform)
        values[instr->results->index].is_uniform = true;
    if (instr->op != NIR_OP_FDIV)
        return false;
    value_info *divisor = &values[instr->sources[1]->index];
    divisor->divisor_uses += divisor->divisor_uses < SHARED_DIVISOR_USES;
    return true;
}

static bool has_normal_reciprocal(const nir_value *constant)
{
    double size = fabs(nir_constant_float(constant));
    return size > 0x1p-100 && size < 0x1p100;
}

typedef struct inversion {
    const value_info *values;
    uint32_t value_count;
} inversion;

static bool multiply_by_reciprocal(nir_builder *b, nir_instr *instr, void *data)
{
    const inversion *known = data;
    if (instr->op != NIR_OP_FDIV || instr->exact || instr->results->bits != 32)
        return false;
    nir_value *divisor = instr->sources[1];
    const value_info *quotient = &known->values[instr->results->index];
    if (divisor->index >= known->value_count || quotient->is_uniform || quotient->is_scrutinised)
        return false;
    const value_info *info = &known->values[divisor->index];
    if (nir_is_constant(divisor) ? !has_normal_reciprocal(divisor)
                                 : !info->is_uniform && info->divisor_uses < SHARED_DIVISOR_USES)
        return false;
    nir_value *product = nir_fmul(b, instr->sources[0], nir_fdiv(b, nir_imm_float(b, 1), divisor));
    nir_replace_instr(instr, &product);
    return true;
}

bool nir_use_reciprocals_pass(const nir_pass *pass)
{
    if (pass->shader->stage != STAGE_FRAGMENT || pass->shader->lacks_integers)
        return false;
    value_info *values = ARENA_NEW_ARRAY(pass->temporary, value_info, pass->shader->value_count);
    inversion known = {values, pass->shader->value_count};
    return nir_visit_function(pass->shader, pass->function, survey, values) &&
           nir_visit_function(pass->shader, pass->function, multiply_by_reciprocal, &known);
}
