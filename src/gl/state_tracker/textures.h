/* What the state tracker remembers of the textures and images that it has bound, and how it binds them. */
#pragma once

#include "gl/texture/parameters.h"

typedef enum st_shadow_kind {
    SHADOW_NONE,
    SHADOW_BY_DEPTH_MODE,
    /* From GLSL 1.30 on, a comparison gives its result whatever GL_DEPTH_TEXTURE_MODE is. */
    SHADOW_SCALAR,
} st_shadow_kind;

/* Everything that decides a view and a sampler. It has no padding, and is all zeros where nothing is bound. */
typedef struct st_texture_binding {
    uint64_t texture_stamp;
    uint64_t sampler_stamp;
    float lod_bias;
    bool is_seamless;
    /* EXT_texture_sRGB_decode: a texture that is read by texelFetch is always decoded. */
    bool is_fetched;
    uint8_t shadow_kind; /* st_shadow_kind */
    /* This follows from the rest. */
    bool compares;
} st_texture_binding;

typedef struct st_texture_state {
    uint32_t bound_masks[STAGE_COUNT];
    st_texture_binding bindings[STAGE_COUNT][PIPE_MAX_SAMPLERS];
    bool has_unit_handles;
    uint8_t image_counts[STAGE_COUNT];
    const pipe_view *images[STAGE_COUNT][PIPE_MAX_IMAGES];
} st_texture_state;

/* These return false when out of memory. */

/* Before each dispatch: binds the compute shader's textures and images. */
bool st_update_compute_textures(gl_context *ctx);
bool st_update_stage_images(gl_context *ctx, shader_stage stage);

/* These fill and empty a place in the pipe context's table of handles. The texture is complete. */
bool st_set_texture_handle(gl_context *ctx, uint32_t index, gl_texture *texture, const gl_sampling *sampling);
bool st_set_image_handle(gl_context *ctx, uint32_t index, const gl_image_unit *image);
bool st_remove_handle(gl_context *ctx, uint32_t index);
/* Brings the handles that stand for image units up to date, or removes them. */
bool st_update_image_unit_handles(gl_context *ctx, bool are_needed);

/* Of a complete texture, with its lock held: puts the levels that shaders can reach into one resource; and that one. */
bool st_gather_texture(gl_context *ctx, gl_texture *texture);
pipe_resource *st_texture_resource(const gl_texture *texture);

/* Makes `cached` this view of the resource, which may be NULL. */
bool st_update_view(gl_context *ctx, gl_cached_view *cached, pipe_resource *resource, const pipe_view_desc *desc);
