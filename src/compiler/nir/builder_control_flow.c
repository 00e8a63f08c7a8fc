/* Builds ifs, loops and jumps. */
#include "compiler/nir/nir_builder.h"

static nir_instr *build(nir_builder *b, nir_op op, nir_value *const *sources, unsigned count)
{
    nir_instr *instr = nir_instr_create(b->shader, op, count, 0);
    for (unsigned i = 0; i < count; i++)
        instr->sources[i] = sources[i];
    nir_insert(b, instr);
    return instr;
}

static void enter_block(nir_builder *b, nir_block *block)
{
    if (++b->depth > NIR_MAX_NESTING)
        arena_fail("control flow is nested too deeply");
    b->cursor = &block->instrs;
}

static void leave_blocks(nir_builder *b, nir_instr *owner)
{
    b->depth--;
    b->cursor = owner->link.next;
}

/* Returns whether the block has a jump. */
static bool drop_after_first_jump(nir_block *block)
{
    nir_foreach_instr (instr, block) {
        if (nir_op_infos[instr->op].is_jump) {
            instr->link.next = &block->instrs;
            block->instrs.previous = &instr->link;
            return true;
        }
    }
    return false;
}

static nir_value *values_like(nir_builder *b, nir_instr *owner, nir_value *const *models, unsigned count)
{
    nir_value *values = nir_values_create(b->shader, owner, count);
    for (unsigned i = 0; i < count; i++)
        values[i].bits = models[i]->bits;
    return values;
}

static void give_results(nir_builder *b, nir_instr *owner, const nir_instr *jump)
{
    owner->results = values_like(b, owner, jump->sources, jump->source_count);
    owner->result_count = jump->source_count;
}

nir_instr *nir_push_if(nir_builder *b, nir_value *condition)
{
    nir_instr *branch = build(b, NIR_OP_IF, &condition, 1);
    branch->then_block = nir_block_create(b->shader);
    branch->else_block = nir_block_create(b->shader);
    enter_block(b, branch->then_block);
    return branch;
}

void nir_push_else(nir_builder *b, nir_instr *branch)
{
    b->cursor = &branch->else_block->instrs;
}

void nir_pop_if(nir_builder *b, nir_instr *branch)
{
    nir_block *arms[] = {branch->then_block, branch->else_block};
    for (unsigned i = 0; i < ARRAY_SIZE(arms); i++) {
        if (!drop_after_first_jump(arms[i])) {
            b->cursor = &arms[i]->instrs;
            nir_yield(b, NULL, 0);
        }
        const nir_instr *jump = nir_block_jump(arms[i]);
        if (jump->op == NIR_OP_YIELD && !branch->result_count)
            give_results(b, branch, jump);
    }
    leave_blocks(b, branch);
}

nir_instr *nir_push_loop(nir_builder *b, nir_value *const *initial_values, unsigned count)
{
    nir_instr *loop = build(b, NIR_OP_LOOP, initial_values, count);
    loop->body = nir_block_create(b->shader);
    loop->parameters = values_like(b, loop, initial_values, count);
    enter_block(b, loop->body);
    return loop;
}

static const nir_instr *find_break(const nir_block *block)
{
    nir_foreach_instr (instr, block) {
        if (instr->op == NIR_OP_BREAK)
            return instr;
        if (instr->op != NIR_OP_IF)
            continue;
        const nir_instr *found = find_break(instr->then_block);
        if (!found)
            found = find_break(instr->else_block);
        if (found)
            return found;
    }
    return NULL;
}

void nir_pop_loop(nir_builder *b, nir_instr *loop)
{
    if (!drop_after_first_jump(loop->body)) {
        nir_instr *jump = nir_instr_create(b->shader, NIR_OP_CONTINUE, loop->source_count, 0);
        for (uint32_t i = 0; i < loop->source_count; i++)
            jump->sources[i] = &loop->parameters[i];
        b->cursor = &loop->body->instrs;
        nir_insert(b, jump);
    }
    const nir_instr *way_out = find_break(loop->body);
    if (way_out)
        give_results(b, loop, way_out);
    leave_blocks(b, loop);
}

void nir_end_function(nir_builder *b)
{
    drop_after_first_jump(b->function->body);
    b->cursor = b->function->body->instrs.previous;
}

void nir_yield(nir_builder *b, nir_value *const *values, unsigned count)
{
    build(b, NIR_OP_YIELD, values, count);
}

void nir_break(nir_builder *b, nir_value *const *values, unsigned count)
{
    build(b, NIR_OP_BREAK, values, count);
}

void nir_continue(nir_builder *b, nir_value *const *values, unsigned count)
{
    build(b, NIR_OP_CONTINUE, values, count);
}

void nir_return(nir_builder *b)
{
    build(b, NIR_OP_RETURN, NULL, 0);
}

void nir_break_if(nir_builder *b, nir_value *condition, nir_value *const *values, unsigned count)
{
    nir_instr *branch = nir_push_if(b, condition);
    nir_break(b, values, count);
    nir_pop_if(b, branch);
}
