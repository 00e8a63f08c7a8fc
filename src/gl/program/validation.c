#include "gl/program/validation.h"

#include "gl/draw/draw.h"
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/texture/texture.h"

const char *gl_find_missing_stage(const gl_context *ctx, uint32_t stage_mask)
{
    uint32_t tessellation = stage_mask & TESSELLATION_STAGES;
    if (!(stage_mask & BIT(STAGE_VERTEX)) && (tessellation || stage_mask & BIT(STAGE_GEOMETRY)))
        return "a tessellation or geometry shader needs a vertex shader";
    if (tessellation == BIT(STAGE_TESS_CONTROL))
        return "a tessellation control shader needs an evaluation shader";
    if (tessellation == BIT(STAGE_TESS_EVALUATION) && gl_is_es(ctx))
        return "a tessellation evaluation shader needs a control shader";
    return NULL;
}

static uint32_t stages_run_by(gl_executable *const stages[STAGE_COUNT], const gl_executable *executable)
{
    uint32_t mask = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        mask |= stages[stage] == executable ? BIT(stage) : 0;
    return mask;
}

/* The linker has already joined a program's own stages, so they must all run, with no stranger between them. */
static bool check_whole(gl_executable *const stages[STAGE_COUNT], uint32_t present, const gl_executable *executable,
                        gl_sentence *fault)
{
    uint32_t own = executable->linked->stage_mask;
    uint32_t span = low_bits(32 - __builtin_clz(own)) & ~low_bits(__builtin_ctz(own));
    const char *cause = NULL;
    if (!executable->linked->is_separable)
        cause = "was linked again without GL_PROGRAM_SEPARABLE";
    else if (stages_run_by(stages, executable) != own)
        cause = "runs only some of the stages that it was linked with";
    else if (present & span & ~own)
        cause = "has another program's stage between two of its own";
    if (cause)
        gl_sentence_write(fault, "program %u %s", executable->program_name, cause);
    return !cause;
}

/* ES 3.2, 7.4.1. Desktop GL leaves the values of unmatched inputs undefined instead. */
static bool check_interfaces(gl_executable *const stages[STAGE_COUNT], uint32_t present, gl_sentence *fault)
{
    const gl_executable *producer = NULL;
    bits_foreach (stage, present & GRAPHICS_STAGES) {
        const gl_executable *consumer = stages[stage];
        link_mismatch mismatch = {0};
        if (producer && producer != consumer)
            mismatch = link_find_mismatch(producer->linked, consumer->linked);
        if (mismatch.name) {
            gl_sentence_write(fault, "programs %u and %u do not match: %s %s", producer->program_name,
                              consumer->program_name, mismatch.name, mismatch.reason);
            return false;
        }
        producer = consumer;
    }
    return true;
}

/* The other combined limits have room for all that the stages of a draw can use. */
static bool check_samplers(const gl_context *ctx, gl_executable *const stages[STAGE_COUNT], uint32_t present,
                           gl_sampler_difference difference, gl_sentence *fault)
{
    uint32_t count = 0;
    bits_foreach (stage, present)
        count += stages[stage]->linked->stages[stage].sampler_count;
    if (count > gl_texture_unit_count(ctx)) {
        gl_sentence_write(fault, "the stages have %u samplers, but there are %u texture units", count,
                          gl_texture_unit_count(ctx));
        return false;
    }

    gl_sampler_conflict conflict;
    if (!gl_find_stage_sampler_conflict(stages, present, difference, &conflict))
        return true;
    gl_explain_sampler_conflict(&conflict, fault);
    return false;
}

bool gl_check_pipeline(const gl_context *ctx, gl_executable *const stages[STAGE_COUNT], uint32_t checked,
                       gl_sampler_difference difference, gl_sentence *fault)
{
    uint32_t present = ALL_STAGES & ~stages_run_by(stages, NULL);
    const char *missing = present ? gl_find_missing_stage(ctx, present & checked) : "the program pipeline is empty";
    if (missing) {
        gl_sentence_write(fault, "%s", missing);
        return false;
    }
    present &= checked;
    bits_foreach (stage, present) {
        if (!check_whole(stages, present, stages[stage], fault))
            return false;
    }
    return (!gl_is_es(ctx) || check_interfaces(stages, present, fault)) &&
           check_samplers(ctx, stages, present, difference, fault);
}

/* The answer is kept until the pipeline changes, or a sampler of its programs does. */
static const char *find_pipeline_fault(gl_context *ctx, uint32_t checked)
{
    gl_program_state *state = &ctx->program;
    gl_pipeline_verdict *verdict = &state->verdict;
    unsigned versions = 0;
    bits_foreach (stage, state->stage_mask)
        versions += gl_executable_bindings_version(state->stages[stage]);
    if (!verdict->is_known || verdict->stages != checked || verdict->bindings_versions != versions) {
        verdict->is_known = true;
        verdict->stages = checked;
        verdict->bindings_versions = versions;
        verdict->is_valid = gl_check_pipeline(ctx, state->stages, checked, SAMPLERS_DIFFER_IN_TARGET, &verdict->fault);
    }
    return verdict->is_valid ? NULL : verdict->fault.text;
}

static const char *find_fault(gl_context *ctx, uint32_t checked)
{
    const gl_program_state *state = &ctx->program;
    if (!state->program)
        return state->pipeline ? find_pipeline_fault(ctx, checked) : NULL;
    if (state->executable->has_sampler_conflict)
        return "samplers of different types use the same texture unit";
    return gl_find_missing_stage(ctx, state->stage_mask & checked);
}

const char *gl_find_program_fault(gl_context *ctx)
{
    return find_fault(ctx, GRAPHICS_STAGES);
}

const char *gl_find_compute_fault(gl_context *ctx)
{
    return ctx->program.stages[STAGE_COMPUTE] ? find_fault(ctx, BIT(STAGE_COMPUTE)) : "no compute shader is in use";
}

void gl_validate_program(gl_context *ctx, GLuint name)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return;
    program->is_validated = false;
    /* The log of a failed link says more than validation could. */
    if (!program->executable)
        return;

    gl_sampler_conflict conflict;
    if (!gl_find_sampler_conflict(program->executable, SAMPLERS_DIFFER_IN_TYPE, &conflict)) {
        program->is_validated = true;
        return;
    }
    gl_sentence sentence;
    gl_explain_sampler_conflict(&conflict, &sentence);
    gl_glsl_object_set_log(ctx, &program->base, sentence.text);
}
