/* The order of the optimiser's steps. Each round is linear, and another runs only when a step made work for it. */
#include "compiler/nir/passes/simplifier.h"

#define MAX_ROUNDS 16

static bool run_steps(nir_shader *shader, nir_function *function, bool is_thorough, simplify_options *options)
{
    *options = (simplify_options){.is_thorough = is_thorough};
    bool changed = nir_run_pass(shader, function, nir_simplify_pass, options);
    return nir_run_pass(shader, function, nir_dead_code_pass, NULL) || changed;
}

/* Returns whether the simplifier has new work. */
static bool expose_constants(nir_shader *shader, nir_function *function, const simplify_options *found)
{
    bool changed = nir_run_pass(shader, function, nir_locals_to_ssa_pass, NULL);
    if (changed)
        return true;
    if (found->has_loops && nir_run_pass(shader, function, nir_unroll_loops_pass, NULL))
        return true;
    if (found->wants_another_round)
        return true;
    return nir_run_pass(shader, function, nir_index_with_selects_pass, NULL) &&
           nir_run_pass(shader, function, nir_locals_to_ssa_pass, NULL);
}

/* The linker has made the outputs of most stages into locals. */
static bool has_invariant_variable(const list_link *variables)
{
    nir_foreach_variable (variable, variables) {
        if (variable->invariant)
            return true;
    }
    return false;
}

static bool optimize_function(nir_shader *shader, nir_function *function)
{
    bool has_invariants = has_invariant_variable(&function->locals) || has_invariant_variable(&shader->variables);
    bool changed = nir_run_pass(shader, function, nir_locals_to_ssa_pass, NULL);
    if (has_invariants)
        changed |= nir_run_pass(shader, function, nir_invariant_loops_pass, NULL);
    simplify_options found;
    for (unsigned round = 1;; round++) {
        changed |= run_steps(shader, function, true, &found);
        /* At first, dead code makes branches look too large to flatten. */
        found.wants_another_round |= round == 1 && found.has_branches;
        if (round == MAX_ROUNDS || !expose_constants(shader, function, &found))
            break;
    }
    if (found.has_loops)
        changed |= nir_run_pass(shader, function, nir_hoist_out_of_loops_pass, NULL);
    return changed;
}

bool nir_optimize(nir_shader *shader)
{
    bool changed = false;
    nir_foreach_function (function, shader) {
        if (function->body)
            changed |= optimize_function(shader, function);
    }
    return changed;
}

bool nir_clean_up(nir_shader *shader)
{
    bool changed = false;
    simplify_options found;
    nir_foreach_function (function, shader) {
        if (function->body)
            changed |= run_steps(shader, function, false, &found);
    }
    return changed;
}
