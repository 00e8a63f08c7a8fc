/*
 * The allocator's state, shared by its files.
 *
 * At any point, a live value that is in no register is in its slot, unless it has its own home. So the registers alone
 * describe a point, and a label needs no more than a copy of them.
 */
#pragma once

#include "drivers/cpu/jit/allocate/allocate.h"

#define VECTOR_REGISTERS (~low_bits(FIRST_VECTOR_REGISTER))

typedef struct register_state {
    register_set occupied;
    /* Those whose value is not also in its slot. */
    register_set dirty;
    lir_ref holders[REGISTER_COUNT];
} register_state;

typedef struct value_state {
    lir_ref next_use;
    /* Counted from 1; 0 until the value needs one. */
    uint32_t slot;
    /* Counted from 1; 0 while the value is in none. */
    uint8_t reg;
    /* An argument or a frame, which has a register that is not allocatable. */
    bool is_pinned;
    /* Of a label: its index in `labels`, counted from 1. */
    uint16_t label;
} value_state;

typedef struct move {
    location to;
    location from;
} move;

typedef ARRAY_OF(move) move_list;

/* An edge whose moves wait for its label. */
typedef struct pending_edge {
    struct pending_edge *next;
    register_state registers;
    location *arguments;
    /* Where its jump or branch leads. */
    uint32_t target_label;
} pending_edge;

typedef struct label_state {
    /* What every edge must arrive with; NULL until an edge decides it. */
    register_state *registers;
    pending_edge *pending;
    uint32_t target_label;
} label_state;

/* Moves that an edge needs and had no room for, emitted after the function. */
typedef struct stub {
    uint32_t from_label;
    uint32_t to_label;
    move_list moves;
} stub;

/* A register or a slot, while moves are being ordered. */
typedef struct place {
    uint32_t readers;
    move *writer;
} place;

typedef struct allocator {
    arena *pool;
    const lir_function *function;
    const lir_liveness *liveness;
    jit_target *target;
    register_set allocatable;
    lir_ref position;

    register_state registers;
    value_state *values;
    ARRAY_OF(label_state) labels;
    ARRAY_OF(stub) stubs;

    uint32_t slot_count;
    ARRAY_OF(uint32_t) free_slots;

    /* Reused from edge to edge. */
    move_list parallel_moves;
    move_list ordered_moves;
    ARRAY_OF(place) places;
    uint32_t spare_slots[2];
} allocator;

static inline register_set register_class(const allocator *a, bool is_vector)
{
    return a->allocatable & (is_vector ? VECTOR_REGISTERS : ~VECTOR_REGISTERS);
}

static inline unsigned lowest_register(register_set registers)
{
    return __builtin_ctzll(registers);
}

static inline location register_location(unsigned reg)
{
    return (location){LOCATION_REGISTER, reg >= FIRST_VECTOR_REGISTER, reg};
}

/* allocate.c */
/* The value's slot, which it gets now if it has none; or its own home. */
location home_location(allocator *a, lir_ref value);
location current_location(allocator *a, lir_ref value);
/* Puts the first `count` sources where the rules want them. Returns the registers that hold them. */
register_set place_sources(allocator *a, placed_instr *placed, unsigned count, operand_rules rules);
/* Frees what the instruction reads for the last time. Returns the registers that this frees. */
register_set release_sources(allocator *a, const lir_instr *instr);

/* edges.c */
void allocate_edge(allocator *a, const lir_instr *edge);
void allocate_label(allocator *a);
void emit_stubs(allocator *a);
/* The register that a label's parameter has, as a set; empty if it has none yet. */
register_set parameter_register(const allocator *a, lir_ref parameter);

/* parallel_move.c: fills `ordered_moves` from `parallel_moves`. `busy` registers must be left alone. */
void order_moves(allocator *a, register_set busy);
