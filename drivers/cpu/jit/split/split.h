/* A lane is 32 bits wide, so a shader's doubles and 64-bit integers become two values each before it joins a kernel. */
#pragma once

#include "compiler/nir/nir.h"

/*
 * Leaves no 64-bit value in arithmetic, load_constant, `if` or loops, and keeps the bits that folding gives. Locals
 * must be gone. An address may be present if only the memory opcodes read it. Runs under arena_guard(), and returns
 * whether the shader changed.
 */
bool split_wide_values(nir_shader *shader);
