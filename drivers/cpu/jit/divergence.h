/* Finds which values differ between lanes, and what that means for each `if` and loop. */
#pragma once

#include "compiler/nir/nir.h"

/* A value is at least as far down this list as its sources. */
typedef enum value_spread {
    /* Equal in all lanes, and computed in a scalar register. */
    SPREAD_SCALAR,
    /* Equal in all lanes, idle ones too, but computed in a vector register, as all floats are. */
    SPREAD_UNIFORM,
    SPREAD_DIVERGENT,
} value_spread;

/* What the analysis leaves in the `mark` of an `if`. */
enum {
    /* An arm breaks or continues the loop around it. */
    IF_HAS_JUMP = BIT(0),
    /* The arm costs more than a mispredicted jump over it. */
    IF_THEN_IS_LONG = BIT(1),
    IF_ELSE_IS_LONG = BIT(2),
};

/* And of a loop. */
enum {
    /* Lanes break or continue at different times. */
    LOOP_IS_MASKED = BIT(0),
    /* Some lanes continue while others go on, so the first wait at the end of the body. */
    LOOP_COLLECTS_CONTINUES = BIT(1),
    LOOP_HAS_SEVERAL_CONTINUES = BIT(2),
};

static inline bool is_only(const nir_block *block, nir_op jump)
{
    return block->instrs.next == block->instrs.previous && nir_block_jump(block)->op == jump;
}

/* Returns a value_spread for each value's index. Sources must be resolved. */
const uint8_t *find_divergence(nir_shader *shader);
