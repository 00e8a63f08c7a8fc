/*
 * Shaders multiply from left to right, as in `color * uniform * scalar * scalar`, which makes each component of each
 * pixel pay for every factor. This multiplies the uniform factors together, which a driver then does once for a draw;
 * and the widely used ones, whose product the components then share. It never adds a multiplication.
 */
#include "compiler/nir/passes/value_survey.h"

#define MAX_FACTORS 8
/* A scalar that multiplies a colour has this many uses. */
#define SHARED_FACTOR_USES 3

typedef enum factor_group {
    GROUP_UNIFORM,
    GROUP_OWN,
    GROUP_SHARED,
    GROUP_COUNT,
} factor_group;

typedef struct factors {
    /* In the order of their indices, so that equal sets give equal products. */
    nir_value *values[MAX_FACTORS];
    unsigned count;
} factors;

static bool is_loose_product(const nir_value *value)
{
    return value->instr->op == NIR_OP_FMUL && !value->instr->exact && value->bits == 32;
}

static bool is_part_of_larger_product(const value_facts *values, const nir_value *value)
{
    const value_facts *facts = &values[value->index];
    return is_loose_product(value) && facts->uses == 1 && facts->uses_in_products_nearby == 1 && !facts->is_uniform;
}

/* Returns false if there are too many. */
static bool gather(const value_facts *values, const nir_instr *product, factors *found, unsigned depth)
{
    for (unsigned side = 0; side < 2; side++) {
        nir_value *factor = product->sources[side];
        if (depth == MAX_FACTORS || found->count == MAX_FACTORS)
            return false;
        if (is_part_of_larger_product(values, factor)) {
            if (!gather(values, factor->instr, found, depth + 1))
                return false;
            continue;
        }
        unsigned place = found->count++;
        for (; place && found->values[place - 1]->index > factor->index; place--)
            found->values[place] = found->values[place - 1];
        found->values[place] = factor;
    }
    return true;
}

static factor_group group_of(const value_facts *facts)
{
    if (facts->is_uniform)
        return GROUP_UNIFORM;
    return facts->uses >= SHARED_FACTOR_USES ? GROUP_SHARED : GROUP_OWN;
}

static nir_value *times(nir_builder *b, nir_value *product, nir_value *factor)
{
    if (!product || !factor)
        return product ? product : factor;
    return nir_fmul(b, product, factor);
}

static bool regroup(nir_builder *b, nir_instr *instr, void *data)
{
    const value_facts *values = data;
    if (instr->op != NIR_OP_FMUL || !is_loose_product(instr->results) ||
        is_part_of_larger_product(values, instr->results))
        return false;
    const value_facts *own = &values[instr->results->index];
    factors found = {0};
    if (own->is_uniform || own->is_scrutinised || own->must_repeat || !gather(values, instr, &found, 0) ||
        found.count < 3)
        return false;
    unsigned sizes[GROUP_COUNT] = {0};
    for (unsigned i = 0; i < found.count; i++)
        sizes[group_of(&values[found.values[i]->index])]++;
    if (sizes[GROUP_UNIFORM] < 2 && sizes[GROUP_SHARED] < 2)
        return false;

    nir_value *products[GROUP_COUNT] = {0};
    for (unsigned i = 0; i < found.count; i++) {
        nir_value **product = &products[group_of(&values[found.values[i]->index])];
        *product = times(b, *product, found.values[i]);
    }
    nir_value *whole = times(b, times(b, products[GROUP_OWN], products[GROUP_UNIFORM]), products[GROUP_SHARED]);
    /* The instruction stays, because the survey knows its result. */
    instr->sources[0] = whole->instr->sources[0];
    instr->sources[1] = whole->instr->sources[1];
    nir_instr_remove(whole->instr);
    return true;
}

bool nir_regroup_products_pass(const nir_pass *pass)
{
    return nir_visit_function(pass->shader, pass->function, regroup, nir_survey_values(pass));
}
