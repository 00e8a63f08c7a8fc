#include "drivers/vulkan/draw/draw.h"
#include "drivers/vulkan/draw/pipeline.h"
#include "drivers/vulkan/draw/shader_keys.h"

bool vulkan_dispatch(pipe_context *pipe, const uint32_t group_counts[3])
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    vulkan_program *program = vulkan_choose_compute_program(ctx);
    VkPipeline pipeline = program ? vulkan_compute_pipeline(program) : VK_NULL_HANDLE;
    if (!pipeline || !vulkan_begin_command(&ctx->recorder) || !vulkan_prepare_descriptors(ctx, program) ||
        !vulkan_prepare_queries(ctx) || !vulkan_order_transfer(&ctx->recorder))
        return false;

    const vulkan_functions *vk = &ctx->screen->vk;
    vk->CmdBindPipeline(ctx->recorder.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vulkan_bind_descriptors(ctx, program, VK_PIPELINE_BIND_POINT_COMPUTE);
    vulkan_resume_queries(ctx);
    vk->CmdDispatch(ctx->recorder.commands, group_counts[0], group_counts[1], group_counts[2]);
    vulkan_pause_queries(ctx);
    return true;
}
