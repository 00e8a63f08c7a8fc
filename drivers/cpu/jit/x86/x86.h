/* The x86-64 target: AVX2 with FMA, F16C and BMI2, under the System V calling convention. */
#pragma once

#include "drivers/cpu/jit/allocate/allocate.h"

#define X86_TARGET_NAME "x86-64 AVX2"

/* Whether this process can run what x86_generate() makes. */
bool x86_is_supported(void);
/* Whether the CPU's own gathers beat a load for each lane. Asking is slow in a virtual machine. */
bool x86_has_fast_gathers(void);

/* The code is a jit_entry, and lives in the function's arena. */
machine_code x86_generate(const lir_function *function, const lir_liveness *liveness, unsigned register_limit,
                          bool gathers_natively);
