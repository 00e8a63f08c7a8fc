/*
 * Fusing changes the last bit, so it happens here, once, and never in a driver's variants.
 *
 * Where a result must be equal between programs (a position, or anything invariant), every product that is added is
 * fused, so that the outcome depends on that expression alone. Elsewhere a product that must be computed anyway is
 * left as it is, which keeps one value live instead of two.
 */
#include "compiler/nir/passes/pass.h"

typedef struct fusion {
    /* By value: whether something other than an addition reads it. */
    bool *has_other_uses;
    bool fuses_all;
} fusion;

static bool is_loose_sum(const nir_instr *instr)
{
    return (instr->op == NIR_OP_FADD || instr->op == NIR_OP_FSUB) && !instr->exact;
}

static bool survey(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    fusion *f = data;
    f->fuses_all |= instr->op == NIR_OP_STORE_OUTPUT && instr->exact;
    for (uint32_t i = 0; i < instr->source_count && !is_loose_sum(instr); i++)
        f->has_other_uses[instr->sources[i]->index] = true;
    return false;
}

static bool can_fuse(const fusion *f, const nir_value *term)
{
    return term->instr->op == NIR_OP_FMUL && !term->instr->exact && (f->fuses_all || !f->has_other_uses[term->index]);
}

static bool fuse(nir_builder *b, nir_instr *sum, void *data)
{
    const fusion *f = data;
    if (!is_loose_sum(sum))
        return false;
    unsigned side = can_fuse(f, sum->sources[1]);
    if (!can_fuse(f, sum->sources[side]))
        return false;

    nir_value *const *factors = sum->sources[side]->instr->sources;
    nir_value *factor = factors[1];
    nir_value *addend = sum->sources[!side];
    if (sum->op == NIR_OP_FSUB && side)
        factor = nir_fneg(b, factor);
    else if (sum->op == NIR_OP_FSUB)
        addend = nir_fneg(b, addend);
    nir_value *fused = nir_ffma(b, factors[0], factor, addend);
    nir_replace_instr(sum, &fused);
    return true;
}

static bool fuse_in_function(const nir_pass *pass)
{
    fusion f = {
        .has_other_uses = ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->value_count),
        .fuses_all = pass->shader->stage != STAGE_FRAGMENT,
    };
    if (!f.fuses_all)
        nir_visit_function(pass->shader, pass->function, survey, &f);
    return nir_visit_function(pass->shader, pass->function, fuse, &f);
}

bool nir_fuse_multiply_add(nir_shader *shader)
{
    bool changed = nir_run_pass_on_all(shader, nir_use_reciprocals_pass, NULL);
    if (changed)
        nir_clean_up(shader);
    if (!nir_run_pass_on_all(shader, fuse_in_function, NULL))
        return changed;
    nir_remove_dead_code(shader);
    return true;
}
