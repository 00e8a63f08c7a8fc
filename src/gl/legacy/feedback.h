/*
 * What needs transformed vertices on the CPU: the raster position, selection and feedback (GL 2.1, 2.13, 5.2 and 5.3).
 * Callers hold Eka's floating-point mode.
 */
#pragma once

#include "gl/context.h"

/* The near, far and side planes of the view volume, then the clip distances. */
#define VIEW_VOLUME_PLANES 6
#define CLIPPING_PLANES (VIEW_VOLUME_PLANES + GL_LEGACY_CLIP_PLANES)

/* The outputs of the last vertex stage. It is all floats, which clipping interpolates alike. */
typedef struct gl_shaded_vertex {
    float position[4];
    float colors[PIPE_FACE_COUNT][4];
    float texcoord[4];
    float clip_distances[GL_LEGACY_CLIP_PLANES];
    float edge_flag;
} gl_shaded_vertex;

/* Which members of shaded vertices matter. */
typedef struct gl_shading {
    uint32_t clip_distances;
    bool has_back_colors;
    bool has_edge_flags;
} gl_shading;

/* feedback_clipping.c */

/* Clips and culls the primitives of one draw, and reports those that remain. */
void gl_feed_back_draw(gl_context *ctx, const gl_shading *shading, primitive_mode mode,
                       const gl_shaded_vertex *vertices, uint32_t count);
bool gl_point_is_visible(const gl_context *ctx, const gl_shading *shading, const gl_shaded_vertex *vertex);
/* x, y and z in the first viewport, then clip w. */
void gl_to_window(const gl_context *ctx, const float position[4], float window[4]);

/* feedback.c. These do what the render mode says. */

typedef struct gl_window_vertex {
    float window[4];
    const float *color;
    const float *texcoord;
} gl_window_vertex;

void gl_report_primitive(gl_context *ctx, GLenum token, const gl_window_vertex *vertices, unsigned count);
void gl_report_hit(gl_context *ctx, float depth);

/* For glBitmap, glDrawPixels and glCopyPixels at a valid raster position. Returns whether they are to draw. */
bool gl_report_pixels(gl_context *ctx, GLenum token);

/* raster_position.c */
void gl_set_raster_position(gl_context *ctx, const float position[4]);
void gl_set_window_position(gl_context *ctx, const float position[4]);
