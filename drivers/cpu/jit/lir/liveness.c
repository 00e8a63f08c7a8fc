/* Control flow is nested and laid out in order, so one backward walk finds each value's lifetime as one interval. */
#include "drivers/cpu/jit/lir/liveness.h"

typedef struct walk {
    lir_function *function;
    lir_liveness liveness;
    /* The labels of the loops around the current position, outermost first. */
    ARRAY_OF(lir_ref) loops;
} walk;

static bool is_needed(const walk *w, lir_ref ref, const lir_instr *instr)
{
    for (unsigned i = 0; i < instr->result_count; i++) {
        if (w->liveness.values[ref + i].first_use)
            return true;
    }
    return lir_ops[instr->op].flags & LIR_EFFECT;
}

/* What has its own home can be read again at any time, so no loop needs to keep it. */
static void note_last_use(walk *w, lir_ref value, lir_ref position)
{
    lir_lifetime *lifetime = &w->liveness.values[value];
    lifetime->end = position;
    if (lir_has_own_home(lir_at(w->function, value)))
        return;
    for (unsigned depth = w->loops.count; depth > 0 && w->loops.items[depth - 1] > value; depth--) {
        lifetime->end = (lir_ref)lir_at(w->function, w->loops.items[depth - 1])->immediate;
        lifetime->first_use = lifetime->end;
    }
}

static void note_uses(walk *w, lir_ref position, const lir_instr *instr)
{
    const lir_ref *sources = lir_sources(w->function, instr);
    lir_lifetime *values = w->liveness.values;
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!values[sources[i]].end)
            note_last_use(w, sources[i], position);
        w->liveness.next_uses[instr->first_source + i] = values[sources[i]].first_use;
    }
    for (unsigned i = 0; i < instr->source_count; i++)
        values[sources[i]].first_use = position;
}

static void note_edge(walk *w, lir_ref position, const lir_instr *edge)
{
    lir_ref label = (lir_ref)edge->immediate;
    bool is_back_edge = label < position;
    if (is_back_edge && !lir_at(w->function, label)->immediate) {
        lir_at(w->function, label)->immediate = (int32_t)position;
        array_push(w->function->pool, &w->loops, label);
    }

    lir_ref *arguments = lir_sources(w->function, edge) + lir_first_argument(edge);
    for (unsigned i = 0; i < lir_at(w->function, label)->result_count; i++) {
        if (!is_back_edge && !w->liveness.values[label + i].first_use)
            arguments[i] = LIR_NONE;
        else if (!w->liveness.values[arguments[i]].passed_to)
            w->liveness.values[arguments[i]].passed_to = label + i;
    }
}

lir_liveness lir_find_liveness(lir_function *function)
{
    walk w = {
        .function = function,
        .liveness.values = ARENA_NEW_ARRAY(function->pool, lir_lifetime, function->instrs.count),
        .liveness.next_uses = ARENA_NEW_ARRAY(function->pool, lir_ref, function->sources.count),
    };
    for (lir_ref position = function->instrs.count - 1; position > 0; position--) {
        lir_instr *instr = lir_at(function, position);
        /* A constant may have been made after the edge that passes it. */
        if (instr->op == LIR_RESULT || instr->op == LIR_CONSTANT)
            continue;
        if (!is_needed(&w, position, instr)) {
            *instr = (lir_instr){.op = LIR_NOP};
            continue;
        }
        if (lir_is_edge(instr))
            note_edge(&w, position, instr);
        else if (instr->op == LIR_LOOP && instr->immediate)
            w.loops.count--;
        note_uses(&w, position, instr);
    }
    return w.liveness;
}

static bool is_read_again(const lir_ref *sources, unsigned index, unsigned count)
{
    for (unsigned later = index + 1; later < MIN(count, index + LIR_MAX_SOURCES); later++) {
        if (sources[later] == sources[index])
            return true;
    }
    return false;
}

unsigned lir_loop_pressure(const lir_function *function, const lir_liveness *liveness, lir_ref label, unsigned limit)
{
    int live = 0;
    int most = 0;
    lir_ref end = (lir_ref)lir_at(function, label)->immediate;
    for (lir_ref position = label; position < end && most < (int)limit; position++) {
        const lir_instr *instr = lir_at(function, position);
        const lir_ref *sources = lir_sources(function, instr);
        for (unsigned i = 0; i < instr->source_count; i++) {
            if (liveness->next_uses[instr->first_source + i] || sources[i] < label)
                continue;
            const lir_instr *source = lir_at(function, sources[i]);
            live -= source->is_vector && !lir_has_own_home(source) && !is_read_again(sources, i, instr->source_count);
        }
        live += instr->is_vector && !lir_has_own_home(instr) && liveness->values[position].first_use;
        most = MAX(most, live);
    }
    return MIN((unsigned)most, limit);
}
