/*
 * Some draws take the device several runs:
 *
 * - With a fill mode for each face, a run for each face, which culls the other.
 * - With multisampling off, a run for each sample, shifted so that this sample is covered where the centre would be.
 * - Where the first of these, or blending in a shader, would lose the order of primitives, the draw is first cut into
 *   pieces, of one primitive each if it is small.
 */
#pragma once

#include "drivers/vulkan/context.h"

typedef struct vulkan_run {
    pipe_fill_mode fill_mode;
    /* A bit for each pipe_face. */
    unsigned cull_faces;
    /* As vulkan_primitive_setup has it. */
    unsigned only_sample;
    /* An earlier run had the same primitives, so they are neither recorded nor counted again. */
    bool is_repeat;
} vulkan_run;

typedef struct vulkan_runs {
    /* The one to come. */
    unsigned face;
    unsigned sample;
    uint32_t piece;

    unsigned face_count;
    vulkan_run faces[PIPE_FACE_COUNT];
    /* 1 for a face whose samples are drawn together. */
    unsigned sample_counts[PIPE_FACE_COUNT];
    uint32_t piece_count;
    /* In elements: from one piece to the next, and those that neighbours share. */
    uint32_t piece_step;
    uint32_t piece_overlap;
    pipe_draw whole;
} vulkan_runs;

/* `draw` is as the device takes it, `given_mode` the mode that it had, and `rasterized` points, lines or triangles. */
void vulkan_plan_runs(const vulkan_context *ctx, const pipe_draw *draw, primitive_mode given_mode,
                      primitive_mode rasterized, vulkan_runs *runs);

/* Gives the next run, and narrows the planned draw to its piece. False after the last. */
bool vulkan_next_run(vulkan_runs *runs, vulkan_run *run, pipe_draw *draw);
