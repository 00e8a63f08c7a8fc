#include "pipe/cap_table.h"

// clang-format off
#define CAP(type, member, kind) {#member, kind, offsetof(type, member), 0}
#define LIMIT(type, member, kind, minimum) {#member, kind, offsetof(type, member), minimum}
// clang-format on

const cap_info pipe_cap_table[] = {
    CAP(pipe_caps, true_value, CAP_TRUE_VALUE),
    CAP(pipe_caps, max_gl_version, CAP_VERSION),
    CAP(pipe_caps, max_es_version, CAP_VERSION),
    LIMIT(pipe_caps, max_texture_size, CAP_COUNT, 64),
    LIMIT(pipe_caps, max_3d_texture_size, CAP_COUNT, 16),
    LIMIT(pipe_caps, max_texture_layers, CAP_COUNT, 1),
    CAP(pipe_caps, max_texel_buffer_elements, CAP_COUNT),
    CAP(pipe_caps, max_uniform_block_size, CAP_COUNT),
    LIMIT(pipe_caps, max_color_targets, CAP_COUNT, 1),
    CAP(pipe_caps, max_samples, CAP_COUNT),
    LIMIT(pipe_caps, max_viewports, CAP_COUNT, 1),
    CAP(pipe_caps, max_clip_distances, CAP_COUNT),
    CAP(pipe_caps, max_storage_block_size, CAP_COUNT),
    LIMIT(pipe_caps, max_streams, CAP_COUNT, 1),
    LIMIT(pipe_caps, max_geometry_invocations, CAP_COUNT, 1),
    CAP(pipe_caps, max_emitted_vertices, CAP_COUNT),
    CAP(pipe_caps, max_tess_level, CAP_COUNT),
    CAP(pipe_caps, max_workgroup_size, CAP_COUNT),
    CAP(pipe_caps, max_workgroup_depth, CAP_COUNT),
    CAP(pipe_caps, max_shared_size, CAP_COUNT),
    CAP(pipe_caps, explicit_float16, CAP_BOOLEAN),
    CAP(pipe_caps, explicit_int16, CAP_BOOLEAN),
    CAP(pipe_caps, explicit_int8, CAP_BOOLEAN),
    CAP(pipe_caps, texture_handles, CAP_BOOLEAN),
    LIMIT(pipe_caps, subpixel_bits, CAP_COUNT, 4),
    LIMIT(pipe_caps, max_point_size, CAP_FLOAT, 1),
    LIMIT(pipe_caps, max_line_width, CAP_FLOAT, 1),
    {0},
};

const cap_info pipe_stage_cap_table[] = {
    CAP(pipe_stage_caps, supported, CAP_BOOLEAN),
    CAP(pipe_stage_caps, native_integers, CAP_BOOLEAN),
    CAP(pipe_stage_caps, fp16, CAP_BOOLEAN),
    CAP(pipe_stage_caps, int16, CAP_BOOLEAN),
    CAP(pipe_stage_caps, fp16_derivatives, CAP_BOOLEAN),
    CAP(pipe_stage_caps, constant_buffers_16bit, CAP_BOOLEAN),
    CAP(pipe_stage_caps, max_uniform_components, CAP_COUNT),
    CAP(pipe_stage_caps, max_input_components, CAP_COUNT),
    CAP(pipe_stage_caps, max_output_components, CAP_COUNT),
    CAP(pipe_stage_caps, max_samplers, CAP_COUNT),
    CAP(pipe_stage_caps, max_uniform_blocks, CAP_COUNT),
    CAP(pipe_stage_caps, max_storage_buffers, CAP_COUNT),
    CAP(pipe_stage_caps, max_images, CAP_COUNT),
    {0},
};

const char *const pipe_true_value_names[] = {
    [PIPE_TRUE_IS_ONE] = "one",
    [PIPE_TRUE_IS_ALL_ONES] = "all-ones",
    [PIPE_TRUE_IS_FLOAT_ONE] = "float-one",
    NULL,
};
