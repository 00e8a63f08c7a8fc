/* Program objects: attaching, linking and using (GL 4.6, 7.3). */
#include "gl/program/program.h"

#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/trace/trace.h"

static void destroy_program(gl_context *ctx, gl_object *object)
{
    gl_program *program = (gl_program *)object;
    for (uint32_t i = 0; i < program->shader_count; i++)
        gl_glsl_object_drop(ctx, &program->shaders[i]->base);
    free(program->shaders);
    free(program->base.log);
    gl_program_free_bindings(program);
    gl_executable_release(program->executable);
}

const gl_object_class gl_program_class = {
    .noun = "program",
    .identifier = GL_PROGRAM,
    .names = NAMES_PROGRAM,
    .size = sizeof(gl_program),
    .destroy = destroy_program,
};

GLuint gl_create_program(gl_context *ctx)
{
    return gl_object_name(gl_glsl_object_create(ctx, &gl_program_class));
}

static bool check_linked(gl_context *ctx, const gl_program *program)
{
    if (!program->executable)
        gl_error(ctx, GL_INVALID_OPERATION, "program %u is not linked", gl_object_name(program));
    return program->executable != NULL;
}

gl_executable *gl_executable_lookup(gl_context *ctx, GLuint name)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    return program && check_linked(ctx, program) ? program->executable : NULL;
}

const linked_program *gl_resources_of(const gl_program *program)
{
    static const linked_program nothing;
    return program->executable ? program->executable->linked : &nothing;
}

const linked_program *gl_program_resources(gl_context *ctx, GLuint name)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    return program ? gl_resources_of(program) : NULL;
}

void gl_attach_shader(gl_context *ctx, GLuint program_name, GLuint shader_name)
{
    gl_program *program = gl_program_lookup(ctx, program_name);
    gl_shader *shader = program ? gl_shader_lookup(ctx, shader_name) : NULL;
    if (!shader)
        return;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        const gl_shader *attached = program->shaders[i];
        /* ES 2.0, 2.10.3 allows one shader for each stage. */
        if (attached == shader || (gl_is_es(ctx) && attached->stage == shader->stage)) {
            gl_error(ctx, GL_INVALID_OPERATION, "program %u already has %s shader %u", program_name,
                     shader_stage_name(shader->stage), gl_object_name(attached));
            return;
        }
    }

    gl_shader **shaders = reallocarray(program->shaders, program->shader_count + 1, sizeof(gl_shader *));
    if (!shaders) {
        gl_error_out_of_memory(ctx);
        return;
    }
    gl_glsl_object_hold(&shader->base);
    shaders[program->shader_count++] = shader;
    program->shaders = shaders;
}

void gl_detach_shader(gl_context *ctx, GLuint program_name, GLuint shader_name)
{
    gl_program *program = gl_program_lookup(ctx, program_name);
    gl_shader *shader = program ? gl_shader_lookup(ctx, shader_name) : NULL;
    if (!shader)
        return;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        if (program->shaders[i] != shader)
            continue;
        program->shader_count--;
        memmove(&program->shaders[i], &program->shaders[i + 1], (program->shader_count - i) * sizeof(gl_shader *));
        gl_glsl_object_drop(ctx, &shader->base);
        return;
    }
    gl_error(ctx, GL_INVALID_OPERATION, "shader %u is not attached to program %u", shader_name, program_name);
}

/* Makes `program`, or NULL, current with the executable that it has now. */
static void install(gl_context *ctx, gl_program *program)
{
    gl_program_state *state = &ctx->program;
    gl_executable *executable = program ? program->executable : NULL;
    if (state->executable != executable) {
        gl_executable_release(state->executable);
        state->executable = gl_executable_acquire(executable);
        state->stage_mask = executable ? executable->linked->stage_mask : 0;
        for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
            state->stages[stage] = state->stage_mask & BIT(stage) ? executable : NULL;
        ctx->dirty |= DIRTY_PROGRAM;
    }

    gl_program *previous = state->program;
    if (previous == program)
        return;
    state->program = program;
    state->name = gl_object_name(program);
    if (program)
        gl_glsl_object_hold(&program->base);
    if (previous)
        gl_glsl_object_drop(ctx, &previous->base);
}

void gl_use_program(gl_context *ctx, GLuint name)
{
    if (gl_transform_feedback_is_recording(&ctx->transform_feedback)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is recording");
        return;
    }
    gl_program *program = name ? gl_program_lookup(ctx, name) : NULL;
    if (!name || (program && check_linked(ctx, program)))
        install(ctx, program);
}

