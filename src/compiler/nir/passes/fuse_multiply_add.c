/*
 * Fusing changes the last bit, so it happens here, once, and never in a driver's variants.
 *
 * Where a result must be equal between programs (a position, or anything invariant), every product that is added is
 * fused, so that the outcome depends on that expression alone. Elsewhere a product that must be computed anyway, or
 * that is computed once for a draw, is left as it is.
 */
#include "compiler/nir/passes/value_survey.h"

static bool can_fuse(const value_facts *values, const nir_instr *sum, const nir_value *term)
{
    if (term->instr->op != NIR_OP_FMUL || term->instr->exact)
        return false;
    if (values[sum->results->index].must_repeat)
        return true;
    const value_facts *product = &values[term->index];
    return product->uses == product->uses_in_sums && product->is_uniform == values[sum->results->index].is_uniform;
}

/* A product from an outer block may be made once for a whole loop, so the sum's own block has the better one. */
static unsigned choose_side(const value_facts *values, const nir_instr *sum)
{
    /* A term that is no product may be newer than the facts. */
    bool second_fuses = can_fuse(values, sum, sum->sources[1]);
    const value_facts *own = &values[sum->results->index];
    if (!second_fuses || own->must_repeat || !can_fuse(values, sum, sum->sources[0]))
        return second_fuses;
    return values[sum->sources[1]->index].block == own->block || values[sum->sources[0]->index].block != own->block;
}

static bool fuse(nir_builder *b, nir_instr *sum, void *data)
{
    const value_facts *values = data;
    if ((sum->op != NIR_OP_FADD && sum->op != NIR_OP_FSUB) || sum->exact)
        return false;
    unsigned side = choose_side(values, sum);
    if (!can_fuse(values, sum, sum->sources[side]))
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
    return nir_visit_function(pass->shader, pass->function, fuse, nir_survey_values(pass));
}

bool nir_fuse_multiply_add(nir_shader *shader)
{
    /* Cleaning up would turn booleans that have become floats back again. */
    bool changed = false;
    if (!shader->lacks_integers) {
        changed = nir_run_pass_on_all(shader, nir_use_reciprocals_pass, NULL);
        changed |= nir_run_pass_on_all(shader, nir_regroup_products_pass, NULL);
    }
    if (changed)
        nir_clean_up(shader);
    if (!nir_run_pass_on_all(shader, fuse_in_function, NULL))
        return changed;
    nir_remove_dead_code(shader);
    return true;
}
