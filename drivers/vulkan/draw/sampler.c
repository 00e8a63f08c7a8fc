#include "drivers/vulkan/draw/sampler.h"

#include <stdlib.h>

#include "drivers/vulkan/draw/shared.h"

/* A level of detail up to this reads the first level, and still tells minifying from magnifying. */
#define FIRST_LEVEL_LOD 0.25f

/* What the view decides. It is compared as bytes. */
typedef struct sampler_key {
    VkBorderColor border_name;
    /* These four are zeros where the device has no need of them. */
    color_value border;
    VkFormat format;
    VkComponentMapping components;
    bool is_srgb;
    bool compares;
} sampler_key;

typedef struct sampler_variant {
    struct sampler_variant *next;
    sampler_key key;
    VkSampler handle;
} sampler_variant;

static bool has_custom_border(const sampler_key *key)
{
    return key->border_name == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT || key->border_name == VK_BORDER_COLOR_INT_CUSTOM_EXT;
}

static void uncount_sampler(vulkan_screen *screen, const sampler_key *key)
{
    screen->draw_shared->samplers--;
    screen->draw_shared->custom_borders -= has_custom_border(key);
}

/* False if the device has no room for it. */
static bool count_sampler(vulkan_screen *screen, const sampler_key *key)
{
    bool fits = ++screen->draw_shared->samplers <= screen->properties.core.limits.maxSamplerAllocationCount;
    if (has_custom_border(key))
        fits &= ++screen->draw_shared->custom_borders <= screen->properties.custom_border.maxCustomBorderColorSamplers;
    if (!fits)
        uncount_sampler(screen, key);
    return fits;
}

static void destroy_sampler(void *object)
{
    pipe_sampler *sampler = object;
    for (sampler_variant *variant = sampler->variants, *next; variant; variant = next) {
        next = variant->next;
        sampler->screen->vk.DestroySampler(sampler->screen->device, variant->handle, NULL);
        uncount_sampler(sampler->screen, &variant->key);
        free(variant);
    }
    free(sampler);
}

pipe_sampler *vulkan_sampler_create(pipe_screen *screen, const pipe_sampler_desc *desc)
{
    pipe_sampler *sampler = calloc(1, sizeof(*sampler));
    if (!sampler)
        return NULL;
    vulkan_object_init(&sampler->object, destroy_sampler);
    sampler->screen = vulkan_screen_of(screen);
    sampler->desc = *desc;
    return sampler;
}

static VkSamplerAddressMode address_mode(const pipe_sampler *sampler, unsigned axis)
{
    switch (vk_native_wrap(&sampler->desc, axis)) {
    case PIPE_WRAP_REPEAT:
        return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case PIPE_WRAP_MIRRORED_REPEAT:
        return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
    case PIPE_WRAP_CLAMP_TO_BORDER:
        return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    case PIPE_WRAP_MIRROR_CLAMP_TO_EDGE:
        return VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE;
    default:
        return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    }
}

/* Whether the border equals the colour in each channel that the view shows. */
static bool border_looks_like(const pipe_view *view, const color_value *border, const color_value *color)
{
    const VkComponentMapping *components = &view->components;
    const VkComponentSwizzle shown[] = {components->r, components->g, components->b, components->a};
    for (size_t i = 0; i < ARRAY_SIZE(shown); i++) {
        unsigned channel = shown[i] - VK_COMPONENT_SWIZZLE_R;
        if (channel < ARRAY_SIZE(border->u) && border->u[channel] != color->u[channel])
            return false;
    }
    return true;
}

static VkBorderColor name_border(const pipe_view *view, const color_value *border)
{
    bool is_integer = vk_texel_type_of_view(&view->desc) != TYPE_FLOAT;
    uint32_t one = is_integer ? 1 : float_to_bits(1);
    if (border_looks_like(view, border, &(color_value){0}))
        return is_integer ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
    if (border_looks_like(view, border, &(color_value){.u = {one, one, one, one}}))
        return is_integer ? VK_BORDER_COLOR_INT_OPAQUE_WHITE : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    if (border_looks_like(view, border, &(color_value){.u = {0, 0, 0, one}}))
        return is_integer ? VK_BORDER_COLOR_INT_OPAQUE_BLACK : VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK;
    return is_integer ? VK_BORDER_COLOR_INT_CUSTOM_EXT : VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
}

static bool is_swizzled(const pipe_view *view)
{
    const VkComponentMapping plain = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_B,
                                      VK_COMPONENT_SWIZZLE_A};
    return memcmp(&view->components, &plain, sizeof(plain)) != 0;
}

/* False if the device has no such border, or leaves it undefined under the view's swizzle (Vulkan 1.3, 16.3.6). */
static bool describe_border(const pipe_sampler *sampler, const pipe_view *view, sampler_key *key)
{
    const vulkan_features *features = &sampler->screen->features;
    const format_info *info = format_describe(view->desc.format);
    color_value border = vk_border_texel(&view->desc, &sampler->desc);
    key->border_name = name_border(view, &border);
    if (has_custom_border(key)) {
        if (!features->custom_border.customBorderColors)
            return false;
        key->border = border;
        /* Formats of 16 bits in blue-first order are never taken without their name. */
        if (!features->custom_border.customBorderColorWithoutFormat ||
            (info->block_bytes == 2 && info->channel_count > 2))
            key->format = vulkan_view_format(view->resource, view->desc.format)->format;
    }

    bool is_opaque_black =
        key->border_name == VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK || key->border_name == VK_BORDER_COLOR_INT_OPAQUE_BLACK;
    if (!is_swizzled(view) || (!has_custom_border(key) && !is_opaque_black))
        return true;
    if (!features->border_swizzle.borderColorSwizzleFromImage) {
        key->components = view->components;
        key->is_srgb = info->is_srgb;
    }
    return features->border_swizzle.borderColorSwizzle;
}

