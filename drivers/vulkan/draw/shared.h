/* What the contexts of a screen share to draw with. Any thread may call. */
#pragma once

#include "drivers/vulkan/screen.h"

typedef struct vulkan_draw_shared {
    VkPipelineCache pipeline_cache;
    /* Of the cache's data on disk. */
    _Atomic size_t saved_size;
    /* Tells contexts when to look for programs that can no longer be used. */
    _Atomic uint64_t destroyed_shaders;
    /* The last that a buffer was given. */
    _Atomic uint64_t last_version;
    /* How many samplers the device has, and how many of them have a custom border. */
    _Atomic uint32_t samplers;
    _Atomic uint32_t custom_borders;
} vulkan_draw_shared;

/* Keeps what the device has compiled for the next run of this program. */
void vulkan_save_pipeline_cache(vulkan_screen *screen);
