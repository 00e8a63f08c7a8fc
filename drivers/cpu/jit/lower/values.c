/*
 * Gives each use of a NIR value the form that it needs. Constants and fixed loads at constant offsets are made at their
 * uses and not at their definition: loading them again is cheaper than keeping them.
 */
#include "drivers/cpu/jit/lower/lowering.h"

/* A fixed load serves further uses for this many instructions. */
#define LOAD_REUSE_DISTANCE 16
/* How many instructions back a bound on an index is looked for. */
#define BOUND_DEPTH 3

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

/* No less than the value of all the scalar's 64 bits. What is not known gives more than any index can be. */
static uint64_t upper_bound(const lir_function *function, lir_ref scalar, unsigned depth)
{
    const uint64_t unknown = UINT32_MAX;
    const lir_instr *instr = lir_at(function, scalar);
    if (instr->op == LIR_S_LOAD && instr->size < sizeof(uint32_t))
        return low_bits(8 * instr->size);
    if (depth == 0 || instr->source_count != 2 || instr->size != sizeof(uint32_t))
        return unknown;
    const lir_ref *sources = lir_sources(function, instr);
    const lir_instr *right = lir_at(function, sources[1]);
    if (right->op != LIR_CONSTANT || right->immediate < 0)
        return unknown;

    uint64_t constant = (uint64_t)right->immediate;
    switch (instr->op) {
    case LIR_S_AND:
        return constant;
    case LIR_S_SHR:
        return upper_bound(function, sources[0], depth - 1) >> constant % 32;
    case LIR_S_SHL:
        return MIN(upper_bound(function, sources[0], depth - 1) << constant % 32, unknown);
    case LIR_S_MUL:
        return MIN(upper_bound(function, sources[0], depth - 1) * constant, unknown);
    default:
        return unknown;
    }
}

lir_ref as_index(lowering *l, const nir_value *value)
{
    if (nir_is_constant(value))
        return scalar_constant(l, value);
    value_forms *forms = &l->values[value->index];
    if (forms->index <= l->last_label) {
        lir_ref scalar = as_scalar(l, value);
        if (upper_bound(l->b.function, scalar, BOUND_DEPTH) <= INT32_MAX)
            return scalar;
        forms->index = lir_unary(&l->b, LIR_S_EXTEND, scalar, 0);
    }
    return forms->index;
}
