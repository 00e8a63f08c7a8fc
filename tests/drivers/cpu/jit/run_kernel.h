/* Compiles and runs a kernel in each of the ways that must give the same bits. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "drivers/cpu/jit/jit.h"

typedef enum run_mode {
    RUN_COMPILED,
    RUN_WITH_FEW_REGISTERS,
    RUN_INTERPRETED,
    RUN_MODE_COUNT,
} run_mode;

extern const char *const run_mode_names[RUN_MODE_COUNT];

/* Emits a kernel's body. It must emit the same each time. */
typedef void kernel_source(nir_builder *b, const void *data);

/* Fails the test if the kernel does not compile. */
jit_kernel *compile_kernel(kernel_source *source, const void *data, run_mode mode);
jit_kernel *compile_kernel_with(kernel_source *source, const void *data, run_mode mode, jit_options options);
/* Is filled with a pattern that no kernel should rely on. For free(). */
jit_workspace *create_workspace(const jit_kernel *kernel);

/* `input` is kernel_argument 0, and `output` is 1. */
void run_kernel(kernel_source *source, const void *data, run_mode mode, const void *input, void *output);

nir_value *input_address(nir_builder *b);
nir_value *output_address(nir_builder *b);
/* The lane's index times `stride`. */
nir_value *lane_offset(nir_builder *b, unsigned stride);
/* Row n of a buffer is the eight words from 8n. */
nir_value *load_row(nir_builder *b, unsigned row);
/* Only active lanes store. */
void store_row(nir_builder *b, unsigned row, nir_value *value);
