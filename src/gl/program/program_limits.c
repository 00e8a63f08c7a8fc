#include "gl/program/program_limits.h"

#include "gl/context.h"

/* Counters live in storage buffers. One in so many of a stage's is set aside for them. */
#define STORAGE_BUFFERS_PER_COUNTER_BUFFER 4
#define MAX_STAGE_STORAGE_BLOCKS 16

uint32_t gl_stage_limit(const gl_context *ctx, shader_stage stage, gl_stage_resource resource)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[stage];
    uint32_t counter_buffers = caps->max_storage_buffers / STORAGE_BUFFERS_PER_COUNTER_BUFFER;
    switch (resource) {
    case STAGE_UNIFORM_BLOCKS:
        return caps->max_uniform_blocks;
    case STAGE_SHADER_STORAGE_BLOCKS:
        return MIN(caps->max_storage_buffers - counter_buffers, MAX_STAGE_STORAGE_BLOCKS);
    case STAGE_ATOMIC_COUNTER_BUFFERS:
        return counter_buffers;
    case STAGE_ATOMIC_COUNTERS:
        return counter_buffers ? MAX_ATOMIC_COUNTER_BUFFER_SIZE / sizeof(uint32_t) : 0;
    default:
        return caps->max_images;
    }
}

uint32_t gl_combined_limit(const gl_context *ctx, gl_stage_resource resource)
{
    uint32_t sum = 0;
    for (shader_stage stage = 0; stage < STAGE_COUNT; stage++)
        sum += gl_stage_limit(ctx, stage, resource);
    if (resource == STAGE_UNIFORM_BLOCKS)
        return MIN(sum, MAX_UNIFORM_BUFFER_BINDINGS);
    return resource == STAGE_SHADER_STORAGE_BLOCKS ? MIN(sum, MAX_STORAGE_BUFFER_BINDINGS) : sum;
}

uint32_t gl_max_varying_components(const gl_context *ctx)
{
    return MIN(ctx->caps->stages[STAGE_VERTEX].max_output_components,
               ctx->caps->stages[STAGE_FRAGMENT].max_input_components);
}

uint64_t gl_max_combined_uniform_components(const gl_context *ctx, shader_stage stage)
{
    const pipe_stage_caps *caps = &ctx->caps->stages[stage];
    return caps->max_uniform_components + (uint64_t)caps->max_uniform_blocks * ctx->caps->max_uniform_block_size / 4;
}

uint32_t gl_max_combined_output_resources(const gl_context *ctx)
{
    return gl_combined_limit(ctx, STAGE_IMAGE_UNIFORMS) + gl_combined_limit(ctx, STAGE_SHADER_STORAGE_BLOCKS) +
           ctx->caps->max_color_targets;
}
