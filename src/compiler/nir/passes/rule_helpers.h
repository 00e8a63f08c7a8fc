/* What the conditions and replacements of algebraic_rules.py are written with. */
#pragma once

#include "compiler/nir/passes/simplifier.h"

static inline bool may_loosen(const simplifier *s, const nir_instr *instr)
{
    return s->options->is_thorough && !instr->exact;
}

/* A driver's kernel has its sums as the driver wants them, and integers that become floats do not wrap. */
static inline bool may_move_constants(const simplifier *s)
{
    return s->options->is_thorough && !s->pass->shader->lacks_integers;
}

static inline bool may_add_bit_operations(const simplifier *s)
{
    return !s->pass->shader->lacks_integers;
}

static inline bool is_integer(const nir_value *value, int64_t number)
{
    return nir_is_constant(value) && value->instr->constant == ((uint64_t)number & low_bits(value->bits));
}

static inline bool is_float(const nir_value *value, float number)
{
    if (!nir_is_constant(value))
        return false;
    return value->instr->constant ==
           (value->bits == 32 ? float_to_bits(number) : nir_float_to_bits(number, value->bits));
}

static inline bool is_one_bit(const nir_value *constant)
{
    return is_power_of_two(constant->instr->constant);
}

static inline unsigned log2_of(const nir_value *constant)
{
    return floor_log2(constant->instr->constant);
}

/* Narrowing it costs nothing. */
static inline bool is_widened_half(const nir_value *value)
{
    return nir_is_constant(value) || (value->instr->op == NIR_OP_F2F && value->instr->sources[0]->bits == 16);
}

/* Of a size at which combining two constants neither overflows nor undoes a deliberate rounding. */
bool is_modest(const nir_value *constant);
bool has_exact_reciprocal(const nir_value *constant);
bool is_small_whole_exponent(const nir_value *constant);

/* These look a few instructions back, and answer false when in doubt. */
/* It is no denormal that arithmetic would flush. */
bool is_flushed(const nir_value *value);
/* Its sign bit is clear, or it is NaN. */
bool is_not_negative(const nir_value *value);
/* fsat would not change it. */
bool is_saturated(const nir_value *value);
/* Rounding would not change it. */
bool is_whole(const nir_value *value);
/* It is not NaN. */
bool is_number(const nir_value *value);
/* The bits that may be set. */
uint64_t possible_bits(const nir_value *value);

nir_value *whole_power(simplifier *s, nir_instr *root, nir_value *base, const nir_value *exponent);
