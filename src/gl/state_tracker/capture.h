/* Brings shaded vertices back to the CPU. False means out of memory. */
#pragma once

#include "gl/legacy/feedback.h"

/* In place of pipe->draw() while selecting or feeding back: transform feedback records, and gl/legacy does the rest. */
bool st_capture_draw(gl_context *ctx, const pipe_draw *draw);

/*
 * Has the bound shaders record a draw into a buffer, and rasterises nothing. `count`, unless it is NULL, gets the
 * vertices that were recorded.
 */
bool st_record_draw(gl_context *ctx, const pipe_draw *draw, pipe_resource *buffer, uint32_t *count);

/* For the variants that select or feed back: the parts of a gl_shaded_vertex that a shader writes. */
void st_make_capture_layout(const nir_usage *usage, pipe_stream_layout *layout);

/*
 * Runs the vertex stage on a position and the current attributes, without the driver, which so need not finish its
 * work. Textures read as (0, 0, 0, 1). `clip_distances` gets a bit for each that applies.
 */
bool st_evaluate_vertex(gl_context *ctx, const float position[4], float outputs[VARYING_SLOT_COUNT][4],
                        uint32_t *clip_distances);
