/*
 * The queries that each serve one interface: glGetActiveUniform and its kin. GL 4.6 defines each as a program interface
 * query under another name (7.6, 7.7, 7.10, 11.1.1, 11.1.2.1 and 15.2.3).
 */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/resource_query.h"
#include "gl/program/trace/trace.h"

/* An older query's name for a property of one kind of resource. */
static const struct {
    gl_resource_kind kind;
    GLenum name;
    GLenum property;
} synonyms[] = {
    {RESOURCE_UNIFORM, GL_UNIFORM_TYPE, GL_TYPE},
    {RESOURCE_UNIFORM, GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
    {RESOURCE_UNIFORM, GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH},
    {RESOURCE_UNIFORM, GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},
    {RESOURCE_UNIFORM, GL_UNIFORM_OFFSET, GL_OFFSET},
    {RESOURCE_UNIFORM, GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE},
    {RESOURCE_UNIFORM, GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
    {RESOURCE_UNIFORM, GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
    {RESOURCE_UNIFORM, GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL_ATOMIC_COUNTER_BUFFER_INDEX},

    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_BINDING, GL_BUFFER_BINDING},
    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_NAME_LENGTH, GL_NAME_LENGTH},
    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_NUM_ACTIVE_VARIABLES},
    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ACTIVE_VARIABLES},

    {RESOURCE_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_BUFFER_BINDING},
    {RESOURCE_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {RESOURCE_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS, GL_NUM_ACTIVE_VARIABLES},
    {RESOURCE_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, GL_ACTIVE_VARIABLES},

#define REFERENCED_BY(stage)                                                                                           \
    {RESOURCE_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_REFERENCED_BY_##stage, GL_REFERENCED_BY_##stage},                        \
    {                                                                                                                  \
        RESOURCE_ATOMIC_BUFFER, GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_##stage, GL_REFERENCED_BY_##stage               \
    }
    REFERENCED_BY(VERTEX_SHADER),
    REFERENCED_BY(TESS_CONTROL_SHADER),
    REFERENCED_BY(TESS_EVALUATION_SHADER),
    REFERENCED_BY(GEOMETRY_SHADER),
    REFERENCED_BY(FRAGMENT_SHADER),
    REFERENCED_BY(COMPUTE_SHADER),

    {RESOURCE_SUBROUTINE_UNIFORM, GL_NUM_COMPATIBLE_SUBROUTINES, GL_NUM_COMPATIBLE_SUBROUTINES},
    {RESOURCE_SUBROUTINE_UNIFORM, GL_COMPATIBLE_SUBROUTINES, GL_COMPATIBLE_SUBROUTINES},
    {RESOURCE_SUBROUTINE_UNIFORM, GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
    {RESOURCE_SUBROUTINE_UNIFORM, GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH},
};

/* GL_NONE comes with an error. */
static GLenum lookup_property(gl_context *ctx, gl_resource_kind kind, GLenum name)
{
    for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++) {
        if (synonyms[i].kind == kind && synonyms[i].name == name && gl_knows_enum(ctx, name))
            return synonyms[i].property;
    }
    gl_error_enum(ctx, name, "a property that this command takes");
    return GL_NONE;
}

/* These two return false with an error. */
static bool lookup_list(gl_context *ctx, GLuint name, gl_resource_kind kind, gl_resource_list *list)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (program)
        *list = gl_list_resources(program->executable, kind, 0);
    return program != NULL;
}

static bool lookup_stage_list(gl_context *ctx, GLuint name, GLenum type, gl_resource_kind kind, gl_resource_list *list)
{
    shader_stage stage = gl_stage_lookup(ctx, type);
    const gl_program *program = stage == STAGE_COUNT ? NULL : gl_program_lookup(ctx, name);
    if (program)
        *list = gl_list_resources(program->executable, kind, stage);
    return program != NULL;
}

static void query_property(gl_context *ctx, const gl_resource_list *list, GLuint index, GLenum name, GLint *values)
{
    GLenum property = gl_check_resource_index(ctx, list, index) ? lookup_property(ctx, list->kind, name) : GL_NONE;
    if (property)
        gl_read_resource_property(list, index, property, UINT32_MAX, values);
}

GLint gl_get_attrib_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    gl_resource_list list = gl_list_attributes(gl_executable_lookup(ctx, program));
    return gl_find_resource_location(&list, name);
}

void gl_get_active_attrib(gl_context *ctx, GLuint program_name, GLuint index, GLsizei capacity, GLsizei *length,
                          GLint *size, GLenum *type, GLchar *name)
{
    const gl_program *program = gl_program_lookup(ctx, program_name);
    if (!program)
        return;
    gl_resource_list list = gl_list_attributes(program->executable);
    gl_query_resource_name(ctx, &list, index, capacity, length, name, size, type);
}

GLint gl_get_frag_data_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    gl_resource_list list = gl_list_fragment_outputs(gl_executable_lookup(ctx, program));
    return gl_find_resource_location(&list, name);
}

GLint gl_get_frag_data_index(gl_context *ctx, GLuint program, const GLchar *name)
{
    gl_resource_list list = gl_list_fragment_outputs(gl_executable_lookup(ctx, program));
    return gl_find_resource_location_index(&list, name);
}

void gl_get_transform_feedback_varying(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                       GLsizei *size, GLenum *type, GLchar *name)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, RESOURCE_FEEDBACK_VARYING, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, size, type);
}

