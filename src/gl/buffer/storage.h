/* What a program does with a buffer's bytes. Each function takes NULL for a buffer whose look-up raised an error. */
#pragma once

#include "gl/draw/transform_feedback.h"

/* The buffer that is bound to a target. NULL comes with an error. */
gl_buffer *gl_buffer_of_target(gl_context *ctx, GLenum target, GLenum error_if_none);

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

/* Fills a range with one texel, or with zeros if `data` is NULL. `size` is NULL for the whole buffer. */
void gl_buffer_fill(gl_context *ctx, gl_buffer *buffer, GLenum internal_format, GLintptr offset, const GLsizeiptr *size,
                    GLenum format, GLenum type, const void *data);

/* Whether a range lies within the buffer, and the program has none of it mapped. Raises the error if not. */
bool gl_check_usable_range(gl_context *ctx, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size);

/* Writes a range that has been checked, whatever the storage flags say. */
void gl_buffer_store(gl_context *ctx, gl_buffer *buffer, size_t offset, size_t size, const void *data);

/* For glTransformFeedbackBufferBase, whose `size` is NULL, and glTransformFeedbackBufferRange. */
void gl_bind_feedback_buffer(gl_context *ctx, gl_transform_feedback *feedback, GLuint index, GLuint name,
                             GLintptr offset, const GLsizeiptr *size);

/* For commands that bind several objects at once: whether the bindings exist. Raises the error if not. */
bool gl_check_binding_run(gl_context *ctx, GLuint first, GLsizei count, unsigned limit);
