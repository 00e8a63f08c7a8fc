/* Program interface queries (GL 4.6, 7.3.1.1). */
#include "gl/program/resource_query.h"

#include "gl/program/commands.h"
#include "gl/program/program.h"
#include "gl/program/trace/trace.h"

/* Sets of gl_resource_kind. */
#define UNIFORMS BIT(RESOURCE_UNIFORM)
#define MEMBERS (UNIFORMS | BIT(RESOURCE_BUFFER_VARIABLE))
#define VARIABLES (BIT(RESOURCE_INPUT) | BIT(RESOURCE_OUTPUT))
#define RECORDED BIT(RESOURCE_FEEDBACK_VARYING)
#define SUBROUTINE_UNIFORMS BIT(RESOURCE_SUBROUTINE_UNIFORM)
#define SHADER_BUFFERS (BIT(RESOURCE_UNIFORM_BLOCK) | BIT(RESOURCE_STORAGE_BLOCK) | BIT(RESOURCE_ATOMIC_BUFFER))
#define BUFFERS (SHADER_BUFFERS | BIT(RESOURCE_FEEDBACK_BUFFER))
#define NAMED (~(uint32_t)(BIT(RESOURCE_ATOMIC_BUFFER) | BIT(RESOURCE_FEEDBACK_BUFFER)))
#define LOCATED (UNIFORMS | VARIABLES | SUBROUTINE_UNIFORMS)
#define REFERENCED (MEMBERS | VARIABLES | SHADER_BUFFERS)

static const struct {
    /* Of the first stage's list, where each stage has one. */
    GLenum interface;
    const char *noun;
} kinds[RESOURCE_KIND_COUNT] = {
    [RESOURCE_UNIFORM] = {GL_UNIFORM, "active uniform"},
    [RESOURCE_UNIFORM_BLOCK] = {GL_UNIFORM_BLOCK, "uniform block"},
    [RESOURCE_ATOMIC_BUFFER] = {GL_ATOMIC_COUNTER_BUFFER, "atomic counter buffer"},
    [RESOURCE_INPUT] = {GL_PROGRAM_INPUT, "active input"},
    [RESOURCE_OUTPUT] = {GL_PROGRAM_OUTPUT, "active output"},
    [RESOURCE_FEEDBACK_VARYING] = {GL_TRANSFORM_FEEDBACK_VARYING, "recorded varying"},
    [RESOURCE_FEEDBACK_BUFFER] = {GL_TRANSFORM_FEEDBACK_BUFFER, "transform feedback buffer"},
    [RESOURCE_BUFFER_VARIABLE] = {GL_BUFFER_VARIABLE, "buffer variable"},
    [RESOURCE_STORAGE_BLOCK] = {GL_SHADER_STORAGE_BLOCK, "storage block"},
    [RESOURCE_SUBROUTINE] = {GL_VERTEX_SUBROUTINE, "subroutine"},
    [RESOURCE_SUBROUTINE_UNIFORM] = {GL_VERTEX_SUBROUTINE_UNIFORM, "subroutine uniform"},
};

_Static_assert(GL_COMPUTE_SUBROUTINE - GL_VERTEX_SUBROUTINE == STAGE_COMPUTE &&
                   GL_COMPUTE_SUBROUTINE_UNIFORM - GL_VERTEX_SUBROUTINE_UNIFORM == STAGE_COMPUTE &&
                   GL_REFERENCED_BY_COMPUTE_SHADER - GL_REFERENCED_BY_VERTEX_SHADER == STAGE_COMPUTE,
               "GL numbers these in the order of the stages");

typedef enum property_form {
    PROPERTY_IS_FIELD,
    PROPERTY_LISTS_MEMBERS,
    PROPERTY_IS_REFERENCE,
} property_form;

typedef struct resource_property {
    GLenum name;
    uint32_t kinds;
    property_form form;
    uint32_t offset;
} resource_property;

#define FIELD(field) PROPERTY_IS_FIELD, offsetof(gl_resource, field)

