/* A compile from start to end, and its log. */
#include "compiler/glsl/compiler.h"

#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "compiler/glsl/emit.h"
#include "compiler/glsl/parser.h"
#include "compiler/nir/nir_passes.h"

#define MAX_SOURCE_MIB 64
#define MAX_WARNINGS 100

/* The reason for leaving the guard when the log already has the cause. */
static const char ERROR_IS_LOGGED[] = "the shader has an error";

PRINTF_LIKE(4, 0)
static void report(glsl_compiler *c, source_position position, const char *severity, const char *format,
                   va_list arguments)
{
    const char *path = glsl_path_of_string(c, position.string);
    if (path)
        text_printf(&c->log, "%s", path);
    else
        text_printf(&c->log, "%u", position.string);
    text_printf(&c->log, ":%u(%u): %s: ", position.line, position.column, severity);
    text_vprintf(&c->log, format, arguments);
    text_append(&c->log, "\n", 1);
}

void glsl_error(glsl_compiler *c, source_position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(c, position, "error", format, arguments);
    va_end(arguments);
    arena_fail(ERROR_IS_LOGGED);
}

void glsl_warn(glsl_compiler *c, source_position position, const char *format, ...)
{
    if (++c->warning_count > MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(c, position, "warning", format, arguments);
    va_end(arguments);
}

void glsl_fail_expected(glsl_compiler *c, const glsl_token *found, const char *expected)
{
    if (found->kind == TOKEN_END || found->kind == TOKEN_NEWLINE)
        glsl_error(c, found->position, "expected %s before the end of the %s", expected,
                   found->kind == TOKEN_END ? "shader" : "line");
    uint8_t first = (uint8_t)found->text[0];
    if (first < ' ' || first > '~')
        glsl_error(c, found->position, "the byte 0x%02x can stand only in a comment", first);
    glsl_error(c, found->position, "expected %s, but found `%.*s'", expected, GLSL_SPELLING(found));
}

typedef struct compile_job {
    glsl_compiler compiler;
    arena *result_pool;
    const char *source;
    size_t length;
    const char *failure;
} compile_job;

static void compile(void *data)
{
    compile_job *job = data;
    glsl_compiler *c = &job->compiler;
    if (job->length > (size_t)MAX_SOURCE_MIB << 20)
        glsl_error(c, (source_position){0}, "the source is larger than %d MiB", MAX_SOURCE_MIB);

    c->shader = nir_shader_create(job->result_pool, c->stage);
    glsl_lexer_start(c, &c->preprocessor.lexer, job->length ? job->source : "", job->length);
    glsl_parse_shader(c);
    glsl_finish_declarations(c);
    glsl_check_recursion(c);
    glsl_emit_shader(c);
    if (c->has_precise)
        nir_propagate_precise(c->shader);
    c->shader->language_version = c->version;
    c->shader->is_es = c->is_es;
    c->shader->is_compatibility = c->is_compatibility;
}

/* For limits that the layers below enforce. They know no position, so the parser's stands in. */
static void log_failure(void *data)
{
    compile_job *job = data;
    glsl_error(&job->compiler, job->compiler.token.position, "%s", job->failure);
}

glsl_result glsl_compile(arena *pool, shader_stage stage, const char *source, size_t length,
                         const glsl_options *options)
{
    arena scratch = {0};
    compile_job job = {
        .compiler = {.pool = &scratch, .options = options, .stage = stage, .log.pool = pool, .names.pool = &scratch},
        .result_pool = pool,
        .source = source,
        .length = length,
    };
    job.failure = arena_guard(compile, &job);
    if (job.failure && job.failure != ERROR_IS_LOGGED && job.failure != ARENA_OUT_OF_MEMORY)
        job.failure = arena_guard(log_failure, &job);
    arena_release(&scratch);
    if (job.failure == ARENA_OUT_OF_MEMORY)
        return (glsl_result){.log = "0:0(0): error: out of memory\n", .out_of_memory = true};
    return (glsl_result){.shader = job.failure ? NULL : job.compiler.shader, .log = text_string(&job.compiler.log)};
}

glsl_options glsl_default_options(glsl_api api)
{
    glsl_options options = {
        .api = api,
        .max_desktop_version = api == GLSL_API_ES ? 0 : 460,
        .max_es_version = 320,
        .subgroup_size = 8,
        .limits =
            {
                .max_lights = 8,
                .max_clip_planes = 8,
                .max_texture_units = 8,
                .max_texture_coords = 8,
                .max_vertex_attribs = 16,
                .max_varying_components = 128,
                .max_combined_texture_image_units = 96,
                .max_draw_buffers = 8,
                .max_dual_source_draw_buffers = 1,
                .min_program_texel_offset = -8,
                .max_program_texel_offset = 7,
                .max_geometry_output_vertices = 256,
                .max_geometry_total_output_components = 1024,
                .max_geometry_invocations = 32,
                .max_uniform_buffer_bindings = 72,
                .max_uniform_locations = 4096,
                .max_viewports = 16,
                .max_samples = 8,
                .max_sample_mask_words = 1,
                .max_cull_distances = 8,
                .max_combined_clip_and_cull_distances = 8,
                .min_program_texture_gather_offset = -32,
                .max_program_texture_gather_offset = 31,
                .max_vertex_streams = 4,
                .max_transform_feedback_buffers = 4,
                .max_transform_feedback_interleaved_components = 128,
                .max_patch_vertices = 32,
                .max_tess_gen_level = 64,
                .max_tess_patch_components = 120,
                .max_tess_control_total_output_components = 4096,
                .max_compute_work_group_count = {65535, 65535, 65535},
                .max_compute_work_group_size = {1024, 1024, 64},
                .max_compute_work_group_invocations = 1024,
                .max_shader_storage_buffer_bindings = 48,
                .max_image_units = 32,
                .max_image_samples = 4,
                .max_combined_image_uniforms = 48,
                .max_combined_shader_output_resources = 48,
                .max_atomic_counter_bindings = 8,
                .max_atomic_counter_buffer_size = 16384,
                .max_combined_atomic_counters = 4096,
                .max_combined_atomic_counter_buffers = 48,
                .max_subroutines = 256,
                .max_subroutine_uniform_locations = 1024,
            },
    };
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        options.limits.stages[stage].max_uniform_components = 16384;
        options.limits.stages[stage].max_texture_image_units = 32;
        options.limits.stages[stage].max_input_components = 128;
        options.limits.stages[stage].max_output_components = 128;
        options.limits.stages[stage].max_image_uniforms = 8;
        options.limits.stages[stage].max_atomic_counters = 4096;
        options.limits.stages[stage].max_atomic_counter_buffers = 8;
    }
    for (glsl_extension extension = 1; extension < GLSL_EXTENSION_COUNT; extension++)
        options.extensions[extension] = true;
    return options;
}
