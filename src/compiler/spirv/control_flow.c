/*
 * Turns a function's blocks into NIR's tree, by following its branches (2.11).
 *
 * A branch either leaves an open construct, or has its target emitted on the spot. So a continue construct is emitted
 * at each `continue`, as the GLSL front end does, and no flow graph is needed. A cycle without a loop runs out of work.
 *
 * NIR can only leave the innermost loop. A selection or a switch that is left from deep inside is put in a loop that
 * runs once, and a jump that crosses a loop sets a flag, breaks, and is made again after it.
 *
 * A phi is a local, which each predecessor stores before it branches.
 */
#include <stdlib.h>

#include "compiler/spirv/reader.h"

typedef struct construct {
    struct construct *outer;
    const spirv_block *merge;
    bool is_merge_reached;
    /* How many paths have run off the end of an arm, and whether any left by a jump instead. */
    uint32_t fall_count;
    bool is_left_by_jump;
    /* The link before its first instruction, and its first entry in the list of jumps. */
    list_link *start;
    uint32_t first_jump;

    /* Of a loop. */
    const spirv_block *header;
    const spirv_block *continue_target;

    /* Of a switch: the case after this one, and the flag that makes it run too, once there is need of one. */
    const spirv_block *next_case;
    nir_variable *falls_through;
} construct;

/* A `break` or `continue` whose target is still open. */
typedef struct pending_jump {
    nir_instr *instr;
    construct *target;
    nir_op op;
    nir_variable *flag;
} pending_jump;

typedef ARRAY_OF(pending_jump) jump_list;

typedef struct flow {
    spirv_reader *r;
    nir_builder *b;
    /* The function's body is the outermost. */
    construct *innermost;
    jump_list jumps;
} flow;

static void follow(flow *f, const spirv_block *target);

static const spirv_block *block_of(spirv_reader *r, uint32_t id)
{
    return spirv_lookup(r, id, SPIRV_ID_BLOCK)->block;
}

static const spirv_block *read_label(spirv_reader *r)
{
    return block_of(r, spirv_read_word(r));
}

static nir_value *phi_deref(spirv_reader *r, uint32_t id, const spirv_type *type)
{
    spirv_id *entry = spirv_entry(r, id);
    if (!entry->phi) {
        spirv_define(r, id, SPIRV_ID_UNDEFINED);
        entry->phi = spirv_temporary(r, type, "phi");
    }
    spirv_require(r, entry->offset == r->instruction.offset, "the result is defined twice");
    return nir_deref_variable(&r->b, entry->phi);
}

static void read_phi(spirv_reader *r)
{
    const spirv_instruction *phi = &r->instruction;
    spirv_value value = {.type = phi->result_type, .scalars = spirv_new_scalars(r, phi->result_type)};
    spirv_load_scalars(r, &r->b, phi_deref(r, phi->result_id, value.type), value.scalars);
    spirv_define_value(r, phi->result_id, value);
}

static void store_phi(spirv_reader *r, const spirv_block *from)
{
    const spirv_type *type = spirv_read_type(r);
    uint32_t id = spirv_read_word(r);
    uint32_t value_id;
    do {
        spirv_require(r, spirv_operands_left(r), "a block that branches here has no value");
        value_id = spirv_read_word(r);
    } while (spirv_read_word(r) != from->id);
    spirv_value value = spirv_value_of(r, value_id);
    spirv_require(r, value.type->bare == type->bare, "a value does not have the result's type");
    spirv_store_scalars(r, &r->b, phi_deref(r, id, type), value.scalars);
}

/* It does no harm if the branch is then not taken, since any other way there stores them again. */
static void store_phis(spirv_reader *r, const spirv_block *from, const spirv_block *target)
{
    const spirv_instruction branch = r->instruction;
    for (uint32_t offset = target->offset;; offset = r->instruction.end) {
        SpvOp op = spirv_seek(r, offset);
        if (op == SpvOpPhi)
            store_phi(r, from);
        else if (op != SpvOpLine && op != SpvOpNoLine)
            break;
    }
    r->instruction = branch;
}

static void set_flag_before(const flow *f, list_link *place, nir_variable *flag, bool value)
{
    nir_builder there = *f->b;
    there.cursor = place;
    nir_store_local(&there, flag, nir_imm_bool(&there, value));
}

