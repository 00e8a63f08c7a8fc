/* What a program does with a buffer's bytes. Each function takes NULL for a buffer whose look-up raised an error. */
#pragma once

#include "gl/buffer/buffer.h"

/* The buffer that is bound to a target. NULL comes with an error. */
gl_buffer *gl_buffer_of_target(gl_context *ctx, GLenum target);

void gl_buffer_set_data(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data, GLenum usage);
void gl_buffer_set_storage(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data, GLbitfield flags);
void gl_buffer_write(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, const void *data);
void gl_buffer_read(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *data);
void gl_buffer_copy(gl_context *ctx, gl_buffer *source, gl_buffer *destination, GLintptr source_offset,
                    GLintptr destination_offset, GLsizeiptr size);

void *gl_buffer_map_whole(gl_context *ctx, gl_buffer *buffer, GLenum access);
void *gl_buffer_map_range(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, GLbitfield access);
void gl_buffer_flush_range(gl_context *ctx, gl_buffer *buffer, GLintptr offset, GLsizeiptr size);
GLboolean gl_buffer_end_mapping(gl_context *ctx, gl_buffer *buffer);

void gl_buffer_get_parameter(gl_context *ctx, const gl_buffer *buffer, GLenum name, GLenum type, void *result);
void gl_buffer_get_pointer(gl_context *ctx, const gl_buffer *buffer, GLenum name, void **result);

/* Ends the program's mapping, if there is one. */
void gl_buffer_drop_mapping(gl_context *ctx, gl_buffer *buffer);

/* Whether a range lies within `limit` bytes. Raises GL_INVALID_VALUE if not. */
bool gl_check_byte_range(gl_context *ctx, GLintptr offset, GLsizeiptr size, GLsizeiptr limit);
