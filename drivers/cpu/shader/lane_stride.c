#include "drivers/cpu/shader/lane_stride.h"

/* Bounds the time and the depth of one search. */
#define MAX_VISITS 48

typedef struct step_search {
    nir_builder *b;
    const uint8_t *spreads;
    unsigned visits;
} step_search;

static lane_steps steps_of(step_search *search, nir_value *value);

static bool is_uniform(const step_search *search, const nir_value *value)
{
    return search->spreads[value->index] != SPREAD_DIVERGENT;
}

/* A loop's counter keeps its stride if all lanes add the same to it, in the loop's one `continue`. */
static lane_steps steps_of_counter(step_search *search, nir_value *value)
{
    const nir_instr *loop = value->instr;
    const nir_instr *jump = nir_block_jump(loop->body);
    bool is_parameter = value >= loop->parameters && value < loop->parameters + loop->source_count;
    if (!is_parameter || jump->op != NIR_OP_CONTINUE || (loop->mark & LOOP_HAS_SEVERAL_CONTINUES))
        return (lane_steps){0};

    size_t index = value - loop->parameters;
    const nir_instr *next = jump->sources[index]->instr;
    if (next->op != NIR_OP_IADD)
        return (lane_steps){0};
    unsigned own = next->sources[1] == value;
    if (next->sources[own] != value || !is_uniform(search, next->sources[!own]))
        return (lane_steps){0};
    lane_steps initial = steps_of(search, loop->sources[index]);
    return initial.first ? (lane_steps){nir_read_lane(search->b, value, 0), initial.stride} : initial;
}

static lane_steps steps_of_arithmetic(step_search *search, const nir_instr *instr)
{
    lane_steps left = steps_of(search, instr->sources[0]);
    lane_steps right = left.first ? steps_of(search, instr->sources[1]) : left;
    if (!right.first)
        return right;

    uint32_t stride;
    if (instr->op == NIR_OP_IADD)
        stride = left.stride + right.stride;
    else if (instr->op == NIR_OP_ISUB)
        stride = left.stride - right.stride;
    else if (nir_is_constant(instr->sources[1]) && instr->op == NIR_OP_IMUL)
        stride = left.stride * (uint32_t)nir_constant_uint(instr->sources[1]);
    else if (nir_is_constant(instr->sources[1]))
        stride = left.stride << nir_constant_uint(instr->sources[1]) % 32;
    else
        return (lane_steps){0};
    return (lane_steps){nir_alu(search->b, instr->op, (nir_value *[]){left.first, right.first}, 32), stride};
}

static lane_steps steps_of(step_search *search, nir_value *value)
{
    if (is_uniform(search, value))
        return (lane_steps){value, 0};
    if (++search->visits > MAX_VISITS)
        return (lane_steps){0};

    switch (value->instr->op) {
    case NIR_OP_LANE_INDEX:
        return (lane_steps){nir_imm_int(search->b, 0), 1};
    case NIR_OP_IADD:
    case NIR_OP_ISUB:
    case NIR_OP_IMUL:
    case NIR_OP_ISHL:
        return steps_of_arithmetic(search, value->instr);
    case NIR_OP_LOOP:
        return steps_of_counter(search, value);
    default:
        return (lane_steps){0};
    }
}

lane_steps find_lane_steps(nir_builder *b, const uint8_t *spreads, nir_value *value)
{
    return steps_of(&(step_search){b, spreads, 0}, value);
}
