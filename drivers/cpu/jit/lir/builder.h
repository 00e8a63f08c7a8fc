/*
 * Appends to a LIR function. The logical operations look at their sources and fold what they can, which is how masks
 * that are known to be full or empty cost nothing. What they leave unused goes when liveness is found.
 */
#pragma once

#include "drivers/cpu/jit/lir/lir.h"

#define LIR_TRUE UINT32_MAX
#define LIR_SIGN_BIT BIT(31)

typedef struct lir_builder {
    lir_function *function;
    /* Recent constants, by a hash of their bits. */
    lir_ref constants[2][64];
} lir_builder;

/* What a branch or a scalar select tests. */
typedef struct lir_comparison {
    lir_condition condition;
    unsigned size;
    lir_ref left;
    lir_ref right;
} lir_comparison;

static inline lir_comparison lir_negate(lir_comparison comparison)
{
    comparison.condition ^= 1;
    return comparison;
}

/* Takes the number of sources, and whether there is a result and of which class, from the opcode unless given. */
lir_ref lir_build(lir_builder *b, lir_instr instr, const lir_ref *sources);

lir_ref lir_constant(lir_builder *b, uint32_t bits, bool is_vector);
lir_ref lir_splat(lir_builder *b, uint32_t bits);
lir_ref lir_splat_float(lir_builder *b, float value);
bool lir_is_constant(const lir_builder *b, lir_ref value, uint32_t bits);

/* Vector operations. */
lir_ref lir_unary(lir_builder *b, lir_op op, lir_ref source, int32_t immediate);
lir_ref lir_binary(lir_builder *b, lir_op op, lir_ref left, lir_ref right);
lir_ref lir_with_constant(lir_builder *b, lir_op op, lir_ref left, uint32_t right);
lir_ref lir_not(lir_builder *b, lir_ref value);
lir_ref lir_and(lir_builder *b, lir_ref left, lir_ref right);
lir_ref lir_or(lir_builder *b, lir_ref left, lir_ref right);
lir_ref lir_select(lir_builder *b, lir_ref condition, lir_ref if_true, lir_ref if_false);
lir_ref lir_ffma(lir_builder *b, lir_ref left, lir_ref right, lir_ref addend);

/* Scalar operations. */
lir_ref lir_scalar(lir_builder *b, lir_op op, unsigned size, lir_ref left, lir_ref right);
lir_ref lir_scalar_select(lir_builder *b, lir_comparison comparison, lir_ref if_true, lir_ref if_false);
lir_ref lir_scalar_boolean(lir_builder *b, lir_comparison comparison);
/* Whether a scalar boolean is true, or any lane of a vector one. */
lir_comparison lir_test(lir_builder *b, lir_ref boolean);
