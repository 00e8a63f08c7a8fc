/* What a device can do. Caps are constant for the life of a screen. */
#pragma once

#include "compiler/nir/matrix_products.h"
#include "compiler/nir/shader_enums.h"
#include "util/macros.h"

/* How a true boolean is spelt in a constant buffer. False is always 0. */
typedef enum pipe_true_value {
    PIPE_TRUE_IS_ONE,
    PIPE_TRUE_IS_ALL_ONES,
    PIPE_TRUE_IS_FLOAT_ONE,
} pipe_true_value;

typedef struct pipe_stage_caps {
    bool supported;
    /* Without these, integers and booleans reach the driver as floats, in shaders and in constant buffers. */
    bool native_integers;
    /* With these, mediump and lowp arithmetic reaches the driver in 16 bits. */
    bool fp16;
    bool int16;
    bool fp16_derivatives;
    /* mediump and lowp uniforms are packed into 16 bits. */
    bool constant_buffers_16bit;
    /* In 32-bit components. */
    uint32_t max_uniform_components;
    uint32_t max_input_components;
    uint32_t max_output_components;
    uint32_t max_samplers;
    uint32_t max_uniform_blocks;
    /* Storage blocks and buffers of atomic counters, together. */
    uint32_t max_storage_buffers;
    uint32_t max_images;
} pipe_stage_caps;

typedef struct pipe_caps {
    pipe_stage_caps stages[STAGE_COUNT];
    pipe_true_value true_value;
    /* The highest versions that the device can serve, as major * 10 + minor; 0 for none. */
    uint32_t max_gl_version;
    uint32_t max_es_version;
    uint32_t max_texture_size;
    uint32_t max_3d_texture_size;
    uint32_t max_texture_layers;
    uint32_t max_texel_buffer_elements;
    uint32_t max_uniform_block_size;
    uint32_t max_color_targets;
    uint32_t max_samples;
    uint32_t max_viewports;
    /* Of clip distances, of cull distances, and of both together. */
    uint32_t max_clip_distances;
    uint32_t max_storage_block_size;
    /* Of a geometry shader. */
    uint32_t max_streams;
    uint32_t max_geometry_invocations;
    uint32_t max_emitted_vertices;
    uint32_t max_tess_level;
    /* In invocations: along x, along y, and in all. Then along z. */
    uint32_t max_workgroup_size;
    uint32_t max_workgroup_depth;
    uint32_t max_shared_size;
    /* The invocations that the subgroup opcodes span, and a bit for each stage in which more than one is active. */
    uint32_t subgroup_size;
    uint32_t subgroup_stages;
    /* The products of cooperative matrices that the device has. All that they do not tile reach it as arithmetic. */
    matrix_products matrix_products;
    /* Whether shaders may declare such types, in arithmetic, interfaces and buffers. mediump is a matter of the stage.
     */
    bool explicit_float16;
    bool explicit_int16;
    bool explicit_int8;
    /* Whether shaders can reach textures and images through pipe_context's set_handle. */
    bool texture_handles;
    bool float64;
    /* Whether a fragment shader can write stencil, and can learn which samples passed the depth test. */
    bool stencil_export;
    bool post_depth_coverage;
    /* Whether a fragment shader that reads its target sees earlier fragments of the same draw. */
    bool coherent_target_reads;
    bool shader_clock;
    /* Whether the stages before the geometry stage can choose a layer and a viewport. */
    bool vertex_layer;
    /* Whether shaders can reach an image's later levels, and can add to a float image atomically. */
    bool image_levels;
    bool image_float_add;
    /* Whether samplers take a pipe_reduction other than the average. */
    bool filter_minmax;
    /* Whether built-in varyings share a stage's limits with the program's own. A vertex shader's position does not. */
    bool counts_builtin_varyings;
    /* Of the offsets of uniform blocks, storage blocks and texel buffers. It is a power of two, from 16 to 256. */
    uint32_t buffer_alignment;
    uint32_t subpixel_bits;
    float max_point_size;
    float max_line_width;
} pipe_caps;

static inline uint32_t pipe_workgroup_limit(const pipe_caps *caps, unsigned axis)
{
    return axis == 2 ? MIN(caps->max_workgroup_depth, caps->max_workgroup_size) : caps->max_workgroup_size;
}

/* Lowers the versions to those that the other caps can carry. */
void pipe_caps_limit_versions(pipe_caps *caps);
