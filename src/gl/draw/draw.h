/* Drawing from vertex arrays, and the checks that come before any drawing. */
#pragma once

#include "gl/context.h"

/* An array in either of these makes vertices, and the generic one wins (GL 2.1, 2.8). */
#define POSITION_SLOTS (BIT(ATTRIBUTE_POSITION) | BIT(ATTRIBUTE_GENERIC0))

#define TESSELLATION_STAGES (BIT(STAGE_TESS_CONTROL) | BIT(STAGE_TESS_EVALUATION))

/* In bytes, or 0 for what is not a type of index. */
static inline unsigned gl_index_size(GLenum type)
{
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : type == GL_UNSIGNED_INT ? 4 : 0;
}

/* Whether the context has this primitive mode, which is then also a primitive_mode. Raises GL_INVALID_ENUM if not. */
bool gl_check_primitive_mode(gl_context *ctx, GLenum mode);

/*
 * Whether primitives of a valid mode may be drawn now: the framebuffer is complete, and the program and transform
 * feedback accept them. Raises the error if not. It does not look at vertex arrays.
 */
bool gl_check_draw_state(gl_context *ctx, GLenum mode);

/* The parameters of any command that draws from the vertex arrays. */
typedef struct gl_draw_request {
    GLenum mode;
    GLint first;
    GLsizei count;
    GLenum index_type;
    const void *indices;
    GLsizei instance_count;
    GLint base_vertex;
    GLuint base_instance;
    /* Its place among the draws of one command. */
    GLuint draw_id;
    /* Programs get these wrong too often for anything to rely on them. */
    GLuint lowest_index;
    GLuint highest_index;
} gl_draw_request;

void gl_draw_consecutive(gl_context *ctx, const gl_draw_request *request);
void gl_draw_indexed(gl_context *ctx, const gl_draw_request *request);

/* All that a draw from the vertex arrays must satisfy, apart from its counts. Raises the error if it does not. */
bool gl_check_array_draw(gl_context *ctx, GLenum mode, bool is_indexed, GLenum index_type);

bool gl_arrays_lie_in_buffers(const gl_vertex_array *array);

/* Has the driver read the parameters of a request that was checked. False if it cannot, and nothing was drawn. */
bool gl_draw_on_device(gl_context *ctx, const gl_draw_request *request, const pipe_indirect *indirect);

typedef struct gl_indirect_request {
    GLenum mode;
    bool is_indexed;
    GLenum index_type;
    /* An offset into the indirect buffer. */
    const void *records;
    GLsizei stride;
    /* With a count in the parameter buffer, this is its limit. */
    GLsizei draw_count;
    bool has_count_offset;
    GLintptr count_offset;
} gl_indirect_request;

void gl_draw_indirect(gl_context *ctx, const gl_indirect_request *request);

/* What the parameters of an indirect draw or dispatch must satisfy. False comes with the error. */
bool gl_check_word_aligned(gl_context *ctx, intptr_t value, const char *what);
bool gl_check_indirect_range(gl_context *ctx, const gl_buffer *buffer, uintptr_t offset, size_t size);
