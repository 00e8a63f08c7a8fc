/*
 * Which parts of rasterisation the shaders do, because the device cannot, and what they need for that. All of these
 * look at the bound state, and all but the first at the context's `primitive` too.
 */
#pragma once

#include "drivers/vulkan/context.h"

typedef struct vulkan_line_method {
    VkLineRasterizationModeEXT mode;
    bool device_stipples;
    bool shader_stipples;
    bool shader_smooths;
    /* Within the device's limits. */
    float width;
} vulkan_line_method;

/* How lines would be drawn. */
vulkan_line_method vulkan_choose_line_method(const vulkan_context *ctx);

static inline bool vulkan_draws_lines(const vulkan_context *ctx)
{
    return ctx->primitive.rasterized == PRIMITIVE_LINES || ctx->primitive.fill_mode == PIPE_FILL_LINES;
}

static inline bool vulkan_draws_points(const vulkan_context *ctx)
{
    return ctx->primitive.rasterized == PRIMITIVE_POINTS || ctx->primitive.fill_mode == PIPE_FILL_POINTS;
}

static inline bool vulkan_chooses_viewport(const vulkan_context *ctx)
{
    return ctx->last_vertex_shader->nir->usage.output_slots & BIT64(VARYING_VIEWPORT);
}

static inline bool vulkan_offsets_polygons(const vulkan_context *ctx)
{
    return ctx->primitive.rasterized == PRIMITIVE_TRIANGLES &&
           ctx->bound.rasterizer->desc.offset_modes & BIT(ctx->primitive.fill_mode);
}

/*
 * Whether the draw has wide points or lines that must be cut to the viewport, not clipped. The scissor then cuts them.
 * The device's viewport is grown by the factor, and positions shrunk, so that its clipping is out of sight.
 */
bool vulkan_cuts_to_viewport(const vulkan_context *ctx);
float vulkan_viewport_growth(const vulkan_context *ctx);

/* These set the members that stand for such work. */
void vulkan_add_raster_fallbacks(const vulkan_context *ctx, vk_raster_key *key);
void vulkan_add_fragment_fallbacks(const vulkan_context *ctx, vk_fragment_key *key);

/* These two are for the context's `program`. */
bool vulkan_pipeline_provokes_first(const vulkan_context *ctx);
vk_raster_constants vulkan_raster_constants(const vulkan_context *ctx);
