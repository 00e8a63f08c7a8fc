#include "drivers/vulkan/draw/pipeline_key.h"

#include "drivers/vulkan/draw/blend.h"
#include "drivers/vulkan/draw/render_pass.h"

static void describe_lines(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    const VkPhysicalDeviceLineRasterizationFeaturesEXT *features = &ctx->screen->features.lines;
    bool draws_lines = ctx->primitive.rasterized == PRIMITIVE_LINES || ctx->primitive.fill_mode == PIPE_FILL_LINES;
    bool is_multisampled = key->samples > 1 && raster->multisample;
    bool can_stipple = false;
    if (is_multisampled || key->alpha_to_coverage || key->alpha_to_one) {
        key->line_mode = features->rectangularLines ? VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT : 0;
        can_stipple = features->stippledRectangularLines;
    } else if (draws_lines && raster->line_smooth && features->smoothLines) {
        key->line_mode = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;
        can_stipple = features->stippledSmoothLines;
    } else if (features->bresenhamLines) {
        key->line_mode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;
        can_stipple = features->stippledBresenhamLines;
    }
    if (draws_lines && can_stipple) {
        key->stipple_factor = raster->line_stipple_factor;
        key->stipple_pattern = raster->line_stipple_pattern;
    }
}

static void describe_rasterizer(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const vulkan_features *features = &ctx->screen->features;
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    key->discards = raster->discard_all;
    key->clamps_depth = raster->depth_clamp;
    key->depth_from_minus_one = !raster->depth_zero_to_one && features->depth_clip_control.depthClipControl;
    key->provoking_last = !vulkan_provokes_first(ctx);
    /* Vulkan numbers fill modes as the pipe does. */
    key->polygon_mode = ctx->primitive.fill_mode;

    key->samples = MAX(ctx->bound.framebuffer.samples, 1);
    key->sample_mask = ctx->bound.dynamic.sample_mask;
    key->shades_samples =
        key->samples > 1 && raster->multisample && raster->sample_shading && features->core.sampleRateShading;
    key->alpha_to_coverage = blend->alpha_to_coverage;
    key->alpha_to_one = blend->alpha_to_one && features->core.alphaToOne;
    describe_lines(ctx, key);
}

/* Vulkan would write anything to the others, where GL programs count on their staying as they are. */
static uint32_t written_targets(const vulkan_context *ctx)
{
    if (!ctx->program->stages[STAGE_FRAGMENT])
        return 0;
    uint64_t outputs = ctx->bound.shaders[STAGE_FRAGMENT]->nir->usage.output_slots;
    uint32_t targets = outputs & BIT64(FRAGMENT_RESULT_COLOR) ? UINT32_MAX : outputs >> FRAGMENT_RESULT_DATA0;
    return vulkan_blends_second_color(&ctx->bound.blend->desc) ? targets & BIT(0) : targets;
}

static void describe_targets(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const pipe_framebuffer *framebuffer = &ctx->bound.framebuffer;
    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    uint32_t written = written_targets(ctx);
    key->color_count = vulkan_color_attachment_count(framebuffer);
    for (unsigned i = 0; i < key->color_count; i++) {
        const pipe_surface *target = &framebuffer->colors[i];
        if (!target->texture)
            continue;
        key->color_formats[i] = vulkan_surface_format(target);
        if (written & BIT(i))
            key->blends[i] = vulkan_translate_blend(&blend->targets[i], target);
    }
    /* Vulkan numbers logic operations by their truth tables too. */
    key->has_logic_op = blend->logic_op_enabled && ctx->screen->features.core.logicOp;
    key->logic_op = (VkLogicOp)blend->logic_op;

    VkImageAspectFlags aspects = vulkan_depth_stencil_aspects(framebuffer);
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
        key->depth_format = vulkan_surface_format(&framebuffer->depth_stencil);
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        key->stencil_format = vulkan_surface_format(&framebuffer->depth_stencil);
}

void vulkan_make_pipeline_key(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    memset(key, 0, sizeof(*key));
    key->vertices = ctx->vertex_formats;
    key->topology = ctx->primitive.topology;
    key->patch_vertices = ctx->primitive.patch_vertices;
    describe_rasterizer(ctx, key);
    describe_targets(ctx, key);
}
