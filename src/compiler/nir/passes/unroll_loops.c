/*
 * Unrolls small counted loops, so that their indices become constants: arrays then stay in registers, and what depends
 * only on uniforms leaves the per-pixel code.
 *
 * The trip count comes from running the loop's counters, so any form of counter and test will do. A loop that has other
 * ways out keeps them: its copies stand in a loop that runs once.
 */
#include "compiler/nir/nir_clone.h"
#include "compiler/nir/passes/pass.h"

#define MAX_TRIPS 64
/* The instructions that a loop may grow to, by what unrolling gains. */
#define PLAIN_BUDGET 192
#define INDEXED_LOAD_BUDGET 1024
#define INDEXED_LOCAL_BUDGET 4096
/* Nothing is unrolled in a shader that has made this many values. */
#define SHADER_BUDGET 200000
#define MAX_COUNTER_DEPTH 5

typedef struct unroller {
    const nir_pass *pass;
    /* Made when the first loop is unrolled. */
    nir_cloner cloner;
} unroller;

typedef struct loop_survey {
    uint32_t size;
    uint32_t budget;
    uint32_t break_count;
    uint32_t continue_count;
} loop_survey;

/* The loop's parameters during one trip. */
typedef struct counter {
    uint64_t value;
    bool is_known;
} counter;

static uint32_t budget_for(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_DEREF_ELEMENT:
        return nir_is_constant(instr->sources[1]) ? PLAIN_BUDGET : INDEXED_LOCAL_BUDGET;
    case NIR_OP_LOAD_PENDING:
    case NIR_OP_LOAD_CONSTANT:
    case NIR_OP_LOAD_VERTEX_INPUT:
        for (uint32_t i = 0; i < instr->source_count; i++) {
            if (!nir_is_constant(instr->sources[i]))
                return INDEXED_LOAD_BUDGET;
        }
        return PLAIN_BUDGET;
    case NIR_OP_LOAD_STORAGE:
    case NIR_OP_STORE_STORAGE:
    case NIR_OP_LOAD_NARROW_STORAGE:
    case NIR_OP_STORE_NARROW_STORAGE:
        return nir_is_constant(instr->sources[1]) ? PLAIN_BUDGET : INDEXED_LOAD_BUDGET;
    default:
        return PLAIN_BUDGET;
    }
}

static void survey_block(const nir_block *block, loop_survey *survey, bool owns_jumps)
{
    nir_foreach_instr (instr, block) {
        survey->size++;
        survey->budget = MAX(survey->budget, budget_for(instr));
        survey->break_count += owns_jumps && instr->op == NIR_OP_BREAK;
        survey->continue_count += owns_jumps && instr->op == NIR_OP_CONTINUE;
        if (instr->op == NIR_OP_IF) {
            survey_block(instr->then_block, survey, owns_jumps);
            survey_block(instr->else_block, survey, owns_jumps);
        } else if (instr->op == NIR_OP_LOOP) {
            survey_block(instr->body, survey, false);
        }
    }
}

static counter evaluate(const nir_value *value, const nir_instr *loop, const counter *counters, unsigned depth)
{
    const nir_instr *instr = value->instr;
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (instr->op == NIR_OP_CONSTANT)
        return (counter){instr->constant, true};
    if (instr == loop)
        return counters[value - loop->parameters];
    if (!info->is_alu || !depth)
        return (counter){0};

    uint64_t sources[NIR_MAX_FIXED_SOURCES];
    for (uint32_t i = 0; i < instr->source_count; i++) {
        counter source = evaluate(nir_resolve(instr->sources[i]), loop, counters, depth - 1);
        if (!source.is_known)
            return source;
        sources[i] = source.value;
    }
    return (counter){nir_fold(instr->op, sources, instr->sources[info->sizing_source]->bits, value->bits), true};
}

static void step_counters(const nir_instr *loop, const nir_instr *carrier, const counter *old, counter *counters)
{
    for (uint32_t i = 0; i < loop->source_count; i++)
        counters[i] = evaluate(nir_resolve(carrier->sources[i]), loop, old, MAX_COUNTER_DEPTH);
}

/* The block that the trip with these counters certainly breaks from, or NULL. `is_counted` says if any test is known.
 */
static nir_block *find_certain_exit(const nir_instr *loop, const counter *counters, nir_instr **way_out,
                                    bool *is_counted)
{
    nir_foreach_instr (instr, loop->body) {
        *way_out = instr;
        if (instr->op == NIR_OP_BREAK)
            return loop->body;
        if (instr->op != NIR_OP_IF)
            continue;
        if (nir_block_jump(instr->then_block)->op != NIR_OP_BREAK &&
            nir_block_jump(instr->else_block)->op != NIR_OP_BREAK)
            continue;
        counter condition = evaluate(nir_resolve(instr->sources[0]), loop, counters, MAX_COUNTER_DEPTH);
        nir_block *taken = condition.value ? instr->then_block : instr->else_block;
        *is_counted |= condition.is_known;
        if (condition.is_known && nir_block_jump(taken)->op == NIR_OP_BREAK)
            return taken;
    }
    return NULL;
}

