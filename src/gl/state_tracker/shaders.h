/* What st_update_shaders() has bound, and what it tells the rest of the state tracker. A zeroed one is ready. */
#pragma once

#include "gl/program/executable.h"
#include "gl/types.h"

typedef struct st_variant st_variant;

typedef struct st_sampler {
    /* The GL texture unit. */
    uint8_t unit;
    sampler_shape shape;
} st_sampler;

typedef struct st_image {
    /* The GL image unit. */
    uint8_t unit;
    /* The dimension and the kind of result that the shader declared. */
    sampler_shape shape;
} st_image;

typedef struct st_stage_state {
    /* A change of these comes with DIRTY_TEXTURES. */
    uint32_t sampler_mask;
    st_sampler samplers[PIPE_MAX_SAMPLERS];
    /* By the stage's image slot. */
    uint32_t image_count;
    st_image images[PIPE_MAX_IMAGES];

    /* Holds a reference. NULL for fixed function, or if the stage does not run. */
    gl_executable *executable;
    const st_variant *variant;
    /* The executable's, when they were last passed on. */
    unsigned constants_version;
    unsigned bindings_version;
    /* Constant buffer 0 of a shader that reads GL state. */
    uint8_t *constants;
    uint32_t constant_capacity;
} st_stage_state;

/* What fixed function needs to know about the vertices of a draw. */
typedef struct st_vertex_traits {
    /* By MATERIAL_INDEX. */
    uint16_t materials;
    /* A bit for each unit: those whose coordinates the vertices hold, and those whose q may not be 1. */
    uint8_t texcoords;
    uint8_t projective_texcoords;
    bool has_colors;
    bool has_point_size;
} st_vertex_traits;

/* A change of these comes with DIRTY_SHADER_INTERFACE. */
typedef struct st_shader_interface {
    /* A bit for each attribute_slot. */
    uint32_t vertex_inputs;
    /* For pipe_rasterizer_desc. */
    uint8_t clip_distances;
    bool point_size_from_shader;
    /* The fragment shader rounds points, which must be drawn as sprites. */
    bool smooths_points;
    /* It fades lines towards their sides. */
    bool smooths_lines;
} st_shader_interface;

typedef struct st_shader_state {
    st_shader_interface interface;
    /* A bit for each stage of a draw that has a shader. */
    uint32_t stage_mask;
    st_stage_state stages[STAGE_COUNT];

    /* Set while a batch of gl/legacy is drawn, in place of the vertex arrays. */
    const st_vertex_traits *batch_traits;
    st_vertex_traits traits;
    /* Fixed-function variants, by key. */
    hash_map generated[STAGE_COUNT];
    arena pool;
} st_shader_state;

/*
 * Before each dispatch: binds the compute shader with its constants and its uniform, storage and atomic counter
 * buffers, and fills its tables of samplers and images. It needs no dirty bits. Returns false when out of memory.
 */
bool st_update_compute_shader(gl_context *ctx);

/* Call it before the pipe context goes. */
void st_free_shaders(gl_context *ctx);

/* Unbinds all shaders, so that the caller may bind its own. The next draw puts GL's back. */
void st_forget_shaders(gl_context *ctx);
