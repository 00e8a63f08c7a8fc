#include "drivers/vulkan/draw/indirect.h"

#include "drivers/vulkan/draw/blend.h"
#include "drivers/vulkan/draw/indices.h"

vk_indirection vulkan_indirection(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect)
{
    if (!indirect || indirect->vertex_size ||
        !(ctx->bound.shaders[STAGE_VERTEX]->nir->usage.system_values & VK_DRAW_PARAMETERS))
        return VK_DRAWN_DIRECTLY;
    return draw->index_size ? VK_DRAWN_INDIRECTLY_WITH_INDICES : VK_DRAWN_INDIRECTLY;
}

static bool takes_records(const vulkan_screen *screen, const pipe_draw *draw, const pipe_indirect *indirect)
{
    const vulkan_features *has = &screen->features;
    size_t size = draw->index_size ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    /* The host cannot keep such a draw within its index buffer. */
    if (draw->index_size && !has->robustness.robustBufferAccess2)
        return false;
    return has->core.drawIndirectFirstInstance && indirect->stride >= size &&
           (indirect->draw_count == 1 || has->core.multiDrawIndirect) &&
           indirect->draw_count <= screen->properties.core.limits.maxDrawIndirectCount &&
           (!indirect->count_buffer || has->v12.drawIndirectCount);
}

/* Some draws are cut into pieces, for which the host must know their size. */
static bool may_be_cut(const vulkan_context *ctx)
{
    const uint8_t *fill_modes = ctx->bound.rasterizer->desc.fill_modes;
    return fill_modes[PIPE_FACE_FRONT] != fill_modes[PIPE_FACE_BACK] || vulkan_blending_needs_order(ctx);
}

bool vulkan_takes_indirect(const vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect)
{
    const vulkan_screen *screen = ctx->screen;
    const VkPhysicalDeviceTransformFeedbackPropertiesEXT *feedback = &screen->properties.transform_feedback;
    if (!vulkan_takes_indices(ctx, draw) || may_be_cut(ctx))
        return false;
    if (indirect->vertex_size)
        return feedback->transformFeedbackDraw &&
               indirect->vertex_size <= feedback->maxTransformFeedbackBufferDataStride;
    return takes_records(screen, draw, indirect) &&
           (screen->features.v11.shaderDrawParameters || vulkan_indirection(ctx, draw, indirect) == VK_DRAWN_DIRECTLY);
}

vulkan_indirect_buffers vulkan_declare_indirect(vulkan_context *ctx, const pipe_indirect *indirect)
{
    vulkan_recorder *recorder = &ctx->recorder;
    vulkan_indirect_buffers buffers = {.records = vulkan_use_resource(recorder, indirect->buffer, VULKAN_READ)->buffer};
    if (indirect->count_buffer)
        buffers.count = vulkan_use_resource(recorder, indirect->count_buffer, VULKAN_READ)->buffer;
    return buffers;
}

void vulkan_record_indirect(vulkan_context *ctx, const pipe_draw *draw, const pipe_indirect *indirect,
                            const vulkan_indirect_buffers *buffers)
{
    const vulkan_functions *vk = &ctx->screen->vk;
    VkCommandBuffer commands = ctx->recorder.commands;
    if (indirect->vertex_size) {
        vk->CmdDrawIndirectByteCountEXT(commands, draw->instance_count, 0, buffers->records, indirect->offset, 0,
                                        indirect->vertex_size);
    } else if (buffers->count) {
        PFN_vkCmdDrawIndirectCount record =
            draw->index_size ? vk->CmdDrawIndexedIndirectCount : vk->CmdDrawIndirectCount;
        record(commands, buffers->records, indirect->offset, buffers->count, indirect->count_offset,
               indirect->draw_count, indirect->stride);
    } else {
        PFN_vkCmdDrawIndirect record = draw->index_size ? vk->CmdDrawIndexedIndirect : vk->CmdDrawIndirect;
        record(commands, buffers->records, indirect->offset, indirect->draw_count, indirect->stride);
    }
}
