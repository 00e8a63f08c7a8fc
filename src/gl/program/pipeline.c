#include "gl/program/pipeline.h"

#include "gl/program/commands.h"
#include "gl/program/validation.h"

static const GLbitfield stage_bits[STAGE_COUNT] = {
    [STAGE_VERTEX] = GL_VERTEX_SHADER_BIT,
    [STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER_BIT,
    [STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER_BIT,
    [STAGE_GEOMETRY] = GL_GEOMETRY_SHADER_BIT,
    [STAGE_FRAGMENT] = GL_FRAGMENT_SHADER_BIT,
    [STAGE_COMPUTE] = GL_COMPUTE_SHADER_BIT,
};

GLbitfield gl_stage_bits_among(const gl_context *ctx, uint32_t stages)
{
    GLbitfield bits = 0;
    bits_foreach (stage, stages)
        bits |= gl_knows_enum(ctx, gl_shader_type_enum(stage)) ? stage_bits[stage] : 0;
    return bits;
}

static void refresh_slot(gl_pipeline_slot *slot)
{
    gl_executable_assign(&slot->executable, slot->program ? slot->program->last_linked : NULL);
}

static void fill_slot(gl_context *ctx, gl_pipeline_slot *slot, gl_program *program)
{
    gl_program_assign(ctx, &slot->program, program);
    refresh_slot(slot);
}

uint32_t gl_pipeline_gather(gl_pipeline *pipeline, gl_executable *stages[STAGE_COUNT])
{
    uint32_t mask = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        gl_pipeline_slot *slot = &pipeline->stages[stage];
        refresh_slot(slot);
        stages[stage] = gl_executable_has_stage(slot->executable, stage) ? slot->executable : NULL;
        mask |= stages[stage] ? BIT(stage) : 0;
    }
    refresh_slot(&pipeline->active);
    return mask;
}

static bool is_in_effect(const gl_context *ctx, const gl_pipeline *pipeline)
{
    return ctx->program.pipeline == pipeline && !ctx->program.program;
}

static void bind_pipeline(gl_context *ctx, gl_pipeline *pipeline)
{
    gl_object_assign(ctx, &ctx->program.pipeline, pipeline);
    if (is_in_effect(ctx, pipeline))
        gl_update_current_programs(ctx, ALL_STAGES);
}

static void unbind_pipeline(gl_context *ctx, gl_object *object)
{
    if (ctx->program.pipeline == (gl_pipeline *)object)
        bind_pipeline(ctx, NULL);
}

static void destroy_pipeline(gl_context *ctx, gl_object *object)
{
    gl_pipeline *pipeline = (gl_pipeline *)object;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        fill_slot(ctx, &pipeline->stages[stage], NULL);
    fill_slot(ctx, &pipeline->active, NULL);
}

const gl_object_class gl_pipeline_class = {
    .noun = "program pipeline",
    .identifier = GL_PROGRAM_PIPELINE,
    .names = NAMES_PROGRAM_PIPELINE,
    .size = sizeof(gl_pipeline),
    .unbind = unbind_pipeline,
    .destroy = destroy_pipeline,
};

/* Any use of a generated name makes its object. NULL comes with an error. */
static gl_pipeline *lookup_pipeline(gl_context *ctx, GLuint name)
{
    if (name)
        return gl_object_find_or_create(ctx, &gl_pipeline_class, name, true);
    gl_error(ctx, GL_INVALID_OPERATION, "0 is not a program pipeline");
    return NULL;
}

void gl_bind_program_pipeline(gl_context *ctx, GLuint name)
{
    if (!gl_check_programs_may_change(ctx))
        return;
    gl_pipeline *pipeline = name ? lookup_pipeline(ctx, name) : NULL;
    if (pipeline || !name)
        bind_pipeline(ctx, pipeline);
}

/* Turns GL's bits into a mask of stages. False comes with an error. */
static bool convert_stage_bits(gl_context *ctx, GLbitfield bits, uint32_t *stages)
{
    GLbitfield unknown = bits & ~gl_stage_bits_among(ctx, BIT(STAGE_COUNT) - 1);
    *stages = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        *stages |= bits & stage_bits[stage] ? BIT(stage) : 0;
    if (!unknown || bits == GL_ALL_SHADER_BITS)
        return true;
    gl_error(ctx, GL_INVALID_VALUE, "the bits %#x name no shader stage", unknown);
    return false;
}

void gl_use_program_stages(gl_context *ctx, GLuint pipeline_name, GLbitfield bits, GLuint program_name)
{
    gl_pipeline *pipeline = lookup_pipeline(ctx, pipeline_name);
    uint32_t stages;
    if (!pipeline || !convert_stage_bits(ctx, bits, &stages) ||
        (is_in_effect(ctx, pipeline) && !gl_check_programs_may_change(ctx)))
        return;
    gl_program *program = program_name ? gl_linked_program_lookup(ctx, program_name) : NULL;
    if (program_name && !program)
        return;
    if (program && !program->executable->linked->is_separable) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u was linked without GL_PROGRAM_SEPARABLE", program_name);
        return;
    }

    bits_foreach (stage, stages) {
        bool has_stage = program && gl_executable_has_stage(program->executable, stage);
        fill_slot(ctx, &pipeline->stages[stage], has_stage ? program : NULL);
    }
    if (is_in_effect(ctx, pipeline))
        gl_update_current_programs(ctx, stages);
}

