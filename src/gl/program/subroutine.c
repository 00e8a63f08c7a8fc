/* The values of subroutine uniforms, which belong to the context and not to the program (GL 4.6, 7.10). */
#include <assert.h>

#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/trace/trace.h"

static_assert(LINK_MAX_SUBROUTINES <= UINT8_MAX + 1, "a context keeps each choice in a byte");

/* NULL for a location that is not used. */
static const linked_subroutine_uniform *uniform_at(const linked_stage *linked, uint32_t location)
{
    int32_t index = linked->subroutine_locations.items[location];
    return index < 0 ? NULL : &linked->subroutine_uniforms.items[index];
}

void gl_reset_subroutines(gl_context *ctx, shader_stage stage)
{
    const linked_stage *linked = &ctx->program.stages[stage]->linked->stages[stage];
    for (uint32_t i = 0; i < linked->subroutine_locations.count; i++) {
        const linked_subroutine_uniform *uniform = uniform_at(linked, i);
        ctx->program.subroutines[stage][i] = uniform ? uniform->compatible.items[0] : 0;
    }
    ctx->program.chosen_subroutines &= ~BIT(stage);
    ctx->dirty |= DIRTY_SUBROUTINES;
}

/* A stage that runs. NULL comes with an error. */
static const linked_stage *lookup_current_stage(gl_context *ctx, GLenum type, shader_stage *stage)
{
    *stage = gl_stage_lookup(ctx, type);
    if (*stage == STAGE_COUNT)
        return NULL;
    if (ctx->program.stages[*stage])
        return &ctx->program.stages[*stage]->linked->stages[*stage];
    gl_error(ctx, GL_INVALID_OPERATION, "no %s shader is in use", shader_stage_name(*stage));
    return NULL;
}

static bool check_choice(gl_context *ctx, const linked_stage *linked, const linked_subroutine_uniform *uniform,
                         GLuint index)
{
    if (index >= linked->subroutines.count || !linked->subroutines.items[index].name) {
        gl_error(ctx, GL_INVALID_VALUE, "%s is given %u, which is the index of no subroutine", uniform->name, index);
        return false;
    }
    array_foreach (compatible, &uniform->compatible) {
        if (*compatible == index)
            return true;
    }
    gl_error(ctx, GL_INVALID_OPERATION, "%s has type %s, which subroutine %s has not", uniform->name,
             uniform->type_name, linked->subroutines.items[index].name);
    return false;
}

void gl_uniform_subroutinesuiv(gl_context *ctx, GLenum type, GLsizei count, const GLuint *indices)
{
    shader_stage stage;
    const linked_stage *linked = lookup_current_stage(ctx, type, &stage);
    if (!linked)
        return;
    if ((GLuint)count != linked->subroutine_locations.count) {
        gl_error(ctx, GL_INVALID_VALUE, "the count is %d, but the %s shader has %u subroutine locations", count,
                 shader_stage_name(stage), linked->subroutine_locations.count);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (uniform_at(linked, i) && !check_choice(ctx, linked, uniform_at(linked, i), indices[i]))
            return;
    }

    for (GLsizei i = 0; i < count; i++) {
        const linked_subroutine_uniform *uniform = uniform_at(linked, i);
        if (!uniform)
            continue;
        ctx->program.subroutines[stage][i] = indices[i];
        if (ctx->program.is_traced)
            gl_trace_call(ctx, ctx->program.stages[stage]->program_name, uniform->name, indices[i]);
    }
    ctx->program.chosen_subroutines |= BIT(stage);
    ctx->dirty |= DIRTY_SUBROUTINES;
}

void gl_get_uniform_subroutineuiv(gl_context *ctx, GLenum type, GLint location, GLuint *index)
{
    shader_stage stage;
    const linked_stage *linked = lookup_current_stage(ctx, type, &stage);
    if (linked && gl_check_index(ctx, location, linked->subroutine_locations.count, "subroutine location"))
        *index = uniform_at(linked, location) ? ctx->program.subroutines[stage][location] : GL_INVALID_INDEX;
}
