/* Draws the rectangles of glBitmap, glDrawPixels and glCopyPixels, through all of GL's fragment processing. */
#pragma once

#include "gl/types.h"
#include "pipe/screen.h"

/* Where the fragment shader finds the coordinates of a pixel in its image. */
#define VARYING_PIXEL_COORD (VARYING_SLOT_COUNT - 1)

/* What a fragment takes from an image. All else is the raster position's. */
typedef enum st_pixel_source {
    PIXEL_SOURCE_NONE,
    PIXEL_SOURCE_COLOR,
    PIXEL_SOURCE_DEPTH,
} st_pixel_source;

typedef struct st_pixel_state {
    /* While rectangles are drawn. */
    bool is_drawing;
    st_pixel_source source;
    pipe_shader *vertex_shader;
} st_pixel_state;

typedef struct st_pixel_rect {
    pipe_rect window;
    /* The image's normalised coordinates at x0, y0, x1 and y1. */
    float coordinates[4];
} st_pixel_rect;

/* `image` is a 2D texture, or NULL for PIXEL_SOURCE_NONE. It raises GL_OUT_OF_MEMORY if need be. */
void st_draw_pixel_rects(gl_context *ctx, st_pixel_source source, pipe_resource *image, const st_pixel_rect *rects,
                         size_t count);

/* The fragment stage's sampler that reads the image. */
unsigned st_pixel_sampler(const gl_context *ctx);

void st_free_pixel_state(gl_context *ctx);
