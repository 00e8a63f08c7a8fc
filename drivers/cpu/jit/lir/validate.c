/* Checks what the allocator and the interpreter rely on. */
#include "drivers/cpu/jit/lir/lir.h"

typedef struct validator {
    const lir_function *function;
    /*
     * For each label: the earliest edge that reaches it. Values made between that edge and the label are not defined
     * on all paths to what follows.
     */
    lir_ref *first_edge;
    /* The values that are defined on all paths to the current instruction, as a stack and as a set. */
    ARRAY_OF(lir_ref) visible;
    bool *is_visible;
    bool is_reachable;
} validator;

static const char *check_source(const validator *v, lir_ref source, char letter)
{
    if (source == LIR_NONE)
        return letter == 's' || letter == 'v' ? "lacks a source" : NULL;
    if (source >= v->function->instrs.count)
        return "reads a value that does not exist";

    const lir_instr *definition = lir_at(v->function, source);
    if (definition->op != LIR_CONSTANT && !v->is_visible[source])
        return "reads a value that is not defined on every path";
    if (letter != '*' && definition->is_vector != (letter == 'v' || letter == 'V'))
        return "confuses a scalar and a vector";
    return NULL;
}

static const char *check_sources(const validator *v, const lir_instr *instr)
{
    const char *letter = lir_ops[instr->op].sources;
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!*letter)
            return "has too many sources";
        const char *problem = check_source(v, lir_sources(v->function, instr)[i], *letter);
        if (problem)
            return problem;
        letter += *letter != '*';
    }
    return *letter && *letter != '*' ? "has too few sources" : NULL;
}

static const char *check_edge(validator *v, lir_ref ref)
{
    const lir_instr *edge = lir_at(v->function, ref);
    lir_ref label = (lir_ref)edge->immediate;
    if (label >= v->function->instrs.count || !lir_is_label(lir_at(v->function, label)))
        return "does not lead to a label";
    if (label < ref && (edge->op != LIR_JUMP || lir_at(v->function, label)->op != LIR_LOOP))
        return "leads backwards, and is not a loop's jump";

    unsigned first = lir_first_argument(edge);
    if (edge->source_count - first != lir_at(v->function, label)->result_count)
        return "has the wrong number of arguments";
    for (unsigned i = first; i < edge->source_count; i++) {
        char letter = lir_at(v->function, label + i - first)->is_vector ? 'V' : 'S';
        const char *problem = check_source(v, lir_sources(v->function, edge)[i], letter);
        if (problem)
            return problem;
    }
    if (!v->first_edge[label])
        v->first_edge[label] = ref;
    return NULL;
}

static const char *enter_label(validator *v, lir_ref label)
{
    if (v->is_reachable)
        return "is fallen into";
    if (!v->first_edge[label])
        return "is never reached";

    while (v->visible.count && v->visible.items[v->visible.count - 1] > v->first_edge[label])
        v->is_visible[v->visible.items[--v->visible.count]] = false;
    v->is_reachable = true;
    return NULL;
}

static const char *check_instr(validator *v, lir_ref ref)
{
    const lir_instr *instr = lir_at(v->function, ref);
    const char *problem = lir_is_label(instr) ? enter_label(v, ref) : check_sources(v, instr);
    if (!problem && lir_is_edge(instr))
        problem = check_edge(v, ref);
    if (!problem && !v->is_reachable)
        problem = "cannot be reached";

    for (unsigned i = 0; i < instr->result_count; i++) {
        array_push(v->function->pool, &v->visible, ref + i);
        v->is_visible[ref + i] = true;
    }
    v->is_reachable = instr->op != LIR_JUMP && instr->op != LIR_RETURN;
    return problem;
}

const char *lir_validate(const lir_function *function)
{
    validator v = {
        .function = function,
        .first_edge = ARENA_NEW_ARRAY(function->pool, lir_ref, function->instrs.count),
        .is_visible = ARENA_NEW_ARRAY(function->pool, bool, function->instrs.count),
        .is_reachable = true,
    };
    for (lir_ref ref = 1; ref < function->instrs.count; ref++) {
        const lir_instr *instr = lir_at(function, ref);
        if (lir_is_inert(instr))
            continue;
        const char *problem = check_instr(&v, ref);
        if (problem)
            return arena_printf(function->pool, "LIR instruction %u (%s) %s", ref, lir_ops[instr->op].name, problem);
    }
    return v.is_reachable ? "LIR runs off its end" : NULL;
}
