/* Where LIR's values are used. Positions are instruction indices, and 0 means nowhere. */
#pragma once

#include "drivers/cpu/jit/lir/lir.h"

typedef struct lir_lifetime {
    lir_ref first_use;
    /* The last use, or the end of the outermost loop that uses the value and does not define it. */
    lir_ref end;
    /* A label's parameter that the value is passed to, if any. */
    lir_ref passed_to;
} lir_lifetime;

typedef struct lir_liveness {
    /* For each value. */
    lir_lifetime *values;
    /* For each entry of the function's `sources`: where that value is needed next. */
    lir_ref *next_uses;
} lir_liveness;

/* Also turns dead instructions into NOPs, and sets each loop label's immediate to its last back edge. */
lir_liveness lir_find_liveness(lir_function *function);

/* The most vectors that a loop defines and has live at once, or `limit` if that is less. */
unsigned lir_loop_pressure(const lir_function *function, const lir_liveness *liveness, lir_ref label, unsigned limit);
