/* The limits of shaders and programs, from the device's caps. Queries, the compiler and the linker all ask here. */
#pragma once

#include "compiler/nir/shader_enums.h"
#include "gl/types.h"

#define MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS 1024
#define MAX_TESS_PATCH_COMPONENTS 120
#define MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS 4096
#define MAX_WORK_GROUP_COUNT 65535
#define MIN_TEXEL_OFFSET (-8)
#define MAX_TEXEL_OFFSET 7
#define MAX_UNIFORM_LOCATIONS (1 << 17)
#define MAX_ATOMIC_COUNTER_BUFFER_SIZE 16384

/* What each stage may have only so many of, and all stages together too. */
typedef enum gl_stage_resource {
    STAGE_UNIFORM_BLOCKS,
    STAGE_SHADER_STORAGE_BLOCKS,
    STAGE_ATOMIC_COUNTER_BUFFERS,
    STAGE_ATOMIC_COUNTERS,
    STAGE_IMAGE_UNIFORMS,
} gl_stage_resource;

uint32_t gl_stage_limit(const gl_context *ctx, shader_stage stage, gl_stage_resource resource);
uint32_t gl_combined_limit(const gl_context *ctx, gl_stage_resource resource);

uint32_t gl_max_varying_components(const gl_context *ctx);
uint64_t gl_max_combined_uniform_components(const gl_context *ctx, shader_stage stage);
/* Images, storage blocks and fragment outputs together. */
uint32_t gl_max_combined_output_resources(const gl_context *ctx);
