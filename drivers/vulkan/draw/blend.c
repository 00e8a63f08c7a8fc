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

bool vulkan_blends_in_shader(const pipe_blend_desc *blend)
{
    return is_advanced(&blend->targets[0]);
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
    VkFormatFeatureFlags features = vulkan_view_format(target->texture, target->format)->image_features;
    if (!blend->enabled || is_advanced(blend) || !(features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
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
