/* Whether programs can run together, and with the units that their samplers name (GL 4.6 and ES 3.2, 11.1.3.11). */
#pragma once

#include "gl/program/uniform.h"

/* Why a draw cannot run with just these stages; or NULL. */
const char *gl_find_missing_stage(const gl_context *ctx, uint32_t stage_mask);

/*
 * Checks a pipeline's executables, of which only the `checked` stages will run. If they cannot, it writes why, and
 * returns false.
 */
bool gl_check_pipeline(const gl_context *ctx, gl_executable *const stages[STAGE_COUNT], uint32_t checked,
                       gl_sampler_difference difference, gl_sentence *fault);
