#include "drivers/vulkan/draw/texture_unit.h"

#include "drivers/vulkan/context.h"

/* Where the shader filters, it also shows a cube map as an array of faces, since Vulkan cannot fetch from a cube. */
static pipe_view *unswizzled_view(vulkan_texture_unit *unit)
{
    if (unit->unswizzled)
        return unit->unswizzled;
    pipe_view_desc desc = unit->view->desc;
    memcpy(desc.swizzle, SWIZZLES_IDENTITY, sizeof(desc.swizzle));
    if (unit->key.filters_in_shader && (desc.target == PIPE_TARGET_CUBE || desc.target == PIPE_TARGET_CUBE_ARRAY))
        desc.target = PIPE_TARGET_2D_ARRAY;
    if (memcmp(&desc, &unit->view->desc, sizeof(desc)) == 0)
        return unit->view;
    unit->unswizzled = vulkan_view_create(unit->view->resource->screen, unit->view->resource, &desc);
    return unit->unswizzled;
}

/* A comparison looks at the first channel. */
static pipe_view *view_to_sample(vulkan_texture_unit *unit, bool compares)
{
    return compares && unit->view->desc.swizzle[0] != SWIZZLE_X ? unswizzled_view(unit) : unit->view;
}

static VkSampler device_sampler(vulkan_texture_unit *unit, bool compares)
{
    const pipe_view *view = view_to_sample(unit, compares);
    if (view && !unit->samplers[compares])
        unit->samplers[compares] = vulkan_sampler_for_view(unit->sampler, view, compares);
    return unit->samplers[compares];
}

static void settle_key(vulkan_texture_unit *unit)
{
    const pipe_view *view = unit->view;
    if (!view || (!view->sampled && !view->texels))
        return;
    const pipe_sampler_desc *sampler = unit->sampler ? &unit->sampler->desc : NULL;
    unit->key = vk_texture_key_of(&view->resource->desc, &view->desc, sampler);
    if (!sampler || view->texels || unit->key.filters_in_shader || device_sampler(unit, unit->key.compares))
        return;
    vk_filter_in_shader(&unit->key, &view->desc, sampler);
    pipe_object_release(unit->unswizzled);
    unit->unswizzled = NULL;
}

bool vulkan_bind_texture_unit(vulkan_texture_unit *unit, pipe_view *view, pipe_sampler *sampler)
{
    if (unit->view == view && unit->sampler == sampler)
        return false;
    vulkan_texture_unit old = *unit;
    *unit = (vulkan_texture_unit){.view = pipe_object_acquire(view), .sampler = pipe_object_acquire(sampler)};
    settle_key(unit);
    pipe_object_release(old.view);
    pipe_object_release(old.sampler);
    pipe_object_release(old.unswizzled);
    return memcmp(&old.key, &unit->key, sizeof(old.key)) != 0;
}

bool vulkan_describe_texture_unit(vulkan_context *ctx, vulkan_texture_unit *unit, vk_binding binding,
                                  VkDescriptorImageInfo *info)
{
    bool has_sampler = binding.kind == VK_BINDING_TEXTURE;
    pipe_view *view = has_sampler ? view_to_sample(unit, binding.compares) : unswizzled_view(unit);
    if (!view)
        return false;
    vulkan_use_view(&ctx->recorder, view, VULKAN_READ);
    info->imageView = view->sampled;
    info->imageLayout = VULKAN_IMAGE_LAYOUT;
    if (!has_sampler)
        return true;
    vulkan_keep(&ctx->recorder, &unit->sampler->object);
    info->sampler = device_sampler(unit, binding.compares);
    return info->sampler != VK_NULL_HANDLE;
}
