/* Shader objects (GL 4.6, 7.1). */
#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/compiler_options.h"
#include "gl/program/named_string.h"
#include "gl/program/program.h"

static const GLenum stage_enums[STAGE_COUNT] = {
    [STAGE_VERTEX] = GL_VERTEX_SHADER,
    [STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER,
    [STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER,
    [STAGE_GEOMETRY] = GL_GEOMETRY_SHADER,
    [STAGE_FRAGMENT] = GL_FRAGMENT_SHADER,
    [STAGE_COMPUTE] = GL_COMPUTE_SHADER,
};

static void destroy_shader(gl_context *ctx UNUSED, gl_object *object)
{
    gl_shader *shader = (gl_shader *)object;
    free(shader->base.log);
    free(shader->source);
    free(shader->module);
    arena_release(&shader->pool);
}

const gl_object_class gl_shader_class = {
    .noun = "shader",
    .identifier = GL_SHADER,
    .names = NAMES_PROGRAM,
    .size = sizeof(gl_shader),
    .destroy = destroy_shader,
};

GLenum gl_shader_type_enum(shader_stage stage)
{
    return stage_enums[stage];
}

shader_stage gl_stage_lookup(gl_context *ctx, GLenum type)
{
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (stage_enums[stage] == type && gl_knows_enum(ctx, type))
            return stage;
    }
    gl_error_enum(ctx, type, "a type of shader");
    return STAGE_COUNT;
}

GLuint gl_create_shader(gl_context *ctx, GLenum type)
{
    shader_stage stage = gl_stage_lookup(ctx, type);
    gl_shader *shader = stage == STAGE_COUNT ? NULL : gl_glsl_object_create(ctx, &gl_shader_class);
    if (shader)
        shader->stage = stage;
    return gl_object_name(shader);
}

/* Applications often count a string's terminator into its length, so a string ends there at the latest. */
static size_t piece_length(const GLchar *const *strings, const GLint *lengths, GLsizei index)
{
    return lengths && lengths[index] >= 0 ? strnlen(strings[index], lengths[index]) : strlen(strings[index]);
}

void gl_shader_source(gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    gl_shader *shader = gl_shader_lookup(ctx, name);
    if (!shader || !gl_check_not_negative(ctx, count, "the count"))
        return;

    size_t size = 1;
    for (GLsizei i = 0; i < count; i++) {
        if (!strings || !strings[i]) {
            gl_error(ctx, strings ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "string %d is NULL", i);
            return;
        }
        size += piece_length(strings, lengths, i);
    }
    char *source = malloc(size);
    if (!source) {
        gl_error_out_of_memory(ctx);
        return;
    }

    char *end = source;
    for (GLsizei i = 0; i < count; i++)
        end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
    *end = '\0';
    free(shader->source);
    shader->source = source;
    free(shader->module);
    shader->module = NULL;
}

void gl_get_shader_source(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLchar *source)
{
    const gl_shader *shader = gl_shader_lookup(ctx, name);
    if (shader && gl_check_not_negative(ctx, capacity, "the buffer's size"))
        gl_copy_string(source, capacity, length, shader->source ? shader->source : "");
}

void gl_shader_forget_compile(gl_shader *shader)
{
    shader->compiled = NULL;
    arena_release(&shader->pool);
    free(shader->base.log);
    shader->base.log = NULL;
}

static void keep_source(void *data)
{
    gl_shader *shader = data;
    shader->compiled_size = shader->module ? shader->module_size : strlen(shader->source);
    shader->compiled_source =
        arena_strndup(&shader->pool, shader->module ? shader->module : shader->source, shader->compiled_size);
}

void gl_shader_finish_compile(gl_context *ctx, gl_shader *shader, const nir_shader *compiled, const char *log)
{
    gl_glsl_object_set_log(ctx, &shader->base, log);
    if (compiled && arena_guard(keep_source, shader))
        gl_error_out_of_memory(ctx);
    else
        shader->compiled = compiled;

    if (!shader->compiled) {
        gl_debug_report(ctx, GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, gl_object_name(shader),
                        GL_DEBUG_SEVERITY_HIGH, log);
        arena_release(&shader->pool);
    }
}

static void compile(gl_context *ctx, gl_shader *shader, gl_include_source *includes)
{
    gl_shader_forget_compile(shader);
    if (!shader->source) {
        gl_glsl_object_set_log(ctx, &shader->base, "error: the shader has no source\n");
        return;
    }

    glsl_options options = gl_glsl_options(ctx);
    options.includes = gl_includes_of(includes);
    glsl_result result = glsl_compile(&shader->pool, shader->stage, shader->source, strlen(shader->source), &options);
    if (result.out_of_memory)
        gl_error_out_of_memory(ctx);
    gl_shader_finish_compile(ctx, shader, result.shader, result.log);
}

static void compile_with_paths(gl_context *ctx, gl_shader *shader, GLsizei count, const GLchar *const *paths,
                               const GLint *lengths)
{
    if (!shader)
        return;
    if (shader->module) {
        gl_error(ctx, GL_INVALID_OPERATION, "shader %u is a SPIR-V module, which takes glSpecializeShader",
                 gl_object_name(shader));
        return;
    }
    gl_include_source includes;
    if (gl_include_source_open(ctx, &includes, count, paths, lengths)) {
        compile(ctx, shader, &includes);
        gl_include_source_close(&includes);
    }
}

void gl_compile_shader(gl_context *ctx, GLuint name)
{
    compile_with_paths(ctx, gl_shader_lookup(ctx, name), 0, NULL, NULL);
}

/* Unlike other commands, it has one error for all names that are not a shader's. */
void gl_compile_shader_include_arb(gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *paths,
                                   const GLint *lengths)
{
    compile_with_paths(ctx, gl_object_lookup(ctx, &gl_shader_class, name), count, paths, lengths);
}

bool gl_shader_parameter(gl_context *ctx, const gl_shader *shader, GLenum parameter, GLint *value)
{
    switch (gl_knows_enum(ctx, parameter) ? parameter : GL_NONE) {
    case GL_SPIR_V_BINARY:
        *value = shader->module != NULL;
        return true;
    case GL_COMPLETION_STATUS_KHR:
        *value = GL_TRUE;
        return true;
    case GL_SHADER_TYPE:
        *value = stage_enums[shader->stage];
        return true;
    case GL_DELETE_STATUS:
        *value = shader->base.delete_requested;
        return true;
    case GL_COMPILE_STATUS:
        *value = shader->compiled != NULL;
        return true;
    case GL_INFO_LOG_LENGTH:
        *value = gl_string_size(shader->base.log);
        return true;
    case GL_SHADER_SOURCE_LENGTH:
        *value = shader->source ? strlen(shader->source) + 1 : 0;
        return true;
    default:
        gl_error_enum(ctx, parameter, "a parameter of shaders");
        return false;
    }
}

void gl_get_shaderiv(gl_context *ctx, GLuint name, GLenum parameter, GLint *value)
{
    const gl_shader *shader = gl_shader_lookup(ctx, name);
    if (shader)
        gl_shader_parameter(ctx, shader, parameter, value);
}

/* The base-2 logarithms of a number format's extremes and of its precision (ES 3.0, 6.1.12). */
typedef struct precision_format {
    GLint lowest;
    GLint highest;
    GLint precision;
} precision_format;

static precision_format find_precision_format(const pipe_stage_caps *caps, bool is_integer, bool is_high)
{
    bool is_half = caps->fp16 && !is_high;
    if (!is_integer)
        return is_half ? (precision_format){15, 15, 10} : (precision_format){127, 127, 23};
    /* Without integers, a stage has those that a float holds exactly. */
    if (!caps->native_integers)
        return (precision_format){NIR_INT_AS_FLOAT_BITS, NIR_INT_AS_FLOAT_BITS, 0};
    return caps->int16 && !is_high ? (precision_format){15, 14, 0} : (precision_format){31, 30, 0};
}

void gl_get_shader_precision_format(gl_context *ctx, GLenum shader_type, GLenum precision_type, GLint *range,
                                    GLint *precision)
{
    if (shader_type != GL_VERTEX_SHADER && shader_type != GL_FRAGMENT_SHADER) {
        gl_error_enum(ctx, shader_type, "the vertex or the fragment shader");
        return;
    }
    if (precision_type < GL_LOW_FLOAT || precision_type > GL_HIGH_INT) {
        gl_error_enum(ctx, precision_type, "a precision");
        return;
    }

    bool is_high = precision_type == GL_HIGH_FLOAT || precision_type == GL_HIGH_INT;
    precision_format format = find_precision_format(&ctx->caps->stages[gl_stage_lookup(ctx, shader_type)],
                                                    precision_type >= GL_LOW_INT, is_high);
    range[0] = format.lowest;
    range[1] = format.highest;
    *precision = format.precision;
}

void gl_release_shader_compiler(gl_context *ctx UNUSED)
{
    /* The compiler holds nothing between compiles. */
}

void gl_max_shader_compiler_threads_khr(gl_context *ctx, GLuint count)
{
    ctx->program.max_compiler_threads = count;
}
