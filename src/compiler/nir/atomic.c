/* What each atomic operation computes. */
#include "compiler/nir/nir.h"

static uint32_t fold(nir_op op, uint32_t a, uint32_t b)
{
    return nir_fold(op, (const uint64_t[]){a, b}, 32, 32);
}

uint32_t nir_atomic_result(nir_atomic_op op, uint32_t old, uint32_t operand, uint32_t expected)
{
    static const nir_op arithmetic[] = {
        [NIR_ATOMIC_ADD] = NIR_OP_IADD,  [NIR_ATOMIC_IMIN] = NIR_OP_IMIN, [NIR_ATOMIC_UMIN] = NIR_OP_UMIN,
        [NIR_ATOMIC_IMAX] = NIR_OP_IMAX, [NIR_ATOMIC_UMAX] = NIR_OP_UMAX, [NIR_ATOMIC_AND] = NIR_OP_IAND,
        [NIR_ATOMIC_OR] = NIR_OP_IOR,    [NIR_ATOMIC_XOR] = NIR_OP_IXOR,  [NIR_ATOMIC_FADD] = NIR_OP_FADD,
        [NIR_ATOMIC_FMIN] = NIR_OP_FMIN, [NIR_ATOMIC_FMAX] = NIR_OP_FMAX,
    };
    switch (op) {
    case NIR_ATOMIC_EXCHANGE:
        return operand;
    case NIR_ATOMIC_COMPARE_EXCHANGE:
        return old == expected ? operand : old;
    case NIR_ATOMIC_FCOMPARE_EXCHANGE:
        return fold(NIR_OP_FEQ, old, expected) ? operand : old;
    case NIR_ATOMIC_FMIN:
    case NIR_ATOMIC_FMAX:
        /* INTEL_shader_atomic_float_minmax: a NaN loses to a number. */
        return fold(NIR_OP_FNE, old, old) ? operand : fold(arithmetic[op], operand, old);
    default:
        return fold(arithmetic[op], old, operand);
    }
}
