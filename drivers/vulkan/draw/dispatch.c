#include "drivers/vulkan/draw/draw.h"
#include "drivers/vulkan/draw/pipeline.h"
#include "drivers/vulkan/draw/shader_keys.h"

/* The counts are in `parameters`, unless that is NULL. */
static bool dispatch(vulkan_context *ctx, const uint32_t group_counts[3], pipe_resource *parameters, uint32_t offset)
{
    vulkan_recorder *recorder = &ctx->recorder;
    vulkan_program *program = vulkan_choose_compute_program(ctx);
    VkPipeline pipeline = program ? vulkan_compute_pipeline(program) : VK_NULL_HANDLE;
    if (!pipeline || !vulkan_begin_command(recorder))
        return false;
    VkBuffer buffer = parameters ? vulkan_use_resource(recorder, parameters, VULKAN_READ)->buffer : VK_NULL_HANDLE;
    if (!vulkan_prepare_descriptors(ctx, program) ||
        !vulkan_prepare_queries(ctx, BIT(PIPE_QUERY_COMPUTE_INVOCATIONS)) || !vulkan_order_transfer(recorder))
        return false;

    const vulkan_functions *vk = &ctx->screen->vk;
    vk->CmdBindPipeline(recorder->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vulkan_bind_descriptors(ctx, program, VK_PIPELINE_BIND_POINT_COMPUTE);
    vulkan_resume_queries(ctx);
    if (parameters)
        vk->CmdDispatchIndirect(recorder->commands, buffer, offset);
    else
        vk->CmdDispatch(recorder->commands, group_counts[0], group_counts[1], group_counts[2]);
    vulkan_pause_queries(ctx);
    return true;
}

bool vulkan_dispatch(pipe_context *pipe, const uint32_t group_counts[3])
{
    return dispatch(vulkan_context_of(pipe), group_counts, NULL, 0);
}

bool vulkan_dispatch_indirect(pipe_context *pipe, pipe_resource *buffer, uint32_t offset)
{
    return dispatch(vulkan_context_of(pipe), (const uint32_t[3]){0}, buffer, offset);
}
