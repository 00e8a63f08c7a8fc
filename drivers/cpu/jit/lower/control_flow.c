/*
 * Control flow whose condition is equal in all lanes becomes branches. A divergent `if` runs both arms under masks and
 * selects its results. A loop that lanes leave at different times runs until none is left, and each `break` selects
 * what its lanes take with them.
 */
#include "drivers/cpu/jit/jit.h"
#include "drivers/cpu/jit/lower/junction.h"

/* Where a masked loop's progress keeps its masks. Its results follow, then its next parameters if it collects them. */
enum {
    STILL_ACTIVE,
    CONTINUED,
    FIRST_RESULT
};

typedef struct loop_frame {
    const nir_instr *instr;
    lir_ref label;
    junction exit;
    bool is_in_divergent_if;
    /* What the jumps of a masked loop change. STILL_ACTIVE is only filled in on edges. */
    lir_ref *progress;
    unsigned progress_count;
} loop_frame;

static void lower_block(lowering *l, const nir_block *block);

static lir_ref *new_values(lowering *l, unsigned count)
{
    return ARENA_NEW_ARRAY(l->pool, lir_ref, count);
}

static lir_ref zero_like(lowering *l, const nir_value *value)
{
    return lir_constant(&l->b, 0, needs_vector(l, value));
}

static lir_ref convert_for(lowering *l, const nir_value *receiver, const nir_value *value)
{
    return needs_vector(l, receiver) ? as_vector(l, value) : as_scalar(l, value);
}

/* Returns the jump's sources in the receivers' classes, with room for `extra` values after them. */
static lir_ref *convert_sources(lowering *l, const nir_instr *jump, const nir_value *receivers, unsigned extra)
{
    lir_ref *values = new_values(l, jump->source_count + extra);
    for (uint32_t i = 0; i < jump->source_count; i++)
        values[i] = convert_for(l, &receivers[i], jump->sources[i]);
    return values;
}

static void define_values(lowering *l, const nir_value *values, const lir_ref *refs, unsigned count)
{
    for (unsigned i = 0; refs && i < count; i++)
        define_value(l, &values[i], refs[i]);
}

static lir_comparison is_idle(lowering *l, lir_ref mask)
{
    return lir_negate(lir_test(&l->b, mask));
}

static bool loop_is(const lowering *l, unsigned flag)
{
    return l->loop && (l->loop->instr->mark & flag);
}

/* How many values beside its results an `if` must carry out of its arms. */
static unsigned progress_count(const lowering *l, const nir_instr *branch)
{
    return (branch->mark & IF_HAS_JUMP) && loop_is(l, LOOP_IS_MASKED) ? l->loop->progress_count : 0;
}

static void save_progress(const lowering *l, lir_ref *saved, unsigned count)
{
    if (!count)
        return;
    memcpy(saved, l->loop->progress, count * sizeof(*saved));
    saved[STILL_ACTIVE] = l->active;
}

static void restore_progress(lowering *l, const lir_ref *saved, unsigned count)
{
    if (!count)
        return;
    memcpy(l->loop->progress, saved, count * sizeof(*saved));
    l->active = saved[STILL_ACTIVE];
}

/* Returns the loop's results so far. */
static lir_ref *copy_loop_results(lowering *l)
{
    return arena_copy(l->pool, l->loop->progress + FIRST_RESULT, l->loop->instr->result_count * sizeof(lir_ref));
}

/* A masked loop's label takes the NIR parameters, the mask, and the results so far. */
static void jump_to_loop_start(lowering *l, const lir_ref *parameters, lir_ref mask)
{
    const nir_instr *loop = l->loop->instr;
    lir_ref *arguments = new_values(l, loop->source_count + 1 + loop->result_count);
    memcpy(arguments, parameters, loop->source_count * sizeof(lir_ref));
    if (loop_is(l, LOOP_IS_MASKED)) {
        arguments[loop->source_count] = mask;
        memcpy(arguments + loop->source_count + 1, l->loop->progress + FIRST_RESULT,
               loop->result_count * sizeof(lir_ref));
    }
    lir_ref jump = leave_by_jump(l);
    lir_connect(l->b.function, jump, l->loop->label, arguments);
    lir_at(l->b.function, jump)->is_bounded = l->loop->label == l->frame_label;
}

static void lower_break(lowering *l, const nir_instr *jump)
{
    loop_frame *loop = l->loop;
    if (!loop_is(l, LOOP_IS_MASKED)) {
        junction_jump(l, &loop->exit, convert_sources(l, jump, loop->instr->results, 0));
        return;
    }

    lir_ref *results = loop->progress + FIRST_RESULT;
    for (uint32_t i = 0; i < jump->source_count; i++)
        results[i] = lir_select(&l->b, l->active, as_vector(l, jump->sources[i]), results[i]);
    if (!loop->is_in_divergent_if && !loop_is(l, LOOP_COLLECTS_CONTINUES))
        junction_jump(l, &loop->exit, copy_loop_results(l));
    l->active = lir_splat(&l->b, 0);
}

