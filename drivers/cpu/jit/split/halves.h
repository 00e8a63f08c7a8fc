/* Emits 64-bit arithmetic as operations on 32-bit values. */
#pragma once

#include "compiler/nir/nir_builder.h"

/* A value of 32 bits or fewer is just `low`, and has NULL as `high`. */
typedef struct halves {
    nir_value *low;
    nir_value *high;
} halves;

/* integers.c */
halves halves_constant(nir_builder *b, uint64_t bits);
halves halves_select(nir_builder *b, nir_value *condition, halves if_true, halves if_false);
/* Any opcode that neither reads nor gives a float. The result is empty for one that is not known. */
halves emit_wide_integer_op(nir_builder *b, nir_op op, const halves *sources, unsigned result_bits);

/* doubles.c */
halves double_constant(nir_builder *b, double value);
/* An opcode that on_halves takes, with the sources it has. */
halves double_op(nir_builder *b, nir_op op, const halves *sources);
halves double_from_integer(nir_builder *b, halves value, bool is_signed);
/* Of a whole number from -2^63 to below 2^64. */
halves integer_from_double(nir_builder *b, halves whole);
/* Any opcode that reads or gives a float. The result is empty for one that is not known. */
halves emit_wide_float_op(nir_builder *b, nir_op op, const halves *sources, unsigned result_bits);

#define DOUBLE_OP(b, op, ...) double_op(b, NIR_OP_##op, (halves[NIR_MAX_FIXED_SOURCES]){__VA_ARGS__})
