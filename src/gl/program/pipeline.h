/* Program pipeline objects (GL 4.6, 7.4). Each belongs to one context. */
#pragma once

#include "gl/program/program.h"

/* A program that a pipeline holds, and that program's executable when the pipeline last looked. */
typedef struct gl_pipeline_slot {
    gl_program *program;
    /* Holds a reference, so that another context may link the program again. */
    gl_executable *executable;
} gl_pipeline_slot;

struct gl_pipeline {
    gl_object object;
    gl_pipeline_slot stages[STAGE_COUNT];
    /* Whose uniforms glUniform sets. */
    gl_pipeline_slot active;
    bool is_validated;
    /* Of the last validation. */
    gl_sentence log;
};

extern const gl_object_class gl_pipeline_class;

/* GL_VERTEX_SHADER_BIT and its kin, for each shader_stage of the mask that the context has. */
GLbitfield gl_stage_bits_among(const gl_context *ctx, uint32_t stages);

/* Takes each program's latest executable. Fills `stages` with what runs each stage, or NULL, and returns their mask. */
uint32_t gl_pipeline_gather(gl_pipeline *pipeline, gl_executable *stages[STAGE_COUNT]);
