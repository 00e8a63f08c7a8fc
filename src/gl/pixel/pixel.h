/* Reading the framebuffer, and the functions that serve several of this folder's commands. */
#pragma once

#include "gl/framebuffer/framebuffer.h"
#include "gl/pixel/client_image.h"

void gl_set_pixel_map(gl_context *ctx, GLenum name, GLsizei size, GLenum type, const void *values);
void gl_get_pixel_map(gl_context *ctx, GLenum name, int64_t capacity, GLenum type, void *values);

/* The surface that pixels of a kind are read from. NULL comes with GL_INVALID_OPERATION. */
const gl_surface *gl_check_read_surface(gl_context *ctx, const gl_framebuffer_setup *setup, gl_pixel_kind kind);

/* Cuts a box down to the part that lies within a framebuffer, and returns whether any does. */
bool gl_clip_to_framebuffer(const gl_framebuffer_setup *setup, pipe_box *box);

/* Opens a new image that holds a box of a surface as it is stored. False comes with GL_OUT_OF_MEMORY. */
bool gl_read_surface(gl_context *ctx, const gl_surface *surface, const pipe_box *box, gl_client_image *image);

void gl_read_framebuffer(gl_context *ctx, const pipe_box *box, GLenum format, GLenum type, int64_t capacity,
                         void *pixels);

/* GL_IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE. They are GL_NONE if there is nothing to read. */
gl_pixel_pair gl_preferred_read_format(gl_context *ctx);