static void emit_jump(flow *f, construct *target, nir_op op)
{
    nir_instr *instr = nir_instr_create(f->b->shader, op, 0, 0);
    nir_insert(f->b, instr);
    array_push(f->r->pool, &f->jumps, (pending_jump){.instr = instr, .target = target, .op = op});
}

/* One flag serves all the jumps of one kind to one target. */
static nir_variable *flag_for_jump(flow *f, jump_list *kinds, pending_jump jump, nir_instr *loop)
{
    array_foreach (kind, kinds) {
        if (kind->target == jump.target && kind->op == jump.op)
            return kind->flag;
    }
    jump.flag = nir_local(f->b, 1, "is_leaving");
    set_flag_before(f, &loop->link, jump.flag, false);
    array_push(f->r->pool, kinds, jump);
    return jump.flag;
}

static void carry_jumps_past(flow *f, const construct *closed, nir_instr *loop)
{
    jump_list kinds = {0};
    for (uint32_t i = closed->first_jump; i < f->jumps.count; i++) {
        pending_jump jump = f->jumps.items[i];
        if (jump.target == closed)
            continue;
        set_flag_before(f, &jump.instr->link, flag_for_jump(f, &kinds, jump, loop), true);
        jump.instr->op = NIR_OP_BREAK;
    }
    spirv_spend(f->r, (uint64_t)(f->jumps.count - closed->first_jump) * kinds.count);
    f->jumps.count = closed->first_jump;
    array_foreach (kind, &kinds) {
        nir_instr *branch = nir_push_if(f->b, nir_load_local(f->b, kind->flag));
        emit_jump(f, kind->target, kind->op);
        nir_pop_if(f->b, branch);
    }
}

static void open_construct(flow *f, construct *opened, const spirv_block *header)
{
    *opened = (construct){
        .outer = f->innermost,
        .merge = block_of(f->r, header->merge_id),
        .start = f->b->cursor->previous,
        .first_jump = f->jumps.count,
    };
    f->innermost = opened;
}

/* `loop` is the construct's own, or NULL. Returns the block that comes next, if any path reaches it. */
static const spirv_block *close_construct(flow *f, nir_instr *loop)
{
    const construct *closed = f->innermost;
    f->innermost = closed->outer;
    if (!loop && closed->is_left_by_jump) {
        loop = nir_push_loop(f->b, NULL, 0);
        list_move_before(f->b->cursor, closed->start->next, loop->link.previous);
        nir_break(f->b, NULL, 0);
        nir_pop_loop(f->b, loop);
    }
    if (loop)
        carry_jumps_past(f, closed, loop);
    return closed->is_merge_reached ? closed->merge : NULL;
}

static void go_to_merge(flow *f, construct *target)
{
    target->is_merge_reached = true;
    if (target == f->innermost && !target->header) {
        target->fall_count++;
        return;
    }
    target->is_left_by_jump = true;
    emit_jump(f, target, NIR_OP_BREAK);
}

static void fall_into_next_case(flow *f)
{
    construct *cases = f->innermost;
    if (!cases->falls_through)
        cases->falls_through = nir_local(f->b, 1, "falls_through");
    nir_store_local(f->b, cases->falls_through, nir_imm_bool(f->b, true));
    cases->fall_count++;
}

/* The open construct that a branch to this block leaves or repeats, or NULL. */
static construct *construct_left_by(const flow *f, const spirv_block *target)
{
    construct *open = f->innermost;
    while (open && target != open->merge && target != open->header)
        open = open->outer;
    return open;
}

/* Returns false if the target is simply the next block to emit. */
static bool leave_for(flow *f, const spirv_block *target)
{
    construct *left = construct_left_by(f, target);
    if (left && target == left->header)
        emit_jump(f, left, NIR_OP_CONTINUE);
    else if (left)
        go_to_merge(f, left);
    else if (target == f->innermost->next_case)
        fall_into_next_case(f);
    else
        return false;
    return true;
}

/* Returns the scope that it replaces. */
static spirv_scope *open_scope(spirv_reader *r)
{
    spirv_scope *outer = r->scope;
    r->scope = ARENA_NEW(r->pool, spirv_scope);
    r->scope->is_open = true;
    return outer;
}

static void close_scope(spirv_reader *r, spirv_scope *outer)
{
    r->scope->is_open = false;
    r->scope = outer;
}

static void emit_arm(flow *f, const spirv_block *target)
{
    spirv_scope *outer = open_scope(f->r);
    follow(f, target);
    close_scope(f->r, outer);
}