static void lower_continue(lowering *l, const nir_instr *jump)
{
    loop_frame *loop = l->loop;
    lir_ref *values = convert_sources(l, jump, loop->instr->parameters, 0);
    if (!loop_is(l, LOOP_COLLECTS_CONTINUES)) {
        jump_to_loop_start(l, values, l->active);
        return;
    }

    lir_ref *next = loop->progress + FIRST_RESULT + loop->instr->result_count;
    bool is_first = lir_is_constant(&l->b, loop->progress[CONTINUED], 0);
    bool overwrites = is_first || !loop_is(l, LOOP_HAS_SEVERAL_CONTINUES);
    for (uint32_t i = 0; i < jump->source_count; i++)
        next[i] = overwrites ? values[i] : lir_select(&l->b, l->active, values[i], next[i]);
    loop->progress[CONTINUED] = lir_or(&l->b, loop->progress[CONTINUED], l->active);
    l->active = lir_splat(&l->b, 0);
}

/* Returns the results that the arm yields, then the loop's progress. An arm that does not yield gives zeros. */
static lir_ref *lower_arm(lowering *l, const nir_instr *branch, const nir_block *arm)
{
    lower_block(l, arm);
    if (!l->is_reachable)
        return NULL;

    const nir_instr *jump = nir_block_jump(arm);
    lir_ref *values = new_values(l, branch->result_count + progress_count(l, branch));
    for (uint32_t i = 0; i < branch->result_count; i++) {
        const nir_value *result = &branch->results[i];
        values[i] = jump->op == NIR_OP_YIELD ? convert_for(l, result, jump->sources[i]) : zero_like(l, result);
    }
    save_progress(l, values + branch->result_count, progress_count(l, branch));
    return values;
}

/* An arm that only breaks or yields needs no code of its own: the branch carries its values. */
static bool try_to_branch_past(lowering *l, const nir_instr *branch, bool is_then, nir_op jump, junction *end)
{
    const nir_block *arm = is_then ? branch->then_block : branch->else_block;
    if (!is_only(arm, jump) || (jump == NIR_OP_BREAK && loop_is(l, LOOP_IS_MASKED)))
        return false;

    lir_ref *values = jump == NIR_OP_BREAK ? convert_sources(l, nir_block_jump(arm), l->loop->instr->results, 0)
                                           : lower_arm(l, branch, arm);
    lir_comparison test = lir_test(&l->b, convert_for(l, branch->sources[0], branch->sources[0]));
    junction_branch(l, jump == NIR_OP_BREAK ? &l->loop->exit : end, is_then ? test : lir_negate(test), values);
    return true;
}

/* Returns the arm that is left to lower. */
static const nir_block *lower_first_arm(lowering *l, const nir_instr *branch, junction *end)
{
    static const nir_op bare_jumps[] = {NIR_OP_BREAK, NIR_OP_YIELD};
    for (size_t i = 0; i < ARRAY_SIZE(bare_jumps); i++) {
        if (try_to_branch_past(l, branch, true, bare_jumps[i], end))
            return branch->else_block;
        if (try_to_branch_past(l, branch, false, bare_jumps[i], end))
            return branch->then_block;
    }

    unsigned count = progress_count(l, branch);
    lir_ref *progress = new_values(l, count);
    save_progress(l, progress, count);
    bool may_be_idle = l->may_be_idle;
    unsigned call_count = l->call_count;

    junction otherwise = junction_begin(l, 0);
    lir_comparison test = lir_test(&l->b, convert_for(l, branch->sources[0], branch->sources[0]));
    junction_branch(l, &otherwise, lir_negate(test), NULL);
    lir_ref *values = lower_arm(l, branch, branch->then_block);
    if (values) {
        /* A call empties the registers, so the other arm should say what they hold afterwards. */
        lir_ref jump = junction_jump(l, end, values);
        lir_at(l->b.function, jump)->is_unlikely = l->call_count != call_count;
    }
    junction_end(l, &otherwise, NULL);
    restore_progress(l, progress, count);
    l->may_be_idle = may_be_idle;
    return branch->else_block;
}

static void lower_uniform_if(lowering *l, const nir_instr *branch)
{
    unsigned count = progress_count(l, branch);
    junction end = junction_begin(l, branch->result_count + count);
    const nir_block *second_arm = lower_first_arm(l, branch, &end);
    lir_ref *values = junction_end(l, &end, lower_arm(l, branch, second_arm));
    if (!values)
        return;
    define_values(l, branch->results, values, branch->result_count);
    restore_progress(l, values + branch->result_count, count);
    if (count && (l->loop->is_in_divergent_if || loop_is(l, LOOP_COLLECTS_CONTINUES)))
        l->may_be_idle = true;
}

