#include "drivers/vulkan/draw/fallbacks.h"

#include <math.h>

#define PATTERN_BITS 16
#define MAX_VIEWPORT_GROWTH 4
/* Two steps of 24 bits, since rounding a position may cost one. */
#define OFFSET_UNIT 0x1p-23f

vulkan_line_method vulkan_choose_line_method(const vulkan_context *ctx)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    const VkPhysicalDeviceLineRasterizationFeaturesEXT *has = &ctx->screen->features.lines;
    bool has_wide_lines = ctx->screen->features.core.wideLines;
    /* Vulkan forbids the other two modes with any of these. */
    bool uses_samples =
        (ctx->bound.framebuffer.samples > 1 && raster->multisample) || blend->alpha_to_coverage || blend->alpha_to_one;

    vulkan_line_method method = {.shader_smooths = raster->line_smooth && !has->smoothLines && has_wide_lines};
    bool can_stipple = false;
    if (uses_samples || method.shader_smooths) {
        method.mode = has->rectangularLines ? VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT : 0;
        can_stipple = has->rectangularLines && has->stippledRectangularLines;
    } else if (raster->line_smooth && has->smoothLines) {
        method.mode = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;
        can_stipple = has->stippledSmoothLines;
    } else if (has->bresenhamLines) {
        method.mode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;
        can_stipple = has->stippledBresenhamLines;
    }
    method.device_stipples = raster->line_stipple_factor && can_stipple;
    method.shader_stipples = raster->line_stipple_factor && !can_stipple;

    const float *range = ctx->screen->properties.core.limits.lineWidthRange;
    float width = MAX(raster->line_width, 1) + (method.shader_smooths ? 1.0f : 0.0f);
    method.width = has_wide_lines ? CLAMP(width, range[0], range[1]) : 1;
    return method;
}

static bool has_float_depth(pixel_format format)
{
    const format_info *info = format_describe(format);
    return info->channels[info->swizzle[0]].type == CHANNEL_FLOAT;
}

/* Whether fixed-point depth is stored as floats, whose unit of offset shrinks towards 0. */
static bool has_short_depth_unit(const vulkan_context *ctx)
{
    const pipe_surface *surface = &ctx->bound.framebuffer.depth_stencil;
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    return vulkan_offsets_polygons(ctx) && raster->offset_units != 0 && raster->offset_clamp == 0 && surface->texture &&
           format_describe(surface->format)->has_depth && !has_float_depth(surface->format) &&
           has_float_depth(vulkan_view_format(surface->texture, surface->format)->stored);
}

bool vulkan_cuts_to_viewport(const vulkan_context *ctx)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    bool has_wide_points = vulkan_draws_points(ctx) && (raster->point_size_from_shader || raster->point_size > 1);
    bool has_wide_lines = vulkan_draws_lines(ctx) && raster->line_width > 1;
    return raster->cuts_to_viewport && !raster->discard_all && (has_wide_points || has_wide_lines);
}

static bool fits_device(const vulkan_context *ctx, const pipe_viewport *viewport, float growth)
{
    const VkPhysicalDeviceLimits *limits = &ctx->screen->properties.core.limits;
    bool fits = true;
    for (unsigned axis = 0; axis < 2; axis++) {
        float reach = fabsf(viewport->scale[axis]) * growth;
        fits &= 2 * reach <= (float)limits->maxViewportDimensions[axis] &&
                viewport->translate[axis] - reach >= limits->viewportBoundsRange[0] &&
                viewport->translate[axis] + reach < limits->viewportBoundsRange[1];
    }
    return fits;
}

/* A power of two, so that it moves nothing. */
float vulkan_viewport_growth(const vulkan_context *ctx)
{
    unsigned growth = vulkan_cuts_to_viewport(ctx) && !vulkan_chooses_viewport(ctx) ? MAX_VIEWPORT_GROWTH : 1;
    while (growth > 1 && !fits_device(ctx, &ctx->bound.viewports[0], (float)growth))
        growth /= 2;
    return (float)growth;
}

void vulkan_add_fragment_fallbacks(const vulkan_context *ctx, vk_fragment_key *key)
{
    key->samples_center = ctx->primitive.only_sample != 0;
    if (vulkan_draws_lines(ctx)) {
        vulkan_line_method method = vulkan_choose_line_method(ctx);
        key->stipples_lines = method.shader_stipples;
        key->smooths_lines = method.shader_smooths;
    }
}