static bool ends_soon(const flow *f, const spirv_block *target)
{
    for (const construct *open = f->innermost; open; open = open->outer) {
        if (target == open->continue_target)
            return true;
    }
    return construct_left_by(f, target);
}

/* Without a merge instruction one way is an exit. If that ends in a jump, the other needs no `else`. */
static const spirv_block *emit_early_exit(flow *f, nir_value *condition, const spirv_block *const targets[2])
{
    bool exits_if_false = construct_left_by(f, targets[1]) || (ends_soon(f, targets[1]) && !ends_soon(f, targets[0]));
    const spirv_block *other = targets[!exits_if_false];
    uint32_t fall_count = f->innermost->fall_count;
    nir_instr *branch = nir_push_if(f->b, exits_if_false ? nir_inot(f->b, condition) : condition);
    emit_arm(f, targets[exits_if_false]);
    if (f->innermost->fall_count != fall_count) {
        nir_push_else(f->b, branch);
        emit_arm(f, other);
        other = NULL;
    }
    nir_pop_if(f->b, branch);
    return other;
}

static const spirv_block *emit_conditional_branch(flow *f, const spirv_block *block)
{
    spirv_reader *r = f->r;
    nir_value *condition = spirv_read_vector(r, 1, 1)[0];
    const spirv_block *targets[2];
    for (unsigned i = 0; i < ARRAY_SIZE(targets); i++) {
        targets[i] = read_label(r);
        store_phis(r, block, targets[i]);
    }
    if (targets[0] == targets[1] && !block->merge_id)
        return targets[0];
    if (!block->merge_id || block->continue_id)
        return emit_early_exit(f, condition, targets);

    construct selection;
    open_construct(f, &selection, block);
    nir_instr *branch = nir_push_if(f->b, condition);
    emit_arm(f, targets[0]);
    nir_push_else(f->b, branch);
    emit_arm(f, targets[1]);
    nir_pop_if(f->b, branch);
    return close_construct(f, NULL);
}

typedef struct switch_case {
    const spirv_block *target;
    nir_value *matches;
} switch_case;

static int compare_cases(const void *first, const void *second)
{
    const switch_case *a = first;
    const switch_case *b = second;
    if (a->target != b->target)
        return a->target->offset < b->target->offset ? -1 : 1;
    return (a->matches->index > b->matches->index) - (a->matches->index < b->matches->index);
}

/* One for each target, in the order of their blocks. Returns how many there are. */
static uint32_t read_cases(flow *f, switch_case *cases)
{
    spirv_reader *r = f->r;
    spirv_value value = spirv_read_value(r);
    spirv_require(r, value.type->op == SpvOpTypeInt, "the selector is not an integer");
    nir_value *selector = value.scalars[0];
    cases[0].target = read_label(r);
    nir_value *matches_any = nir_imm_bool(f->b, false);
    uint32_t count = 1;
    for (; spirv_operands_left(r); count++) {
        uint64_t literal = spirv_read_word(r);
        if (selector->bits == 64)
            literal |= (uint64_t)spirv_read_word(r) << 32;
        cases[count].target = read_label(r);
        cases[count].matches = nir_ieq(f->b, selector, nir_imm(f->b, literal, selector->bits));
        matches_any = nir_ior(f->b, matches_any, cases[count].matches);
    }
    cases[0].matches = nir_inot(f->b, matches_any);

    qsort(cases, count, sizeof(*cases), compare_cases);
    uint32_t last = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (cases[i].target == cases[last].target)
            cases[last].matches = nir_ior(f->b, cases[last].matches, cases[i].matches);
        else
            cases[++last] = cases[i];
    }
    return last + 1;
}

/* Each case is an `if` that runs when the selector matches, or when the case before it fell through. */
static const spirv_block *emit_switch(flow *f, const spirv_block *block)
{
    spirv_reader *r = f->r;
    spirv_require(r, block->merge_id && !block->continue_id, "a switch needs an OpSelectionMerge");
    spirv_spend(r, 2 * (uint64_t)spirv_operands_left(r));
    switch_case *cases = ARENA_NEW_ARRAY(r->pool, switch_case, spirv_operands_left(r));
    uint32_t count = read_cases(f, cases);
    for (uint32_t i = 0; i < count; i++)
        store_phis(r, block, cases[i].target);

    construct selection;
    open_construct(f, &selection, block);
    for (uint32_t i = 0; i < count; i++) {
        nir_value *runs = cases[i].matches;
        if (selection.falls_through)
            runs = nir_ior(f->b, runs, nir_load_local(f->b, selection.falls_through));
        selection.falls_through = NULL;
        selection.next_case = i + 1 < count ? cases[i + 1].target : NULL;
        nir_instr *branch = nir_push_if(f->b, runs);
        emit_arm(f, cases[i].target);
        nir_pop_if(f->b, branch);
        if (selection.falls_through)
            set_flag_before(f, &branch->link, selection.falls_through, false);
    }
    return close_construct(f, NULL);
}

