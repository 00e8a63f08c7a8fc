/* GL_OES_EGL_image: textures and renderbuffers whose texels are those of an EGL image. */
#pragma once

#include "gl/texture/texture_state.h"

/* The bound texture. NULL comes with GL_INVALID_ENUM, and the next function takes it too. */
gl_texture *gl_egl_texture_of_target(gl_context *ctx, GLenum target);
void gl_texture_use_egl_image(gl_context *ctx, gl_texture *texture, void *handle);
void gl_renderbuffer_use_egl_image(gl_context *ctx, GLenum target, void *handle);
