/* Scaling, converting and resolving. Each returns false when out of memory. */
#pragma once

#include "drivers/vulkan/transfer/region.h"

/* Holds any colour of a format that no device can draw to. */
#define BLIT_DETOUR_FORMAT FORMAT_R16G16B16A16_FLOAT

bool vulkan_blit(pipe_context *pipe, const pipe_blit *blit);
bool vulkan_read_pixels(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                        const pixel_rows *destination);
bool vulkan_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level);

/*
 * Draws a blit whose scissor is just the pixels to write. The surfaces differ, and the device can draw to the
 * destination. A source of several samples is not filtered.
 */
bool vulkan_draw_blit(pipe_context *pipe, const pipe_blit *blit);
