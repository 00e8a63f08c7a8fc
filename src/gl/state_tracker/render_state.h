/* Translates the plain state of gl/state, and binds it. Each returns false when out of memory. */
#pragma once

#include "gl/types.h"

bool st_update_blend(gl_context *ctx);
bool st_update_depth_stencil(gl_context *ctx);
bool st_update_rasterizer(gl_context *ctx);
bool st_update_viewports(gl_context *ctx);
bool st_update_dynamic_state(gl_context *ctx);
