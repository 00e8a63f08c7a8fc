/*
 * An inlined body cannot return from the middle. Each early return sets a flag instead, and leaves its block; whatever
 * follows asks the flag. Once the flag is SSA, the simplifier removes most of those questions.
 */
#include "compiler/nir/passes/pass.h"

/* Skipping code nests it one level deeper. A function with more returns is put in a loop, and breaks out of that. */
#define MAX_NESTED_RETURNS 16

typedef struct return_lowering {
    nir_builder b;
    nir_variable *has_returned;
} return_lowering;

static bool count_return(UNUSED nir_builder *b, nir_instr *instr, void *data)
{
    *(unsigned *)data += instr->op == NIR_OP_RETURN;
    return false;
}

/* Nothing reads what is carried after a return. */
static void jump_with_zeros(nir_builder *b, nir_op op, const nir_instr *target)
{
    nir_instr *jump = nir_instr_create(b->shader, op, target->result_count, 0);
    for (uint32_t i = 0; i < target->result_count; i++)
        jump->sources[i] = nir_imm(b, 0, target->results[i].bits);
    nir_insert(b, jump);
}

static void leave(nir_builder *b, jump_targets around)
{
    if (around.loop)
        jump_with_zeros(b, NIR_OP_BREAK, around.loop);
    else
        jump_with_zeros(b, NIR_OP_YIELD, around.branch);
}

static void break_if_returned(return_lowering *r, nir_instr *inner_loop, jump_targets around)
{
    r->b.cursor = inner_loop->link.next;
    nir_instr *branch = nir_push_if(&r->b, nir_load_local(&r->b, r->has_returned));
    leave(&r->b, around);
    nir_pop_if(&r->b, branch);
}

/* Puts what follows `instr` in the block under `if (!has_returned)`, and returns that `if`. */
static nir_instr *skip_rest_if_returned(return_lowering *r, nir_block *block, nir_instr *instr)
{
    nir_builder *b = &r->b;
    nir_instr *jump = nir_block_jump(block);
    list_link *first = instr->link.next;
    list_link *last = jump->link.previous;
    b->cursor = first;
    nir_instr *guard = nir_push_if(b, nir_load_local(b, r->has_returned));
    nir_push_else(b, guard);
    if (first != &jump->link)
        list_move_before(b->cursor, first, last);
    nir_yield(b, jump->sources, jump->source_count);
    guard->results = nir_values_create(b->shader, guard, jump->source_count);
    guard->result_count = jump->source_count;
    for (uint32_t i = 0; i < jump->source_count; i++)
        guard->results[i].bits = jump->sources[i]->bits;
    b->cursor = &guard->then_block->instrs;
    jump_with_zeros(b, NIR_OP_YIELD, guard);
    nir_pop_if(b, guard);
    for (uint32_t i = 0; i < jump->source_count; i++)
        jump->sources[i] = &guard->results[i];
    return guard;
}

/* Returns whether control may leave the block because of a return. */
static bool lower_block(return_lowering *r, nir_block *block, jump_targets around, unsigned depth)
{
    if (depth >= NIR_MAX_NESTING)
        arena_fail("control flow is nested too deeply");
    bool may_return = false;
    for (list_link *link = block->instrs.next; link != &block->instrs;) {
        nir_instr *instr = nir_instr_at(link);
        link = link->next;
        if (instr->op == NIR_OP_RETURN && depth) {
            r->b.cursor = &instr->link;
            nir_store_local(&r->b, r->has_returned, nir_imm_bool(&r->b, true));
            leave(&r->b, around);
            nir_instr_remove(instr);
            return true;
        }
        bool returns_inside = false;
        if (instr->op == NIR_OP_IF) {
            returns_inside = lower_block(r, instr->then_block, (jump_targets){instr, around.loop}, depth + 1);
            returns_inside |= lower_block(r, instr->else_block, (jump_targets){instr, around.loop}, depth + 1);
        } else if (instr->op == NIR_OP_LOOP) {
            returns_inside = lower_block(r, instr->body, (jump_targets){.loop = instr}, depth + 1);
        }
        may_return |= returns_inside;
        if (returns_inside && around.loop && instr->op == NIR_OP_LOOP) {
            break_if_returned(r, instr, around);
        } else if (returns_inside && !around.loop) {
            nir_instr *guard = skip_rest_if_returned(r, block, instr);
            lower_block(r, guard->else_block, (jump_targets){.branch = guard}, depth + 1);
            /* Only the jump is left, and it may be a return itself. */
            link = guard->link.next;
        }
    }
    return may_return;
}

static void wrap_in_loop(nir_builder *b)
{
    nir_block *body = b->function->body;
    nir_function_define(b->shader, b->function);
    *b = nir_builder_at_end(b->shader, b->function);
    nir_instr *loop = nir_push_loop(b, NULL, 0);
    list_move_before(b->cursor, body->instrs.next, body->instrs.previous);
    nir_pop_loop(b, loop);
}

bool nir_lower_returns_pass(const nir_pass *pass)
{
    unsigned return_count = 0;
    nir_visit_function(pass->shader, pass->function, count_return, &return_count);
    if (return_count == 1)
        return false;

    return_lowering r = {.b = nir_builder_at_start(pass->shader, pass->function)};
    if (return_count > MAX_NESTED_RETURNS)
        wrap_in_loop(&r.b);
    r.b = nir_builder_at_start(pass->shader, pass->function);
    r.has_returned = nir_local(&r.b, 1, "has_returned");
    nir_store_local(&r.b, r.has_returned, nir_imm_bool(&r.b, false));
    lower_block(&r, pass->function->body, (jump_targets){0}, 0);
    return true;
}
