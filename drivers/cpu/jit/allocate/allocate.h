/* Gives LIR's values registers and slots, and drives a target through the function. */
#pragma once

#include "drivers/cpu/jit/allocate/target.h"
#include "drivers/cpu/jit/lir/liveness.h"

/* Returns the number of slots. A `register_limit` other than 0 leaves few registers, to test spilling. */
uint32_t allocate_registers(const lir_function *function, const lir_liveness *liveness, jit_target *target,
                            unsigned register_limit);
