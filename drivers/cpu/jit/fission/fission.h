/*
 * One round of a kernel's loop is a long chain: interpolate, find texels, wait for them, filter, blend. The CPU holds
 * too few waiting instructions to start the next round meanwhile, so most of its units are idle.
 *
 * Fission cuts the round into slices with short chains. Each slice becomes a loop over a batch of rounds, which overlap
 * well. What a round carries from one slice to another waits in that round's frame, in the workspace. No result
 * changes.
 */
#pragma once

#include "compiler/nir/nir.h"

/*
 * Cuts the kernel's loop, if that pays, and returns whether it did. jit_options says which loop, and what it may do.
 * After a cut, `spreads` is out of date, and the kernel is fit only for lowering.
 */
bool cut_into_slices(nir_shader *shader, const uint8_t *spreads, unsigned most_inner_rounds);
