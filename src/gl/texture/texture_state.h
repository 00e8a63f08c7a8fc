/* A context's texture units. texture.h has the objects. */
#pragma once

#include "gl/limits.h"
#include "gl/types.h"
#include "pipe/state.h"

#define MAX_TEXTURE_UNITS (PIPE_MAX_SAMPLERS * STAGE_COUNT)

typedef struct gl_texture gl_texture;
typedef struct gl_sampler gl_sampler;
typedef struct gl_handle gl_handle;

typedef enum gl_texture_target {
    /* Fixed function samples the last of these five that is enabled. */
    TEXTURE_1D,
    TEXTURE_2D,
    TEXTURE_RECTANGLE,
    TEXTURE_3D,
    TEXTURE_CUBE,

    TEXTURE_1D_ARRAY,
    TEXTURE_2D_ARRAY,
    TEXTURE_CUBE_ARRAY,
    TEXTURE_BUFFER,
    TEXTURE_2D_MULTISAMPLE,
    TEXTURE_2D_MULTISAMPLE_ARRAY,
    /* OES_EGL_image_external. */
    TEXTURE_EXTERNAL,
    TEXTURE_TARGET_COUNT,
} gl_texture_target;

typedef struct gl_texture_unit {
    /* NULL stands for the default texture. */
    gl_texture *bound[TEXTURE_TARGET_COUNT];
    gl_sampler *sampler;
    /* glTexEnv's. A change needs DIRTY_TEXTURES. */
    float lod_bias;
} gl_texture_unit;

/* The state tracker's view of a resource, kept until another is needed. */
typedef struct gl_cached_view {
    /* NULL without a resource. */
    pipe_view *view;
    pipe_view_desc desc;
    const pipe_resource *resource;
} gl_cached_view;

/* GL 4.6, 8.26. A change needs DIRTY_IMAGES. */
typedef struct gl_image_unit {
    /* NULL for none. */
    gl_texture *texture;
    GLint level;
    GLint layer;
    GLenum access;
    GLenum format;
    bool is_layered;
} gl_image_unit;

typedef struct gl_texture_state {
    unsigned active_unit;
    /* Units from here on have never had anything bound. */
    unsigned used_units;
    bool seamless_cube;
    gl_texture *defaults[TEXTURE_TARGET_COUNT];
    /* Made on first use. */
    gl_texture *proxies[TEXTURE_TARGET_COUNT];
    gl_texture_unit units[MAX_TEXTURE_UNITS];
    gl_image_unit image_units[MAX_IMAGE_UNITS];
    gl_cached_view image_views[MAX_IMAGE_UNITS];
    /* By the names of the handles. */
    gl_handle **residents;
    size_t resident_capacity;
} gl_texture_state;

/* GL_MAX_IMAGE_UNITS. */
unsigned gl_image_unit_count(const gl_context *ctx);

bool gl_textures_init(gl_context *ctx);
void gl_textures_free(gl_context *ctx);
