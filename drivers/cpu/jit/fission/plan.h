/* Which slice each instruction of a loop goes to. plan.c decides that, and fission.c rebuilds the loop. */
#pragma once

#include "drivers/cpu/jit/divergence.h"
#include "util/array.h"

typedef struct planned_value {
    /* Whether it differs from round to round, within a batch. */
    bool is_in_loop;
    /* Whether it is there before its round begins: a parameter, or a value of the outer loop. */
    bool is_given;
    /*
     * Not 0 for what each slice that needs it repeats, which costs no more than loading it from the frame would. It
     * counts the repeated instructions on the longest way to this one.
     */
    uint8_t repeat_depth;
    uint16_t slice;
    /* When it is computed, by its slice's clock. */
    uint32_t ready;
    /* These describe its readers, while cuts are narrowed. It crosses if one is in a later slice than its own. */
    bool is_read;
    bool crosses;
    uint16_t first_reader;
    /* The longest chain from it that has been moved over a cut. */
    uint16_t cycles_put_off;
} planned_value;

typedef struct planned_instr {
    const nir_instr *instr;
    uint16_t slice;
    /* An `if` that is split runs in each slice up to `last_slice` that has some of its work, and yields in that one. */
    bool is_split;
    uint16_t last_slice;
} planned_instr;

/* A slice's number may be `slice_count` or more, which means the last. */
typedef struct fission_plan {
    unsigned slice_count;
    planned_value *values;
    /* In program order: the body up to its way out, and the arms of what is split. Constants and yields are left out.
     */
    ARRAY_OF(planned_instr) instrs;
} fission_plan;

static inline unsigned real_slice(const fission_plan *plan, unsigned number)
{
    return MIN(number, plan->slice_count - 1);
}

/*
 * Has one slice for a loop that cannot be cut, or should not be. `outer` is that loop itself, or else the one around
 * it. A loop that is cut ends in a way out and `continue`, as does `outer`, and the first slice computes what those
 * read.
 */
fission_plan plan_fission(nir_shader *shader, nir_instr *outer, nir_instr *loop, const uint8_t *spreads);

/* The `if (done) break` just before a loop's last jump. */
static inline nir_instr *way_out_of(const nir_instr *loop)
{
    return CONTAINER_OF(nir_block_jump(loop->body)->link.previous, nir_instr, link);
}

static inline bool is_planned(const nir_instr *instr)
{
    return instr->op != NIR_OP_CONSTANT && instr->op != NIR_OP_YIELD;
}
