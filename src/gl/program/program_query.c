/* Questions about a program as a whole (GL 4.6, 7.14). */
#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/resource.h"

/* The parameters that count a list, or measure its longest name. */
static const struct {
    gl_resource_kind kind;
    GLenum count;
    GLenum longest_name;
} list_parameters[] = {
    {RESOURCE_INPUT, GL_ACTIVE_ATTRIBUTES, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH},
    {RESOURCE_UNIFORM, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH},
    {RESOURCE_UNIFORM_BLOCK, GL_ACTIVE_UNIFORM_BLOCKS, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH},
    {RESOURCE_FEEDBACK_VARYING, GL_TRANSFORM_FEEDBACK_VARYINGS, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH},
    {RESOURCE_ATOMIC_BUFFER, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS, GL_INVALID_INDEX},
};

static bool get_list_parameter(const gl_executable *executable, GLenum parameter, GLint *value)
{
    for (size_t i = 0; i < ARRAY_SIZE(list_parameters); i++) {
        if (parameter != list_parameters[i].count && parameter != list_parameters[i].longest_name)
            continue;
        gl_resource_kind kind = list_parameters[i].kind;
        gl_resource_list list =
            kind == RESOURCE_INPUT ? gl_list_attributes(executable) : gl_list_resources(executable, kind, 0);
        *value = parameter == list_parameters[i].count ? (GLint)list.count : gl_longest_resource_name(&list);
        return true;
    }
    return false;
}

/* The stage whose layout a parameter tells of, or STAGE_COUNT. */
static shader_stage stage_of_parameter(GLenum parameter)
{
    switch (parameter) {
    case GL_TESS_CONTROL_OUTPUT_VERTICES:
        return STAGE_TESS_CONTROL;
    case GL_TESS_GEN_MODE:
    case GL_TESS_GEN_SPACING:
    case GL_TESS_GEN_VERTEX_ORDER:
    case GL_TESS_GEN_POINT_MODE:
        return STAGE_TESS_EVALUATION;
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE:
    case GL_GEOMETRY_SHADER_INVOCATIONS:
        return STAGE_GEOMETRY;
    case GL_COMPUTE_WORK_GROUP_SIZE:
        return STAGE_COMPUTE;
    default:
        return STAGE_COUNT;
    }
}

/* Primitive modes are numbered as GL's are. */
static GLint layout_parameter(const nir_stage_layout *layout, GLenum parameter)
{
    static const GLenum spacings[] = {
        [TESS_SPACING_EQUAL] = GL_EQUAL,
        [TESS_SPACING_FRACTIONAL_EVEN] = GL_FRACTIONAL_EVEN,
        [TESS_SPACING_FRACTIONAL_ODD] = GL_FRACTIONAL_ODD,
    };
    switch (parameter) {
    case GL_TESS_CONTROL_OUTPUT_VERTICES:
        return layout->tess_vertices;
    case GL_TESS_GEN_MODE:
        return layout->tess_primitive == PRIMITIVE_LINES ? GL_ISOLINES : layout->tess_primitive;
    case GL_TESS_GEN_SPACING:
        return spacings[layout->tess_spacing];
    case GL_TESS_GEN_VERTEX_ORDER:
        return layout->tess_clockwise ? GL_CW : GL_CCW;
    case GL_TESS_GEN_POINT_MODE:
        return layout->tess_point_mode;
    case GL_GEOMETRY_VERTICES_OUT:
        return layout->max_vertices;
    case GL_GEOMETRY_INPUT_TYPE:
        return layout->input_primitive;
    case GL_GEOMETRY_OUTPUT_TYPE:
        return layout->output_primitive;
    default:
        return MAX(layout->invocations, 1);
    }
}

static bool get_stage_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value)
{
    shader_stage stage = stage_of_parameter(parameter);
    if (!gl_executable_has_stage(program->executable, stage)) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u was not linked with a %s shader", gl_object_name(program),
                 shader_stage_name(stage));
        return false;
    }
    const nir_stage_layout *layout = &program->executable->linked->stages[stage].shader->layout;
    if (stage == STAGE_COMPUTE)
        memcpy(value, layout->local_size, sizeof(layout->local_size));
    else
        *value = layout_parameter(layout, parameter);
    return true;
}

static bool get_own_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value)
{
    const linked_program *linked = program->executable ? program->executable->linked : NULL;
    switch (parameter) {
    case GL_DELETE_STATUS:
        *value = program->base.delete_requested;
        return true;
    case GL_LINK_STATUS:
        *value = linked != NULL;
        return true;
    case GL_COMPLETION_STATUS_KHR:
        *value = GL_TRUE;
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
    case GL_PROGRAM_SEPARABLE:
        *value = linked && program->is_separable;
        return true;
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
        *value = linked && linked->feedback.is_separate ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS;
        return true;
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
        *value = program->was_linked_retrievable;
        return true;
    case GL_PROGRAM_BINARY_LENGTH:
        *value = gl_program_binary_length(ctx, program);
        return true;
    default:
        return false;
    }
}

bool gl_program_parameter(gl_context *ctx, const gl_program *program, GLenum parameter, GLint *value)
{
    if (gl_knows_enum(ctx, parameter)) {
        if (stage_of_parameter(parameter) != STAGE_COUNT)
            return get_stage_parameter(ctx, program, parameter, value);
        if (get_own_parameter(ctx, program, parameter, value) ||
            get_list_parameter(program->executable, parameter, value))
            return true;
    }
    gl_error_enum(ctx, parameter, "a parameter of programs");
    return false;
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
