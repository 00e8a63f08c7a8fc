/*
 * Allocates registers in one walk. When they run out, the value whose next use is furthest leaves. A value that is in
 * no register is read from memory by the instruction itself wherever the target can do that.
 */
#include "drivers/cpu/jit/allocate/allocator.h"

#include <assert.h>

/* What the widest instructions need at once. */
#define FEWEST_SCALAR_REGISTERS 5
#define FEWEST_VECTOR_REGISTERS 9

location home_location(allocator *a, lir_ref value)
{
    const lir_instr *definition = lir_at(a->function, value);
    if (definition->op == LIR_CONSTANT)
        return (location){LOCATION_CONSTANT, definition->is_vector, (uint32_t)definition->immediate};
    if (definition->op == LIR_LOAD_FRAME)
        return (location){LOCATION_FRAME, true, (uint32_t)definition->immediate};

    value_state *state = &a->values[value];
    if (!state->slot)
        state->slot = a->free_slots.count ? a->free_slots.items[--a->free_slots.count] : ++a->slot_count;
    return (location){LOCATION_SLOT, definition->is_vector, state->slot - 1};
}

location current_location(allocator *a, lir_ref value)
{
    if (a->values[value].reg)
        return register_location(a->values[value].reg - 1);
    return value == LIR_NONE ? (location){LOCATION_NONE} : home_location(a, value);
}

static void occupy(allocator *a, unsigned reg, lir_ref value)
{
    a->registers.occupied |= BIT64(reg);
    a->registers.holders[reg] = value;
    a->values[value].reg = reg + 1;
}

static void vacate(allocator *a, unsigned reg)
{
    a->registers.occupied &= ~BIT64(reg);
    a->registers.dirty &= ~BIT64(reg);
    a->values[a->registers.holders[reg]].reg = 0;
}

static void evict(allocator *a, unsigned reg)
{
    if (a->registers.dirty & BIT64(reg))
        a->target->move(a->target, home_location(a, a->registers.holders[reg]), register_location(reg));
    vacate(a, reg);
}

static unsigned choose_victim(const allocator *a, register_set candidates)
{
    assert(candidates);
    unsigned victim = lowest_register(candidates);
    uint32_t best_score = 0;
    bits_foreach (reg, candidates) {
        uint32_t distance = a->values[a->registers.holders[reg]].next_use - a->position;
        /* A value that needs no store is much cheaper to lose. */
        uint32_t score = a->registers.dirty & BIT64(reg) ? distance : 4 * distance;
        if (score > best_score) {
            best_score = score;
            victim = reg;
        }
    }
    return victim;
}

static inline unsigned take_register(allocator *a, bool is_vector, register_set locked)
{
    register_set candidates = register_class(a, is_vector) & ~locked;
    register_set vacant = candidates & ~a->registers.occupied;
    if (vacant)
        return lowest_register(vacant);

    unsigned victim = choose_victim(a, candidates);
    evict(a, victim);
    return victim;
}

/* Of the sources in `candidates`, the one that a register would help least. A dying one can become the result. */
static unsigned choose_folded_source(const allocator *a, const lir_instr *instr, unsigned candidates)
{
    const lir_ref *next_uses = &a->liveness->next_uses[instr->first_source];
    unsigned best = __builtin_ctz(candidates);
    bits_foreach (i, candidates) {
        if (next_uses[i] >= next_uses[best])
            best = i;
    }
    return BIT(best);
}

register_set place_sources(allocator *a, placed_instr *placed, unsigned count, operand_rules rules)
{
    const lir_ref *sources = lir_sources(a->function, placed->instr);
    register_set locked = 0;
    unsigned missing = 0;
    for (unsigned i = 0; i < count; i++) {
        placed->sources[i] = current_location(a, sources[i]);
        if (placed->sources[i].kind == LOCATION_REGISTER)
            locked |= BIT64(placed->sources[i].number);
        else if (sources[i] != LIR_NONE)
            missing |= BIT(i);
    }

    unsigned folded = missing & rules.foldable;
    if (!rules.folds_all && (folded & (folded - 1)))
        folded = choose_folded_source(a, placed->instr, folded);
    bits_foreach (i, missing & ~folded) {
        if (!a->values[sources[i]].reg) {
            unsigned reg = take_register(a, placed->sources[i].is_vector, locked);
            a->target->move(a->target, register_location(reg), placed->sources[i]);
            occupy(a, reg, sources[i]);
            locked |= BIT64(reg);
        }
        placed->sources[i] = current_location(a, sources[i]);
    }
    return locked;
}

register_set release_sources(allocator *a, const lir_instr *instr)
{
    const lir_ref *sources = lir_sources(a->function, instr);
    const lir_ref *next_uses = &a->liveness->next_uses[instr->first_source];
    register_set freed = 0;
    for (unsigned i = 0; i < instr->source_count; i++) {
        value_state *state = &a->values[sources[i]];
        bool dies = state->next_use && !next_uses[i] && !state->is_pinned;
        state->next_use = next_uses[i];
        if (!dies)
            continue;
        if (state->reg) {
            freed |= BIT64(state->reg - 1);
            vacate(a, state->reg - 1);
        }
        if (state->slot)
            array_push(a->pool, &a->free_slots, state->slot);
    }
    return freed;
}

