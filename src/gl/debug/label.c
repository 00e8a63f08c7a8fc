/* The labels that a program gives its objects (GL 4.6, 20.7). */
#include <stdlib.h>

#include "gl/context.h"
#include "gl/debug/commands.h"
#include "gl/draw/sync.h"

static const struct {
    GLenum identifier;
    gl_namespace names;
    /* What EXT_debug_label calls it. */
    GLenum ext_identifier;
} namespaces[] = {
    {GL_BUFFER, NAMES_BUFFER, GL_BUFFER_OBJECT_EXT},
    {GL_TEXTURE, NAMES_TEXTURE, GL_TEXTURE},
    {GL_RENDERBUFFER, NAMES_RENDERBUFFER, GL_RENDERBUFFER},
    {GL_SAMPLER, NAMES_SAMPLER, GL_SAMPLER},
    {GL_SHADER, NAMES_PROGRAM, GL_SHADER_OBJECT_EXT},
    {GL_PROGRAM, NAMES_PROGRAM, GL_PROGRAM_OBJECT_EXT},
    {GL_DISPLAY_LIST, NAMES_DISPLAY_LIST, GL_DISPLAY_LIST},
    {GL_FRAMEBUFFER, NAMES_FRAMEBUFFER, GL_FRAMEBUFFER},
    {GL_VERTEX_ARRAY, NAMES_VERTEX_ARRAY, GL_VERTEX_ARRAY_OBJECT_EXT},
    {GL_QUERY, NAMES_QUERY, GL_QUERY_OBJECT_EXT},
    {GL_TRANSFORM_FEEDBACK, NAMES_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK},
    {GL_PROGRAM_PIPELINE, NAMES_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_OBJECT_EXT},
};

static gl_object *lookup_object(gl_context *ctx, GLenum identifier, GLuint name, bool is_ext)
{
    for (size_t i = 0; i < ARRAY_SIZE(namespaces); i++) {
        if ((is_ext ? namespaces[i].ext_identifier : namespaces[i].identifier) != identifier ||
            (identifier == GL_DISPLAY_LIST && ctx->api != GL_API_COMPATIBILITY))
            continue;
        gl_object *object = gl_names_find(ctx->names[namespaces[i].names], name);
        if (object && object->class->identifier == namespaces[i].identifier)
            return object;
        gl_error(ctx, is_ext ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "no object of that type has the name %u", name);
        return NULL;
    }
    gl_error_enum(ctx, identifier, "a type of object");
    return NULL;
}

static void set_label(gl_context *ctx, gl_object *object, GLsizei length, const GLchar *label)
{
    if (!object)
        return;
    char *copy = label ? gl_debug_copy_text(ctx, label, length, MAX_LABEL_LENGTH) : NULL;
    if (label && !copy)
        return;
    free(object->label);
    object->label = copy;
}

static void get_label(gl_context *ctx, const gl_object *object, GLsizei capacity, GLsizei *length, GLchar *label)
{
    if (!object || !gl_check_not_negative(ctx, capacity, "the buffer's size"))
        return;
    const char *text = object->label ? object->label : "";
    if (label && capacity > 0)
        gl_copy_string(label, capacity, length, text);
    else if (length)
        *length = (GLsizei)strlen(text);
}

void gl_object_label(gl_context *ctx, GLenum identifier, GLuint name, GLsizei length, const GLchar *label)
{
    set_label(ctx, lookup_object(ctx, identifier, name, false), length, label);
}

void gl_get_object_label(gl_context *ctx, GLenum identifier, GLuint name, GLsizei capacity, GLsizei *length,
                         GLchar *label)
{
    get_label(ctx, lookup_object(ctx, identifier, name, false), capacity, length, label);
}

/* Here it is a length of 0 that stands for a terminated string. */
void gl_label_object_ext(gl_context *ctx, GLenum identifier, GLuint name, GLsizei length, const GLchar *label)
{
    if (gl_check_not_negative(ctx, length, "the length"))
        set_label(ctx, lookup_object(ctx, identifier, name, true), length ? length : -1, label);
}

void gl_get_object_label_ext(gl_context *ctx, GLenum identifier, GLuint name, GLsizei capacity, GLsizei *length,
                             GLchar *label)
{
    get_label(ctx, lookup_object(ctx, identifier, name, true), capacity, length, label);
}

void gl_object_ptr_label(gl_context *ctx, const void *sync, GLsizei length, const GLchar *label)
{
    set_label(ctx, gl_sync_lookup(ctx, sync), length, label);
}

void gl_get_object_ptr_label(gl_context *ctx, const void *sync, GLsizei capacity, GLsizei *length, GLchar *label)
{
    get_label(ctx, gl_sync_lookup(ctx, sync), capacity, length, label);
}
