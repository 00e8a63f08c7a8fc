/* Fixed-function state of rasterisation and fragments: points, stipple, fog, the alpha test and colour clamping. */
#pragma once

#include "gl/context.h"
#include "gl/state/lookup.h"

typedef struct gl_arguments gl_arguments;

void gl_set_fog(gl_context *ctx, GLenum name, gl_arguments arguments);
void gl_set_point_parameter(gl_context *ctx, GLenum name, gl_arguments arguments);
void gl_read_polygon_stipple(gl_context *ctx, int64_t capacity, GLubyte *pattern);

/* What GL_TRUE, GL_FALSE or GL_FIXED_ONLY means for the draw framebuffer. */
bool gl_clamps_color(gl_context *ctx, GLenum setting);

static inline bool gl_clamps_fragment_color(gl_context *ctx)
{
    return gl_clamps_color(ctx, ctx->legacy.clamp_fragment_color);
}

/* Colours that apply to fragments are stored as given. Shaders and queries see them clamped if fragments are. */
void gl_read_fragment_color(gl_context *ctx, const float *stored, unsigned count, float *color);
void gl_query_fragment_color(gl_context *ctx, const float *stored, unsigned count, gl_value *value);
