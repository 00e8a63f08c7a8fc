/* Environment and local parameters (ARB_vertex_program, 2.14.1; EXT_gpu_program_parameters). */
#include <stdlib.h>

#include "gl/arb_program/arb_program.h"

static gl_arb_stage *check_range(gl_context *ctx, GLenum target, GLuint first, GLsizei count, GLuint limit)
{
    gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (!stage || !gl_check_not_negative(ctx, count, "the count"))
        return NULL;
    if ((uint64_t)first + count > limit) {
        gl_error(ctx, GL_INVALID_VALUE, "parameter %u does not exist: there are %u", MAX(first, limit), limit);
        return NULL;
    }
    return stage;
}

static void store(gl_context *ctx, float (*parameters)[4], GLsizei count, const float *values)
{
    memcpy(parameters, values, count * sizeof(*parameters));
    ctx->dirty |= DIRTY_ARB_PARAMETERS;
}

void gl_arb_set_env(gl_context *ctx, GLenum target, GLuint first, GLsizei count, const float *values)
{
    gl_arb_stage *stage = check_range(ctx, target, first, count, ARB_MAX_ENV_PARAMETERS);
    if (stage && count)
        store(ctx, stage->env + first, count, values);
}

static bool reserve_locals(gl_arb_program *program, uint32_t count)
{
    if (count <= program->local_count)
        return true;
    count = CLAMP(2 * program->local_count, count, ARB_MAX_LOCAL_PARAMETERS);
    float(*locals)[4] = realloc(program->locals, count * sizeof(*locals));
    if (!locals)
        return false;
    memset(locals + program->local_count, 0, (count - program->local_count) * sizeof(*locals));
    program->locals = locals;
    program->local_count = count;
    return true;
}

void gl_arb_set_local(gl_context *ctx, GLenum target, GLuint first, GLsizei count, const float *values)
{
    gl_arb_stage *stage = check_range(ctx, target, first, count, ARB_MAX_LOCAL_PARAMETERS);
    if (!stage || !count)
        return;
    if (reserve_locals(stage->bound, first + count))
        store(ctx, stage->bound->locals + first, count, values);
    else
        gl_error_out_of_memory(ctx);
}

const float *gl_arb_local_parameter(const gl_arb_stage *stage, unsigned index)
{
    static const float unset[4];
    return index < stage->bound->local_count ? stage->bound->locals[index] : unset;
}

static void give(const float *parameter, GLenum type, void *values)
{
    gl_value value = {0};
    for (unsigned i = 0; i < 4; i++)
        gl_value_add(&value, parameter[i]);
    gl_value_store(&value, type, values);
}

void gl_arb_get_env(gl_context *ctx, GLenum target, GLuint index, GLenum type, void *values)
{
    const gl_arb_stage *stage = check_range(ctx, target, index, 1, ARB_MAX_ENV_PARAMETERS);
    if (stage)
        give(stage->env[index], type, values);
}

void gl_arb_get_local(gl_context *ctx, GLenum target, GLuint index, GLenum type, void *values)
{
    const gl_arb_stage *stage = check_range(ctx, target, index, 1, ARB_MAX_LOCAL_PARAMETERS);
    if (stage)
        give(gl_arb_local_parameter(stage, index), type, values);
}
