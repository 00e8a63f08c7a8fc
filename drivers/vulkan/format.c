#include "drivers/vulkan/format.h"

#include "drivers/vulkan/hidden.h"
#include "drivers/vulkan/screen.h"

// clang-format off
#define SAME(name) [FORMAT_##name] = VK_FORMAT_##name
#define INTEGERS(ours, theirs, suffix) \
    [FORMAT_##ours##_UNORM] = VK_FORMAT_##theirs##_UNORM##suffix, \
    [FORMAT_##ours##_SNORM] = VK_FORMAT_##theirs##_SNORM##suffix, \
    [FORMAT_##ours##_UINT] = VK_FORMAT_##theirs##_UINT##suffix, \
    [FORMAT_##ours##_SINT] = VK_FORMAT_##theirs##_SINT##suffix
#define SCALED(ours, theirs, suffix) \
    [FORMAT_##ours##_USCALED] = VK_FORMAT_##theirs##_USCALED##suffix, \
    [FORMAT_##ours##_SSCALED] = VK_FORMAT_##theirs##_SSCALED##suffix
#define FLOATS(ours, theirs) [FORMAT_##ours##_FLOAT] = VK_FORMAT_##theirs##_SFLOAT
#define BYTES(name) INTEGERS(name, name, ), SCALED(name, name, ), SAME(name##_SRGB)
#define HALVES(name) INTEGERS(name, name, ), SCALED(name, name, ), FLOATS(name, name)
#define WORDS(ours, theirs) \
    [FORMAT_##ours##_UINT] = VK_FORMAT_##theirs##_UINT, [FORMAT_##ours##_SINT] = VK_FORMAT_##theirs##_SINT, \
    FLOATS(ours, theirs)

/* Formats of the same bits. Vulkan names a packed format from its highest bit, and Eka from its lowest. */
static const VkFormat equal_formats[FORMAT_COUNT] = {
    BYTES(R8), BYTES(R8G8), BYTES(R8G8B8), BYTES(R8G8B8A8),
    HALVES(R16), HALVES(R16G16), HALVES(R16G16B16), HALVES(R16G16B16A16),
    WORDS(R32, R32), WORDS(R32G32, R32G32), WORDS(R32G32B32, R32G32B32), WORDS(R32G32B32A32, R32G32B32A32),
    SAME(B8G8R8A8_UNORM), SAME(B8G8R8A8_SRGB),

    INTEGERS(R8G8B8X8, R8G8B8A8, ), [FORMAT_R8G8B8X8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
    [FORMAT_B8G8R8X8_UNORM] = VK_FORMAT_B8G8R8A8_UNORM, [FORMAT_B8G8R8X8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
    INTEGERS(R16G16B16X16, R16G16B16A16, ), FLOATS(R16G16B16X16, R16G16B16A16),
    WORDS(R32G32B32X32, R32G32B32A32),

    INTEGERS(A8, R8, ), INTEGERS(R8A8, R8G8, ),
    INTEGERS(A16, R16, ), INTEGERS(R16A16, R16G16, ), FLOATS(A16, R16), FLOATS(R16A16, R16G16),
    WORDS(A32, R32), WORDS(R32A32, R32G32),

    INTEGERS(R10G10B10A2, A2B10G10R10, _PACK32), SCALED(R10G10B10A2, A2B10G10R10, _PACK32),
    INTEGERS(B10G10R10A2, A2R10G10B10, _PACK32), SCALED(B10G10R10A2, A2R10G10B10, _PACK32),
    [FORMAT_R10G10B10X2_UNORM] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    [FORMAT_B10G10R10X2_UNORM] = VK_FORMAT_A2R10G10B10_UNORM_PACK32,
    [FORMAT_B5G6R5_UNORM] = VK_FORMAT_R5G6B5_UNORM_PACK16,
    [FORMAT_R11G11B10_FLOAT] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
    [FORMAT_R9G9B9E5_FLOAT] = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,

    [FORMAT_Z16_UNORM] = VK_FORMAT_D16_UNORM,
    [FORMAT_Z24X8_UNORM] = VK_FORMAT_X8_D24_UNORM_PACK32,
    [FORMAT_Z24_UNORM_S8_UINT] = VK_FORMAT_D24_UNORM_S8_UINT,
    [FORMAT_Z32_FLOAT] = VK_FORMAT_D32_SFLOAT,
    [FORMAT_Z32_FLOAT_S8X24_UINT] = VK_FORMAT_D32_SFLOAT_S8_UINT,
    SAME(S8_UINT),
};
// clang-format on

/* Those that some GPUs lack, and that have a substitute. */
static const char *const optional_names[FORMAT_COUNT] = {
    [FORMAT_Z24X8_UNORM] = "X8_D24_UNORM_PACK32",
    [FORMAT_Z24_UNORM_S8_UINT] = "D24_UNORM_S8_UINT",
    [FORMAT_S8_UINT] = "S8_UINT",
};

bool vulkan_can_hide_format(const char *name)
{
    for (pixel_format format = 0; format < FORMAT_COUNT; format++) {
        if (optional_names[format] && strcmp(optional_names[format], name) == 0)
            return true;
    }
    return false;
}

/* A format of one or two channels, the last of which is alpha. No image of Vulkan's blends so. */
static bool has_early_alpha(const format_info *info)
{
    return info->swizzle[3] <= SWIZZLE_W && info->channel_count <= 2;
}

/* Four channels like the first of a colour format, or FORMAT_NONE. */
static pixel_format with_four_channels(const format_info *info)
{
    unsigned bits = info->channels[0].bits;
    if (info->layout != FORMAT_LAYOUT_PLAIN || info->channel_count > 3 || !is_power_of_two(bits) || bits < 8)
        return FORMAT_NONE;
    pixel_format wide = format_find_array(info->channels[0].type, bits, 4);
    return info->is_srgb ? format_srgb(wide) : wide;
}

/* What else an image may be stored as. That in turn may have a substitute. */
static pixel_format substitute_for(pixel_format format)
{
    switch (format) {
    case FORMAT_S8_UINT:
        return FORMAT_Z24_UNORM_S8_UINT;
    case FORMAT_Z24_UNORM_S8_UINT:
        return FORMAT_Z32_FLOAT_S8X24_UINT;
    case FORMAT_Z24X8_UNORM:
        return FORMAT_Z32_FLOAT;
    default:
        break;
    }
    const format_info *info = format_describe(format);
    if (info->has_depth)
        return FORMAT_NONE;
    bool is_normalized = info->channels[0].type == CHANNEL_UNORM || info->channels[0].type == CHANNEL_SNORM;
    if (info->channel_count == 4 && is_normalized && info->channels[0].bits == 16)
        return FORMAT_R32G32B32A32_FLOAT;
    return with_four_channels(info);
}

static VkImageAspectFlags aspects_of(const format_info *info)
{
    if (!info->has_depth && !info->has_stencil)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return (info->has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) | (info->has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

static VkFormatProperties query_format(const vulkan_screen *screen, pixel_format format)
{
    VkFormatProperties properties = {0};
    if (equal_formats[format] && !(optional_names[format] && vulkan_is_hidden(optional_names[format])))
        screen->vk.GetPhysicalDeviceFormatProperties(screen->physical_device, equal_formats[format], &properties);
    return properties;
}

static void choose_image_format(const vulkan_screen *screen, pixel_format format, vulkan_format *chosen)
{
    for (pixel_format stored = format; stored != FORMAT_NONE; stored = substitute_for(stored)) {
        const format_info *info = format_describe(stored);
        VkFormatFeatureFlags features = query_format(screen, stored).optimalTilingFeatures;
        VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
        if (info->has_depth || info->has_stencil)
            needed |= VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
        else if (info->is_srgb)
            needed |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
        if ((features & needed) == needed && !has_early_alpha(info)) {
            chosen->stored = stored;
            chosen->format = equal_formats[stored];
            chosen->image_features = features;
            chosen->aspects = aspects_of(info);
            return;
        }
    }
}

void vulkan_init_formats(vulkan_screen *screen)
{
    for (pixel_format format = FORMAT_NONE + 1; format < FORMAT_COUNT; format++) {
        screen->formats[format] = (vulkan_format){.buffer_format = equal_formats[format],
                                                  .buffer_features = query_format(screen, format).bufferFeatures};
        choose_image_format(screen, format, &screen->formats[format]);
    }
}

/* One of the two may have been widened and the other not. A view that no candidate suits is not reinterpreted. */
static const vulkan_format *reinterpret(const vulkan_screen *screen, const vulkan_format *own, pixel_format format)
{
    const pixel_format candidates[] = {format, with_four_channels(format_describe(format)), format_linear(format)};
    for (size_t i = 0; i < ARRAY_SIZE(candidates); i++) {
        const vulkan_format *candidate = &screen->formats[candidates[i]];
        if (candidate->format &&
            format_describe(candidate->stored)->block_bytes == format_describe(own->stored)->block_bytes)
            return candidate;
    }
    return own;
}

const vulkan_format *vulkan_twin_format(const vulkan_screen *screen, pixel_format format)
{
    pixel_format twin = format_describe(format)->srgb_twin;
    return twin ? reinterpret(screen, &screen->formats[format], twin) : &screen->formats[format];
}

const vulkan_format *vulkan_view_format(const pipe_resource *texture, pixel_format format)
{
    const vulkan_screen *screen = vulkan_screen_of(texture->screen);
    const vulkan_format *own = &screen->formats[texture->desc.format];
    if (own->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return own;
    const vulkan_format *seen = reinterpret(screen, own, format);
    bool is_allowed = vulkan_may_be_reinterpreted(&texture->desc) || seen->format == own->format ||
                      seen->format == vulkan_twin_format(screen, texture->desc.format)->format;
    return is_allowed ? seen : own;
}

VkImageUsageFlags vulkan_image_usage(VkFormatFeatureFlags features, uint32_t usage)
{
    /* Blits sample any image, and draw to any. */
    VkImageUsageFlags flags =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        flags |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        flags |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT && usage & PIPE_USAGE_IMAGE)
        flags |= VK_IMAGE_USAGE_STORAGE_BIT;
    return flags;
}

static bool has_sample_count(const vulkan_screen *screen, const vulkan_format *format, uint32_t usage, unsigned samples)
{
    if (usage & PIPE_USAGE_IMAGE && !screen->features.core.shaderStorageImageMultisample)
        return false;
    VkImageFormatProperties properties;
    VkResult result = screen->vk.GetPhysicalDeviceImageFormatProperties(
        screen->physical_device, format->format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
        vulkan_image_usage(format->image_features, usage), 0, &properties);
    return result == VK_SUCCESS && properties.sampleCounts & samples;
}

bool vulkan_supports_format(pipe_screen *base, pixel_format format, uint32_t usage, unsigned samples)
{
    const vulkan_screen *screen = vulkan_screen_of(base);
    const vulkan_format *held = &screen->formats[format];
    uint32_t supported = held->format ? PIPE_USAGE_SAMPLED : 0;
    if (held->image_features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        supported |= PIPE_USAGE_COLOR_TARGET;
    if (held->image_features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        supported |= PIPE_USAGE_DEPTH_STENCIL_TARGET;
    if (held->image_features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT && held->stored == format)
        supported |= PIPE_USAGE_IMAGE;
    if (held->buffer_features & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)
        supported |= PIPE_USAGE_VERTEX;

    if (usage & ~supported || !is_power_of_two(samples) || samples > base->caps.max_samples)
        return false;
    return samples == 1 || (held->format && has_sample_count(screen, held, usage, samples));
}
