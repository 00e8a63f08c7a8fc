/* Seeded random kernels in which no lane depends on another, so that the one-lane evaluator can predict them. */
#pragma once

#include "tests/drivers/cpu/jit/run_kernel.h"

#define RANDOM_INPUT_WORDS 128
/* Each lane writes only its own record of the output. */
#define RANDOM_RECORD_WORDS 64

/* A kernel_source, whose data is a uint32_t seed. */
void build_random_kernel(nir_builder *b, const void *seed);
/* Whether it has 64-bit numbers, which must be split before it is compiled. */
bool random_kernel_has_wide_values(uint32_t seed);

/* Work for a loop's body, which depends on two counters, reads only the input, and writes nothing. */
#define RANDOM_ROUND_RESULTS 6
void build_random_round(nir_builder *b, uint32_t seed, nir_value *const counters[2],
                        nir_value *results[RANDOM_ROUND_RESULTS]);

/* Fills the input with numbers that are often special, as integers or as floats. */
void fill_random_input(uint32_t seed, uint32_t input[RANDOM_INPUT_WORDS]);

/* What the routine that random kernels call does to one lane's two values. */
void random_routine_lane(uint32_t *first, uint32_t *second);