static void emit_return(spirv_reader *r, bool has_value)
{
    const spirv_type *type = r->function->type->element;
    spirv_require(r, has_value == (type->op != SpvOpTypeVoid), "this does not suit the function's return type");
    if (has_value) {
        spirv_value value = spirv_read_value(r);
        spirv_require(r, value.type->bare == type->bare, "the value does not have the function's return type");
        spirv_store_scalars(r, &r->b, nir_deref_variable(&r->b, r->b.function->parameters[0]), value.scalars);
    }
    nir_return(&r->b);
}

/* Returns the block to emit next, or NULL where the path ends. */
static const spirv_block *emit_terminator(flow *f, const spirv_block *block)
{
    spirv_reader *r = f->r;
    spirv_find_opcode(r, r->instruction.op, SPIRV_ENDS_BLOCK);
    r->b.exact = false;
    switch (r->instruction.op) {
    case SpvOpBranch: {
        const spirv_block *target = read_label(r);
        store_phis(r, block, target);
        return target;
    }
    case SpvOpBranchConditional:
        return emit_conditional_branch(f, block);
    case SpvOpSwitch:
        return emit_switch(f, block);
    case SpvOpReturn:
    case SpvOpReturnValue:
        emit_return(r, r->instruction.op == SpvOpReturnValue);
        return NULL;
    case SpvOpUnreachable:
        nir_return(f->b);
        return NULL;
    default:
        /* A discarded invocation runs on as a helper, as it does in GLSL. */
        nir_discard_if(f->b, nir_imm_bool(f->b, true));
        return NULL;
    }
}

static const spirv_block *emit_block(flow *f, const spirv_block *block)
{
    spirv_reader *r = f->r;
    for (uint32_t offset = block->offset;; offset = r->instruction.end) {
        spirv_seek(r, offset);
        if (r->instruction.row && r->instruction.row->flags & SPIRV_ENDS_BLOCK)
            return emit_terminator(f, block);
        spirv_run_instruction(r, SPIRV_IN_BLOCK);
    }
}

static const spirv_block *emit_loop(flow *f, const spirv_block *header)
{
    construct repeated;
    open_construct(f, &repeated, header);
    repeated.header = header;
    repeated.continue_target = block_of(f->r, header->continue_id);
    nir_instr *loop = nir_push_loop(f->b, NULL, 0);
    spirv_scope *outer = open_scope(f->r);
    follow(f, emit_block(f, header));
    close_scope(f->r, outer);
    nir_pop_loop(f->b, loop);
    return close_construct(f, loop);
}

/* Each level of recursion is a NIR block, and the builder bounds those. */
static void follow(flow *f, const spirv_block *target)
{
    while (target && !leave_for(f, target))
        target = target->continue_id ? emit_loop(f, target) : emit_block(f, target);
}

void spirv_emit_body(spirv_reader *r)
{
    construct body = {0};
    flow f = {.r = r, .b = &r->b, .innermost = &body};
    emit_arm(&f, r->function->first_block);
}

/* Merge instructions were read when their function was indexed. emit_terminator() reads what ends a block. */
const spirv_opcode spirv_control_flow_opcodes[] = {
    SPIRV_ROW(Phi, read_phi, SPIRV_COMPUTES),
    SPIRV_ROW(LoopMerge, spirv_ignore, SPIRV_IN_BLOCK),
    SPIRV_ROW(SelectionMerge, spirv_ignore, SPIRV_IN_BLOCK),
    SPIRV_ROW(Branch, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(BranchConditional, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(Switch, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(Return, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(ReturnValue, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(Unreachable, spirv_ignore, SPIRV_ENDS_BLOCK),
    SPIRV_ROW(Kill, spirv_ignore, SPIRV_ENDS_BLOCK, .stages = BIT(STAGE_FRAGMENT)),
    SPIRV_ROW(TerminateInvocation, spirv_ignore, SPIRV_ENDS_BLOCK, .stages = BIT(STAGE_FRAGMENT)),
    {0},
};
