/* State objects that are just their descriptions, for a driver that translates them at a draw, beside other state. */
#pragma once

#include "pipe/object.h"
#include "pipe/screen.h"

struct pipe_blend {
    pipe_object object;
    pipe_blend_desc desc;
};

struct pipe_depth_stencil {
    pipe_object object;
    pipe_depth_stencil_desc desc;
};

struct pipe_rasterizer {
    pipe_object object;
    pipe_rasterizer_desc desc;
};

struct pipe_vertex_layout {
    pipe_object object;
    /* By attribute_slot. One that is absent has FORMAT_NONE. */
    pipe_vertex_element elements[ATTRIBUTE_SLOT_COUNT];
};

/*
 * Fills in the screen's functions that create these, and those that destroy any state object. The driver creates its
 * samplers, views and shaders itself, and starts each with a pipe_object.
 */
void pipe_init_state_functions(pipe_screen *screen);
