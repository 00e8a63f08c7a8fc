#include "drivers/vulkan/draw/sampler.h"

#include <stdlib.h>

/* A level of detail up to this reads the first level, and still tells minifying from magnifying. */
#define FIRST_LEVEL_LOD 0.25f

/* What the view decides. It is compared as bytes. */
typedef struct sampler_key {
    /* These five are zeros for a sampler that never reaches its border. */
    color_value border;
    VkFormat format;
    VkComponentMapping components;
    bool has_border;
    bool is_integer;
    bool compares;
    bool can_filter;
} sampler_key;

typedef struct sampler_variant {
    struct sampler_variant *next;
    sampler_key key;
    VkSampler handle;
} sampler_variant;

static void destroy_sampler(void *object)
{
    pipe_sampler *sampler = object;
    for (sampler_variant *variant = sampler->variants, *next; variant; variant = next) {
        next = variant->next;
        sampler->screen->vk.DestroySampler(sampler->screen->device, variant->handle, NULL);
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

/* Devices need not clamp a border to the format's range, so it takes the way of a texel. */
static color_value convert_border(const pipe_view_desc *view, const color_value *border)
{
    color_value texel = {0};
    color_value result = {0};
    if (view->reads_stencil) {
        result.u[0] = (uint8_t)border->u[0];
    } else if (format_describe(view->format)->has_depth) {
        format_pack_depth(view->format, &texel, border->f, 1);
        format_unpack_depth(view->format, result.f, &texel, 1);
        result.f[1] = result.f[2] = result.f[3] = result.f[0];
    } else {
        format_pack_colors(view->format, &texel, border, 1);
        format_unpack_colors(view->format, &result, &texel, 1);
    }
    return result;
}

static void make_key(const pipe_sampler *sampler, const pipe_view *view, bool compares, sampler_key *key)
{
    const vulkan_format *format = vulkan_view_format(view->resource, view->desc.format);
    memset(key, 0, sizeof(*key));
    key->compares = compares;
    key->can_filter = compares || (format->image_features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT &&
                                   !view->desc.reads_stencil);
    for (unsigned axis = 0; axis < 3; axis++)
        key->has_border |= address_mode(sampler, axis) == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    if (!key->has_border)
        return;

    const vulkan_features *features = &sampler->screen->features;
    key->border = convert_border(&view->desc, &sampler->desc.border);
    key->is_integer = view->desc.reads_stencil || format_describe(view->desc.format)->is_integer;
    if (!features->custom_border.customBorderColorWithoutFormat)
        key->format = format->format;
    if (features->border_swizzle.borderColorSwizzle && !features->border_swizzle.borderColorSwizzleFromImage)
        key->components = view->components;
}

/* The nearest of the three colours that every device has. Each integer one follows its float one. */
static VkBorderColor standard_border(const sampler_key *key, bool *is_exact)
{
    static const float colors[3][4] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}};
    static const VkBorderColor names[3] = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                           VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
    unsigned nearest = 0;
    float least_error = 0;
    for (unsigned i = 0; i < ARRAY_SIZE(colors); i++) {
        float error = 0;
        for (unsigned c = 0; c < 4; c++) {
            float difference = (key->is_integer ? (float)key->border.i[c] : key->border.f[c]) - colors[i][c];
            error += difference * difference;
        }
        if (i == 0 || error < least_error) {
            nearest = i;
            least_error = error;
        }
    }
    *is_exact = least_error == 0;
    return names[nearest] + key->is_integer;
}

static VkSamplerCreateInfo describe_sampler(const pipe_sampler *sampler, const sampler_key *key)
{
    const pipe_sampler_desc *desc = &sampler->desc;
    const vulkan_features *features = &sampler->screen->features;
    const VkPhysicalDeviceLimits *limits = &sampler->screen->properties.core.limits;
    bool minifies_linearly = key->can_filter && desc->min_filter == PIPE_FILTER_LINEAR;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = key->can_filter && desc->mag_filter == PIPE_FILTER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = minifies_linearly ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = key->can_filter && desc->mip_filter == PIPE_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                                : VK_SAMPLER_MIPMAP_MODE_NEAREST,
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
        .components = key->components};

    if (sampler->desc.reduction != PIPE_REDUCE_AVERAGE && !key->compares && screen->features.v12.samplerFilterMinmax)
        VULKAN_CHAIN(info, reduction);
    bool is_standard;
    info.borderColor = standard_border(key, &is_standard);
    if (!is_standard && screen->features.custom_border.customBorderColors) {
        info.borderColor = key->is_integer ? VK_BORDER_COLOR_INT_CUSTOM_EXT : VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
        memcpy(&custom.customBorderColor, &key->border, sizeof(key->border));
        VULKAN_CHAIN(info, custom);
    }
    if (key->components.r || key->components.g || key->components.b || key->components.a)
        VULKAN_CHAIN(info, mapping);
    return vulkan_check(screen, screen->vk.CreateSampler(screen->device, &info, NULL, handle));
}

VkSampler vulkan_sampler_for_view(pipe_sampler *sampler, const pipe_view *view, bool compares)
{
    sampler_key key;
    make_key(sampler, view, compares, &key);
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
