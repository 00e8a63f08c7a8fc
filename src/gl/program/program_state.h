/* A context's current program, and what the rest of the GL layer may ask of programs. */
#pragma once

#include "gl/embed.h"
#include "gl/program/executable.h"

typedef struct gl_program gl_program;

typedef struct gl_program_state {
    /* Of glUseProgram, or NULL. */
    gl_program *program;
    /* What draws run, and glUniform sets; NULL for fixed function. It outlasts a failed link of `program`. */
    gl_executable *executable;
    /* GL_CURRENT_PROGRAM. */
    uint32_t name;
    /* Whether to call the hooks of gl/program/trace/trace.h. */
    bool is_traced;
} gl_program_state;

bool gl_program_state_init(gl_context *ctx);
void gl_program_state_finish(gl_context *ctx);
