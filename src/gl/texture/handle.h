/*
 * ARB_bindless_texture. A handle's low word is an index into the pipe context's table, and its high word tells it from
 * earlier handles of that index. Contexts share handles, and each has its own resident ones.
 *
 * A handle lasts until its texture or its sampler is destroyed, and keeps both from changing.
 */
#pragma once

#include "gl/texture/texture.h"

/* The first indices stand for units, so that a shader reads a sampler uniform in one way, whatever it holds. */
#define FIRST_IMAGE_UNIT_HANDLE 1
#define FIRST_TEXTURE_UNIT_HANDLE (FIRST_IMAGE_UNIT_HANDLE + MAX_IMAGE_UNITS)
#define UNIT_HANDLE_COUNT (FIRST_TEXTURE_UNIT_HANDLE + MAX_TEXTURE_UNITS * TEXTURE_TARGET_COUNT)

static inline uint32_t gl_handle_of_image_unit(unsigned unit)
{
    return FIRST_IMAGE_UNIT_HANDLE + unit;
}

static inline uint32_t gl_handle_of_texture_binding(unsigned unit, gl_texture_target target)
{
    return FIRST_TEXTURE_UNIT_HANDLE + unit * TEXTURE_TARGET_COUNT + target;
}

static inline uint32_t gl_handle_of_texture_unit(unsigned unit, sampler_shape shape)
{
    return gl_handle_of_texture_binding(unit, gl_texture_target_of_shape(shape));
}

/* Whether a texture or a sampler may change, which it may not once it has a handle. Raises GL_INVALID_OPERATION. */
bool gl_check_has_no_handles(gl_context *ctx, const gl_object *object, const gl_handle_list *handles);

/* Makes a texture's handles non-resident, as deleting its name does (the extension's issue 7). */
void gl_handles_evict(gl_context *ctx, const gl_texture *texture);

/* For a texture or a sampler that is being destroyed. */
void gl_handles_destroy(gl_context *ctx, gl_handle_list *handles);

/* Makes all handles non-resident. */
void gl_resident_handles_free(gl_context *ctx);

/* `sampler` is NULL for the texture's own parameters. */
GLuint64 gl_get_texture_handle(gl_context *ctx, GLuint texture, const GLuint *sampler);

typedef enum gl_handle_kind {
    HANDLE_TEXTURE,
    HANDLE_IMAGE,
} gl_handle_kind;

void gl_make_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value, GLenum access);
void gl_make_non_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value);
GLboolean gl_is_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value);

/* The same for any value, without an error. */
bool gl_handle_is_resident(gl_context *ctx, gl_handle_kind kind, GLuint64 value);
