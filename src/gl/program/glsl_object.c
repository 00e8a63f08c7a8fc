/* What shader and program objects have in common, and ARB_shader_objects' calls, which take either. */
#include <stdlib.h>

#include "gl/program/commands.h"
#include "gl/program/program.h"

void *gl_glsl_object_create(gl_context *ctx, const gl_object_class *class)
{
    GLuint name;
    if (!gl_objects_create(ctx, class, 1, &name))
        return NULL;
    gl_glsl_object *object = gl_object_find(ctx, class, name);
    refcount_init(&object->holders);
    return object;
}

/* `class` is NULL where either kind will do. */
static void *lookup(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_object *object = gl_names_find(ctx->names[NAMES_PROGRAM], name);
    if (!object) {
        gl_error(ctx, GL_INVALID_VALUE, "%u names no shader or program", name);
        return NULL;
    }
    if (class && object->class != class) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u is a %s, not a %s", name, object->class->noun, class->noun);
        return NULL;
    }
    return object;
}

gl_shader *gl_shader_lookup(gl_context *ctx, GLuint name)
{
    return lookup(ctx, &gl_shader_class, name);
}

gl_program *gl_program_lookup(gl_context *ctx, GLuint name)
{
    return lookup(ctx, &gl_program_class, name);
}

static bool is_of_class(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    const gl_object *object = gl_names_find(ctx->names[NAMES_PROGRAM], name);
    return object && object->class == class;
}

GLboolean gl_is_shader(gl_context *ctx, GLuint name)
{
    return is_of_class(ctx, &gl_shader_class, name);
}

GLboolean gl_is_program(gl_context *ctx, GLuint name)
{
    return is_of_class(ctx, &gl_program_class, name);
}

void gl_glsl_object_hold(gl_glsl_object *object)
{
    gl_object_acquire(object);
    refcount_acquire(&object->holders);
}

static void release_name(gl_context *ctx, gl_glsl_object *object)
{
    GLuint name = object->object.name;
    if (refcount_release(&object->holders) && !object->object.is_deleted)
        gl_objects_delete(ctx, object->object.class, 1, &name);
}

void gl_glsl_object_drop(gl_context *ctx, gl_glsl_object *object)
{
    release_name(ctx, object);
    gl_object_release(ctx, object);
}

static void delete_object(gl_context *ctx, const gl_object_class *class, GLuint name)
{
    gl_glsl_object *object = name ? lookup(ctx, class, name) : NULL;
    if (object && !atomic_exchange(&object->delete_requested, true))
        release_name(ctx, object);
}

void gl_delete_shader(gl_context *ctx, GLuint name)
{
    delete_object(ctx, &gl_shader_class, name);
}

void gl_delete_program(gl_context *ctx, GLuint name)
{
    delete_object(ctx, &gl_program_class, name);
}

void gl_delete_object_arb(gl_context *ctx, GLhandleARB name)
{
    delete_object(ctx, NULL, name);
}

void gl_glsl_object_set_log(gl_context *ctx, gl_glsl_object *object, const char *log)
{
    free(object->log);
    object->log = *log ? strdup(log) : NULL;
    if (*log && !object->log)
        gl_error_out_of_memory(ctx);
}

static void get_log(gl_context *ctx, const gl_object_class *class, GLuint name, GLsizei capacity, GLsizei *length,
                    GLchar *log)
{
    if (!gl_check_not_negative(ctx, capacity, "the buffer's size"))
        return;
    const gl_glsl_object *object = lookup(ctx, class, name);
    if (object)
        gl_copy_string(log, capacity, length, object->log ? object->log : "");
}

void gl_get_shader_info_log(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log)
{
    get_log(ctx, &gl_shader_class, name, capacity, length, log);
}

void gl_get_program_info_log(gl_context *ctx, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log)
{
    get_log(ctx, &gl_program_class, name, capacity, length, log);
}

void gl_get_info_log_arb(gl_context *ctx, GLhandleARB name, GLsizei capacity, GLsizei *length, GLcharARB *log)
{
    get_log(ctx, NULL, name, capacity, length, log);
}

GLhandleARB gl_get_handle_arb(gl_context *ctx, GLenum what)
{
    if (what == GL_PROGRAM_OBJECT_ARB)
        return ctx->program.name;
    gl_error_enum(ctx, what, "a kind of handle");
    return 0;
}

static bool get_parameter(gl_context *ctx, GLuint name, GLenum parameter, GLint *value)
{
    const gl_object *object = lookup(ctx, NULL, name);
    if (!object)
        return false;

    bool is_shader = object->class == &gl_shader_class;
    if (parameter == GL_OBJECT_TYPE_ARB) {
        *value = is_shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB;
        return true;
    }
    return is_shader ? gl_shader_parameter(ctx, (const gl_shader *)object, parameter, value)
                     : gl_program_parameter(ctx, (const gl_program *)object, parameter, value);
}

void gl_get_object_parameteriv_arb(gl_context *ctx, GLhandleARB name, GLenum parameter, GLint *value)
{
    get_parameter(ctx, name, parameter, value);
}

void gl_get_object_parameterfv_arb(gl_context *ctx, GLhandleARB name, GLenum parameter, GLfloat *value)
{
    GLint integers[3];
    unsigned count = parameter == GL_COMPUTE_WORK_GROUP_SIZE ? ARRAY_SIZE(integers) : 1;
    if (!get_parameter(ctx, name, parameter, integers))
        return;
    for (unsigned i = 0; i < count; i++)
        value[i] = (GLfloat)integers[i];
}
