/* 4x4 matrices, stored by column as GL has them. Results are equal on every machine. Outputs may alias inputs. */
#pragma once

#include "util/macros.h"

typedef struct gl_matrix {
    float m[16];
} gl_matrix;

extern const gl_matrix matrix_identity;

bool matrix_is_identity(const gl_matrix *matrix);
void matrix_multiply(gl_matrix *product, const gl_matrix *left, const gl_matrix *right);
void matrix_transpose(gl_matrix *transposed, const gl_matrix *matrix);
/* A singular matrix gives the identity. */
void matrix_invert(gl_matrix *inverse, const gl_matrix *matrix);
/* The upper left 3x3 part of the result is that of the inverse transpose, which is what transforms normals. */
void matrix_for_normals(gl_matrix *normal_matrix, const gl_matrix *matrix);

/* matrix * vector */
void matrix_transform_point(float result[4], const gl_matrix *matrix, const float point[4]);
/* vector * matrix */
void matrix_transform_plane(float result[4], const float plane[4], const gl_matrix *matrix);

/* These multiply on the right, as the calls of GL 2.1, 2.11.2 do. */
void matrix_translate(gl_matrix *matrix, float x, float y, float z);
void matrix_scale(gl_matrix *matrix, float x, float y, float z);
void matrix_rotate(gl_matrix *matrix, double degrees, double x, double y, double z);

typedef struct view_volume {
    double left;
    double right;
    double bottom;
    double top;
    double near;
    double far;
} view_volume;

gl_matrix matrix_frustum(const view_volume *volume);
gl_matrix matrix_ortho(const view_volume *volume);

/* Leaves a vector of zeros as it is. */
void vector_normalize(float vector[3]);

/* Exact at multiples of 90 degrees. The C library's results differ between machines. */
void sine_cosine_of_degrees(double degrees, double *sine, double *cosine);
