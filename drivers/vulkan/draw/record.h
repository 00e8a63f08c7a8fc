/* Turns one run of a draw into commands. */
#pragma once

#include "drivers/vulkan/draw/plan.h"

/* The device takes the plan's indices and vertices as they are. False if the draw cannot run, or when out of memory. */
bool vulkan_record_run(vulkan_context *ctx, vulkan_draw_plan *plan);