void vulkan_add_raster_fallbacks(const vulkan_context *ctx, vk_raster_key *key)
{
    vk_fragment_key fragment = {0};
    vulkan_add_fragment_fallbacks(ctx, &fragment);
    key->adjusts_position = fragment.samples_center || fragment.stipples_lines || fragment.smooths_lines ||
                            has_short_depth_unit(ctx) || vulkan_cuts_to_viewport(ctx);
    key->depth_zero_to_one = key->adjusts_position && ctx->bound.rasterizer->desc.depth_zero_to_one;
    /* The generated geometry shader runs on such a device too, and its points are then one pixel wide. */
    if (ctx->last_vertex_shader->nir->stage != STAGE_VERTEX &&
        !ctx->screen->features.core.shaderTessellationAndGeometryPointSize)
        key->point_size = VK_POINT_SIZE_NONE;
}

/* A shader counts a stipple from the provoking vertex, so that should be the first wherever nothing else can tell. */
bool vulkan_pipeline_provokes_first(const vulkan_context *ctx)
{
    const vulkan_variant *fragment = ctx->program->stages[STAGE_FRAGMENT];
    return vulkan_provokes_first(ctx) ||
           (fragment && fragment->key.fragment.stipples_lines && !fragment->code->has_flat_inputs);
}

static uint32_t pack_stipple(const vulkan_context *ctx)
{
    const pipe_rasterizer_desc *raster = &ctx->bound.rasterizer->desc;
    bool is_reversed = !vulkan_pipeline_provokes_first(ctx);
    uint32_t packed = (uint32_t)raster->line_stipple_factor << PATTERN_BITS;
    bits_foreach (bit, raster->line_stipple_pattern)
        packed |= BIT(is_reversed ? PATTERN_BITS - 1 - bit : bit);
    return packed;
}

/* Moves each pixel's centre onto the one sample that is drawn. */
static void shift_to_sample(const vulkan_context *ctx, vk_raster_constants *constants)
{
    float position[2];
    pipe_screen *screen = ctx->base.screen;
    screen->get_sample_position(screen, ctx->bound.framebuffer.samples, floor_log2(ctx->primitive.only_sample),
                                position);
    for (unsigned axis = 0; axis < 2; axis++) {
        float scale = constants->viewport_scale[axis];
        constants->position_shift[axis] = scale != 0 ? (position[axis] - 0.5f) / scale : 0;
    }
}

/*
 * From a depth of 1/2 on, a float's unit is that of 24 bits. At a depth d below that, the shader adds 1 - 2d units.
 * The device's own offset stays, as only that is sure to survive rounding.
 */
static void make_up_depth_unit(const vulkan_context *ctx, vk_raster_constants *constants)
{
    const pipe_viewport *viewport = &ctx->bound.viewports[0];
    float offset = ctx->bound.rasterizer->desc.offset_units * OFFSET_UNIT / viewport->scale[2];
    constants->depth_offset = isfinite(offset) ? offset : 0;
    constants->depth_weights[0] = -2 * viewport->scale[2];
    constants->depth_weights[1] = 1 - 2 * viewport->translate[2];
}

vk_raster_constants vulkan_raster_constants(const vulkan_context *ctx)
{
    const pipe_viewport *viewport = &ctx->bound.viewports[0];
    vk_raster_constants constants = {
        .viewport_scale = {viewport->scale[0], viewport->scale[1]},
        .viewport_translate = {viewport->translate[0], viewport->translate[1]},
        .position_scale = 1 / vulkan_viewport_growth(ctx),
    };
    memcpy(constants.blend_color, ctx->bound.dynamic.blend_color, sizeof(constants.blend_color));
    if (ctx->primitive.only_sample)
        shift_to_sample(ctx, &constants);
    if (has_short_depth_unit(ctx))
        make_up_depth_unit(ctx, &constants);
    if (vulkan_draws_lines(ctx)) {
        constants.line_reach = vulkan_choose_line_method(ctx).width / 2;
        constants.line_stipple = pack_stipple(ctx);
    }
    return constants;
}
