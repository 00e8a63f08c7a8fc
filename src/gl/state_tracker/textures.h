/* What the state tracker remembers of the textures that it has bound. */
#pragma once

#include "pipe/state.h"

/* Everything that decides a view and a sampler. It has no padding, and is all zeros where nothing is bound. */
typedef struct st_texture_binding {
    uint64_t texture_stamp;
    uint64_t sampler_stamp;
    float lod_bias;
    bool is_seamless;
    bool is_shadow;
    /* From GLSL 1.30 on, a comparison gives its result whatever GL_DEPTH_TEXTURE_MODE is. */
    bool has_scalar_shadows;
    /* This follows from the rest. */
    bool compares;
} st_texture_binding;

typedef struct st_texture_state {
    uint32_t bound_masks[STAGE_COUNT];
    st_texture_binding bindings[STAGE_COUNT][PIPE_MAX_SAMPLERS];
} st_texture_state;