const char *gl_find_program_fault(gl_context *ctx)
{
    const gl_executable *executable = ctx->program.executable;
    bool has_conflict = executable && executable->has_sampler_conflict;
    return has_conflict ? "samplers of different types use the same texture unit" : NULL;
}

const char *gl_find_compute_fault(gl_context *ctx)
{
    return ctx->program.stages[STAGE_COMPUTE] ? gl_find_program_fault(ctx) : "no compute shader is in use";
}

bool gl_program_state_init(gl_context *ctx)
{
    ctx->program.is_traced = gl_trace_is_on();
    return true;
}

void gl_program_state_finish(gl_context *ctx)
{
    install(ctx, NULL);
}

typedef struct link_job {
    gl_context *ctx;
    const gl_program *program;
    gl_executable *executable;
    const char *log;
} link_job;

static void run_link_job(void *data)
{
    link_job *job = data;
    const gl_program *program = job->program;
    arena *pool = &job->executable->pool;
    const nir_shader **shaders = ARENA_NEW_ARRAY(pool, const nir_shader *, program->shader_count);
    for (uint32_t i = 0; i < program->shader_count; i++) {
        shaders[i] = program->shaders[i]->compiled;
        if (!shaders[i]) {
            job->log = arena_printf(pool, "error: %s shader %u is not compiled\n",
                                    shader_stage_name(program->shaders[i]->stage), gl_object_name(program->shaders[i]));
            return;
        }
    }
    /* Only with fixed function to fall back on may a program be empty (GL 4.6, 7.3). */
    if (!program->shader_count && !gl_has_fixed_function(job->ctx)) {
        job->log = "error: the program has no shaders\n";
        return;
    }

    link_options options = gl_link_options(job->ctx);
    link_request request = {
        .options = &options,
        .shaders = shaders,
        .shader_count = program->shader_count,
        .attribute_bindings = program->attribute_bindings.items,
        .attribute_binding_count = program->attribute_bindings.count,
        .output_bindings = program->output_bindings.items,
        .output_binding_count = program->output_bindings.count,
        .feedback_names = (const char *const *)program->feedback_names,
        .feedback_count = program->feedback_count,
        .separate_feedback = program->separate_feedback,
    };
    link_result result = link_program(pool, &request);
    job->log = result.log;
    if (result.program)
        gl_executable_load(job->executable, result.program, options.max_combined_samplers);
    if (job->ctx->program.is_traced)
        gl_trace_link(job->ctx, program, job->executable);
}

void gl_link_program(gl_context *ctx, GLuint name)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return;
    if (gl_transform_feedback_uses(ctx, program->executable)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is using program %u", name);
        return;
    }

    link_job job = {.ctx = ctx, .program = program, .executable = gl_executable_create()};
    if (!job.executable || arena_guard(run_link_job, &job)) {
        gl_executable_release(job.executable);
        gl_error_out_of_memory(ctx);
        return;
    }
    gl_glsl_object_set_log(ctx, &program->base, job.log);
    program->is_validated = false;
    gl_executable_release(program->executable);
    program->executable = job.executable->linked ? job.executable : NULL;

    if (!program->executable) {
        gl_debug_report(ctx, GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, name, GL_DEBUG_SEVERITY_HIGH,
                        job.log);
        gl_executable_release(job.executable);
    } else if (ctx->program.program == program) {
        install(ctx, program);
    }
}

void gl_program_parameteri(gl_context *ctx, GLuint name, GLenum parameter, GLint value)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return;
    if (parameter != GL_PROGRAM_BINARY_RETRIEVABLE_HINT)
        gl_error_enum(ctx, parameter, "a parameter of programs");
    else if (value != GL_FALSE && value != GL_TRUE)
        gl_error(ctx, GL_INVALID_VALUE, "%d is neither GL_TRUE nor GL_FALSE", value);
    else
        program->binary_retrievable_hint = value;
}

void gl_get_program_binary(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLenum *format UNUSED,
                           void *binary UNUSED)
{
    if (!gl_check_not_negative(ctx, capacity, "the buffer's size") || !gl_executable_lookup(ctx, name))
        return;
    if (length)
        *length = 0;
    gl_error(ctx, GL_INVALID_OPERATION, "there is no format of program binaries");
}

/* GL 4.6, 7.5: a binary that cannot be loaded leaves the program unlinked. */
void gl_program_binary(gl_context *ctx, GLuint name, GLenum format, const void *binary UNUSED, GLsizei length)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !gl_check_not_negative(ctx, length, "the length"))
        return;
    gl_executable_release(program->executable);
    program->executable = NULL;
    gl_glsl_object_set_log(ctx, &program->base, "error: the binary has an unknown format\n");
    gl_error_enum(ctx, format, "a format of program binaries, of which there are none");
}
