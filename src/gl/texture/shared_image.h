/* GL_OES_EGL_image: textures and renderbuffers whose texels are those of an EGL image. */
#pragma once

#include "gl/types.h"

void gl_texture_use_egl_image(gl_context *ctx, GLenum target, void *handle);
void gl_renderbuffer_use_egl_image(gl_context *ctx, GLenum target, void *handle);
