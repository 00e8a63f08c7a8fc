/* The one function behind every gl*Pointer call, and their queries. */
#pragma once

#include "gl/context.h"

/* Each kind of array has its own sizes and types. */
typedef enum gl_array_kind {
    ARRAY_VERTEX,
    ARRAY_NORMAL,
    ARRAY_COLOR,
    ARRAY_SECONDARY_COLOR,
    ARRAY_FOG_COORD,
    ARRAY_INDEX,
    ARRAY_EDGE_FLAG,
    ARRAY_POINT_SIZE,
    ARRAY_TEXTURE_COORD,
    /* The kinds above are also their attribute_slots. */
    ARRAY_GENERIC,
    ARRAY_GENERIC_NORMALIZED,
    ARRAY_GENERIC_INTEGER,
    ARRAY_GENERIC_LONG,
    ARRAY_KIND_COUNT,
} gl_array_kind;

/* `index` is the generic attribute. Texture coordinates go to the client's active unit. */
void gl_set_array(gl_context *ctx, gl_array_kind kind, GLuint index, GLint size, GLenum type, GLsizei stride,
                  const void *pointer);

/* The object that a command acts on: the bound one, or a named one. NULL comes with an error. */
gl_vertex_array *gl_bound_vertex_array(gl_context *ctx);
gl_vertex_array *gl_named_vertex_array(gl_context *ctx, GLuint name);

/* These take NULL for an object whose look-up failed. */
void gl_set_array_format(gl_context *ctx, gl_vertex_array *array, gl_array_kind kind, GLuint index, GLint size,
                         GLenum type, GLuint relative_offset);
void gl_set_array_binding(gl_context *ctx, gl_vertex_array *array, GLuint index, GLuint binding);
void gl_set_binding_divisor(gl_context *ctx, gl_vertex_array *array, GLuint binding, GLuint divisor);
void gl_set_vertex_buffer(gl_context *ctx, gl_vertex_array *array, GLuint binding, GLuint name, GLintptr offset,
                          GLsizei stride);
void gl_set_vertex_buffers(gl_context *ctx, gl_vertex_array *array, GLuint first, GLsizei count, const GLuint *names,
                           const GLintptr *offsets, const GLsizei *strides);
void gl_get_array_attribute(gl_context *ctx, const gl_vertex_array *array, GLuint index, GLenum name, GLenum type,
                            void *result);
void gl_set_array_enabled(gl_context *ctx, gl_vertex_array *array, GLuint index, bool on);

void gl_set_client_state(gl_context *ctx, GLenum array, bool on);

/* `type` is the result's. A current value is read as what an array of that generic kind holds. */
void gl_get_vertex_attribute(gl_context *ctx, gl_array_kind kind, GLuint index, GLenum name, GLenum type, void *result);

static inline attribute_slot gl_client_texcoord_slot(const gl_context *ctx)
{
    return ATTRIBUTE_TEXCOORD0 + ctx->arrays.client_texture_unit;
}

/* The core profile has no default vertex array object. False comes with an error. */
static inline bool gl_check_vertex_array_bound(gl_context *ctx)
{
    bool is_missing = ctx->api == GL_API_CORE && ctx->arrays.bound == ctx->arrays.default_array;
    if (UNLIKELY(is_missing))
        gl_error(ctx, GL_INVALID_OPERATION, "the core profile needs a vertex array object to be bound");
    return !is_missing;
}
