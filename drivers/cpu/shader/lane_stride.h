/* Finds the integers that step evenly from lane to lane, as most indices that come from an invocation's ID do. */
#pragma once

#include "drivers/cpu/jit/divergence.h"
#include "drivers/cpu/shader/emit.h"

/* Lane n holds `first + n * stride`, whether it is active or not. */
typedef struct lane_steps {
    /* Equal in all lanes; or NULL, if the value is not known to be of this form. */
    nir_value *first;
    uint32_t stride;
} lane_steps;

/* Builds `first` at the cursor. `spreads` is from find_divergence(), and must know all that the value comes from. */
lane_steps find_lane_steps(nir_builder *b, const uint8_t *spreads, nir_value *value);
