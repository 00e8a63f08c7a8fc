/* NIR's passes. Each returns whether it changed the shader, and runs under arena_guard(). */
#pragma once

#include "compiler/nir/nir.h"

/*
 * Simplifies every function: locals with constant indices become SSA, constants fold, algebraic rules apply, equal
 * computations merge, small counted loops unroll, small branches become selects, and dead code goes.
 */
bool nir_optimize(nir_shader *shader);

/* Only what is cheap and changes no bit of any result: folding, exact rules, merging and dead code, in one round. */
bool nir_clean_up(nir_shader *shader);

/*
 * Marks as exact all that a store to a `precise` variable or member depends on (GLSL 4.60, 4.9).
 * A front end that sets `precise` runs this last, before any other pass.
 */
bool nir_propagate_precise(nir_shader *shader);

bool nir_remove_dead_code(nir_shader *shader);

/* Turns the locals that are only indexed by constants into SSA values. Unset scalars hold their initialiser, or 0. */
bool nir_lower_locals_to_ssa(nir_shader *shader);

/* The linker and the drivers add blocks of their own, so inlining refuses a shader that leaves them no room. */
#define NIR_MAX_SOURCE_NESTING (NIR_MAX_NESTING - 16)

/*
 * Leaves the entry point as the only function, with its only `return` at its end and globals turned into its locals.
 * Every callee must have a body. Recursion, or a result that is too large, fails the guard.
 */
bool nir_inline_functions(nir_shader *shader);

/*
 * Makes each texture or image instruction whose deref holds a handle load that handle. It runs after inlining, and
 * before the loads of variables are lowered.
 */
bool nir_lower_handle_derefs(nir_shader *shader);

/*
 * Turns subgroup_reduce into shuffles, for a driver whose idle invocations also compute and may be read. The size is a
 * power of two.
 */
bool nir_lower_subgroup_reductions(nir_shader *shader, unsigned subgroup_size);

/* Turns each copy_deref into loads and stores. */
bool nir_lower_copies(nir_shader *shader);

/* Turns the locals that remain, which have variable indices, into accesses of scratch or of the table. */
bool nir_lower_locals_to_scratch(nir_shader *shader);

/* Turns exponentials, logarithms, powers, sines and cosines into plain arithmetic, with the bits that folding gives. */
bool nir_lower_transcendentals(nir_shader *shader);

/* Turns bit fields, bit searches, carries and high products into plain arithmetic, with the bits that folding gives. */
bool nir_lower_bit_operations(nir_shader *shader);

/* The same for frexp and ldexp. */
bool nir_lower_exponents(nir_shader *shader);

/*
 * Fuses multiplies into adds, after making divisions and long products cheaper. It runs once, at
 * the end of linking; no other pass makes an ffma out of two operations.
 */
bool nir_fuse_multiply_add(nir_shader *shader);
