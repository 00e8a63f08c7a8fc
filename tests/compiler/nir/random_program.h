/* Seeded programs in the form that a front end gives: variables, calls, ifs, loops and early returns. */
#pragma once

#include "harness.h"

/*
 * Each reads integer inputs and stores integer outputs, and always ends. With `small_integers`, no value exceeds 2^20
 * in size, nothing divides by zero, no operation works on bits, and the outputs are converted to floats.
 */
nir_shader *random_program(arena *pool, uint64_t seed, bool small_integers);
