/* The parameters of textures and samplers. They hold no pointers, so they may be copied. */
#pragma once

#include "format/format.h"
#include "gl/texture/texture_state.h"

#define MAX_TEXTURE_LOD_BIAS 16.0f
#define MAX_TEXTURE_ANISOTROPY 16.0f

/* What a sampler object overrides. */
typedef struct gl_sampling {
    GLenum min_filter;
    GLenum mag_filter;
    GLenum wrap[3];
    GLenum compare_mode;
    GLenum compare_function;
    GLenum srgb_decode;
    GLenum reduction_mode;
    GLint is_seamless;
    float min_lod;
    float max_lod;
    float lod_bias;
    float max_anisotropy;
    color_value border;
} gl_sampling;

typedef struct gl_texture_parameters {
    gl_sampling sampling;
    GLint base_level;
    GLint max_level;
    GLenum swizzle[4];
    GLenum depth_mode;
    GLenum depth_stencil_mode;
    GLint generates_mipmaps;
    float priority;
    /* OES_draw_texture. */
    GLint crop_rect[4];
} gl_texture_parameters;

extern const gl_sampling gl_initial_sampling;

static inline bool gl_sampling_uses_mipmaps(const gl_sampling *sampling)
{
    return sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_LINEAR;
}

/* The values of one call. `type` is GL_INT, GL_UNSIGNED_INT, GL_FLOAT or GL_FIXED. */
typedef struct gl_parameter_call {
    GLenum name;
    GLenum type;
    bool is_vector;
    /* One of the I forms, which take a border colour as it is. */
    bool is_pure_integer;
    /* It names its texture, so a target that does not suit is no bad enum. */
    bool is_named;
} gl_parameter_call;

/* These take NULL for the object, when looking for it has raised an error. */
void gl_texture_set_parameter(gl_context *ctx, gl_texture *texture, gl_parameter_call call, const void *values);
void gl_texture_get_parameter(gl_context *ctx, gl_texture *texture, gl_parameter_call call, void *values);
void gl_sampler_set_parameter(gl_context *ctx, gl_sampler *sampler, gl_parameter_call call, const void *values);
void gl_sampler_get_parameter(gl_context *ctx, gl_sampler *sampler, gl_parameter_call call, void *values);
