/*
 * A kernel's loop runs hundreds of times for one call, and a span's loop for one row of one triangle. Sampler sizes,
 * packed constant colours and the terms in y are the same each time round, so they move out.
 */
#include "drivers/cpu/shader/kernel.h"

/* An instruction's mark is the number of loops around it. */
static bool is_invariant(const nir_instr *instr, unsigned depth)
{
    if (!nir_instr_is_pure(instr) || nir_op_infos[instr->op].is_convergent)
        return false;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const nir_value *source = instr->sources[i];
        const nir_instr *definition = source->instr;
        bool is_parameter = definition->op == NIR_OP_LOOP && source >= definition->parameters &&
                            source < definition->parameters + definition->source_count;
        if (definition->mark + (unsigned)is_parameter >= depth)
            return false;
    }
    return true;
}

static void hoist_in_block(nir_block *block, unsigned depth)
{
    nir_foreach_instr (instr, block) {
        instr->mark = depth;
        if (instr->op == NIR_OP_IF) {
            hoist_in_block(instr->then_block, depth);
            hoist_in_block(instr->else_block, depth);
        } else if (instr->op == NIR_OP_LOOP) {
            hoist_in_block(instr->body, depth + 1);
            nir_foreach_instr (inner, instr->body) {
                if (is_invariant(inner, depth + 1)) {
                    inner->mark = depth;
                    list_move_before(&instr->link, &inner->link, &inner->link);
                }
            }
        }
    }
}

void hoist_invariants(nir_shader *shader)
{
    hoist_in_block(shader->entry->body, 0);
}
