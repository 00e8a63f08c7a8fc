/*
 * Allocation across control flow. The first likely edge to a label decides where values are at that label, so it
 * usually needs no moves, and the others conform. A branch has no room for moves: it gets a stub if it needs any.
 */
#include "drivers/cpu/jit/allocate/allocator.h"

/* What instructions need beside their own values: for an operand that cannot stay in memory, or to work in. */
#define PASSING_VECTORS 2

static label_state *find_label(allocator *a, lir_ref label)
{
    if (!a->values[label].label) {
        if (a->labels.count == UINT16_MAX)
            arena_fail("the shader has too many branches");
        array_push(a->pool, &a->labels, (label_state){.target_label = a->target->new_label(a->target)});
        a->values[label].label = a->labels.count;
    }
    return &a->labels.items[a->values[label].label - 1];
}

static register_set find_holder(const register_state *registers, lir_ref value)
{
    bits_foreach (reg, registers->occupied) {
        if (registers->holders[reg] == value)
            return BIT64(reg);
    }
    return 0;
}

register_set parameter_register(const allocator *a, lir_ref parameter)
{
    const lir_instr *definition = lir_at(a->function, parameter);
    lir_ref label = definition->op == LIR_RESULT ? parameter - (lir_ref)definition->immediate : parameter;
    unsigned index = a->values[label].label;
    const register_state *registers = index ? a->labels.items[index - 1].registers : NULL;
    return registers ? find_holder(registers, parameter) : 0;
}

static bool is_live_at(const allocator *a, lir_ref value, lir_ref label)
{
    return value < label && a->liveness->values[value].end > label && !lir_has_own_home(lir_at(a->function, value));
}

static bool is_used(const allocator *a, lir_ref value)
{
    return a->liveness->values[value].first_use != 0;
}

/* Keeps no more than `count` of these registers: those whose values are needed first. */
static void keep_soonest(const allocator *a, register_state *registers, register_set candidates, unsigned count)
{
    while ((unsigned)__builtin_popcountll(registers->occupied & candidates) > count) {
        unsigned latest = lowest_register(registers->occupied & candidates);
        bits_foreach (reg, registers->occupied & candidates) {
            if (a->values[registers->holders[reg]].next_use > a->values[registers->holders[latest]].next_use)
                latest = reg;
        }
        registers->occupied &= ~BIT64(latest);
    }
}

/*
 * A loop keeps older vectors only in the registers that its own values leave over: a value that the body evicted would
 * be loaded again in each round. Those that it keeps are stored too, so that losing one never costs a store.
 */
static void prepare_for_loop(const allocator *a, register_state *registers, lir_ref label)
{
    lir_ref loop_end = (lir_ref)lir_at(a->function, label)->immediate;
    if (!loop_end)
        return;
    bits_foreach (reg, registers->occupied) {
        if (a->values[registers->holders[reg]].next_use > loop_end)
            registers->occupied &= ~BIT64(reg);
    }
    registers->dirty = 0;

    if (!(registers->occupied & VECTOR_REGISTERS))
        return;
    unsigned available = __builtin_popcountll(register_class(a, true)) - PASSING_VECTORS;
    unsigned needed = lir_loop_pressure(a->function, a->liveness, label, available);
    keep_soonest(a, registers, VECTOR_REGISTERS, available - needed);
}

static void give_parameter(register_state *registers, lir_ref parameter, unsigned reg)
{
    registers->occupied |= BIT64(reg);
    registers->dirty |= BIT64(reg);
    registers->holders[reg] = parameter;
}

/* A parameter takes over its argument's register if it can, else a free one, else a slot. */
static void place_parameters(allocator *a, register_state *registers, lir_ref label, const location *arguments)
{
    unsigned count = lir_at(a->function, label)->result_count;
    for (unsigned i = 0; i < count; i++) {
        register_set vacant = a->allocatable & ~registers->occupied;
        if (arguments[i].kind == LOCATION_REGISTER && (vacant & BIT64(arguments[i].number)))
            give_parameter(registers, label + i, arguments[i].number);
    }
    for (unsigned i = 0; i < count; i++) {
        if (!is_used(a, label + i) || find_holder(registers, label + i))
            continue;
        register_set vacant = register_class(a, lir_at(a->function, label + i)->is_vector) & ~registers->occupied;
        if (vacant)
            give_parameter(registers, label + i, lowest_register(vacant));
        else
            home_location(a, label + i);
    }
}

static void decide_registers(allocator *a, lir_ref label, const register_state *arriving, const location *arguments)
{
    register_state *registers = arena_copy(a->pool, arriving, sizeof(*arriving));
    bits_foreach (reg, registers->occupied) {
        if (!is_live_at(a, registers->holders[reg], label))
            registers->occupied &= ~BIT64(reg);
    }
    registers->dirty &= registers->occupied;
    if (lir_at(a->function, label)->op == LIR_LOOP)
        prepare_for_loop(a, registers, label);
    place_parameters(a, registers, label, arguments);
    find_label(a, label)->registers = registers;
}

static void add_move(allocator *a, location to, location from)
{
    if (to.kind != from.kind || to.number != from.number)
        array_push(a->pool, &a->parallel_moves, (move){to, from});
}

