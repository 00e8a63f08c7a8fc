/*
 * A reduction or a scan takes one shuffle for each doubling of its reach. Idle invocations take part, with the value
 * that changes nothing. The order of the operations is fixed, so sums of floats are the same on every run.
 */
#include <math.h>

#include "compiler/nir/nir_library.h"
#include "compiler/nir/passes/pass.h"

typedef struct reduction {
    nir_builder *b;
    nir_op op;
    unsigned cluster_size;
    nir_value *lane;
    nir_value *identity;
} reduction;

static uint64_t identity_of(nir_op op, unsigned bits)
{
    switch (op) {
    case NIR_OP_FMUL:
        return nir_float_to_bits(1, bits);
    case NIR_OP_FMIN:
        return nir_float_to_bits(INFINITY, bits);
    case NIR_OP_FMAX:
        return nir_float_to_bits(-INFINITY, bits);
    case NIR_OP_IMUL:
        return 1;
    case NIR_OP_IMIN:
        return low_bits(bits - 1);
    case NIR_OP_IMAX:
        return BIT64(bits - 1);
    case NIR_OP_UMIN:
    case NIR_OP_IAND:
        return low_bits(bits);
    default:
        return 0;
    }
}

static nir_value *combine(const reduction *r, nir_value *first, nir_value *second)
{
    return nir_alu(r->b, r->op, (nir_value *[]){first, second}, 0);
}

/* KHR_shader_subgroup: a minimum or a maximum ignores NaNs. */
static nir_value *contribution(const reduction *r, nir_value *value)
{
    nir_builder *b = r->b;
    nir_value *counts = nir_ballot_has(b, nir_ballot(b, nir_imm_bool(b, true)), r->lane);
    if (r->op == NIR_OP_FMIN || r->op == NIR_OP_FMAX)
        counts = nir_iand(b, counts, nir_feq(b, value, value));
    return nir_select(b, counts, value, r->identity);
}

static nir_value *from_below(const reduction *r, nir_value *value, unsigned distance)
{
    nir_builder *b = r->b;
    nir_value *step = nir_imm_int(b, distance);
    nir_value *place = nir_iand(b, r->lane, nir_imm_int(b, r->cluster_size - 1));
    nir_value *exists = nir_uge(b, place, step);
    return nir_select(b, exists, nir_subgroup_shuffle(b, value, nir_isub(b, r->lane, step)), r->identity);
}

static nir_value *from_across(const reduction *r, nir_value *value, unsigned distance)
{
    return nir_subgroup_shuffle(r->b, value, nir_ixor(r->b, r->lane, nir_imm_int(r->b, distance)));
}

static bool lower_reduction(nir_builder *b, nir_instr *instr, void *data)
{
    if (instr->op != NIR_OP_SUBGROUP_REDUCE)
        return false;
    const unsigned *subgroup_size = data;
    nir_scan scan = instr->immediates[1];
    unsigned bits = instr->results->bits;
    b->exact = true;
    reduction r = {.b = b, .op = instr->immediates[0]};
    r.cluster_size = instr->immediates[2] ? MIN(instr->immediates[2], *subgroup_size) : *subgroup_size;
    r.lane = nir_subgroup_invocation(b);
    r.identity = nir_imm(b, identity_of(r.op, bits), bits);

    nir_value *value = contribution(&r, instr->sources[0]);
    if (scan == NIR_SCAN_EXCLUSIVE)
        value = from_below(&r, value, 1);
    for (unsigned distance = 1; distance < r.cluster_size; distance *= 2) {
        nir_value *other = scan == NIR_SCAN_ALL ? from_across(&r, value, distance) : from_below(&r, value, distance);
        value = combine(&r, other, value);
    }
    nir_replace_instr(instr, &value);
    return true;
}

bool nir_lower_subgroup_reductions(nir_shader *shader, unsigned subgroup_size)
{
    return nir_visit_instrs(shader, lower_reduction, &subgroup_size);
}
