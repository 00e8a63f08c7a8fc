/* Vulkan numbers comparisons, stencil operations and faces as the pipe does. */
#include "drivers/vulkan/draw/dynamic_state.h"

#include <math.h>

#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/render_pass.h"
#include "pipe/rect.h"

/* A viewport must have some width. */
#define LEAST_VIEWPORT_SIZE (1.0f / 1024)

static void record_rasterizer(const vulkan_context *ctx, unsigned cull_faces)
{
    const vulkan_screen *screen = ctx->screen;
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    VkCommandBuffer commands = ctx->recorder.commands;
    screen->vk.CmdSetCullMode(commands, cull_faces);
    /* Vulkan names a winding as it looks with y down. */
    screen->vk.CmdSetFrontFace(commands,
                               raster->front_is_clockwise ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE);
    screen->vk.CmdSetLineWidth(commands, vulkan_choose_line_method(ctx).width);
    screen->vk.CmdSetDepthBiasEnable(commands, vulkan_offsets_polygons(ctx));
    screen->vk.CmdSetDepthBias(commands, raster->offset_units, raster->offset_clamp, raster->offset_factor);
}

static void record_depth_stencil(const vulkan_context *ctx)
{
    const vulkan_functions *vk = &ctx->screen->vk;
    const pipe_depth_stencil_desc *desc = &ctx->bound.depth_stencil->desc;
    VkCommandBuffer commands = ctx->recorder.commands;
    vk->CmdSetDepthTestEnable(commands, desc->depth_test);
    vk->CmdSetDepthWriteEnable(commands, desc->depth_test && desc->depth_write);
    vk->CmdSetDepthCompareOp(commands, (VkCompareOp)desc->depth_compare);
    vk->CmdSetStencilTestEnable(commands, desc->stencil_test);
    for (pipe_face face = 0; face < PIPE_FACE_COUNT; face++) {
        const pipe_stencil_face *stencil = &desc->stencil[face];
        vk->CmdSetStencilOp(commands, BIT(face), (VkStencilOp)stencil->fail_op, (VkStencilOp)stencil->pass_op,
                            (VkStencilOp)stencil->depth_fail_op, (VkCompareOp)stencil->compare);
        vk->CmdSetStencilCompareMask(commands, BIT(face), stencil->compare_mask);
        vk->CmdSetStencilWriteMask(commands, BIT(face), stencil->write_mask);
        vk->CmdSetStencilReference(commands, BIT(face), ctx->bound.dynamic.stencil_reference[face]);
    }
}

typedef struct viewport_span {
    float origin;
    float size;
} viewport_span;

static viewport_span translate_span(const vulkan_context *ctx, const pipe_viewport *viewport, unsigned axis)
{
    const VkPhysicalDeviceLimits *limits = &ctx->screen->properties.core.limits;
    float scale = viewport->scale[axis] * vulkan_viewport_growth(ctx);
    float extent = CLAMP(2 * fabsf(scale), LEAST_VIEWPORT_SIZE, (float)limits->maxViewportDimensions[axis]);
    float least = CLAMP(viewport->translate[axis] - fabsf(scale), limits->viewportBoundsRange[0],
                        limits->viewportBoundsRange[1] - ceilf(extent));
    bool is_mirrored = axis == 1 && scale < 0;
    return is_mirrored ? (viewport_span){least + extent, -extent} : (viewport_span){least, extent};
}

static VkViewport translate_viewport(const vulkan_context *ctx, const pipe_viewport *viewport)
{
    viewport_span x = translate_span(ctx, viewport, 0);
    viewport_span y = translate_span(ctx, viewport, 1);
    float near = viewport->translate[2] - (ctx->bound.rasterizer->desc.depth_zero_to_one ? 0 : viewport->scale[2]);
    float far = viewport->translate[2] + viewport->scale[2];
    return (VkViewport){x.origin, y.origin, x.size, y.size, CLAMP(near, 0, 1), CLAMP(far, 0, 1)};
}

/* The first pixel whose centre is not below that edge of a viewport. */
static int32_t pixel_at_edge(const pipe_viewport *viewport, unsigned axis, float side)
{
    float edge = viewport->translate[axis] + side * fabsf(viewport->scale[axis]);
    return (int32_t)ceilf(CLAMP(edge - 0.5f, 0, (float)UINT16_MAX));
}

static VkRect2D translate_scissor(const vulkan_context *ctx, unsigned index)
{
    pipe_rect rect = ctx->bound.rasterizer->desc.scissor_test ? ctx->bound.scissors[index] : VULKAN_EVERYWHERE;
    if (vulkan_cuts_to_viewport(ctx)) {
        const pipe_viewport *viewport = &ctx->bound.viewports[index];
        rect = rect_intersection(rect, (pipe_rect){pixel_at_edge(viewport, 0, -1), pixel_at_edge(viewport, 1, -1),
                                                   pixel_at_edge(viewport, 0, 1), pixel_at_edge(viewport, 1, 1)});
    }
    return vulkan_clip_rect(&ctx->bound.framebuffer, &rect);
}

static void record_viewports(const vulkan_context *ctx, unsigned count)
{
    VkViewport viewports[PIPE_MAX_VIEWPORTS];
    VkRect2D scissors[PIPE_MAX_VIEWPORTS];
    for (unsigned i = 0; i < count; i++) {
        viewports[i] = translate_viewport(ctx, &ctx->bound.viewports[i]);
        scissors[i] = translate_scissor(ctx, i);
    }
    ctx->screen->vk.CmdSetViewportWithCount(ctx->recorder.commands, count, viewports);
    ctx->screen->vk.CmdSetScissorWithCount(ctx->recorder.commands, count, scissors);
}

void vulkan_record_dynamic_state(vulkan_context *ctx, VkPrimitiveTopology topology, bool restarts, unsigned cull_faces)
{
    const vulkan_functions *vk = &ctx->screen->vk;
    vulkan_recorded_state *recorded = &ctx->recorded;
    if (recorded->topology != topology + 1 || recorded->restarts != restarts) {
        vk->CmdSetPrimitiveTopology(ctx->recorder.commands, topology);
        vk->CmdSetPrimitiveRestartEnable(ctx->recorder.commands, restarts);
        recorded->topology = topology + 1;
        recorded->restarts = restarts;
    }
    if (ctx->stale & VULKAN_STALE_RASTERIZER || recorded->cull_faces != cull_faces)
        record_rasterizer(ctx, cull_faces);
    recorded->cull_faces = cull_faces;

    unsigned viewport_count = vulkan_chooses_viewport(ctx) ? ctx->screen->base.caps.max_viewports : 1;
    if (ctx->stale & (VULKAN_STALE_VIEWPORTS | VULKAN_STALE_RASTERIZER) || recorded->viewport_count != viewport_count)
        record_viewports(ctx, viewport_count);
    recorded->viewport_count = viewport_count;

    if (ctx->stale & VULKAN_STALE_DEPTH_STENCIL)
        record_depth_stencil(ctx);
    if (ctx->stale & VULKAN_STALE_BLEND_COLOR)
        vk->CmdSetBlendConstants(ctx->recorder.commands, ctx->bound.dynamic.blend_color);
    ctx->stale = 0;
}
