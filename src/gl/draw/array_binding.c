/* Vertex buffer binding points, and vertex array objects by name (GL 4.6, 10.3.1 and 10.5). */
#include "gl/buffer/storage.h"
#include "gl/draw/array_pointer.h"
#include "gl/draw/commands.h"
#include "gl/state/setters.h"

#define INITIAL_STRIDE (4 * sizeof(GLfloat))

/* ES too denies its default object to the commands of binding points (ES 3.2, 10.3.1). */
gl_vertex_array *gl_bound_vertex_array(gl_context *ctx)
{
    if (ctx->api == GL_API_COMPATIBILITY || ctx->arrays.bound != ctx->arrays.default_array)
        return ctx->arrays.bound;
    gl_error(ctx, GL_INVALID_OPERATION, "a vertex array object must be bound");
    return NULL;
}

gl_vertex_array *gl_named_vertex_array(gl_context *ctx, GLuint name)
{
    bool is_default = name == 0 && ctx->api == GL_API_COMPATIBILITY;
    return is_default ? ctx->arrays.default_array : gl_object_lookup(ctx, &gl_vertex_array_class, name);
}

/* NULL comes with an error. */
static gl_vertex_binding *find_binding(gl_context *ctx, gl_vertex_array *array, GLuint index)
{
    if (!array || !gl_check_index(ctx, index, MAX_VERTEX_ATTRIBUTES, "vertex buffer binding"))
        return NULL;
    return &array->bindings[ATTRIBUTE_GENERIC0 + index];
}

void gl_set_array_binding(gl_context *ctx, gl_vertex_array *array, GLuint index, GLuint binding)
{
    if (find_binding(ctx, array, binding) && gl_check_index(ctx, index, MAX_VERTEX_ATTRIBUTES, "attribute"))
        gl_update(ctx, array->attributes[ATTRIBUTE_GENERIC0 + index].binding, ATTRIBUTE_GENERIC0 + binding,
                  DIRTY_VERTEX_LAYOUT);
}

void gl_set_binding_divisor(gl_context *ctx, gl_vertex_array *array, GLuint index, GLuint divisor)
{
    gl_vertex_binding *binding = find_binding(ctx, array, index);
    if (binding)
        gl_update(ctx, binding->divisor, divisor, DIRTY_VERTEX_LAYOUT);
}

void gl_set_vertex_buffer(gl_context *ctx, gl_vertex_array *array, GLuint index, GLuint name, GLintptr offset,
                          GLsizei stride)
{
    gl_vertex_binding *binding = find_binding(ctx, array, index);
    if (!binding || !gl_check_not_negative(ctx, offset, "the offset"))
        return;
    if (stride < 0 || stride > MAX_VERTEX_STRIDE) {
        gl_error(ctx, GL_INVALID_VALUE, "the stride must be from 0 to %d", MAX_VERTEX_STRIDE);
        return;
    }
    gl_buffer *buffer = name ? gl_object_find_or_create(ctx, &gl_buffer_class, name, true) : NULL;
    if (name && !buffer)
        return;
    gl_object_assign(ctx, &binding->buffer, buffer);
    /* Without a buffer, a draw would take the offset for an address. */
    binding->offset = buffer ? offset : 0;
    binding->given_offset = offset;
    binding->stride = stride;
    ctx->dirty |= DIRTY_VERTEX_BUFFERS;
}

void gl_set_vertex_buffers(gl_context *ctx, gl_vertex_array *array, GLuint first, GLsizei count, const GLuint *names,
                           const GLintptr *offsets, const GLsizei *strides)
{
    if (!array || !gl_check_binding_run(ctx, first, count, MAX_VERTEX_ATTRIBUTES))
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (!names)
            gl_set_vertex_buffer(ctx, array, first + i, 0, 0, INITIAL_STRIDE);
        else if (!names[i] || gl_object_lookup(ctx, &gl_buffer_class, names[i]))
            gl_set_vertex_buffer(ctx, array, first + i, names[i], offsets[i], strides[i]);
    }
}

void gl_vertex_array_element_buffer(gl_context *ctx, GLuint array_name, GLuint name)
{
    gl_vertex_array *array = gl_named_vertex_array(ctx, array_name);
    gl_buffer *buffer = array && name ? gl_object_lookup(ctx, &gl_buffer_class, name) : NULL;
    if (array && (buffer || !name))
        gl_object_assign(ctx, &array->element_buffer, buffer);
}

void gl_get_vertex_arrayiv(gl_context *ctx, GLuint array_name, GLenum name, GLint *result)
{
    const gl_vertex_array *array = gl_named_vertex_array(ctx, array_name);
    if (!array)
        return;
    const gl_named_integer parameter = {GL_ELEMENT_ARRAY_BUFFER_BINDING, gl_object_name(array->element_buffer)};
    gl_get_named_integer(ctx, &parameter, 1, name, GL_INT, result);
}

void gl_get_vertex_array_indexed64iv(gl_context *ctx, GLuint array_name, GLuint index, GLenum name, GLint64 *result)
{
    const gl_vertex_binding *binding = find_binding(ctx, gl_named_vertex_array(ctx, array_name), index);
    if (binding)
        gl_get_named_integer(ctx, &(gl_named_integer){GL_VERTEX_BINDING_OFFSET, binding->given_offset}, 1, name,
                             GL_INT64_ARB, result);
}