/* Fills `ordered_moves` with what takes an edge's registers to its label's. */
static void find_moves(allocator *a, lir_ref label, const register_state *arriving, const location *arguments)
{
    const register_state *wanted = find_label(a, label)->registers;
    a->parallel_moves.count = 0;

    register_set needs_no_store = 0;
    bits_foreach (reg, wanted->occupied) {
        lir_ref value = wanted->holders[reg];
        if (value >= label)
            continue;
        bool is_in_place = (arriving->occupied & BIT64(reg)) && arriving->holders[reg] == value;
        register_set holder = is_in_place ? BIT64(reg) : find_holder(arriving, value);
        add_move(a, register_location(reg),
                 holder ? register_location(lowest_register(holder)) : home_location(a, value));
        if (wanted->dirty & BIT64(reg))
            needs_no_store |= holder;
    }
    bits_foreach (reg, arriving->dirty & ~needs_no_store) {
        if (is_live_at(a, arriving->holders[reg], label))
            add_move(a, home_location(a, arriving->holders[reg]), register_location(reg));
    }
    for (unsigned i = 0; i < lir_at(a->function, label)->result_count; i++) {
        if (!is_used(a, label + i))
            continue;
        register_set holder = find_holder(wanted, label + i);
        add_move(a, holder ? register_location(lowest_register(holder)) : home_location(a, label + i), arguments[i]);
    }
    order_moves(a, wanted->occupied);
}

static void emit_moves(allocator *a, const move_list *moves)
{
    array_foreach (step, moves)
        a->target->move(a->target, step->to, step->from);
}

static bool is_next_instr(const allocator *a, lir_ref label)
{
    lir_ref next = a->position + 1;
    while (next < label && lir_is_inert(lir_at(a->function, next)))
        next++;
    return next == label;
}

/* Returns the target's label that the edge should lead to. */
static uint32_t postpone_edge(allocator *a, lir_ref label, location *arguments)
{
    label_state *state = find_label(a, label);
    pending_edge *edge = ARENA_NEW(a->pool, pending_edge);
    *edge = (pending_edge){state->pending, a->registers, arguments, a->target->new_label(a->target)};
    state->pending = edge;
    return edge->target_label;
}

static void allocate_jump(allocator *a, lir_ref label, location *arguments)
{
    if (!find_label(a, label)->registers) {
        a->target->jump(a->target, postpone_edge(a, label, arguments), false);
        return;
    }
    find_moves(a, label, &a->registers, arguments);
    emit_moves(a, &a->ordered_moves);
    bool polls = label < a->position && !lir_at(a->function, a->position)->is_bounded;
    if (!is_next_instr(a, label))
        a->target->jump(a->target, find_label(a, label)->target_label, polls);
}

void allocate_edge(allocator *a, const lir_instr *edge)
{
    placed_instr placed;
    placed.instr = edge;
    if (edge->op == LIR_BRANCH)
        place_sources(a, &placed, LIR_BRANCH_OPERANDS, a->target->rules(edge));

    lir_ref label = (lir_ref)edge->immediate;
    unsigned count = lir_at(a->function, label)->result_count;
    location *arguments = ARENA_NEW_ARRAY(a->pool, location, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = current_location(a, lir_sources(a->function, edge)[lir_first_argument(edge) + i]);

    /* Released first, so that a parameter can take over the slot of its argument. */
    release_sources(a, edge);
    if (!find_label(a, label)->registers && !edge->is_unlikely)
        decide_registers(a, label, &a->registers, arguments);

    if (edge->op == LIR_BRANCH)
        a->target->branch(a->target, &placed, postpone_edge(a, label, arguments));
    else
        allocate_jump(a, label, arguments);
}

static void finish_pending_edge(allocator *a, const pending_edge *edge, uint32_t target_label)
{
    find_moves(a, a->position, &edge->registers, edge->arguments);
    if (!a->ordered_moves.count) {
        a->target->bind(a->target, edge->target_label, false);
        return;
    }
    array_push(a->pool, &a->stubs, (stub){edge->target_label, target_label, a->ordered_moves});
    a->ordered_moves = (move_list){0};
}

void allocate_label(allocator *a)
{
    const lir_instr *label = lir_at(a->function, a->position);
    label_state *state = find_label(a, a->position);
    if (!state->registers)
        decide_registers(a, a->position, &state->pending->registers, state->pending->arguments);
    for (const pending_edge *edge = state->pending; edge; edge = edge->next)
        finish_pending_edge(a, edge, state->target_label);
    a->target->bind(a->target, state->target_label, label->op == LIR_LOOP);

    bits_foreach (reg, a->registers.occupied)
        a->values[a->registers.holders[reg]].reg = 0;
    a->registers = *state->registers;
    bits_foreach (reg, a->registers.occupied)
        a->values[a->registers.holders[reg]].reg = reg + 1;
    for (lir_ref parameter = a->position; parameter < a->position + label->result_count; parameter++)
        a->values[parameter].next_use = a->liveness->values[parameter].first_use;
}

void emit_stubs(allocator *a)
{
    array_foreach (pending, &a->stubs) {
        a->target->bind(a->target, pending->from_label, false);
        emit_moves(a, &pending->moves);
        a->target->jump(a->target, pending->to_label, false);
    }
}
