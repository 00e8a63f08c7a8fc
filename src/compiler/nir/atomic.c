/* What each atomic operation computes. */
#include "compiler/nir/nir.h"

#define QUIET_BIT BIT(22)

static uint32_t fold(nir_op op, uint32_t a, uint32_t b)
{
    return nir_fold(op, (const uint64_t[]){a, b}, 32, 32);
}

static bool is_nan(uint32_t bits)
{
    return fold(NIR_OP_FNE, bits, bits);
}

static bool is_signalling_nan(uint32_t bits)
{
    return is_nan(bits) && !(bits & QUIET_BIT);
}

/* INTEL_shader_atomic_float_minmax: a signalling NaN wins, and a quiet one loses to a number. */
static uint32_t choose_float(nir_op op, uint32_t old, uint32_t operand)
{
    if (is_signalling_nan(old))
        return old;
    if (is_signalling_nan(operand) || is_nan(old))
        return operand;
    return fold(op, operand, old);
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
        return choose_float(arithmetic[op], old, operand);
    default:
        return fold(arithmetic[op], old, operand);
    }
}
