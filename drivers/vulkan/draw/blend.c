#include "drivers/vulkan/draw/blend.h"

static const VkBlendFactor factors[] = {
    [PIPE_FACTOR_ZERO] = VK_BLEND_FACTOR_ZERO,
    [PIPE_FACTOR_ONE] = VK_BLEND_FACTOR_ONE,
    [PIPE_FACTOR_SOURCE_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
    [PIPE_FACTOR_ONE_MINUS_SOURCE_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
    [PIPE_FACTOR_SOURCE_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
    [PIPE_FACTOR_ONE_MINUS_SOURCE_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    [PIPE_FACTOR_TARGET_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
    [PIPE_FACTOR_ONE_MINUS_TARGET_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
    [PIPE_FACTOR_TARGET_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
    [PIPE_FACTOR_ONE_MINUS_TARGET_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
    [PIPE_FACTOR_CONSTANT_COLOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
    [PIPE_FACTOR_ONE_MINUS_CONSTANT_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    [PIPE_FACTOR_CONSTANT_ALPHA] = VK_BLEND_FACTOR_CONSTANT_ALPHA,
    [PIPE_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    [PIPE_FACTOR_SECOND_COLOR] = VK_BLEND_FACTOR_SRC1_COLOR,
    [PIPE_FACTOR_ONE_MINUS_SECOND_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
    [PIPE_FACTOR_SECOND_ALPHA] = VK_BLEND_FACTOR_SRC1_ALPHA,
    [PIPE_FACTOR_ONE_MINUS_SECOND_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
    [PIPE_FACTOR_SOURCE_ALPHA_SATURATE] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
};

static bool is_advanced(const pipe_target_blend *blend)
{
    return blend->enabled && blend->color.op >= PIPE_BLEND_MULTIPLY;
}

static bool is_beyond_device(const pipe_target_blend *blend, const pipe_surface *target)
{
    if (!blend->enabled || !target->texture)
        return false;
    VkFormatFeatureFlags features = vulkan_view_format(target->texture, target->format)->image_features;
    return is_advanced(blend) || !(features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
}

static bool lacks_logic_op(const vulkan_context *ctx)
{
    return ctx->bound.blend->desc.logic_op_enabled && !ctx->screen->features.core.logicOp;
}

bool vulkan_blending_reads_targets(const vk_blend_key *blending)
{
    bool reads = blending->logic_op_enabled;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++)
        reads |= blending->targets[i].enabled;
    return reads;
}

vk_blend_key vulkan_shader_blending(const vulkan_context *ctx)
{
    const pipe_blend_desc *blend = &ctx->bound.blend->desc;
    vk_blend_key blending = {0};
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (is_beyond_device(&blend->targets[i], &ctx->bound.framebuffer.colors[i])) {
            blending.targets[i] = blend->targets[i];
            blending.targets[i].write_mask = 0;
        }
    }
    if (lacks_logic_op(ctx)) {
        blending.logic_op_enabled = true;
        blending.logic_op = blend->logic_op;
    }

    /* The steps come in a fixed order, so a shader that does one must do all those before it. */
    if (vulkan_blending_reads_targets(&blending) || (blend->alpha_to_one && !ctx->screen->features.core.alphaToOne)) {
        blending.alpha_to_one = blend->alpha_to_one;
        blending.alpha_to_coverage = blend->alpha_to_coverage;
    }
    return blending;
}

bool vulkan_blending_needs_order(const vulkan_context *ctx)
{
    const pipe_target_blend *targets = ctx->bound.blend->desc.targets;
    for (unsigned i = 0; i < PIPE_MAX_COLOR_TARGETS; i++) {
        if (is_beyond_device(&targets[i], &ctx->bound.framebuffer.colors[i]) && !is_advanced(&targets[i]))
            return true;
    }
    return lacks_logic_op(ctx);
}

static bool is_second(pipe_blend_factor factor)
{
    return factor >= PIPE_FACTOR_SECOND_COLOR && factor <= PIPE_FACTOR_ONE_MINUS_SECOND_ALPHA;
}

bool vulkan_blends_second_color(const pipe_blend_desc *blend)
{
    const pipe_target_blend *target = &blend->targets[0];
    return target->enabled && (is_second(target->color.source_factor) || is_second(target->color.target_factor) ||
                               is_second(target->alpha.source_factor) || is_second(target->alpha.target_factor));
}

/* The stored alpha of a format without any holds anything. */
static VkBlendFactor color_factor(pipe_blend_factor factor, pixel_format format)
{
    if (!vulkan_format_lacks_alpha(format))
        return factors[factor];
    if (factor == PIPE_FACTOR_TARGET_ALPHA)
        return VK_BLEND_FACTOR_ONE;
    bool is_zero = factor == PIPE_FACTOR_ONE_MINUS_TARGET_ALPHA || factor == PIPE_FACTOR_SOURCE_ALPHA_SATURATE;
    return is_zero ? VK_BLEND_FACTOR_ZERO : factors[factor];
}

VkPipelineColorBlendAttachmentState vulkan_translate_blend(const pipe_target_blend *blend, const pipe_surface *target)
{
    if (!blend->enabled || is_beyond_device(blend, target))
        return (VkPipelineColorBlendAttachmentState){.colorWriteMask = blend->write_mask};

    /* Vulkan numbers the plain equations as the pipe does. */
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = color_factor(blend->color.source_factor, target->format),
        .dstColorBlendFactor = color_factor(blend->color.target_factor, target->format),
        .colorBlendOp = (VkBlendOp)blend->color.op,
        .srcAlphaBlendFactor = factors[blend->alpha.source_factor],
        .dstAlphaBlendFactor = factors[blend->alpha.target_factor],
        .alphaBlendOp = (VkBlendOp)blend->alpha.op,
        .colorWriteMask = blend->write_mask,
    };
}
