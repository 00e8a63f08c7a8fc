/* The simplifier's walk, and its work on control flow. */
#include "compiler/nir/passes/simplifier.h"

/* A branch becomes selects if both arms together cost no more than this, in simple instructions. */
#define FLATTEN_BUDGET 14
#define DIVISION_COST 4
#define TRANSCENDENTAL_COST 12

static void simplify_block(simplifier *s, nir_block *block);

static bool yields(const nir_block *arm)
{
    return nir_block_jump(arm)->op == NIR_OP_YIELD;
}

/* Moves an arm's work to just after its `if`, and leaves the arm empty. */
static void move_arm_after(simplifier *s, nir_block *parent, nir_instr *branch, nir_block *arm)
{
    nir_instr *jump = nir_block_jump(arm);
    if (jump->op == NIR_OP_YIELD) {
        for (uint32_t i = 0; i < branch->result_count; i++)
            nir_replace_value(&branch->results[i], jump->sources[i]);
        jump->source_count = 0;
        nir_move_block_before(branch->link.next, arm);
    } else {
        nir_drop_after(parent, branch);
        list_move_before(&parent->instrs, arm->instrs.next, &jump->link);
        list_append(&arm->instrs, &nir_instr_create(s->pass->shader, NIR_OP_YIELD, 0, 0)->link);
    }
    branch->result_count = 0;
    s->changed = true;
}

/* When one arm jumps away, the other need not be an arm. What it computes is then visible to more code. */
static void unnest_other_arm(simplifier *s, nir_block *parent, nir_instr *branch)
{
    nir_block *then_block = branch->then_block;
    nir_block *else_block = branch->else_block;
    if (yields(then_block) && yields(else_block))
        return;
    bool then_stays = yields(then_block) || (!yields(else_block) && nir_block_jump(then_block)->op == NIR_OP_CONTINUE);
    nir_block *staying = then_stays ? then_block : else_block;
    if (!yields(staying) || !nir_block_is_only_jump(staying) || branch->result_count)
        move_arm_after(s, parent, branch, staying);
}

static unsigned speculation_cost(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_YIELD:
    case NIR_OP_CONSTANT:
    case NIR_OP_FNEG:
        return 0;
    case NIR_OP_DISCARD_IF:
        return 1;
    case NIR_OP_FDIV:
    case NIR_OP_FSQRT:
    case NIR_OP_FRSQ:
        return DIVISION_COST;
    case NIR_OP_FEXP2:
    case NIR_OP_FLOG2:
    case NIR_OP_FSIN:
    case NIR_OP_FCOS:
    case NIR_OP_IDIV:
    case NIR_OP_UDIV:
    case NIR_OP_IREM:
    case NIR_OP_UREM:
        return TRANSCENDENTAL_COST;
    case NIR_OP_FPOW:
        return 2 * TRANSCENDENTAL_COST;
    default:
        return nir_op_infos[instr->op].is_pure && !nir_op_infos[instr->op].is_convergent ? 1 : FLATTEN_BUDGET + 1;
    }
}

static bool is_worth_flattening(const nir_instr *branch)
{
    const nir_block *arms[] = {branch->then_block, branch->else_block};
    unsigned cost = 0;
    for (unsigned i = 0; i < ARRAY_SIZE(arms); i++) {
        nir_foreach_instr (instr, arms[i]) {
            cost += speculation_cost(instr);
            if (cost > FLATTEN_BUDGET)
                return false;
        }
    }
    return true;
}

static void speculate_arm(nir_builder *b, nir_instr *branch, nir_block *arm)
{
    nir_foreach_instr (instr, arm) {
        if (instr->op != NIR_OP_DISCARD_IF)
            continue;
        b->cursor = &instr->link;
        nir_value *is_taken = arm == branch->then_block ? branch->sources[0] : nir_inot(b, branch->sources[0]);
        instr->sources[0] = nir_iand(b, is_taken, instr->sources[0]);
    }
    nir_move_block_before(&branch->link, arm);
}

/* Leaves unsimplified code where the `if` was. */
static void flatten(simplifier *s, nir_instr *branch)
{
    nir_builder b = {.shader = s->pass->shader, .position = branch->position};
    speculate_arm(&b, branch, branch->then_block);
    speculate_arm(&b, branch, branch->else_block);
    b.cursor = &branch->link;
    for (uint32_t i = 0; i < branch->result_count; i++) {
        if (branch->results[i].replacement)
            continue;
        nir_value *if_true = nir_block_jump(branch->then_block)->sources[i];
        nir_value *if_false = nir_block_jump(branch->else_block)->sources[i];
        nir_replace_value(&branch->results[i], nir_select(&b, branch->sources[0], if_true, if_false));
    }
    nir_instr_remove(branch);
    s->changed = true;
}

static void simplify_arm(simplifier *s, nir_instr *branch, nir_block *arm)
{
    /* Within an arm the condition is known. Not so in a kernel, whose idle lanes also compute addresses. */
    nir_value *condition = branch->sources[0];
    if (s->options->is_thorough)
        condition->replacement = simplifier_constant(s, arm == branch->then_block, 1);
    simplify_block(s, arm);
    condition->replacement = NULL;
}

