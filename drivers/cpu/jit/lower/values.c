/*
 * Gives each use of a NIR value the form that it needs. Constants and fixed loads at constant offsets are made at their
 * uses and not at their definition: loading them again is cheaper than keeping them.
 */
#include "drivers/cpu/jit/lower/lowering.h"

/* A fixed load serves further uses for this many instructions. */
#define LOAD_REUSE_DISTANCE 16

noreturn void fail_on_instr(const lowering *l, const nir_instr *instr)
{
    arena_fail(arena_printf(l->pool, "a kernel cannot use `%s` with these operands", nir_op_infos[instr->op].name));
}

void define_value(lowering *l, const nir_value *value, lir_ref ref)
{
    value_forms *forms = &l->values[value->index];
    if (lir_at(l->b.function, ref)->is_vector) {
        forms->vector = ref;
        forms->owns_vector = true;
    } else {
        forms->scalar = ref;
        forms->owns_scalar = true;
    }
}

static uint32_t constant_bits(const nir_value *value)
{
    return value->bits == 1 && value->instr->constant ? LIR_TRUE : (uint32_t)value->instr->constant;
}

static lir_ref scalar_constant(lowering *l, const nir_value *value)
{
    uint64_t bits = value->instr->constant;
    lir_ref low = lir_constant(&l->b, constant_bits(value), false);
    if (value->bits < 64 || (int64_t)bits == (int32_t)bits)
        return low;
    return lir_scalar(&l->b, LIR_S_PAIR, 8, low, lir_constant(&l->b, bits >> 32, false));
}

static bool is_recent(const lowering *l, lir_ref ref)
{
    return ref > l->last_label && ref + LOAD_REUSE_DISTANCE > l->b.function->instrs.count;
}

lir_ref as_vector(lowering *l, const nir_value *value)
{
    value_forms *forms = &l->values[value->index];
    if (forms->owns_vector)
        return forms->vector;
    if (value->bits == 64)
        fail_on_instr(l, value->instr);

    if (nir_is_constant(value))
        define_value(l, value, lir_splat(&l->b, constant_bits(value)));
    else if (forms->owns_scalar && forms->vector <= l->last_label)
        forms->vector = lir_unary(&l->b, LIR_BROADCAST, forms->scalar, 0);
    else if (!forms->owns_scalar && !is_recent(l, forms->vector))
        forms->vector = load_uniform_element(l, value, true);
    return forms->vector;
}

lir_ref as_scalar(lowering *l, const nir_value *value)
{
    value_forms *forms = &l->values[value->index];
    if (forms->owns_scalar)
        return forms->scalar;
    if (spread_of(l, value) == SPREAD_DIVERGENT)
        arena_fail("a kernel uses a value that differs between lanes where all must agree");

    if (nir_is_constant(value))
        return scalar_constant(l, value);
    if (forms->owns_vector && forms->scalar <= l->last_label)
        forms->scalar = lir_unary(&l->b, LIR_EXTRACT, forms->vector, 0);
    else if (!forms->owns_vector && !is_recent(l, forms->scalar))
        forms->scalar = load_uniform_element(l, value, false);
    return forms->scalar;
}

lir_ref as_index(lowering *l, const nir_value *value)
{
    if (nir_is_constant(value))
        return scalar_constant(l, value);
    value_forms *forms = &l->values[value->index];
    if (forms->index <= l->last_label)
        forms->index = lir_unary(&l->b, LIR_S_EXTEND, as_scalar(l, value), 0);
    return forms->index;
}
