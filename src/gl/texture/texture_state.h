/* A context's texture units. texture.h has the objects. */
#pragma once

#include "gl/types.h"
#include "pipe/state.h"

#define MAX_TEXTURE_UNITS (PIPE_MAX_SAMPLERS * STAGE_COUNT)

typedef struct gl_texture gl_texture;
typedef struct gl_sampler gl_sampler;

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
    TEXTURE_TARGET_COUNT,
} gl_texture_target;

typedef struct gl_texture_unit {
    /* NULL stands for the default texture. */
    gl_texture *bound[TEXTURE_TARGET_COUNT];
    gl_sampler *sampler;
    /* glTexEnv's. A change needs DIRTY_TEXTURES. */
    float lod_bias;
} gl_texture_unit;

typedef struct gl_texture_state {
    unsigned active_unit;
    /* Units from here on have never had anything bound. */
    unsigned used_units;
    bool seamless_cube;
    gl_texture *defaults[TEXTURE_TARGET_COUNT];
    /* Made on first use. */
    gl_texture *proxies[TEXTURE_TARGET_COUNT];
    gl_texture_unit units[MAX_TEXTURE_UNITS];
} gl_texture_state;

bool gl_textures_init(gl_context *ctx);
void gl_textures_free(gl_context *ctx);
