/* A context's assembly programs (ARB_vertex_program and ARB_fragment_program), as the rest of the GL layer sees them.
 */
#pragma once

#include "compiler/arb/arb.h"
#include "gl/arb_program/ati_shader_state.h"
#include "gl/embed.h"
#include "gl/program/executable.h"

#define ARB_ERROR_STRING_SIZE 256

typedef struct gl_arb_program gl_arb_program;

typedef struct gl_arb_stage {
    bool enabled;
    /* Each holds a reference. The default program stands for name 0. */
    gl_arb_program *bound;
    gl_arb_program *default_program;
    /* The bound program's, as of this context's last bind or load. NULL if it has no valid text. */
    gl_executable *executable;
    float env[ARB_MAX_ENV_PARAMETERS][4];
} gl_arb_stage;

typedef struct gl_arb_program_state {
    gl_arb_stage vertex;
    gl_arb_stage fragment;
    gl_ati_shader_state ati;
    int32_t error_position;
    char error_string[ARB_ERROR_STRING_SIZE];
} gl_arb_program_state;

bool gl_arb_programs_init(gl_context *ctx);
void gl_arb_programs_free(gl_context *ctx);

/* What runs in a stage that no GLSL program supplies, or NULL for fixed function. */
static inline gl_executable *gl_arb_executable(const gl_arb_program_state *state, shader_stage stage)
{
    if (stage == STAGE_VERTEX)
        return state->vertex.enabled ? state->vertex.executable : NULL;
    return stage == STAGE_FRAGMENT && state->fragment.enabled ? state->fragment.executable : NULL;
}

/* Whether a draw must fail, because a stage would run a program that has no valid text. */
static inline bool gl_arb_lacks_text(const gl_arb_program_state *state, uint32_t glsl_stages)
{
    return (state->vertex.enabled && !state->vertex.executable && !(glsl_stages & BIT(STAGE_VERTEX))) ||
           (state->fragment.enabled && !state->fragment.executable && !(glsl_stages & BIT(STAGE_FRAGMENT)));
}

/* The four values of a local parameter of the stage's bound program. */
const float *gl_arb_local_parameter(const gl_arb_stage *stage, unsigned index);
