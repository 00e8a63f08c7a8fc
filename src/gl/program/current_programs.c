/* What runs each stage: glUseProgram's program, or else the bound pipeline's programs (GL 4.6, 7.3 and 7.4). */
#include "gl/program/commands.h"
#include "gl/program/pipeline.h"
#include "gl/program/trace/trace.h"
#include "gl/program/validation.h"

static void take_program(gl_context *ctx)
{
    gl_program_state *state = &ctx->program;
    gl_executable *executable = state->program ? state->program->last_linked : NULL;
    gl_executable_assign(&state->executable, executable);
    state->stage_mask = executable ? executable->linked->stage_mask : 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        state->stages[stage] = state->stage_mask & BIT(stage) ? executable : NULL;
    state->needs_validation = gl_find_missing_stage(ctx, state->stage_mask) != NULL;
}

static void take_pipeline(gl_program_state *state)
{
    state->stage_mask = gl_pipeline_gather(state->pipeline, state->stages);
    gl_executable_assign(&state->executable, state->pipeline->active.executable);
    state->needs_validation = true;
}

void gl_update_current_programs(gl_context *ctx, uint32_t reset_stages)
{
    gl_program_state *state = &ctx->program;
    gl_executable *earlier[STAGE_COUNT];
    memcpy(earlier, state->stages, sizeof(earlier));
    if (state->program || !state->pipeline)
        take_program(ctx);
    else
        take_pipeline(state);
    state->verdict.is_known = false;

    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        bool has_changed = state->stages[stage] != earlier[stage];
        if (has_changed)
            ctx->dirty |= DIRTY_PROGRAM;
        if (state->stages[stage] && state->stages[stage]->subroutine_stages & BIT(stage) &&
            (has_changed || reset_stages & BIT(stage)))
            gl_reset_subroutines(ctx, stage);
    }
}

bool gl_check_programs_may_change(gl_context *ctx)
{
    bool is_recording = gl_transform_feedback_is_recording(&ctx->transform_feedback);
    if (is_recording)
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is recording");
    return !is_recording;
}

static void use_program(gl_context *ctx, gl_program *program)
{
    gl_program_assign(ctx, &ctx->program.program, program);
    ctx->program.name = gl_object_name(program);
    gl_update_current_programs(ctx, ALL_STAGES);
}

void gl_use_program(gl_context *ctx, GLuint name)
{
    if (!gl_check_programs_may_change(ctx))
        return;
    gl_program *program = name ? gl_linked_program_lookup(ctx, name) : NULL;
    if (program || !name)
        use_program(ctx, program);
}

bool gl_program_state_init(gl_context *ctx)
{
    ctx->program.is_traced = gl_trace_is_on();
    ctx->program.max_compiler_threads = UINT32_MAX;
    return true;
}

void gl_program_state_finish(gl_context *ctx)
{
    gl_object_assign(ctx, &ctx->program.pipeline, NULL);
    use_program(ctx, NULL);
}