/* Code that is jumped over when no lane is active. */
typedef struct guard {
    junction end;
    lir_ref *skipped_values;
} guard;

static guard begin_guard(lowering *l, unsigned value_count)
{
    guard g = {junction_begin(l, value_count), new_values(l, value_count)};
    lir_ref branch = junction_branch(l, &g.end, is_idle(l, l->active), g.skipped_values);
    lir_at(l->b.function, branch)->is_unlikely = true;
    l->may_be_idle = false;
    return g;
}

/* Skipped code gives zeros, not whatever the registers hold, because derivatives can see idle lanes. */
static lir_ref *end_guard(lowering *l, guard *g, const nir_instr *instr, lir_ref *values)
{
    for (uint32_t i = 0; i < instr->result_count; i++) {
        bool is_older = values && values[i] < g->end.start;
        g->skipped_values[i] = is_older ? values[i] : zero_like(l, &instr->results[i]);
    }
    return junction_end(l, &g->end, values);
}

static lir_ref *lower_masked_arm(lowering *l, const nir_instr *branch, const nir_block *arm, lir_ref mask, bool is_long)
{
    l->active = mask;
    l->may_be_idle = true;
    if (!is_long)
        return lower_arm(l, branch, arm);

    unsigned count = progress_count(l, branch);
    guard g = begin_guard(l, branch->result_count + count);
    lir_ref *skipped_progress = g.skipped_values + branch->result_count;
    save_progress(l, skipped_progress, count);
    if (count)
        skipped_progress[STILL_ACTIVE] = lir_splat(&l->b, 0);
    lir_ref *values = end_guard(l, &g, branch, lower_arm(l, branch, arm));
    restore_progress(l, values + branch->result_count, count);
    return values;
}

static void select_results(lowering *l, const nir_instr *branch, lir_ref condition, const lir_ref *then_values,
                           const lir_ref *else_values)
{
    bool then_yields = nir_block_jump(branch->then_block)->op == NIR_OP_YIELD;
    bool else_yields = nir_block_jump(branch->else_block)->op == NIR_OP_YIELD;
    for (uint32_t i = 0; i < branch->result_count; i++) {
        lir_ref result = then_yields ? then_values[i] : else_values[i];
        if (then_yields && else_yields)
            result = lir_select(&l->b, condition, then_values[i], else_values[i]);
        define_value(l, &branch->results[i], result);
    }
}

static void lower_divergent_if(lowering *l, const nir_instr *branch)
{
    lir_builder *b = &l->b;
    lir_ref condition = as_vector(l, branch->sources[0]);
    lir_ref outer_mask = l->active;
    bool may_be_idle = l->may_be_idle;
    bool has_jump = branch->mark & IF_HAS_JUMP;
    bool was_in_divergent_if = has_jump && l->loop->is_in_divergent_if;
    if (has_jump)
        l->loop->is_in_divergent_if = true;

    lir_ref *then_values = lower_masked_arm(l, branch, branch->then_block, lir_and(b, outer_mask, condition),
                                            branch->mark & IF_THEN_IS_LONG);
    lir_ref left_by_then = l->active;
    lir_ref else_mask = lir_and(b, outer_mask, lir_not(b, condition));
    lir_ref *else_values = lower_masked_arm(l, branch, branch->else_block, else_mask, branch->mark & IF_ELSE_IS_LONG);
    select_results(l, branch, condition, then_values, else_values);
    if (!has_jump) {
        l->active = outer_mask;
        l->may_be_idle = may_be_idle;
        return;
    }

    l->active = lir_or(b, left_by_then, l->active);
    l->loop->is_in_divergent_if = was_in_divergent_if;
    l->may_be_idle = was_in_divergent_if || loop_is(l, LOOP_COLLECTS_CONTINUES);
    if (!l->may_be_idle)
        junction_branch(l, &l->loop->exit, is_idle(l, l->active), copy_loop_results(l));
}

