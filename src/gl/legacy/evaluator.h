/* Evaluators (GL 2.1, 5.1). They run on the CPU, and make immediate-mode vertices. `dimensions` is 1 or 2. */
#pragma once

#include "gl/context.h"

/* One direction of a map, as glMap1 and glMap2 take it. */
typedef struct gl_map_axis {
    double first;
    double last;
    GLint stride;
    GLint order;
} gl_map_axis;

/* One allocation, from malloc. */
typedef struct gl_evaluator_map {
    /* In the second direction of a curve, the count is 1. */
    gl_evaluator_axis axes[2];
    /* The second direction varies fastest. Components that the target lacks are (0, 0, 0, 1). */
    float points[][4];
} gl_evaluator_map;

/* In the order of their enums. */
typedef enum gl_map_target {
    MAP_COLOR,
    MAP_INDEX,
    MAP_NORMAL,
    MAP_TEXTURE_COORD_1,
    MAP_TEXTURE_COORD_2,
    MAP_TEXTURE_COORD_3,
    MAP_TEXTURE_COORD_4,
    MAP_VERTEX_3,
    MAP_VERTEX_4,
} gl_map_target;

void gl_set_map(gl_context *ctx, unsigned dimensions, GLenum target, const gl_map_axis *axes, GLenum type,
                const void *points);
/* `capacity` is in bytes. */
void gl_get_map(gl_context *ctx, GLenum target, GLenum query, int64_t capacity, GLenum type, void *destination);
void gl_set_map_grid(gl_context *ctx, unsigned dimensions, const gl_evaluator_axis *axes);

/* The value of a map, and its derivative in each direction. */
void gl_evaluate_map(const gl_context *ctx, unsigned dimensions, gl_map_target target, const float coordinates[2],
                     float results[3][4]);

void gl_evaluate_coordinates(gl_context *ctx, unsigned dimensions, const float coordinates[2]);
void gl_evaluate_point(gl_context *ctx, unsigned dimensions, GLint i, GLint j);
void gl_evaluate_mesh(gl_context *ctx, unsigned dimensions, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2);

void gl_evaluators_free(gl_context *ctx);
