/* The one forward walk that folds, applies rules, merges equal computations and straightens control flow. */
#pragma once

#include "compiler/nir/passes/pass.h"

typedef struct simplify_options {
    /* Allows loose rules, and changes to control flow. Both are unsafe in a driver's kernels. */
    bool is_thorough;
    /* Results: another round would find more now; or it might, once dead code has gone. */
    bool wants_another_round;
    bool has_branches;
    bool has_loops;
} simplify_options;

/* Takes simplify_options as the pass's data. */
bool nir_simplify_pass(const nir_pass *pass);

typedef struct known_instr {
    nir_instr *instr;
    uint32_t hash;
    /* The older entry of the same bucket, counting from 1. */
    uint32_t older;
    /* Of a load: the simplifier's `memory_epoch` when it ran. Else 0. */
    uint32_t memory_epoch;
} known_instr;

/* The computations that are visible. Leaving a block forgets the newest ones. */
typedef struct known_table {
    uint32_t *buckets;
    uint32_t bucket_mask;
    ARRAY_OF(known_instr) entries;
} known_table;

typedef struct simplifier {
    const nir_pass *pass;
    simplify_options *options;
    known_table computations;
    /* These all stand at the start of the function, so they are never forgotten. */
    known_table constants;
    /* How many rules are building their replacements. */
    unsigned rule_depth;
    /* It advances wherever memory may change. */
    uint32_t memory_epoch;
    bool changed;
} simplifier;

void simplifier_init(simplifier *s, const nir_pass *pass);
void simplifier_forget(simplifier *s, uint32_t kept_count);

/* Simplifies a pure instruction whose sources are resolved. It may replace and remove it. */
void simplifier_visit_pure(simplifier *s, nir_instr *instr);

/* Merges a load of writable memory with an equal one, if nothing can have changed that memory since. */
void simplifier_visit_load(simplifier *s, nir_instr *load);

/* These return a value that is already simplified. New arithmetic goes before `root`, and takes its flags. */
nir_value *simplifier_constant(simplifier *s, uint64_t value, unsigned bits);
nir_value *simplifier_float(simplifier *s, double value, unsigned bits);
nir_value *simplifier_emit(simplifier *s, nir_instr *root, nir_op op, nir_value *const *sources, unsigned result_bits);

/* Generated from algebraic_rules.py. Returns what replaces the instruction's result, or NULL. */
nir_value *simplifier_apply_rules(simplifier *s, nir_instr *root);
