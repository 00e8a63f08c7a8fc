/* Texture environments (GL 2.1, 3.8.13) and the generation of texture coordinates (2.11.4). */
#pragma once

#include "gl/context.h"
#include "gl/legacy/parameter.h"

static inline unsigned gl_active_unit(const gl_context *ctx)
{
    return ctx->textures.active_unit;
}

/* NULL comes with GL_INVALID_OPERATION, for a unit that only shaders can use. */
gl_legacy_texture_unit *gl_active_legacy_unit(gl_context *ctx);

void gl_legacy_texture_units_init(gl_context *ctx);

void gl_set_texture_environment(gl_context *ctx, GLenum target, GLenum name, gl_arguments arguments);
void gl_get_texture_environment(gl_context *ctx, GLenum target, GLenum name, GLenum type, void *destination);
void gl_set_texture_generation(gl_context *ctx, GLenum coordinate, GLenum name, gl_arguments arguments);
void gl_get_texture_generation(gl_context *ctx, GLenum coordinate, GLenum name, GLenum type, void *destination);
