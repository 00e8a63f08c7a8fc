/* Built-in functions that give a second result through a parameter (GLSL 4.60, 8.3 and 8.8). */
#include "compiler/glsl/builtin_recipes.h"

/* Applies an opcode to each component of the first arguments. */
static nir_value **apply(const glsl_builtin_call *call, nir_op op, nir_value **results)
{
    unsigned count = call->argument_types[0]->rows;
    if (!results)
        results = glsl_new_scalars(call->emitter, count);
    for (unsigned i = 0; i < count; i++) {
        nir_value *sources[2] = {call->arguments[0][i],
                                 nir_op_infos[op].source_count > 1 ? call->arguments[1][i] : NULL};
        results[i] = nir_alu(call->b, op, sources, 0);
    }
    return results;
}

void glsl_build_add_carry(glsl_builtin_call *call)
{
    apply(call, NIR_OP_IADD, call->result);
    call->arguments[2] = apply(call, NIR_OP_UADD_CARRY, NULL);
}

void glsl_build_subtract_borrow(glsl_builtin_call *call)
{
    apply(call, NIR_OP_ISUB, call->result);
    call->arguments[2] = apply(call, NIR_OP_USUB_BORROW, NULL);
}

void glsl_build_multiply_extended(glsl_builtin_call *call)
{
    call->arguments[2] =
        apply(call, call->argument_types[0]->base == TYPE_INT ? NIR_OP_IMUL_HIGH : NIR_OP_UMUL_HIGH, NULL);
    call->arguments[3] = apply(call, NIR_OP_IMUL, NULL);
}

void glsl_build_frexp(glsl_builtin_call *call)
{
    apply(call, NIR_OP_FREXP_SIGNIFICAND, call->result);
    nir_value **exponents = apply(call, NIR_OP_FREXP_EXPONENT, NULL);
    for (unsigned i = 0; call->flags & RECIPE_SHORT_EXPONENT && i < call->type->rows; i++)
        exponents[i] = nir_i2i(call->b, exponents[i], 16);
    call->arguments[1] = exponents;
}

void glsl_build_modf(glsl_builtin_call *call)
{
    call->arguments[1] = apply(call, NIR_OP_FTRUNC, NULL);
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_build_fraction(call->b, &call->arguments[0][i], TYPE_KIND_FLOAT);
}
