/*
 * Vulkan lets no shader sample an image that it draws to. So one that reads the framebuffer gets copies of the targets,
 * which are made before each draw. A copy is an array, whatever the target is a part of.
 */
#pragma once

#include "drivers/vulkan/context.h"

/* Brings `target_views` up to date for the context's `program`. This ends the render pass, if it reads any target. */
bool vulkan_copy_targets(vulkan_context *ctx);
