/*
 * Vertex array objects. Generic and fixed-function arrays are one set, indexed by attribute_slot. As in GL 4.3, an
 * attribute has a format and names a binding; the gl*Pointer calls use the binding of the attribute's own slot.
 */
#pragma once

#include "gl/buffer/buffer.h"

typedef struct gl_vertex_attribute {
    pixel_format format;
    uint32_t relative_offset;
    uint8_t binding;
    /* Of one element. */
    uint8_t bytes;
    /* As the program gave them, for queries. The size may be GL_BGRA. */
    bool normalized;
    bool is_integer;
    /* Doubles, or 64-bit integers, that reach the shader as they are. The format then holds the words of the first two.
     */
    bool is_long;
    GLint size;
    GLenum type;
    GLsizei stride;
    const void *pointer;
} gl_vertex_attribute;

typedef struct gl_vertex_binding {
    /* Without one, the offset is an address in the program's memory. */
    gl_buffer *buffer;
    GLintptr offset;
    /* For queries. `offset` is 0 in its place where a binding has lost its buffer, or was given none. */
    GLintptr given_offset;
    GLsizei stride;
    GLuint divisor;
} gl_vertex_binding;

typedef struct gl_vertex_array {
    gl_object object;
    /* A bit for each attribute_slot. */
    uint32_t enabled;
    gl_buffer *element_buffer;
    gl_vertex_attribute attributes[ATTRIBUTE_SLOT_COUNT];
    gl_vertex_binding bindings[ATTRIBUTE_SLOT_COUNT];
} gl_vertex_array;

extern const gl_object_class gl_vertex_array_class;

typedef struct gl_array_state {
    /* Never NULL. */
    gl_vertex_array *bound;
    gl_vertex_array *default_array;
    unsigned client_texture_unit;
    bool primitive_restart;
    bool primitive_restart_fixed_index;
    GLuint restart_index;
    GLint locked_first;
    GLsizei locked_count;
} gl_array_state;

bool gl_arrays_init(gl_context *ctx);
void gl_arrays_free(gl_context *ctx);

/* The format of one or more doubles of an attribute that `is_long`, up to the two that a slot holds. */
static inline pixel_format gl_long_format(GLint count)
{
    return count > 1 ? FORMAT_R32G32B32A32_UINT : FORMAT_R32G32_UINT;
}

/* Copies all but the name and label, as glPushClientAttrib and glPopClientAttrib do. */
void gl_vertex_array_copy(gl_context *ctx, gl_vertex_array *destination, const gl_vertex_array *source);

/* Drops the bound array's references to a buffer that is being deleted. */
void gl_arrays_unbind_buffer(gl_context *ctx, const gl_buffer *buffer);

/* For glGetPointerv. Returns false if the name is no array's pointer. */
bool gl_find_array_pointer(gl_context *ctx, GLenum name, const void **pointer);