void gl_active_shader_program(gl_context *ctx, GLuint pipeline_name, GLuint program_name)
{
    gl_program *program = program_name ? gl_linked_program_lookup(ctx, program_name) : NULL;
    gl_pipeline *pipeline = program || !program_name ? lookup_pipeline(ctx, pipeline_name) : NULL;
    if (!pipeline)
        return;
    fill_slot(ctx, &pipeline->active, program);
    if (is_in_effect(ctx, pipeline))
        gl_executable_assign(&ctx->program.executable, pipeline->active.executable);
}

void gl_validate_program_pipeline(gl_context *ctx, GLuint name)
{
    gl_pipeline *pipeline = lookup_pipeline(ctx, name);
    if (!pipeline)
        return;
    gl_executable *stages[STAGE_COUNT];
    gl_pipeline_gather(pipeline, stages);
    if (is_in_effect(ctx, pipeline))
        gl_update_current_programs(ctx, 0);
    pipeline->log = (gl_sentence){""};
    pipeline->is_validated = gl_check_pipeline(ctx, stages, ALL_STAGES, SAMPLERS_DIFFER_IN_TYPE, &pipeline->log);
}

void gl_get_program_pipelineiv(gl_context *ctx, GLuint name, GLenum parameter, GLint *value)
{
    const gl_pipeline *pipeline = lookup_pipeline(ctx, name);
    if (!pipeline)
        return;
    if (parameter == GL_ACTIVE_PROGRAM) {
        *value = gl_object_name(pipeline->active.program);
    } else if (parameter == GL_VALIDATE_STATUS) {
        *value = pipeline->is_validated;
    } else if (parameter == GL_INFO_LOG_LENGTH) {
        *value = gl_string_size(pipeline->log.text);
    } else {
        shader_stage stage = gl_stage_lookup(ctx, parameter);
        if (stage != STAGE_COUNT)
            *value = gl_object_name(pipeline->stages[stage].program);
    }
}

void gl_get_program_pipeline_info_log(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log)
{
    if (!name || !gl_names_in_use(ctx->names[NAMES_PROGRAM_PIPELINE], name)) {
        gl_error(ctx, GL_INVALID_VALUE, "program pipeline %u does not exist", name);
        return;
    }
    const gl_pipeline *pipeline = gl_object_find(ctx, &gl_pipeline_class, name);
    if (gl_check_not_negative(ctx, capacity, "the buffer's size"))
        gl_copy_string(log, capacity, length, pipeline ? pipeline->log.text : "");
}
