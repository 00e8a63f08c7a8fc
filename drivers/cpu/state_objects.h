/* The immutable objects of the pipe interface. Most are just their descriptions. */
#pragma once

#include "drivers/cpu/resource.h"
#include "drivers/cpu/shader/abi.h"
#include "drivers/cpu/shader/keys.h"
#include "drivers/cpu/view.h"

struct pipe_blend {
    cpu_object object;
    pipe_blend_desc desc;
};

struct pipe_depth_stencil {
    cpu_object object;
    pipe_depth_stencil_desc desc;
};

struct pipe_rasterizer {
    cpu_object object;
    pipe_rasterizer_desc desc;
};

struct pipe_sampler {
    cpu_object object;
    pipe_sampler_desc desc;
};

struct pipe_vertex_layout {
    cpu_object object;
    /* By attribute_slot. One without an element has FORMAT_NONE. */
    pipe_vertex_element elements[ATTRIBUTE_SLOT_COUNT];
};

/* Fills in the screen's functions that create and destroy these, and shaders. */
void cpu_init_state_functions(pipe_screen *screen);
