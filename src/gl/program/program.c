/* Program objects: attaching and linking (GL 4.6, 7.3). */
#include "gl/program/program.h"

#include <stdio.h>
#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/link_cache.h"
#include "gl/program/trace/trace.h"

static void destroy_program(gl_context *ctx, gl_object *object)
{
    gl_program *program = (gl_program *)object;
    for (uint32_t i = 0; i < program->shader_count; i++)
        gl_glsl_object_drop(ctx, &program->shaders[i]->base);
    free(program->shaders);
    free(program->base.log);
    gl_program_free_bindings(program);
    gl_executable_release(program->last_linked);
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

gl_program *gl_linked_program_lookup(gl_context *ctx, GLuint name)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program || program->executable)
        return program;
    gl_error(ctx, GL_INVALID_OPERATION, "program %u is not linked", name);
    return NULL;
}

gl_executable *gl_executable_lookup(gl_context *ctx, GLuint name)
{
    const gl_program *program = gl_linked_program_lookup(ctx, name);
    return program ? program->executable : NULL;
}

void gl_program_assign(gl_context *ctx, gl_program **owner, gl_program *program)
{
    gl_program *replaced = *owner;
    if (replaced == program)
        return;
    *owner = program;
    if (program)
        gl_glsl_object_hold(&program->base);
    if (replaced)
        gl_glsl_object_drop(ctx, &replaced->base);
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

typedef struct link_job {
    gl_context *ctx;
    const gl_program *program;
    gl_executable *executable;
    const char *log;
} link_job;

/* Drivers record whole words. */
static bool records_narrow_values(const linked_program *linked)
{
    array_foreach (output, &linked->feedback.outputs) {
        if (output->size < sizeof(uint32_t))
            return true;
    }
    return false;
}

static void run_link_job(void *data)
{
    link_job *job = data;
    const gl_program *program = job->program;
    arena *pool = &job->executable->pool;
    const nir_shader **shaders = ARENA_NEW_ARRAY(pool, const nir_shader *, program->shader_count);
    size_t source_size = 0;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        shaders[i] = program->shaders[i]->compiled;
        source_size += program->shaders[i]->compiled_size;
        if (!shaders[i]) {
            job->log = arena_printf(pool, "error: %s shader %u is not compiled\n",
                                    shader_stage_name(program->shaders[i]->stage), gl_object_name(program->shaders[i]));
            return;
        }
        if (shaders[i]->is_spirv != shaders[0]->is_spirv) {
            job->log = "error: some of the shaders are SPIR-V, and some are GLSL\n";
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
        .is_separable = program->is_separable,
    };
    link_result result = gl_link_with_cache(pool, &request, source_size);
    if (result.out_of_memory)
        arena_fail(ARENA_OUT_OF_MEMORY);
    job->log = result.log;
    if (result.program && records_narrow_values(result.program))
        job->log = "error: transform feedback cannot record values of 16 or 8 bits\n";
    else if (result.program)
        gl_executable_load(job->executable, result.program, options.max_combined_samplers);
    if (job->ctx->program.is_traced)
        gl_trace_link(job->ctx, program, job->executable);
}

bool gl_check_may_link(gl_context *ctx, const gl_program *program)
{
    bool is_used = gl_transform_feedback_uses(ctx, program->last_linked);
    if (is_used)
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is using program %u", gl_object_name(program));
    return !is_used;
}

void gl_finish_link(gl_context *ctx, gl_program *program, gl_executable *executable, const char *log)
{
    gl_glsl_object_set_log(ctx, &program->base, log);
    program->is_validated = false;
    program->executable = executable && executable->linked ? executable : NULL;
    if (!program->executable) {
        gl_debug_report(ctx, GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, gl_object_name(program),
                        GL_DEBUG_SEVERITY_HIGH, log);
        return;
    }
    executable->program_name = gl_object_name(program);
    program->was_linked_retrievable = program->binary_retrievable_hint;
    gl_executable_assign(&program->last_linked, executable);
    if (ctx->program.program ? ctx->program.program == program : ctx->program.pipeline != NULL)
        gl_update_current_programs(ctx, 0);
}

void gl_abandon_link(gl_context *ctx, gl_program *program)
{
    gl_finish_link(ctx, program, NULL, "error: out of memory\n");
    gl_error_out_of_memory(ctx);
}

static void link_shaders(gl_context *ctx, gl_program *program)
{
    link_job job = {.ctx = ctx, .program = program, .executable = gl_executable_create()};
    if (job.executable && !arena_guard(run_link_job, &job))
        gl_finish_link(ctx, program, job.executable, job.log);
    else
        gl_abandon_link(ctx, program);
    gl_executable_release(job.executable);
}

void gl_link_program(gl_context *ctx, GLuint name)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (program && gl_check_may_link(ctx, program))
        link_shaders(ctx, program);
}

/* The program is left with the logs of both steps. */
static void link_alone(gl_context *ctx, gl_program *program, gl_shader *shader)
{
    program->is_separable = true;
    if (shader->compiled) {
        gl_attach_shader(ctx, gl_object_name(program), gl_object_name(shader));
        link_shaders(ctx, program);
        gl_detach_shader(ctx, gl_object_name(program), gl_object_name(shader));
    }
    if (!shader->base.log)
        return;
    char *log;
    if (asprintf(&log, "%s%s", program->base.log ? program->base.log : "", shader->base.log) < 0) {
        gl_error_out_of_memory(ctx);
        return;
    }
    free(program->base.log);
    program->base.log = log;
}

GLuint gl_create_shader_programv(gl_context *ctx, GLenum type, GLsizei count, const GLchar *const *strings)
{
    if (gl_stage_lookup(ctx, type) == STAGE_COUNT || !gl_check_not_negative(ctx, count, "the count"))
        return 0;
    GLuint shader = gl_create_shader(ctx, type);
    if (!shader)
        return 0;
    gl_shader_source(ctx, shader, count, strings, NULL);
    gl_compile_shader(ctx, shader);
    gl_program *program = gl_glsl_object_create(ctx, &gl_program_class);
    if (program)
        link_alone(ctx, program, gl_shader_lookup(ctx, shader));
    gl_delete_shader(ctx, shader);
    return gl_object_name(program);
}

void gl_program_parameteri(gl_context *ctx, GLuint name, GLenum parameter, GLint value)
{
    gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return;
    bool *flag = parameter == GL_PROGRAM_SEPARABLE ? &program->is_separable : &program->binary_retrievable_hint;
    if ((parameter != GL_PROGRAM_SEPARABLE && parameter != GL_PROGRAM_BINARY_RETRIEVABLE_HINT) ||
        !gl_knows_enum(ctx, parameter))
        gl_error_enum(ctx, parameter, "a parameter of programs");
    else if (value != GL_FALSE && value != GL_TRUE)
        gl_error(ctx, GL_INVALID_VALUE, "%d is neither GL_TRUE nor GL_FALSE", value);
    else
        *flag = value;
}
