#include "drivers/cpu/jit/lower/junction.h"

junction junction_begin(const lowering *l, unsigned value_count)
{
    return (junction){.start = l->b.function->instrs.count, .value_count = value_count};
}

lir_ref leave_by_jump(lowering *l)
{
    l->is_reachable = false;
    return lir_append(l->b.function, (lir_instr){.op = LIR_JUMP}, NULL);
}

lir_ref junction_jump(lowering *l, junction *meeting, lir_ref *values)
{
    lir_ref jump = leave_by_jump(l);
    array_push(l->pool, &meeting->edges, (junction_edge){jump, values});
    return jump;
}

lir_ref junction_branch(lowering *l, junction *meeting, lir_comparison comparison, lir_ref *values)
{
    lir_instr instr = {
        .op = LIR_BRANCH,
        .size = comparison.size,
        .condition = comparison.condition,
        .source_count = LIR_BRANCH_OPERANDS,
    };
    lir_ref branch = lir_append(l->b.function, instr, (lir_ref[]){comparison.left, comparison.right});
    array_push(l->pool, &meeting->edges, (junction_edge){branch, values});
    return branch;
}

lir_ref begin_label(lowering *l, lir_op op, const lir_ref *values, unsigned count)
{
    if (count > UINT16_MAX - LIR_BRANCH_OPERANDS)
        arena_fail("too many values change in one branch or loop");

    lir_function *function = l->b.function;
    l->last_label = lir_append(function, (lir_instr){.op = op, .result_count = count}, NULL);
    for (unsigned i = 0; i < count; i++)
        lir_at(function, l->last_label + i)->is_vector = lir_at(function, values[i])->is_vector;
    l->is_reachable = true;
    return l->last_label;
}

static bool needs_parameter(const lowering *l, const junction *meeting, unsigned index)
{
    lir_ref first = meeting->edges.items[0].values[index];
    array_foreach (edge, &meeting->edges) {
        if (edge->values[index] != first)
            return true;
    }
    return first >= meeting->start && lir_at(l->b.function, first)->op != LIR_CONSTANT;
}

lir_ref *junction_end(lowering *l, junction *meeting, lir_ref *values)
{
    if (!meeting->edges.count)
        return l->is_reachable ? values : NULL;
    if (l->is_reachable)
        junction_jump(l, meeting, values);

    /* Each edge's values are packed into its arguments, and LIR_NONE stands for a parameter until there is a label. */
    lir_ref *arriving = ARENA_NEW_ARRAY(l->pool, lir_ref, meeting->value_count);
    unsigned count = 0;
    for (unsigned i = 0; i < meeting->value_count; i++) {
        if (!needs_parameter(l, meeting, i)) {
            arriving[i] = meeting->edges.items[0].values[i];
            continue;
        }
        array_foreach (edge, &meeting->edges)
            edge->values[count] = edge->values[i];
        count++;
    }

    lir_ref label = begin_label(l, LIR_LABEL, meeting->edges.items[0].values, count);
    array_foreach (edge, &meeting->edges)
        lir_connect(l->b.function, edge->instr, label, edge->values);
    for (unsigned i = 0, parameter = 0; i < meeting->value_count; i++) {
        if (!arriving[i])
            arriving[i] = label + parameter++;
    }
    return arriving;
}
