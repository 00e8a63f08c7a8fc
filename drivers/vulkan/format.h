/*
 * Eka's pixel formats as Vulkan's. A format is offered only where the device has one with the same bits; the state
 * tracker finds another for the rest. Padding is stored as alpha, which holds anything: views read it as one, and
 * blending must do so too.
 */
#pragma once

#include "drivers/vulkan/functions.h"
#include "pipe/screen.h"

typedef struct vulkan_screen vulkan_screen;

typedef struct vulkan_format {
    /* VK_FORMAT_UNDEFINED if the device has none. */
    VkFormat format;
    VkFormatFeatureFlags image_features;
    VkFormatFeatureFlags buffer_features;
    VkImageAspectFlags aspects;
} vulkan_format;

void vulkan_init_formats(vulkan_screen *screen);

bool vulkan_supports_format(pipe_screen *screen, pixel_format format, uint32_t usage, unsigned samples);

/* Whether a colour format's alpha reads as one, whatever is stored. */
static inline bool vulkan_format_lacks_alpha(pixel_format format)
{
    return format_describe(format)->swizzle[3] == SWIZZLE_ONE;
}
