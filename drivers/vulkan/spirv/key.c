#include "drivers/vulkan/spirv/key.h"

#include <string.h>

bool vk_mixes_texels(const pipe_sampler_desc *sampler)
{
    return sampler->min_filter == PIPE_FILTER_LINEAR || sampler->mag_filter == PIPE_FILTER_LINEAR;
}

/* A nearest filter never mixes in the border at the edge. */
pipe_wrap vk_native_wrap(const pipe_sampler_desc *sampler, unsigned axis)
{
    switch (sampler->wrap[axis]) {
    case PIPE_WRAP_CLAMP:
        return vk_mixes_texels(sampler) ? PIPE_WRAP_CLAMP_TO_BORDER : PIPE_WRAP_CLAMP_TO_EDGE;
    case PIPE_WRAP_MIRROR_CLAMP:
        return vk_mixes_texels(sampler) ? PIPE_WRAP_CLAMP_TO_BORDER : PIPE_WRAP_MIRROR_CLAMP_TO_EDGE;
    case PIPE_WRAP_MIRROR_CLAMP_TO_BORDER:
        return PIPE_WRAP_CLAMP_TO_BORDER;
    default:
        return sampler->wrap[axis];
    }
}

bool vk_is_cube(const pipe_view_desc *view)
{
    return view->target == PIPE_TARGET_CUBE || view->target == PIPE_TARGET_CUBE_ARRAY;
}

static unsigned wrapped_axis_count(const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    static const uint8_t counts[PIPE_TARGET_CUBE_ARRAY + 1] = {
        [PIPE_TARGET_1D] = 1,       [PIPE_TARGET_1D_ARRAY] = 1, [PIPE_TARGET_2D] = 2,
        [PIPE_TARGET_2D_ARRAY] = 2, [PIPE_TARGET_3D] = 3,
    };
    return vk_is_cube(view) && !sampler->seamless_cube ? 2 : counts[view->target];
}

bool vk_reaches_border(const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    for (unsigned axis = 0; axis < wrapped_axis_count(view, sampler); axis++) {
        if (vk_native_wrap(sampler, axis) == PIPE_WRAP_CLAMP_TO_BORDER)
            return true;
    }
    return false;
}

type_base vk_texel_type(pixel_format format)
{
    const format_info *info = format_describe(format);
    if (!info->is_integer)
        return TYPE_FLOAT;
    return info->channels[0].type == CHANNEL_SINT ? TYPE_INT : TYPE_UINT;
}

type_base vk_texel_type_of_view(const pipe_view_desc *view)
{
    const format_info *info = format_describe(view->format);
    if (info->has_stencil && (view->reads_stencil || !info->has_depth))
        return TYPE_UINT;
    return info->has_depth ? TYPE_FLOAT : vk_texel_type(view->format);
}

color_value vk_border_texel(const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    const format_info *info = format_describe(view->format);
    color_value packed = {0};
    color_value texel = {0};
    if (!info->has_depth && !info->has_stencil) {
        format_pack_colors(view->format, &packed, &sampler->border, 1);
        format_unpack_colors(view->format, &texel, &packed, 1);
    } else if (vk_texel_type_of_view(view) == TYPE_UINT) {
        texel = (color_value){.u = {(uint8_t)sampler->border.u[0], 0, 0, 1}};
    } else {
        format_pack_depth(view->format, &packed, sampler->border.f, 1);
        format_unpack_depth(view->format, texel.f, &packed, 1);
        texel.f[3] = 1;
    }
    return texel;
}

static void describe_sampling(vk_texture_key *key, const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    memcpy(key->swizzle, view->swizzle, sizeof(key->swizzle));
    key->sampler = *sampler;
    key->sampler.max_anisotropy = 0;
    key->sampler.border = vk_reaches_border(view, sampler) ? vk_border_texel(view, sampler) : (color_value){0};
    for (unsigned axis = wrapped_axis_count(view, sampler); axis < ARRAY_SIZE(sampler->wrap); axis++)
        key->sampler.wrap[axis] = PIPE_WRAP_CLAMP_TO_EDGE;
    if (key->result != TYPE_FLOAT) {
        key->sampler.min_filter = key->sampler.mag_filter = PIPE_FILTER_NEAREST;
        if (sampler->mip_filter == PIPE_FILTER_LINEAR)
            key->sampler.mip_filter = PIPE_FILTER_NEAREST;
    }
}

void vk_filter_in_shader(vk_texture_key *key, const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    describe_sampling(key, view, sampler);
    key->filters_in_shader = true;
    key->clamped_axes = 0;
    key->needs_lod = false;
}

static void describe_wraps(vk_texture_key *key, const pipe_view_desc *view, const pipe_sampler_desc *sampler)
{
    for (unsigned axis = 0; axis < wrapped_axis_count(view, sampler); axis++) {
        pipe_wrap wrap = sampler->wrap[axis];
        if (wrap == PIPE_WRAP_CLAMP_TO_BORDER || vk_native_wrap(sampler, axis) != PIPE_WRAP_CLAMP_TO_BORDER)
            continue;
        if (wrap != PIPE_WRAP_CLAMP) {
            vk_filter_in_shader(key, view, sampler);
            return;
        }
        /* The coordinates on a face are never beyond it. */
        key->clamped_axes |= vk_is_cube(view) ? 0 : BIT(axis);
    }
    if (!key->clamped_axes)
        return;
    bool chooses_level = sampler->mip_filter != PIPE_FILTER_NONE && view->level_count > 1;
    key->needs_lod = chooses_level || sampler->min_filter != sampler->mag_filter;
    describe_sampling(key, view, sampler);
}

vk_texture_key vk_texture_key_of(const pipe_resource_desc *resource, const pipe_view_desc *view,
                                 const pipe_sampler_desc *sampler)
{
    const format_info *info = format_describe(view->format);
    vk_texture_key key = {
        .is_bound = true, .is_multisampled = resource->samples > 1, .result = vk_texel_type_of_view(view)};
    if (view->target == PIPE_TARGET_BUFFER) {
        for (unsigned i = 0; i < 4; i++)
            key.swizzle[i] = view->swizzle[i] <= SWIZZLE_W ? info->swizzle[view->swizzle[i]] : view->swizzle[i];
        return key;
    }
    if (key.is_multisampled || !sampler)
        return key;
    key.compares = sampler->compare_enabled && info->has_depth && !view->reads_stencil;
    if (key.compares) {
        key.clamps_reference = info->channels[info->swizzle[0]].type == CHANNEL_UNORM;
        memcpy(key.swizzle, view->swizzle, sizeof(key.swizzle));
    }
    describe_wraps(&key, view, sampler);
    return key;
}

/* An offset counts in the texels of each level, and comes before the clamp, so only a filter in the shader has both. */
vk_texture_key vk_texture_key_for_lookups(const vk_texture_key *unit, bool has_offsets)
{
    vk_texture_key key = *unit;
    if (key.clamped_axes && has_offsets) {
        key.filters_in_shader = true;
    } else if (key.clamped_axes) {
        key.sampler = (pipe_sampler_desc){0};
        if (!key.compares)
            memset(key.swizzle, 0, sizeof(key.swizzle));
    }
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
