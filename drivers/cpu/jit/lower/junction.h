/*
 * A place where paths meet, whose label comes later than they do. It collects the edges and the values that each
 * brings, and makes parameters only for the values that need one.
 */
#pragma once

#include "drivers/cpu/jit/lower/lowering.h"

typedef struct junction_edge {
    lir_ref instr;
    lir_ref *values;
} junction_edge;

typedef struct junction {
    /* The first instruction of the construct. What is older is visible at the label as it is. */
    lir_ref start;
    unsigned value_count;
    ARRAY_OF(junction_edge) edges;
} junction;

junction junction_begin(const lowering *l, unsigned value_count);

/* These keep `values`, which may be filled in until the junction ends. */
lir_ref junction_jump(lowering *l, junction *meeting, lir_ref *values);
lir_ref junction_branch(lowering *l, junction *meeting, lir_comparison comparison, lir_ref *values);

/* Joins the current path too, with `values`, if it is reachable. Returns what arrives, or NULL if no path does. */
lir_ref *junction_end(lowering *l, junction *meeting, lir_ref *values);

/* Makes a label with a parameter of the class of each of `values`. */
lir_ref begin_label(lowering *l, lir_op op, const lir_ref *values, unsigned count);
/* A jump that lir_connect() has yet to give its label. */
lir_ref leave_by_jump(lowering *l);
