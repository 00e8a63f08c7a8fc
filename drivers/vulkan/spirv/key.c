#include "drivers/vulkan/spirv/lower.h"

/* A nearest filter never mixes in the border at the edge. */
static bool is_filtered(const pipe_sampler_desc *sampler)
{
    return sampler->min_filter == PIPE_FILTER_LINEAR || sampler->mag_filter == PIPE_FILTER_LINEAR;
}

pipe_wrap vk_native_wrap(const pipe_sampler_desc *sampler, unsigned axis)
{
    switch (sampler->wrap[axis]) {
    case PIPE_WRAP_CLAMP:
        return is_filtered(sampler) ? PIPE_WRAP_CLAMP_TO_BORDER : PIPE_WRAP_CLAMP_TO_EDGE;
    case PIPE_WRAP_MIRROR_CLAMP:
        return is_filtered(sampler) ? PIPE_WRAP_CLAMP_TO_BORDER : PIPE_WRAP_MIRROR_CLAMP_TO_EDGE;
    case PIPE_WRAP_MIRROR_CLAMP_TO_BORDER:
        return PIPE_WRAP_CLAMP_TO_BORDER;
    default:
        return sampler->wrap[axis];
    }
}

static unsigned wrap_steps(const pipe_sampler_desc *sampler, unsigned axis)
{
    switch (sampler->wrap[axis]) {
    case PIPE_WRAP_CLAMP:
        return is_filtered(sampler) ? WRAP_STEP_SATURATE : 0;
    case PIPE_WRAP_MIRROR_CLAMP:
        return is_filtered(sampler) ? WRAP_STEP_MIRROR | WRAP_STEP_SATURATE : 0;
    case PIPE_WRAP_MIRROR_CLAMP_TO_BORDER:
        return WRAP_STEP_MIRROR;
    default:
        return 0;
    }
}

static unsigned wrapped_axis_count(pipe_target target)
{
    static const uint8_t counts[PIPE_TARGET_CUBE_ARRAY + 1] = {
        [PIPE_TARGET_1D] = 1,       [PIPE_TARGET_1D_ARRAY] = 1, [PIPE_TARGET_2D] = 2,
        [PIPE_TARGET_2D_ARRAY] = 2, [PIPE_TARGET_3D] = 3,
    };
    return counts[target];
}

type_base vk_texel_type(pixel_format format)
{
    const format_info *info = format_describe(format);
    if (!info->is_integer)
        return TYPE_FLOAT;
    return info->channels[0].type == CHANNEL_SINT ? TYPE_INT : TYPE_UINT;
}

static type_base texel_type_of_view(const pipe_view_desc *view)
{
    const format_info *info = format_describe(view->format);
    if (info->has_stencil && (view->reads_stencil || !info->has_depth))
        return TYPE_UINT;
    return info->has_depth ? TYPE_FLOAT : vk_texel_type(view->format);
}

vk_texture_key vk_texture_key_of(const pipe_resource_desc *resource, const pipe_view_desc *view,
                                 const pipe_sampler_desc *sampler)
{
    vk_texture_key key = {
        .is_bound = true, .is_multisampled = resource->samples > 1, .result = texel_type_of_view(view)};
    if (view->target == PIPE_TARGET_BUFFER) {
        const uint8_t *channels = format_describe(view->format)->swizzle;
        for (unsigned i = 0; i < 4; i++)
            key.swizzle[i] = view->swizzle[i] <= SWIZZLE_W ? channels[view->swizzle[i]] : view->swizzle[i];
        return key;
    }
    if (key.is_multisampled || !sampler)
        return key;
    for (unsigned axis = 0; axis < wrapped_axis_count(view->target); axis++)
        key.wraps |= wrap_steps(sampler, axis) << axis * WRAP_STEP_BITS;
    bool chooses_level = sampler->mip_filter != PIPE_FILTER_NONE && view->level_count > 1;
    key.needs_lod = key.wraps && (chooses_level || sampler->min_filter != sampler->mag_filter);
    key.compares = sampler->compare_enabled && format_describe(view->format)->has_depth && !view->reads_stencil;
    if (key.compares)
        memcpy(key.swizzle, view->swizzle, sizeof(key.swizzle));
    return key;
}

pixel_format vk_output_format(pixel_format format)
{
    static const pixel_format widest[] = {
        [TYPE_INT] = FORMAT_R32G32B32A32_SINT,
        [TYPE_UINT] = FORMAT_R32G32B32A32_UINT,
        [TYPE_FLOAT] = FORMAT_R32G32B32A32_FLOAT,
    };
    return format == FORMAT_NONE ? format : widest[vk_texel_type(format)];
}
