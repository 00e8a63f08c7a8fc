#include "pipe/caps.h"

void pipe_caps_limit_versions(pipe_caps *caps)
{
    const uint32_t any = UINT32_MAX;
    const pipe_stage_caps *stages = caps->stages;
    const pipe_stage_caps *vertex = &stages[STAGE_VERTEX];
    const pipe_stage_caps *fragment = &stages[STAGE_FRAGMENT];
    const pipe_stage_caps *compute = &stages[STAGE_COMPUTE];
    /* What the device has, the least that is needed, and the highest versions that can do with less. */
    const struct {
        uint32_t value;
        uint32_t least;
        uint32_t gl_version;
        uint32_t es_version;
    } needs[] = {
        {vertex->native_integers && fragment->native_integers, true, 21, 20},
        {MIN(vertex->max_samplers, fragment->max_samplers), 16, 21, 20},
        {caps->max_color_targets, 4, 21, 20},
        {caps->max_color_targets, 8, 21, any},
        {caps->max_samples, 4, 21, 20},
        {caps->max_texture_layers, 256, 21, 20},
        {MIN(vertex->max_uniform_blocks, fragment->max_uniform_blocks), 12, 30, 20},
        {caps->max_uniform_block_size, 16384, 30, 20},
        {stages[STAGE_GEOMETRY].supported, true, 31, 31},
        {stages[STAGE_TESS_CONTROL].supported && stages[STAGE_TESS_EVALUATION].supported, true, 33, 31},
        {caps->float64, true, 33, any},
        {caps->max_tess_level, 64, 33, 31},
        {caps->max_geometry_invocations, 32, 33, 31},
        {caps->max_emitted_vertices, 256, 33, 31},
        {caps->max_streams, 4, 33, any},
        {caps->max_viewports, 16, 40, any},
        {MIN(fragment->max_storage_buffers, fragment->max_images), 4, 41, 31},
        {MIN(fragment->max_storage_buffers, fragment->max_images), 8, 41, any},
        {compute->max_storage_buffers, 5, 42, 30},
        {compute->max_images, 4, 42, 30},
        {MIN(compute->max_storage_buffers, compute->max_images), 8, 42, any},
        {caps->max_workgroup_size, 128, 42, 30},
        {caps->max_workgroup_size, 1024, 42, any},
        {caps->max_shared_size, 16384, 42, 30},
        {caps->max_shared_size, 32768, 42, any},
    };
    for (size_t i = 0; i < ARRAY_SIZE(needs); i++) {
        if (needs[i].value >= needs[i].least)
            continue;
        caps->max_gl_version = MIN(caps->max_gl_version, needs[i].gl_version);
        caps->max_es_version = MIN(caps->max_es_version, needs[i].es_version);
    }
}
