/* OES_draw_texture. */
#pragma once

#include "gl/context.h"

void gl_draw_texture(gl_context *ctx, float x, float y, float z, float width, float height);
