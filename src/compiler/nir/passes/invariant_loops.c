/*
 * Whether a loop is unrolled depends on all that it does, and rewrites that change rounding see further once it is. So
 * that unrelated code cannot change an invariant output (GLSL 4.60, 4.8.1), the arithmetic that leads to one is made
 * exact from the first loop on. What comes before stays as it is in shaders without loops, and in fixed function.
 */
#include "compiler/nir/passes/pass.h"

typedef struct loop_flow {
    /* By value: whether a loop, or an array that unrolling might dissolve, has a part in it. */
    bool *follows_loop;
    /* By value: whether it may reach an invariant output. */
    bool *reaches_output;
    bool changed;
} loop_flow;

static bool any_of(const bool *flags, nir_value *const *values, uint32_t count)
{
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        any |= flags[values[i]->index];
    return any;
}

static bool yields_from_loop(const loop_flow *flow, const nir_block *arm)
{
    const nir_instr *jump = nir_block_jump(arm);
    return any_of(flow->follows_loop, jump->sources, jump->source_count);
}

static void mark_forwards(loop_flow *flow, nir_block *block, bool is_in_loop)
{
    nir_foreach_instr (instr, block) {
        nir_resolve_sources(instr);
        bool follows = is_in_loop || instr->op == NIR_OP_LOOP || instr->op == NIR_OP_LOAD_DEREF ||
                       any_of(flow->follows_loop, instr->sources, instr->source_count);
        if (instr->op == NIR_OP_IF) {
            mark_forwards(flow, instr->then_block, is_in_loop);
            mark_forwards(flow, instr->else_block, is_in_loop);
            follows |= yields_from_loop(flow, instr->then_block) || yields_from_loop(flow, instr->else_block);
        } else if (instr->op == NIR_OP_LOOP) {
            mark_forwards(flow, instr->body, true);
        }
        for (uint32_t i = 0; i < instr->result_count; i++)
            flow->follows_loop[instr->results[i].index] = follows;
    }
}

/* Whatever steers control flow, or passes through it or through memory, counts as reaching the output. */
static void mark_backwards(loop_flow *flow, nir_block *block)
{
    nir_foreach_instr_reverse (instr, block) {
        bool reaches = !nir_stores_output(instr) || instr->exact;
        if (nir_op_infos[instr->op].is_alu) {
            reaches = flow->reaches_output[instr->results->index];
            bool becomes_exact = reaches && flow->follows_loop[instr->results->index] && !instr->exact;
            instr->exact |= becomes_exact;
            flow->changed |= becomes_exact;
        }
        for (uint32_t i = 0; reaches && i < instr->source_count; i++)
            flow->reaches_output[instr->sources[i]->index] = true;
        if (instr->op == NIR_OP_IF) {
            mark_backwards(flow, instr->else_block);
            mark_backwards(flow, instr->then_block);
        } else if (instr->op == NIR_OP_LOOP) {
            mark_backwards(flow, instr->body);
        }
    }
}

bool nir_invariant_loops_pass(const nir_pass *pass)
{
    loop_flow flow = {
        .follows_loop = ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->value_count),
        .reaches_output = ARENA_NEW_ARRAY(pass->temporary, bool, pass->shader->value_count),
    };
    mark_forwards(&flow, pass->function->body, false);
    mark_backwards(&flow, pass->function->body);
    return flow.changed;
}
