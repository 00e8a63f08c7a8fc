/* When a draw needs the shaders of polygon_shaders.h, and what it must tell them. */
#pragma once

#include "drivers/vulkan/draw/plan.h"

/* Whether anything but its pixels tells a polygon from the triangles that it is drawn as. */
bool vulkan_shows_polygons(const vulkan_context *ctx);

bool vulkan_restores_polygons(const vulkan_context *ctx, const vulkan_draw_plan *plan);
void vulkan_set_polygon_constants(const vulkan_context *ctx, const vulkan_draw_plan *plan,
                                  vk_push_constants *constants);