static bool device_can_filter(const pipe_sampler *sampler, const pipe_view *view, bool compares)
{
    const pipe_sampler_desc *desc = &sampler->desc;
    bool mixes_texels = vk_mixes_texels(desc);
    if (vk_is_cube(&view->desc) && mixes_texels && !desc->seamless_cube &&
        !sampler->screen->features.non_seamless_cube.nonSeamlessCubeMap)
        return false;
    if (compares)
        return desc->reduction == PIPE_REDUCE_AVERAGE;

    VkFormatFeatureFlags has = vulkan_view_format(view->resource, view->desc.format)->image_features;
    if (desc->reduction != PIPE_REDUCE_AVERAGE && !(has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT))
        return false;
    if (!mixes_texels && desc->mip_filter != PIPE_FILTER_LINEAR)
        return true;
    return has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT && !view->desc.reads_stencil;
}

static VkSamplerCreateInfo describe_sampler(const pipe_sampler *sampler, const sampler_key *key)
{
    const pipe_sampler_desc *desc = &sampler->desc;
    const vulkan_features *features = &sampler->screen->features;
    const VkPhysicalDeviceLimits *limits = &sampler->screen->properties.core.limits;
    bool minifies_linearly = desc->min_filter == PIPE_FILTER_LINEAR;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc->mag_filter == PIPE_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = minifies_linearly ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode =
            desc->mip_filter == PIPE_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_mode(sampler, 0),
        .addressModeV = address_mode(sampler, 1),
        .addressModeW = address_mode(sampler, 2),
        .mipLodBias = CLAMP(desc->lod_bias, -limits->maxSamplerLodBias, limits->maxSamplerLodBias),
        .anisotropyEnable = desc->max_anisotropy > 1 && minifies_linearly,
        .maxAnisotropy = CLAMP((float)desc->max_anisotropy, 1, limits->maxSamplerAnisotropy),
        .compareEnable = key->compares,
        /* Vulkan numbers comparisons as the pipe does. */
        .compareOp = (VkCompareOp)desc->compare,
        .minLod = MIN(desc->min_lod, desc->max_lod),
        .maxLod = desc->max_lod,
        .borderColor = key->border_name,
    };
    if (desc->mip_filter == PIPE_FILTER_NONE) {
        info.minLod = CLAMP(info.minLod, 0, FIRST_LEVEL_LOD);
        info.maxLod = CLAMP(info.maxLod, 0, FIRST_LEVEL_LOD);
    }
    if (!desc->seamless_cube && features->non_seamless_cube.nonSeamlessCubeMap)
        info.flags = VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT;
    return info;
}

static bool create_handle(const pipe_sampler *sampler, const sampler_key *key, VkSampler *handle)
{
    vulkan_screen *screen = sampler->screen;
    VkSamplerCreateInfo info = describe_sampler(sampler, key);
    VkSamplerReductionModeCreateInfo reduction = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
        .reductionMode = (VkSamplerReductionMode)sampler->desc.reduction,
    };
    VkSamplerCustomBorderColorCreateInfoEXT custom = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT, .format = key->format};
    VkSamplerBorderColorComponentMappingCreateInfoEXT mapping = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT,
        .components = key->components,
        .srgb = key->is_srgb,
    };

    if (sampler->desc.reduction != PIPE_REDUCE_AVERAGE)
        VULKAN_CHAIN(info, reduction);
    if (has_custom_border(key)) {
        memcpy(&custom.customBorderColor, &key->border, sizeof(key->border));
        VULKAN_CHAIN(info, custom);
    }
    if (key->components.r || key->components.g || key->components.b || key->components.a)
        VULKAN_CHAIN(info, mapping);

    if (!count_sampler(screen, key))
        return false;
    if (vulkan_check(screen, screen->vk.CreateSampler(screen->device, &info, NULL, handle)))
        return true;
    uncount_sampler(screen, key);
    return false;
}

VkSampler vulkan_sampler_for_view(pipe_sampler *sampler, const pipe_view *view, bool compares)
{
    sampler_key key;
    memset(&key, 0, sizeof(key));
    key.compares = compares;
    if (!device_can_filter(sampler, view, compares))
        return VK_NULL_HANDLE;
    if (vk_reaches_border(&view->desc, &sampler->desc) && !describe_border(sampler, view, &key))
        return VK_NULL_HANDLE;

    sampler_variant *first = atomic_load(&sampler->variants);
    for (const sampler_variant *variant = first; variant; variant = variant->next) {
        if (memcmp(&variant->key, &key, sizeof(key)) == 0)
            return variant->handle;
    }

    sampler_variant *variant = malloc(sizeof(*variant));
    if (!variant || !create_handle(sampler, &key, &variant->handle)) {
        free(variant);
        return VK_NULL_HANDLE;
    }
    variant->key = key;
    /* Two threads may each add the same variant, which does no harm. */
    do
        variant->next = first;
    while (!atomic_compare_exchange_weak(&sampler->variants, &first, variant));
    return variant->handle;
}