GLint gl_get_uniform_location(gl_context *ctx, GLuint program, const GLchar *name)
{
    gl_resource_list list = gl_list_resources(gl_executable_lookup(ctx, program), RESOURCE_UNIFORM, 0);
    return gl_query_resource_location(ctx, &list, name);
}

void gl_get_uniform_indices(gl_context *ctx, GLuint program, GLsizei count, const GLchar *const *names, GLuint *indices)
{
    gl_resource_list list;
    if (!lookup_list(ctx, program, RESOURCE_UNIFORM, &list) || !gl_check_not_negative(ctx, count, "the count"))
        return;
    for (GLsizei i = 0; i < count; i++)
        indices[i] = gl_query_resource_index(ctx, &list, names[i]);
}

void gl_get_active_uniform(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                           GLint *size, GLenum *type, GLchar *name)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, RESOURCE_UNIFORM, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, size, type);
}

void gl_get_active_uniform_name(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                GLchar *name)
{
    gl_get_active_uniform(ctx, program, index, capacity, length, NULL, NULL, name);
}

void gl_get_active_uniformsiv(gl_context *ctx, GLuint program, GLsizei count, const GLuint *indices, GLenum name,
                              GLint *values)
{
    gl_resource_list list;
    if (!lookup_list(ctx, program, RESOURCE_UNIFORM, &list) || !gl_check_not_negative(ctx, count, "the count"))
        return;
    /* An error leaves all of `values` as it was. */
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_check_resource_index(ctx, &list, indices[i]))
            return;
    }
    GLenum property = lookup_property(ctx, RESOURCE_UNIFORM, name);
    for (GLsizei i = 0; property && i < count; i++) {
        gl_read_resource_property(&list, indices[i], property, 1, &values[i]);
        if (ctx->program.is_traced)
            gl_trace_call(ctx, program, gl_describe_resource(&list, indices[i]).name, values[i]);
    }
}

GLuint gl_get_uniform_block_index(gl_context *ctx, GLuint program, const GLchar *name)
{
    gl_resource_list list;
    return lookup_list(ctx, program, RESOURCE_UNIFORM_BLOCK, &list) ? gl_query_resource_index(ctx, &list, name)
                                                                    : GL_INVALID_INDEX;
}

void gl_get_active_uniform_block_name(gl_context *ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei *length,
                                      GLchar *name)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, RESOURCE_UNIFORM_BLOCK, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, NULL, NULL);
}

void gl_get_active_uniform_blockiv(gl_context *ctx, GLuint program, GLuint index, GLenum name, GLint *values)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, RESOURCE_UNIFORM_BLOCK, &list))
        query_property(ctx, &list, index, name, values);
}

void gl_get_active_atomic_counter_bufferiv(gl_context *ctx, GLuint program, GLuint index, GLenum name, GLint *values)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, RESOURCE_ATOMIC_BUFFER, &list))
        query_property(ctx, &list, index, name, values);
}

GLuint gl_get_subroutine_index(gl_context *ctx, GLuint program, GLenum type, const GLchar *name)
{
    gl_resource_list list;
    if (!lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE, &list))
        return GL_INVALID_INDEX;
    return gl_query_resource_index(ctx, &list, name);
}

void gl_get_active_subroutine_name(gl_context *ctx, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                   GLsizei *length, GLchar *name)
{
    gl_resource_list list;
    if (lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, NULL, NULL);
}

GLint gl_get_subroutine_uniform_location(gl_context *ctx, GLuint program, GLenum type, const GLchar *name)
{
    gl_resource_list list;
    if (!lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE_UNIFORM, &list) ||
        !gl_executable_lookup(ctx, program))
        return -1;
    return gl_query_resource_location(ctx, &list, name);
}

void gl_get_active_subroutine_uniform_name(gl_context *ctx, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                           GLsizei *length, GLchar *name)
{
    gl_resource_list list;
    if (lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE_UNIFORM, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, NULL, NULL);
}

void gl_get_active_subroutine_uniformiv(gl_context *ctx, GLuint program, GLenum type, GLuint index, GLenum name,
                                        GLint *values)
{
    gl_resource_list list;
    if (lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE_UNIFORM, &list))
        query_property(ctx, &list, index, name, values);
}

void gl_get_program_stageiv(gl_context *ctx, GLuint program, GLenum type, GLenum parameter, GLint *value)
{
    gl_resource_list uniforms;
    if (!lookup_stage_list(ctx, program, type, RESOURCE_SUBROUTINE_UNIFORM, &uniforms))
        return;
    const gl_executable *executable = uniforms.executable;
    gl_resource_list subroutines = gl_list_resources(executable, RESOURCE_SUBROUTINE, uniforms.stage);
    switch (parameter) {
    case GL_ACTIVE_SUBROUTINES:
        *value = subroutines.count;
        break;
    case GL_ACTIVE_SUBROUTINE_MAX_LENGTH:
        *value = gl_longest_resource_name(&subroutines);
        break;
    case GL_ACTIVE_SUBROUTINE_UNIFORMS:
        *value = uniforms.count;
        break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH:
        *value = gl_longest_resource_name(&uniforms);
        break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS:
        *value = executable ? executable->linked->stages[uniforms.stage].subroutine_locations.count : 0;
        break;
    default:
        gl_error_enum(ctx, parameter, "a parameter of a program's stage");
        break;
    }
}
