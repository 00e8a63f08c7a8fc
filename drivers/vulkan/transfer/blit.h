/* Scaling, converting and resolving. Each returns false when out of memory. */
#pragma once

#include "drivers/vulkan/transfer/region.h"

/* Every device can draw to it, and it holds any colour of a format that some cannot. */
#define BLIT_DETOUR_FORMAT FORMAT_R32G32B32A32_FLOAT

bool vulkan_blit(pipe_context *pipe, const pipe_blit *blit);
bool vulkan_read_pixels(pipe_context *pipe, const pipe_surface *surface, const pipe_rect *rect,
                        const pixel_rows *destination);
bool vulkan_generate_mipmaps(pipe_context *pipe, const pipe_surface *base, unsigned last_level);

/* Whether the device can draw colours to a surface. */
bool vulkan_can_draw_to(const pipe_surface *surface);

/*
 * Draws a blit whose scissor is just the pixels to write. The surfaces differ, and the device can draw to the
 * destination. A source of several samples is not filtered. One of a 3D texture is read in the middle of its slices,
 * so a filter averages two.
 */
bool vulkan_draw_blit(pipe_context *pipe, const pipe_blit *blit);
