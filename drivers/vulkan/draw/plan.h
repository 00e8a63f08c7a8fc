/* One draw on its way from the pipe's call to the device's commands. */
#pragma once

#include "drivers/vulkan/draw/runs.h"

typedef struct vulkan_draw_plan {
    const pipe_draw *given;
    /* Or NULL. */
    const pipe_indirect *indirect;
    /* Of a polygon that follows a restart. */
    uint32_t first_polygon;
    /* As the device takes it. */
    pipe_draw draw;
    vulkan_vertex_fetch fetch;
    /* Points, lines or triangles. */
    primitive_mode rasterized;
    vulkan_run run;
} vulkan_draw_plan;
