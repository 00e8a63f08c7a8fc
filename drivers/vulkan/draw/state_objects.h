/* State that is translated only when a pipeline is made or a draw is recorded, since that takes other state too. */
#pragma once

#include "drivers/vulkan/screen.h"

struct pipe_blend {
    vulkan_object object;
    pipe_blend_desc desc;
};

struct pipe_depth_stencil {
    vulkan_object object;
    pipe_depth_stencil_desc desc;
};

struct pipe_rasterizer {
    vulkan_object object;
    pipe_rasterizer_desc desc;
};

struct pipe_vertex_layout {
    vulkan_object object;
    /* By attribute_slot. One that is absent has FORMAT_NONE. */
    pipe_vertex_element elements[ATTRIBUTE_SLOT_COUNT];
};

void vulkan_init_state_functions(pipe_screen *screen);