static void begin_loop(lowering *l, loop_frame *frame)
{
    const nir_instr *loop = frame->instr;
    unsigned mask_count = loop->mark & LOOP_IS_MASKED ? 1 + loop->result_count : 0;
    lir_ref *initial = convert_sources(l, loop, loop->parameters, mask_count);
    for (unsigned i = 0; i < mask_count; i++)
        initial[loop->source_count + i] = i == 0 ? l->active : lir_splat(&l->b, 0);

    frame->exit = junction_begin(l, loop->result_count);
    lir_ref entry = leave_by_jump(l);
    frame->label = begin_label(l, LIR_LOOP, initial, loop->source_count + mask_count);
    lir_connect(l->b.function, entry, frame->label, initial);
    for (uint32_t i = 0; i < loop->source_count; i++)
        define_value(l, &loop->parameters[i], frame->label + i);
    if (!mask_count)
        return;

    unsigned next_count = loop->mark & LOOP_COLLECTS_CONTINUES ? loop->source_count : 0;
    frame->progress_count = FIRST_RESULT + loop->result_count + next_count;
    frame->progress = new_values(l, frame->progress_count);
    l->active = frame->label + loop->source_count;
    frame->progress[CONTINUED] = lir_splat(&l->b, 0);
    for (uint32_t i = 0; i < loop->result_count; i++)
        frame->progress[FIRST_RESULT + i] = l->active + 1 + i;
    for (unsigned i = 0; i < next_count; i++)
        frame->progress[FIRST_RESULT + loop->result_count + i] = zero_like(l, &loop->parameters[i]);
}

/* Returns the loop's results, or NULL if it never ends. */
static lir_ref *lower_loop(lowering *l, const nir_instr *loop)
{
    loop_frame frame = {.instr = loop};
    loop_frame *outer = l->loop;
    lir_ref outer_mask = l->active;
    l->loop = &frame;
    begin_loop(l, &frame);
    lower_block(l, loop->body);
    if (l->is_reachable) {
        lir_ref continued = frame.progress[CONTINUED];
        junction_branch(l, &frame.exit, is_idle(l, continued), copy_loop_results(l));
        jump_to_loop_start(l, frame.progress + FIRST_RESULT + loop->result_count, continued);
    }
    l->loop = outer;
    l->active = outer_mask;
    l->may_be_idle = false;
    return junction_end(l, &frame.exit, NULL);
}

/* Neither a loop nor a store that ignores the mask may run unless some lane is active. */
static void lower_guarded(lowering *l, const nir_instr *instr)
{
    bool needs_guard = l->may_be_idle;
    guard g = needs_guard ? begin_guard(l, instr->result_count) : (guard){0};
    lir_ref *values = NULL;
    if (instr->op == NIR_OP_LOOP)
        values = lower_loop(l, instr);
    else
        lower_instruction(l, instr);
    if (needs_guard)
        values = end_guard(l, &g, instr, values);
    l->may_be_idle = needs_guard;
    define_values(l, instr->results, values, instr->result_count);
}

static void lower_return(lowering *l)
{
    if (!lir_is_constant(&l->b, l->active, LIR_TRUE))
        arena_fail("a kernel must return in all lanes at once");
    lir_build(&l->b, (lir_instr){.op = LIR_RETURN}, NULL);
    l->is_reachable = false;
}

static void lower_block(lowering *l, const nir_block *block)
{
    nir_foreach_instr (instr, block) {
        if (!l->is_reachable || instr->op == NIR_OP_YIELD)
            return;
        if (instr->op == NIR_OP_IF && spread_of(l, instr->sources[0]) == SPREAD_DIVERGENT)
            lower_divergent_if(l, instr);
        else if (instr->op == NIR_OP_IF)
            lower_uniform_if(l, instr);
        else if (instr->op == NIR_OP_BREAK)
            lower_break(l, instr);
        else if (instr->op == NIR_OP_CONTINUE)
            lower_continue(l, instr);
        else if (instr->op == NIR_OP_RETURN)
            lower_return(l);
        else if (instr->op == NIR_OP_LOOP || (l->may_be_idle && stores_without_mask(l, instr)))
            lower_guarded(l, instr);
        else
            lower_instruction(l, instr);
    }
}

void lower_to_lir(const nir_shader *shader, const uint8_t *spreads, lir_function *function)
{
    /* The workspace is reached with 32-bit displacements. */
    if (shader->scratch_words > INT32_MAX / 4 / LIR_VECTOR_SIZE)
        arena_fail("the shader's arrays are too large");

    lowering l = {
        .b = {.function = function},
        .pool = shader->pool,
        .spreads = spreads,
        .values = ARENA_NEW_ARRAY(shader->pool, value_forms, shader->value_count),
        .scratch_offset = offsetof(jit_workspace, memory),
        .call_offset = offsetof(jit_workspace, memory) + shader->scratch_words * LIR_VECTOR_SIZE,
        .is_reachable = true,
    };
    function->workspace_size = l.call_offset;
    for (int32_t i = 0; i < LIR_ARGUMENT_COUNT; i++)
        l.arguments[i] = lir_build(&l.b, (lir_instr){.op = LIR_ARGUMENT, .immediate = i}, NULL);
    l.active = lir_splat(&l.b, LIR_TRUE);
    lower_block(&l, shader->entry->body);
}
