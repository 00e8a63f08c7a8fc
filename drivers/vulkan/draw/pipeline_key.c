#include "drivers/vulkan/draw/pipeline_key.h"

#include "drivers/vulkan/draw/blend.h"
#include "drivers/vulkan/draw/fallbacks.h"
#include "drivers/vulkan/draw/render_pass.h"

static void describe_lines(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    vulkan_line_method method = vulkan_choose_line_method(ctx);
    key->line_mode = method.mode;
    if (method.device_stipples) {
        key->stipple_factor = raster->line_stipple_factor;
        key->stipple_pattern = raster->line_stipple_pattern;
    }
}

static void describe_samples(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    uint32_t only_sample = ctx->primitive.only_sample;
    key->samples = MAX(ctx->bound.framebuffer.samples, 1);
    key->sample_mask = ctx->bound.dynamic.sample_mask & (only_sample ? only_sample : UINT32_MAX);
    key->shades_samples = only_sample || (key->samples > 1 && raster->multisample && raster->sample_shading &&
                                          ctx->screen->features.core.sampleRateShading);

    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    const vulkan_variant *fragment = ctx->program->stages[STAGE_FRAGMENT];
    if (fragment) {
        key->alpha_to_coverage = fragment->key.fragment.alpha_to_coverage;
        key->alpha_to_one = blend->alpha_to_one && !fragment->key.fragment.blend.alpha_to_one;
    }
}

static void describe_rasterizer(const vulkan_context *ctx, vulkan_pipeline_key *key)
{
    const vulkan_features *features = &ctx->screen->features;
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    key->discards = raster->discard_all;
    key->clamps_depth = raster->depth_clamp;
    key->depth_from_minus_one = !raster->depth_zero_to_one && features->depth_clip_control.depthClipControl;
    key->provoking_last = !vulkan_pipeline_provokes_first(ctx);
    /* Vulkan numbers fill modes as the pipe does. */
    key->polygon_mode = ctx->primitive.fill_mode;
    describe_samples(ctx, key);
    if (vulkan_draws_lines(ctx))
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
