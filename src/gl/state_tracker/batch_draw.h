/* Draws the vertex batches of gl/legacy. Callers hold Eka's floating-point mode, and have made the GL checks. */
#pragma once

#include "gl/legacy/vertex_batch.h"
#include "gl/types.h"

/* A batch in a buffer of its own, which any context of the screen may draw. It never changes. */
typedef struct st_mesh st_mesh;

/* Afterwards the batch is only fit to be cleared. */
void st_draw_batch(gl_context *ctx, gl_vertex_batch *batch);

/* Returns NULL when out of memory. */
st_mesh *st_create_mesh(gl_context *ctx, const gl_vertex_batch *batch);
void st_destroy_mesh(st_mesh *mesh);
void st_draw_mesh(gl_context *ctx, const st_mesh *mesh);

/* Whether the program in use can tell how vertices are grouped into draws. */
bool st_shaders_count_input(const gl_context *ctx);