typedef struct trip_count {
    /* The whole trips, before the one that ends at `way_out` by running `exit_block`. */
    uint32_t trips;
    nir_instr *way_out;
    nir_block *exit_block;
} trip_count;

static trip_count count_trips(const unroller *u, const nir_instr *loop, uint32_t limit)
{
    counter *counters = ARENA_NEW_ARRAY(u->pass->temporary, counter, loop->source_count);
    counter *old = ARENA_NEW_ARRAY(u->pass->temporary, counter, loop->source_count);
    step_counters(loop, loop, old, counters);
    for (trip_count count = {0}; count.trips <= limit; count.trips++) {
        bool is_counted = false;
        count.exit_block = find_certain_exit(loop, counters, &count.way_out, &is_counted);
        if (count.exit_block)
            return count;
        if (!is_counted)
            break;
        memcpy(old, counters, loop->source_count * sizeof(*old));
        step_counters(loop, nir_block_jump(loop->body), old, counters);
    }
    return (trip_count){0};
}

/* Copies the body up to `end`, without the exit that is known not to be taken. */
static void copy_trip(unroller *u, const nir_instr *loop, const nir_instr *skipped, const nir_instr *end,
                      nir_block *copy)
{
    nir_foreach_instr (instr, loop->body) {
        if (instr == end)
            return;
        if (instr != skipped)
            list_append(&copy->instrs, &nir_clone_instr(&u->cloner, instr)->link);
    }
}

static void bind_parameters(unroller *u, const nir_instr *loop, const nir_instr *carrier, nir_value **values)
{
    for (uint32_t i = 0; i < loop->source_count; i++)
        values[i] = nir_cloned_value(&u->cloner, carrier->sources[i]);
    for (uint32_t i = 0; i < loop->source_count; i++)
        u->cloner.values[loop->parameters[i].index] = values[i];
}

/* Makes the loop's body a straight run of all its trips. */
static void write_out_trips(unroller *u, nir_instr *loop, trip_count count, bool has_other_exits)
{
    nir_shader *shader = u->pass->shader;
    nir_block *copy = nir_block_create(shader);
    nir_value **values = ARENA_NEW_ARRAY(u->pass->temporary, nir_value *, loop->source_count);
    const nir_instr *back_edge = nir_block_jump(loop->body);
    bind_parameters(u, loop, loop, values);
    for (uint32_t trip = 0; trip < count.trips; trip++) {
        copy_trip(u, loop, has_other_exits ? NULL : count.way_out, back_edge, copy);
        bind_parameters(u, loop, back_edge, values);
    }
    copy_trip(u, loop, NULL, count.way_out, copy);
    if (count.exit_block != loop->body)
        nir_clone_block_before(&u->cloner, count.exit_block, &copy->instrs);
    list_append(&copy->instrs, &nir_clone_instr(&u->cloner, nir_block_jump(count.exit_block))->link);
    loop->body = copy;
    loop->source_count = 0;
}

static bool is_plain_exit(const nir_instr *way_out)
{
    return way_out->op == NIR_OP_BREAK || (!way_out->result_count && (nir_arm_only_yields(way_out->then_block) ||
                                                                      nir_arm_only_yields(way_out->else_block)));
}

static bool unroll(unroller *u, nir_instr *loop)
{
    loop_survey survey = {0};
    survey_block(loop->body, &survey, true);
    bool repeats = nir_block_jump(loop->body)->op == NIR_OP_CONTINUE;
    bool has_other_exits = survey.break_count > 1;
    if (survey.continue_count != repeats || u->pass->shader->value_count > SHADER_BUDGET)
        return false;
    if (has_other_exits && (!repeats || survey.budget < INDEXED_LOCAL_BUDGET))
        return false;
    trip_count count = count_trips(u, loop, repeats ? CLAMP(survey.budget / survey.size, 1, MAX_TRIPS) : 0);
    if (!count.exit_block || !is_plain_exit(count.way_out))
        return false;

    if (!u->cloner.destination)
        u->cloner = nir_cloner_create(u->pass->shader, u->pass->shader);
    write_out_trips(u, loop, count, has_other_exits);
    if (!has_other_exits) {
        nir_move_block_before(&loop->link, loop->body);
        nir_replace_instr(loop, nir_block_jump(loop->body)->sources);
    }
    return true;
}

/* A loop in which another was unrolled waits for the next round, when its true size is known. */
static bool unroll_in_block(unroller *u, nir_block *block)
{
    bool changed = false;
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_IF) {
            changed |= unroll_in_block(u, instr->then_block);
            changed |= unroll_in_block(u, instr->else_block);
        } else if (instr->op == NIR_OP_LOOP) {
            changed |= unroll_in_block(u, instr->body) || unroll(u, instr);
        }
    }
    return changed;
}

bool nir_unroll_loops_pass(const nir_pass *pass)
{
    unroller u = {.pass = pass};
    return unroll_in_block(&u, pass->function->body);
}