/* GL 4.6, table 7.2. */
static const resource_property properties[] = {
    {GL_NAME_LENGTH, NAMED, FIELD(name_size)},
    {GL_TYPE, MEMBERS | VARIABLES | RECORDED, FIELD(type)},
    {GL_ARRAY_SIZE, MEMBERS | VARIABLES | RECORDED | SUBROUTINE_UNIFORMS, FIELD(array_size)},
    {GL_OFFSET, MEMBERS | RECORDED, FIELD(offset)},
    {GL_BLOCK_INDEX, MEMBERS, FIELD(block_index)},
    {GL_ARRAY_STRIDE, MEMBERS, FIELD(array_stride)},
    {GL_MATRIX_STRIDE, MEMBERS, FIELD(matrix_stride)},
    {GL_IS_ROW_MAJOR, MEMBERS, FIELD(is_row_major)},
    {GL_ATOMIC_COUNTER_BUFFER_INDEX, UNIFORMS, FIELD(atomic_buffer_index)},
    {GL_TOP_LEVEL_ARRAY_SIZE, BIT(RESOURCE_BUFFER_VARIABLE), FIELD(top_level_array_size)},
    {GL_TOP_LEVEL_ARRAY_STRIDE, BIT(RESOURCE_BUFFER_VARIABLE), FIELD(top_level_array_stride)},
    {GL_LOCATION, LOCATED, FIELD(location)},
    {GL_LOCATION_INDEX, BIT(RESOURCE_OUTPUT), FIELD(location_index)},
    {GL_LOCATION_COMPONENT, VARIABLES, FIELD(location_component)},
    {GL_IS_PER_PATCH, VARIABLES, FIELD(is_per_patch)},
    {GL_BUFFER_BINDING, BUFFERS, FIELD(binding)},
    {GL_BUFFER_DATA_SIZE, SHADER_BUFFERS, FIELD(data_size)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, RECORDED, FIELD(feedback_buffer_index)},
    {GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, BIT(RESOURCE_FEEDBACK_BUFFER), FIELD(feedback_stride)},
    {GL_NUM_ACTIVE_VARIABLES, BUFFERS, FIELD(member_count)},
    {GL_NUM_COMPATIBLE_SUBROUTINES, SUBROUTINE_UNIFORMS, FIELD(member_count)},
    {GL_ACTIVE_VARIABLES, BUFFERS, .form = PROPERTY_LISTS_MEMBERS},
    {GL_COMPATIBLE_SUBROUTINES, SUBROUTINE_UNIFORMS, .form = PROPERTY_LISTS_MEMBERS},
    {GL_REFERENCED_BY_VERTEX_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
    {GL_REFERENCED_BY_TESS_CONTROL_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
    {GL_REFERENCED_BY_TESS_EVALUATION_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
    {GL_REFERENCED_BY_GEOMETRY_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
    {GL_REFERENCED_BY_FRAGMENT_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
    {GL_REFERENCED_BY_COMPUTE_SHADER, REFERENCED, .form = PROPERTY_IS_REFERENCE},
};

static const resource_property *find_property(GLenum name)
{
    for (size_t i = 0; i < ARRAY_SIZE(properties); i++) {
        if (properties[i].name == name)
            return &properties[i];
    }
    return NULL;
}

uint32_t gl_read_resource_property(const gl_resource_list *list, uint32_t index, GLenum name, uint32_t capacity,
                                   GLint *values)
{
    const resource_property *property = find_property(name);
    if (property->form == PROPERTY_LISTS_MEMBERS)
        return gl_get_resource_members(list, index, capacity, values);
    gl_resource resource = gl_describe_resource(list, index);
    if (property->form == PROPERTY_IS_REFERENCE)
        *values = (resource.stage_mask & BIT(name - GL_REFERENCED_BY_VERTEX_SHADER)) != 0;
    else
        memcpy(values, (const char *)&resource + property->offset, sizeof(GLint));
    return 1;
}

const char *gl_resource_noun(gl_resource_kind kind)
{
    return kinds[kind].noun;
}

bool gl_check_resource_index(gl_context *ctx, const gl_resource_list *list, GLuint index)
{
    return gl_check_index(ctx, index, list->count, kinds[list->kind].noun);
}

GLuint gl_query_resource_index(gl_context *ctx, const gl_resource_list *list, const char *name)
{
    GLuint index = gl_find_resource_index(list, name);
    if (ctx->program.is_traced && list->executable && name)
        gl_trace_get_index(ctx, list, name, index);
    return index;
}

GLint gl_query_resource_location(gl_context *ctx, const gl_resource_list *list, const char *name)
{
    GLint location = gl_find_resource_location(list, name);
    if (ctx->program.is_traced && list->executable && name)
        gl_trace_get_location(ctx, list, name, location);
    return location;
}

void gl_query_resource_name(gl_context *ctx, const gl_resource_list *list, GLuint index, GLsizei capacity,
                            GLsizei *length, GLchar *name, GLint *size, GLenum *type)
{
    if (!gl_check_not_negative(ctx, capacity, "the buffer's size") || !gl_check_resource_index(ctx, list, index))
        return;
    gl_resource resource = gl_describe_resource(list, index);
    if (ctx->program.is_traced && list->kind == RESOURCE_UNIFORM)
        gl_trace_call(ctx, list->executable->program_name, resource.name, index);
    gl_copy_resource_name(&resource, capacity, length, name);
    if (size)
        *size = resource.array_size;
    if (type)
        *type = resource.type;
}

static bool has_interface(const gl_context *ctx, GLenum interface)
{
    /* Its enum is older than the interface. */
    if (interface == GL_TRANSFORM_FEEDBACK_BUFFER)
        return gl_knows_enum(ctx, GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE);
    return interface == GL_ATOMIC_COUNTER_BUFFER || gl_knows_enum(ctx, interface);
}

/* Only the kinds in `allowed` will do. False comes with an error. */
static bool lookup_list(gl_context *ctx, GLuint name, GLenum interface, uint32_t allowed, gl_resource_list *list)
{
    const gl_program *program = gl_program_lookup(ctx, name);
    if (!program)
        return false;
    for (gl_resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        uint32_t stage = interface - kinds[kind].interface;
        if (stage < (kind >= RESOURCE_SUBROUTINE ? STAGE_COUNT : 1) && allowed & BIT(kind) &&
            has_interface(ctx, interface)) {
            *list = gl_list_resources(program->executable, kind, stage);
            return true;
        }
    }
    gl_error_enum(ctx, interface, "a program interface that this command takes");
    return false;
}

static bool check_applies(gl_context *ctx, const gl_resource_list *list, GLenum name, uint32_t allowed)
{
    if (!(allowed & BIT(list->kind)))
        gl_error(ctx, GL_INVALID_OPERATION, "%#x does not apply to any %s", name, kinds[list->kind].noun);
    return allowed & BIT(list->kind);
}

void gl_get_program_interfaceiv(gl_context *ctx, GLuint program, GLenum interface, GLenum parameter, GLint *value)
{
    gl_resource_list list;
    if (!lookup_list(ctx, program, interface, UINT32_MAX, &list))
        return;
    switch (gl_knows_enum(ctx, parameter) ? parameter : GL_NONE) {
    case GL_ACTIVE_RESOURCES:
        *value = list.count;
        break;
    case GL_MAX_NAME_LENGTH:
        if (check_applies(ctx, &list, parameter, NAMED))
            *value = gl_longest_resource_name(&list);
        break;
    case GL_MAX_NUM_ACTIVE_VARIABLES:
    case GL_MAX_NUM_COMPATIBLE_SUBROUTINES:
        if (check_applies(ctx, &list, parameter,
                          parameter == GL_MAX_NUM_ACTIVE_VARIABLES ? BUFFERS : SUBROUTINE_UNIFORMS))
            *value = gl_most_resource_members(&list);
        break;
    default:
        gl_error_enum(ctx, parameter, "a parameter of program interfaces");
        break;
    }
}

GLuint gl_get_program_resource_index(gl_context *ctx, GLuint program, GLenum interface, const GLchar *name)
{
    gl_resource_list list;
    return lookup_list(ctx, program, interface, NAMED, &list) ? gl_query_resource_index(ctx, &list, name)
                                                              : GL_INVALID_INDEX;
}

void gl_get_program_resource_name(gl_context *ctx, GLuint program, GLenum interface, GLuint index, GLsizei capacity,
                                  GLsizei *length, GLchar *name)
{
    gl_resource_list list;
    if (lookup_list(ctx, program, interface, NAMED, &list))
        gl_query_resource_name(ctx, &list, index, capacity, length, name, NULL, NULL);
}

static bool check_properties(gl_context *ctx, const gl_resource_list *list, GLsizei count, const GLenum *names)
{
    if (count <= 0 || !names) {
        gl_error(ctx, GL_INVALID_VALUE, "no property is asked for");
        return false;
    }
    for (GLsizei i = 0; i < count; i++) {
        const resource_property *property = gl_knows_enum(ctx, names[i]) ? find_property(names[i]) : NULL;
        if (!property)
            gl_error_enum(ctx, names[i], "a property of program resources");
        if (!property || !check_applies(ctx, list, names[i], property->kinds))
            return false;
    }
    return true;
}

void gl_get_program_resourceiv(gl_context *ctx, GLuint program, GLenum interface, GLuint index, GLsizei count,
                               const GLenum *names, GLsizei capacity, GLsizei *length, GLint *values)
{
    gl_resource_list list;
    if (!lookup_list(ctx, program, interface, UINT32_MAX, &list) || !gl_check_resource_index(ctx, &list, index) ||
        !gl_check_not_negative(ctx, capacity, "the buffer's size") || !check_properties(ctx, &list, count, names))
        return;
    GLsizei written = 0;
    for (GLsizei i = 0; i < count && written < capacity; i++)
        written += gl_read_resource_property(&list, index, names[i], capacity - written, &values[written]);
    if (length)
        *length = written;
}

GLint gl_get_program_resource_location(gl_context *ctx, GLuint program, GLenum interface, const GLchar *name)
{
    gl_resource_list list;
    if (!gl_executable_lookup(ctx, program) || !lookup_list(ctx, program, interface, LOCATED, &list))
        return -1;
    return gl_query_resource_location(ctx, &list, name);
}

GLint gl_get_program_resource_location_index(gl_context *ctx, GLuint program, GLenum interface, const GLchar *name)
{
    gl_resource_list list;
    if (!gl_executable_lookup(ctx, program) || !lookup_list(ctx, program, interface, BIT(RESOURCE_OUTPUT), &list))
        return -1;
    return gl_find_resource_location_index(&list, name);
}
