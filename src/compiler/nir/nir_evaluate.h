/*
 * Runs one invocation of a shader, an instruction at a time. It is the oracle of the tests, so it is kept plain, and
 * shares only nir_fold() with the passes and the drivers.
 */
#pragma once

#include "compiler/nir/nir.h"

/*
 * Does what the evaluator cannot know: inputs, outputs, constants, textures, buffers, derivatives, discards and the
 * kernel opcodes that are not arithmetic. Values are zero-extended bits. The results start as zero.
 */
typedef void nir_evaluate_hook(void *data, const nir_instr *instr, const uint64_t *sources, uint64_t *results);

/*
 * Evaluates arithmetic, control flow, calls, variables and scratch, under arena_guard() and Eka's floating-point mode.
 * Variables and scratch start as zero. Returns false if it gave up after `step_limit` instructions.
 */
bool nir_evaluate(arena *pool, const nir_shader *shader, nir_evaluate_hook *hook, void *data, uint64_t step_limit);