static void forward_equal_yields(simplifier *s, nir_instr *branch)
{
    for (uint32_t i = 0; i < branch->result_count; i++) {
        nir_value *value = nir_block_jump(branch->then_block)->sources[i];
        if (value == nir_block_jump(branch->else_block)->sources[i] && !branch->results[i].replacement) {
            nir_replace_value(&branch->results[i], value);
            s->changed = true;
        }
    }
}

/* Returns whether the `if` is gone, having left code that is still to be simplified. */
static bool simplify_if(simplifier *s, nir_block *parent, nir_instr *branch)
{
    while (branch->sources[0]->instr->op == NIR_OP_INOT) {
        nir_block *then_block = branch->then_block;
        branch->then_block = branch->else_block;
        branch->else_block = then_block;
        branch->sources[0] = nir_resolve(branch->sources[0]->instr->sources[0]);
    }
    if (nir_is_constant(branch->sources[0])) {
        move_arm_after(s, parent, branch,
                       nir_constant_uint(branch->sources[0]) ? branch->then_block : branch->else_block);
        nir_instr_remove(branch);
        return true;
    }

    if (s->options->is_thorough)
        unnest_other_arm(s, parent, branch);
    simplify_arm(s, branch, branch->then_block);
    simplify_arm(s, branch, branch->else_block);
    if (yields(branch->then_block) && yields(branch->else_block))
        forward_equal_yields(s, branch);
    if (s->options->is_thorough && is_worth_flattening(branch)) {
        flatten(s, branch);
        return true;
    }
    s->options->has_branches = true;
    return false;
}

/* Whether each `continue` gives the parameter its own or its first value. */
static void find_constant_parameters(const nir_block *block, const nir_instr *loop, bool *varies)
{
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_IF) {
            find_constant_parameters(instr->then_block, loop, varies);
            find_constant_parameters(instr->else_block, loop, varies);
        } else if (instr->op == NIR_OP_CONTINUE) {
            for (uint32_t i = 0; i < instr->source_count; i++)
                varies[i] |= instr->sources[i] != &loop->parameters[i] && instr->sources[i] != loop->sources[i];
        }
    }
}

static void simplify_loop(simplifier *s, nir_instr *loop)
{
    s->options->has_loops = true;
    /* A later trip sees what an earlier one stored, and a loop may be waiting for another invocation. */
    s->memory_epoch++;
    simplify_block(s, loop->body);
    bool *varies = ARENA_NEW_ARRAY(s->pass->temporary, bool, loop->source_count);
    find_constant_parameters(loop->body, loop, varies);
    for (uint32_t i = 0; i < loop->source_count; i++) {
        if (!varies[i] && !loop->parameters[i].replacement) {
            nir_replace_value(&loop->parameters[i], loop->sources[i]);
            s->options->wants_another_round = true;
            s->changed = true;
        }
    }
}

static bool never_discards(const nir_instr *instr)
{
    return instr->op == NIR_OP_DISCARD_IF && nir_is_constant(instr->sources[0]) &&
           !nir_constant_uint(instr->sources[0]);
}

static bool loads_writable_memory(const nir_instr *instr)
{
    return instr->op == NIR_OP_LOAD_STORAGE || instr->op == NIR_OP_LOAD_NARROW_STORAGE ||
           instr->op == NIR_OP_IMAGE_LOAD || instr->op == NIR_OP_LOAD_VERTEX_OUTPUT ||
           instr->op == NIR_OP_LOAD_PATCH_OUTPUT;
}

static void simplify_block(simplifier *s, nir_block *block)
{
    uint32_t outer_count = s->computations.entries.count;
    for (list_link *link = block->instrs.next; link != &block->instrs;) {
        nir_instr *instr = nir_instr_at(link);
        link = link->next;
        nir_resolve_sources(instr);
        if (nir_instr_is_pure(instr)) {
            simplifier_visit_pure(s, instr);
        } else if (instr->op == NIR_OP_IF) {
            /* New constants go to the start of the function, so a marker keeps the place. */
            list_link marker;
            list_insert_before(&instr->link, &marker);
            link = simplify_if(s, block, instr) ? marker.next : instr->link.next;
            list_remove(&marker);
        } else if (instr->op == NIR_OP_LOOP) {
            simplify_loop(s, instr);
        } else if (never_discards(instr)) {
            nir_instr_remove(instr);
            s->changed = true;
        } else if (loads_writable_memory(instr) && s->options->is_thorough) {
            simplifier_visit_load(s, instr);
        } else if (!nir_op_infos[instr->op].is_removable && !nir_op_infos[instr->op].is_jump) {
            s->memory_epoch++;
        }
    }
    simplifier_forget(s, outer_count);
}

bool nir_simplify_pass(const nir_pass *pass)
{
    simplifier s;
    simplifier_init(&s, pass);
    simplify_block(&s, pass->function->body);
    return s.changed;
}
