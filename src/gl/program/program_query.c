/* Questions about a program as a whole (GL 4.6, 7.14 and 11.1.3.11). */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/uniform.h"

static const GLenum primitive_enums[PRIMITIVE_MODE_COUNT] = {
    [PRIMITIVE_POINTS] = GL_POINTS,
    [PRIMITIVE_LINES] = GL_LINES,
    [PRIMITIVE_LINE_STRIP] = GL_LINE_STRIP,
    [PRIMITIVE_TRIANGLES] = GL_TRIANGLES,
    [PRIMITIVE_TRIANGLE_STRIP] = GL_TRIANGLE_STRIP,
    [PRIMITIVE_LINES_ADJACENCY] = GL_LINES_ADJACENCY,
    [PRIMITIVE_TRIANGLES_ADJACENCY] = GL_TRIANGLES_ADJACENCY,
};

/* Raises `longest` to the size of each name in a list of resources. */
#define measure_names(longest, list)                                                                                   \
    array_foreach (resource, list)                                                                                     \
    (longest) = MAX(longest, gl_string_size(resource->name))

static bool get_resource_parameter(const linked_program *linked, GLenum parameter, GLint *value)
{
    GLint result = 0;
    switch (parameter) {
    case GL_ACTIVE_ATTRIBUTES:
        result = linked->attributes.count;
        break;
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH:
        measure_names(result, &linked->attributes);
        break;
    case GL_ACTIVE_UNIFORMS:
        result = linked->uniforms.count;
        break;
    case GL_ACTIVE_UNIFORM_MAX_LENGTH:
        array_foreach (uniform, &linked->uniforms)
            result = MAX(result, gl_uniform_name_size(uniform));
        break;
    case GL_ACTIVE_UNIFORM_BLOCKS:
        result = linked->blocks.count;
        break;
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
        measure_names(result, &linked->blocks);
        break;
    case GL_TRANSFORM_FEEDBACK_VARYINGS:
        result = linked->feedback.varyings.count;
        break;
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH:
        measure_names(result, &linked->feedback.varyings);
        break;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
        result = linked->feedback.is_separate ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS;
        break;
    default:
        return false;
    }
    *value = result;
    return true;
}

static bool get_geometry_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value)
{
    const nir_shader *shader = gl_resources_of(program)->stages[STAGE_GEOMETRY].shader;
    if (!shader) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u was not linked with a geometry shader",
                 gl_object_name(program));
        return false;
    }
    if (parameter == GL_GEOMETRY_VERTICES_OUT)
        *value = shader->layout.max_vertices;
    else if (parameter == GL_GEOMETRY_INPUT_TYPE)
        *value = primitive_enums[shader->layout.input_primitive];
    else
        *value = primitive_enums[shader->layout.output_primitive];
    return true;
}

bool gl_program_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value)
{
    switch (gl_knows_enum(ctx, parameter) ? parameter : GL_NONE) {
    case GL_DELETE_STATUS:
        *value = program->base.delete_requested;
        return true;
    case GL_LINK_STATUS:
        *value = program->executable != NULL;
        return true;
    case GL_VALIDATE_STATUS:
        *value = program->is_validated;
        return true;
    case GL_INFO_LOG_LENGTH:
        *value = gl_string_size(program->base.log);
        return true;
    case GL_ATTACHED_SHADERS:
        *value = program->shader_count;
        return true;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
        *value = program->binary_retrievable_hint;
        return true;
    case GL_PROGRAM_BINARY_LENGTH:
        *value = 0;
        return true;
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE:
        return get_geometry_parameter(ctx, program, parameter, value);
    default:
        if (gl_knows_enum(ctx, parameter) && get_resource_parameter(gl_resources_of(program), parameter, value))
            return true;
        gl_error_enum(ctx, parameter, "a parameter of programs");
        return false;
    }
}

void gl_get_programiv(gl_context *ctx, GLuint name, GLenum parameter, GLint *value)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (program)
        gl_program_parameter(ctx, program, parameter, value);
}

void gl_get_attached_shaders(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *count, GLuint *shaders)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (!program || !gl_check_not_negative(ctx, capacity, "the count"))
        return;
    uint32_t written = MIN(program->shader_count, (uint32_t)capacity);
    for (uint32_t i = 0; i < written; i++)
        shaders[i] = gl_object_name(program->shaders[i]);
    if (count)
        *count = written;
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
