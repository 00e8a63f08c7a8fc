#include "gl/arb_program/arb_program.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/arb_program/ati_shader.h"

static_assert(ARB_MAX_TEXTURE_UNITS <= LINK_MAX_SAMPLERS, "each unit that a program reads takes a sampler");
/* Programs bind all of fixed function's state, and no more. */
static_assert(ARB_FIXED_UNITS == GL_LEGACY_TEXTURE_UNITS, "texture units");
static_assert(ARB_FIXED_UNITS == GL_LEGACY_LIGHTS, "lights");
static_assert(ARB_FIXED_UNITS == GL_LEGACY_CLIP_PLANES, "clip planes");
static_assert(ARB_FIXED_UNITS == GL_LEGACY_PROGRAM_MATRICES, "program matrices");

static void bind(gl_context *ctx, gl_arb_stage *stage, gl_arb_program *program)
{
    gl_object_assign(ctx, &stage->bound, program);
    gl_executable *replaced = stage->executable;
    stage->executable = gl_executable_acquire(program ? program->executable : NULL);
    gl_executable_release(replaced);
    ctx->dirty |= DIRTY_PROGRAM | DIRTY_ARB_PARAMETERS;
}

static void unbind_program(gl_context *ctx, gl_object *object)
{
    gl_arb_program *program = (gl_arb_program *)object;
    gl_arb_stage *stage = program->target == GL_VERTEX_PROGRAM_ARB ? &ctx->arb.vertex : &ctx->arb.fragment;
    if (stage->bound == program)
        bind(ctx, stage, stage->default_program);
}

static void destroy_program(UNUSED gl_context *ctx, gl_object *object)
{
    gl_arb_program *program = (gl_arb_program *)object;
    gl_executable_release(program->executable);
    free(program->locals);
}

const gl_object_class gl_arb_program_class = {
    .noun = "assembly program",
    .names = NAMES_ARB_PROGRAM,
    .size = sizeof(gl_arb_program),
    .unbind = unbind_program,
    .destroy = destroy_program,
};

static bool init_stage(gl_context *ctx, gl_arb_stage *stage, GLenum target)
{
    stage->default_program = gl_object_create(ctx, &gl_arb_program_class, 0);
    if (!stage->default_program)
        return false;
    stage->default_program->target = target;
    bind(ctx, stage, stage->default_program);
    return true;
}

bool gl_arb_programs_init(gl_context *ctx)
{
    ctx->arb.error_position = -1;
    return init_stage(ctx, &ctx->arb.vertex, GL_VERTEX_PROGRAM_ARB) &&
           init_stage(ctx, &ctx->arb.fragment, GL_FRAGMENT_PROGRAM_ARB);
}

static void free_stage(gl_context *ctx, gl_arb_stage *stage)
{
    bind(ctx, stage, NULL);
    gl_object_release(ctx, stage->default_program);
}

void gl_arb_programs_free(gl_context *ctx)
{
    free_stage(ctx, &ctx->arb.vertex);
    free_stage(ctx, &ctx->arb.fragment);
    gl_ati_shaders_free(ctx);
}

gl_arb_stage *gl_arb_target(gl_context *ctx, GLenum target)
{
    if (target == GL_VERTEX_PROGRAM_ARB && gl_has(ctx, ARB_vertex_program))
        return &ctx->arb.vertex;
    if (target == GL_FRAGMENT_PROGRAM_ARB && gl_has(ctx, ARB_fragment_program))
        return &ctx->arb.fragment;
    gl_error_enum(ctx, target, "a program target");
    return NULL;
}

void gl_arb_bind(gl_context *ctx, GLenum target, GLuint name)
{
    gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (!stage)
        return;
    gl_arb_program *program =
        name ? gl_object_find_or_create(ctx, &gl_arb_program_class, name, false) : stage->default_program;
    if (!program)
        return;
    if (program->target && program->target != target) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u was made for the other target", name);
        return;
    }
    program->target = target;
    bind(ctx, stage, program);
}

GLboolean gl_arb_is_program(gl_context *ctx, GLuint name)
{
    return gl_object_find(ctx, &gl_arb_program_class, name) != NULL;
}

typedef struct load_job {
    gl_executable *executable;
    shader_stage stage;
    arb_program compiled;
    const char *text;
    uint32_t length;
} load_job;

/* The whole constant buffer counts as the program's own, and the state tracker writes state over parts of its copy. */
static void describe_stage(arena *pool, const arb_program *compiled, linked_stage *stage)
{
    linked_state_uniform *state = ARENA_NEW_ARRAY(pool, linked_state_uniform, compiled->state.count);
    for (uint32_t i = 0; i < compiled->state.count; i++)
        state[i] =
            (linked_state_uniform){.name = compiled->state.items[i].name, .offset = compiled->state.items[i].offset};
    stage->shader = compiled->shader;
    stage->uniform_size = compiled->constants.count * sizeof(float);
    stage->constant_size = stage->uniform_size;
    stage->state_uniforms = state;
    stage->state_uniform_count = compiled->state.count;
    stage->sampler_count = compiled->samplers.count;
    for (uint32_t i = 0; i < stage->sampler_count; i++)
        stage->samplers[i].shape = compiled->samplers.items[i].shape;
}

static void fill_executable(void *data)
{
    load_job *job = data;
    arena *pool = &job->executable->pool;
    linked_program *linked = ARENA_NEW(pool, linked_program);
    linked->stage_mask = BIT(job->stage);
    describe_stage(pool, &job->compiled, &linked->stages[job->stage]);
    job->executable->linked = linked;

    gl_executable_stage *stage = &job->executable->stages[job->stage];
    stage->constants = (uint8_t *)job->compiled.constants.items;
    for (uint32_t i = 0; i < job->compiled.samplers.count; i++)
        stage->texture_units[i] = job->compiled.samplers.items[i].texture_unit;
    job->text = arena_copy(pool, job->text, job->length);
}

static bool compile(gl_context *ctx, load_job *job)
{
    job->compiled = arb_compile(&job->executable->pool, job->stage, job->text, job->length);
    const char *error = job->compiled.error ? job->compiled.error : arena_guard(fill_executable, job);
    if (error == ARENA_OUT_OF_MEMORY) {
        gl_error_out_of_memory(ctx);
        return false;
    }
    ctx->arb.error_position = error ? (int32_t)job->compiled.error_position : -1;
    snprintf(ctx->arb.error_string, sizeof(ctx->arb.error_string), "%s", error ? error : "");
    if (error)
        gl_error(ctx, GL_INVALID_OPERATION, "%s", ctx->arb.error_string);
    return !error;
}

void gl_arb_load(gl_context *ctx, GLenum target, GLenum format, GLsizei length, const void *text)
{
    gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (!stage || !gl_check_not_negative(ctx, length, "the length"))
        return;
    if (format != GL_PROGRAM_FORMAT_ASCII_ARB) {
        gl_error_enum(ctx, format, "a program format");
        return;
    }
    load_job job = {gl_executable_create(), gl_arb_stage_of(target), .text = text, .length = text ? length : 0};
    if (!job.executable) {
        gl_error_out_of_memory(ctx);
        return;
    }
    if (!compile(ctx, &job)) {
        gl_executable_release(job.executable);
        return;
    }
    gl_arb_program *program = stage->bound;
    gl_executable_release(program->executable);
    program->executable = job.executable;
    program->text = job.text;
    program->length = job.length;
    memcpy(program->counts, job.compiled.counts, sizeof(program->counts));
    bind(ctx, stage, program);
}
