/* Feeds the vertex shader: from vertex arrays or a caller's buffers, and from the current attributes. */
#pragma once

#include "gl/dirty.h"
#include "gl/types.h"
#include "pipe/context.h"

#define DIRTY_VERTEX_INPUT                                                                                             \
    (DIRTY_VERTEX_LAYOUT | DIRTY_VERTEX_BUFFERS | DIRTY_CURRENT_ATTRIBUTES | DIRTY_SHADER_INTERFACE)

typedef struct st_vertex_state {
    /* The bits of DIRTY_VERTEX_INPUT that are still to be acted on. */
    gl_dirty stale;

    /* For each pipe vertex buffer: the GL binding behind it, and how far into a vertex its attributes reach. */
    unsigned binding_count;
    uint8_t bindings[PIPE_MAX_VERTEX_BUFFERS];
    uint32_t extents[PIPE_MAX_VERTEX_BUFFERS];
    /* The buffers that lie in the program's memory, and so are uploaded for every draw. */
    uint32_t client_buffers;

    /* The inputs that take current attributes, and the buffer that holds those. It has a reference. */
    uint32_t current_slots;
    pipe_vertex_buffer current;

    /* The inputs that hold the last two doubles of a generic attribute, and for each of them that attribute. */
    uint32_t wide_inputs;
    uint8_t wide_sources[ATTRIBUTE_SLOT_COUNT];
} st_vertex_state;

/* For DIRTY_PROGRAM. */
void st_update_wide_inputs(gl_context *ctx);

/* These return false when out of memory. `indices` is NULL unless the draw's lie in the program's memory. */
bool st_bind_arrays(gl_context *ctx, const pipe_draw *draw, const void *indices);
bool st_bind_vertices(gl_context *ctx, const pipe_vertex_layout_desc *layout, const pipe_vertex_buffer *buffer);

/*
 * Copies the part of each array in `client_buffers` that the draw reads, and points its entry of `buffers` at the copy.
 * The copies must be bound before the uploader is used again.
 */
bool st_upload_client_arrays(gl_context *ctx, const pipe_draw *draw, const void *indices, pipe_vertex_buffer *buffers);
