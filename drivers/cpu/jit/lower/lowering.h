/* The state of lowering, shared by its files. */
#pragma once

#include "drivers/cpu/jit/divergence.h"
#include "drivers/cpu/jit/lir/builder.h"
#include "drivers/cpu/jit/lower/lower.h"

/* The forms in which a NIR value exists so far. Values of 8 and 16 bits are zero-extended. */
typedef struct value_forms {
    lir_ref scalar;
    lir_ref vector;
    /* The scalar, extended to 64 bits for addressing. */
    lir_ref index;
    /* Whether the form was made where the value is defined, and so is good wherever the value is. */
    bool owns_scalar;
    bool owns_vector;
} value_forms;

typedef struct lowering {
    lir_builder b;
    arena *pool;
    const uint8_t *spreads;
    value_forms *values;
    lir_ref arguments[LIR_ARGUMENT_COUNT];
    /* Offsets in the workspace. */
    uint32_t scratch_offset;
    uint32_t call_offset;

    /* What was made after this is defined on every path to here. */
    lir_ref last_label;
    /* Of the latest loop that steps through frames. */
    lir_ref frame_label;
    bool is_reachable;
    /* The lanes that run the current instruction. */
    lir_ref active;
    bool may_be_idle;
    unsigned call_count;
    struct loop_frame *loop;
} lowering;

/* The one LIR instruction that an opcode becomes. */
typedef struct direct_op {
    uint8_t op; /* lir_op */
    uint8_t immediate;
} direct_op;

/* values.c */
static inline value_spread spread_of(const lowering *l, const nir_value *value)
{
    return l->spreads[value->index];
}

static inline bool needs_vector(const lowering *l, const nir_value *value)
{
    return spread_of(l, value) != SPREAD_SCALAR;
}

void define_value(lowering *l, const nir_value *value, lir_ref ref);
lir_ref as_vector(lowering *l, const nir_value *value);
lir_ref as_scalar(lowering *l, const nir_value *value);
lir_ref as_index(lowering *l, const nir_value *value);
noreturn void fail_on_instr(const lowering *l, const nir_instr *instr);

/* arithmetic.c and scalar.c */
lir_ref lower_vector_arithmetic(lowering *l, const nir_instr *instr);
lir_ref lower_scalar_arithmetic(lowering *l, const nir_instr *instr);

/* doubles.c */
void lower_on_halves(lowering *l, const nir_instr *instr);

/* memory.c */
/* One element of a load whose offset is equal in all lanes. */
lir_ref load_uniform_element(lowering *l, const nir_value *element, bool as_broadcast);
/* Whether the instruction would do harm with no lane active, because it ignores the mask. */
bool stores_without_mask(const lowering *l, const nir_instr *instr);
/* Loads, stores, scratch, calls and barriers. */
void lower_memory_access(lowering *l, const nir_instr *instr);

/* instruction.c: anything but control flow. */
void lower_instruction(lowering *l, const nir_instr *instr);
