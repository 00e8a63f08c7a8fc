/* A context's current program or pipeline, and what the rest of the GL layer may ask of programs. */
#pragma once

#include "gl/embed.h"
#include "gl/program/executable.h"
#include "gl/program/sentence.h"

#define ALL_STAGES (BIT(STAGE_COUNT) - 1)
#define GRAPHICS_STAGES (BIT(STAGE_COMPUTE) - 1)

typedef struct gl_program gl_program;
typedef struct gl_pipeline gl_pipeline;

/* Whether some stages of the pipeline in effect could run, when that was last asked. */
typedef struct gl_pipeline_verdict {
    bool is_known;
    bool is_valid;
    uint32_t stages;
    /* The sum of the executables' own. */
    unsigned bindings_versions;
    gl_sentence fault;
} gl_pipeline_verdict;

typedef struct gl_program_state {
    /*
     * What runs each stage, be it glUseProgram's program or the bound pipeline's; NULL for fixed function, or for a
     * stage that does not run. A change comes with DIRTY_PROGRAM. They outlast a failed link of their programs.
     * `executable`, or the pipeline, holds their references.
     */
    gl_executable *stages[STAGE_COUNT];
    /* A bit for each of those that is not NULL. */
    uint32_t stage_mask;
    /* What glUniform sets: that of `program`, or else of the pipeline's active program. Draws must not look at it. */
    gl_executable *executable;
    /* Of glUseProgram, or NULL. It overrides the pipeline. */
    gl_program *program;
    /* Of glBindProgramPipeline, or NULL. */
    gl_pipeline *pipeline;
    /* GL_CURRENT_PROGRAM. */
    uint32_t name;
    /* What runs may be unfit for a draw by more than its samplers, so each draw must ask. */
    bool needs_validation;
    /* Whether to call the hooks of gl/program/trace/trace.h. */
    bool is_traced;
    /* The application's hint. Eka compiles on the calling thread, whatever it is. */
    uint32_t max_compiler_threads;
    gl_pipeline_verdict verdict;
    /* A bit for each stage whose subroutines the application chose, since they were last reset. */
    uint32_t chosen_subroutines;
    /* The subroutine at each location of each stage. A change comes with DIRTY_SUBROUTINES. */
    uint8_t subroutines[STAGE_COUNT][LINK_MAX_SUBROUTINE_LOCATIONS];
} gl_program_state;

bool gl_program_state_init(gl_context *ctx);
void gl_program_state_finish(gl_context *ctx);

/* The linked shader that runs a stage, for its layout and usage; or NULL. */
static inline const nir_shader *gl_stage_shader(const gl_program_state *state, shader_stage stage)
{
    return state->stages[stage] ? state->stages[stage]->linked->stages[stage].shader : NULL;
}

/* The last stage before the rasteriser. */
static inline shader_stage gl_last_vertex_stage(const gl_program_state *state)
{
    return gl_last_vertex_stage_of(state->stage_mask);
}

/* The executable whose `linked->feedback` transform feedback records (GL 4.6, 11.1.2.1); or NULL. */
static inline gl_executable *gl_feedback_source(const gl_program_state *state)
{
    return state->stages[gl_last_vertex_stage(state)];
}

/* False if gl_find_program_fault() is sure to find nothing, as it is before most draws. */
static inline bool gl_programs_may_have_fault(const gl_program_state *state)
{
    return state->needs_validation || (state->executable && state->executable->has_sampler_conflict);
}

/*
 * Why the current program or pipeline makes a draw, or a dispatch, GL_INVALID_OPERATION (GL 4.6, 11.1.3.11 and 19);
 * or NULL. They cover samplers, and missing or mismatched stages, but not the draw's mode.
 */
const char *gl_find_program_fault(gl_context *ctx);
const char *gl_find_compute_fault(gl_context *ctx);
