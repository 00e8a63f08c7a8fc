/* Runs LIR in portable C, with the bits that machine code gives. */
#pragma once

#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/jit/lir/lir.h"

typedef struct interpreted_code interpreted_code;

/* Copies the function into one allocation, for free(). Returns NULL if memory ran out. */
interpreted_code *interpreter_load(const lir_function *function);
/* From the workspace's own address. */
size_t interpreter_workspace_size(const interpreted_code *code);
void interpreter_run(const interpreted_code *code, jit_workspace *workspace, const void *first, const void *second,
                     const void *third);
