#include "drivers/vulkan/context.h"

bool vulkan_set_condition(pipe_context *pipe, pipe_query *query, bool is_inverted)
{
    vulkan_context *ctx = vulkan_context_of(pipe);
    vulkan_condition *condition = &ctx->condition;
    condition->is_set = false;
    if (!query || !ctx->screen->features.conditions.conditionalRendering)
        return !query;
    if (!condition->result)
        condition->result = pipe_buffer_create(pipe->screen, sizeof(uint32_t), 0);

    const pipe_buffer_range range = {.buffer = condition->result, .size = sizeof(uint32_t)};
    condition->is_inverted = is_inverted;
    condition->is_set = range.buffer && pipe->store_query_result(pipe, query, &range);
    return condition->is_set;
}

VkBuffer vulkan_declare_condition(vulkan_context *ctx)
{
    if (!ctx->condition.is_set || ctx->is_internal)
        return VK_NULL_HANDLE;
    return vulkan_use_resource(&ctx->recorder, ctx->condition.result, VULKAN_READ)->buffer;
}

void vulkan_begin_condition(vulkan_context *ctx, VkBuffer condition)
{
    if (!condition)
        return;
    const VkConditionalRenderingBeginInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
        .buffer = condition,
        .flags = ctx->condition.is_inverted ? VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT : 0,
    };
    ctx->screen->vk.CmdBeginConditionalRenderingEXT(ctx->recorder.commands, &info);
}

void vulkan_end_condition(vulkan_context *ctx, VkBuffer condition)
{
    if (condition)
        ctx->screen->vk.CmdEndConditionalRenderingEXT(ctx->recorder.commands);
}