/* A label's register saves a move at the edge, and a dying source saves one where the target overwrites a source. */
static unsigned take_result_register(allocator *a, lir_ref value, register_set locked, register_set freed)
{
    bool is_vector = lir_at(a->function, value)->is_vector;
    register_set vacant = register_class(a, is_vector) & ~locked & ~a->registers.occupied;
    lir_ref parameter = a->liveness->values[value].passed_to;
    register_set wanted = parameter ? parameter_register(a, parameter) & vacant : 0;
    if (wanted)
        return lowest_register(wanted);
    if (freed & vacant)
        return lowest_register(freed & vacant);
    return take_register(a, is_vector, locked);
}

/* An evicted value must not take the slot of a source that has yet to be read, so such slots are freed last. */
static void place_results(allocator *a, placed_instr *placed, register_set locked, operand_rules rules)
{
    const lir_instr *instr = placed->instr;
    const lir_ref *next_uses = &a->liveness->next_uses[instr->first_source];
    register_set freed = 0;
    for (unsigned i = 0; i < instr->source_count && !rules.writes_early; i++) {
        if (!next_uses[i] && placed->sources[i].kind == LOCATION_REGISTER)
            freed |= BIT64(placed->sources[i].number) & a->allocatable;
    }
    bits_foreach (reg, freed)
        vacate(a, reg);

    locked &= ~freed;
    for (unsigned i = 0; i < instr->result_count; i++) {
        placed->results[i] = take_result_register(a, a->position + i, locked, freed);
        locked |= BIT64(placed->results[i]);
    }
}

static void allocate_instr(allocator *a, const lir_instr *instr)
{
    if (instr->op == LIR_CALL || instr->op == LIR_SUSPEND) {
        bits_foreach (reg, a->registers.occupied)
            evict(a, reg);
    }

    placed_instr placed;
    placed.instr = instr;
    operand_rules rules = a->target->rules(instr);
    register_set locked = place_sources(a, &placed, instr->source_count, rules);
    for (unsigned i = 0; i < rules.temporaries; i++) {
        placed.temporaries[i] = take_register(a, true, locked);
        locked |= BIT64(placed.temporaries[i]);
    }
    place_results(a, &placed, locked, rules);
    a->target->emit(a->target, &placed);
    release_sources(a, instr);

    for (unsigned i = 0; i < instr->result_count; i++) {
        lir_ref value = a->position + i;
        a->values[value].next_use = a->liveness->values[value].first_use;
        if (a->values[value].next_use) {
            occupy(a, placed.results[i], value);
            a->registers.dirty |= BIT64(placed.results[i]);
        }
    }
}

static void pin_argument(allocator *a, const lir_instr *argument)
{
    unsigned reg = a->target->argument_registers[argument->immediate];
    a->allocatable &= ~BIT64(reg);
    a->values[a->position] = (value_state){.reg = reg + 1, .is_pinned = true};
}

static void enter_frame(allocator *a, const lir_instr *instr)
{
    placed_instr placed = {.instr = instr, .results = {a->target->frame_register}};
    place_sources(a, &placed, instr->source_count, a->target->rules(instr));
    a->target->emit(a->target, &placed);
    release_sources(a, instr);
    a->values[a->position] = (value_state){.reg = a->target->frame_register + 1, .is_pinned = true};
}

static register_set keep_highest(register_set registers, unsigned count)
{
    while ((unsigned)__builtin_popcountll(registers) > count)
        registers &= registers - 1;
    return registers;
}

/* The highest scalar registers are kept because arguments claim the lowest. */
static register_set limit_registers(register_set registers, unsigned limit)
{
    if (!limit)
        return registers;
    return keep_highest(registers & ~VECTOR_REGISTERS, MAX(limit, FEWEST_SCALAR_REGISTERS)) |
           keep_highest(registers & VECTOR_REGISTERS, MAX(limit, FEWEST_VECTOR_REGISTERS));
}

uint32_t allocate_registers(const lir_function *function, const lir_liveness *liveness, jit_target *target,
                            unsigned register_limit)
{
    allocator a = {
        .pool = function->pool,
        .function = function,
        .liveness = liveness,
        .target = target,
        .allocatable = limit_registers(target->allocatable, register_limit),
        .values = ARENA_NEW_ARRAY(function->pool, value_state, function->instrs.count),
    };
    if (function->has_frames)
        a.allocatable &= ~BIT64(target->frame_register);
    for (a.position = 1; a.position < function->instrs.count; a.position++) {
        const lir_instr *instr = lir_at(function, a.position);
        switch (instr->op) {
        case LIR_NOP:
        case LIR_RESULT:
            break;
        case LIR_FRAME:
            enter_frame(&a, instr);
            break;
        case LIR_CONSTANT:
        case LIR_LOAD_FRAME:
            a.values[a.position].next_use = liveness->values[a.position].first_use;
            break;
        case LIR_ARGUMENT:
            pin_argument(&a, instr);
            break;
        case LIR_LABEL:
        case LIR_LOOP:
            allocate_label(&a);
            break;
        case LIR_JUMP:
        case LIR_BRANCH:
            allocate_edge(&a, instr);
            break;
        default:
            allocate_instr(&a, instr);
        }
    }
    emit_stubs(&a);
    return a.slot_count;
}
