/*
 * Eka's pixel formats as Vulkan's. An image whose format the device lacks is stored in a wider one, and converted when
 * it is mapped: alpha and luminance-alpha as RGBA, 24-bit depth as floats, stencil beside depth. Padding is stored as
 * alpha. Channels that are added in these ways hold anything, so views do not show them, and blending must not use
 * them.
 */
#pragma once

#include "drivers/vulkan/functions.h"
#include "pipe/screen.h"

typedef struct vulkan_screen vulkan_screen;

typedef struct vulkan_format {
    /* What an image holds, under both names. FORMAT_NONE if the device has no such images. */
    pixel_format stored;
    VkFormat format;
    VkFormatFeatureFlags image_features;
    VkImageAspectFlags aspects;
    /* With the same bits, for vertices and texel buffers. Alpha alone, or after red, is the next channel. */
    VkFormat buffer_format;
    VkFormatFeatureFlags buffer_features;
} vulkan_format;

void vulkan_init_formats(vulkan_screen *screen);

/* Whether EKA_GPU_WITHOUT takes this name, as that of a format. */
bool vulkan_can_hide_format(const char *name);

bool vulkan_supports_format(pipe_screen *screen, pixel_format format, uint32_t usage, unsigned samples);

/* All that images of this format are made for. */
VkImageUsageFlags vulkan_image_usage(VkFormatFeatureFlags features, uint32_t usage);

/* Whether shaders may see it, and so in any format of its block size. Else it is seen only as linear or as sRGB. */
static inline bool vulkan_may_be_reinterpreted(const pipe_resource_desc *desc)
{
    return desc->usage & (PIPE_USAGE_SAMPLED | PIPE_USAGE_IMAGE);
}

/* How an image of this format is seen in the other colour encoding. That is its own format, if it cannot be. */
const vulkan_format *vulkan_twin_format(const vulkan_screen *screen, pixel_format format);

/* How a texture is seen in a format of the same block size. */
const vulkan_format *vulkan_view_format(const pipe_resource *texture, pixel_format format);

static inline VkFormat vulkan_surface_format(const pipe_surface *surface)
{
    return vulkan_view_format(surface->texture, surface->format)->format;
}

/* Whether a colour format's alpha reads as one, whatever is stored. */
static inline bool vulkan_format_lacks_alpha(pixel_format format)
{
    return format_describe(format)->swizzle[3] == SWIZZLE_ONE;
}
