/* Turns a kernel's NIR into LIR: divergent control flow into masks, and each opcode into what CPUs have. */
#pragma once

#include "compiler/nir/nir.h"
#include "drivers/cpu/jit/lir/lir.h"

/* `spreads` comes from find_divergence(). An opcode that kernels may not use fails the guard. */
void lower_to_lir(const nir_shader *shader, const uint8_t *spreads, lir_function *function);
