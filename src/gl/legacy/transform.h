/* Matrix stacks and clip planes (GL 2.1, 2.11.2 and 2.12). */
#pragma once

#include "gl/context.h"
#include "gl/legacy/parameter.h"
#include "gl/state/lookup.h"

/* The stack that glMatrixMode chose. NULL comes with an error, and makes the functions below do nothing. */
gl_matrix_stack *gl_current_stack(gl_context *ctx);

void gl_matrix_push(gl_context *ctx, gl_matrix_stack *stack);
void gl_matrix_pop(gl_context *ctx, gl_matrix_stack *stack);
void gl_matrix_load(gl_context *ctx, gl_matrix_stack *stack, GLenum type, const void *values, bool transpose);
void gl_matrix_multiply(gl_context *ctx, gl_matrix_stack *stack, GLenum type, const void *values, bool transpose);
void gl_matrix_translate(gl_context *ctx, gl_matrix_stack *stack, double x, double y, double z);
void gl_matrix_scale(gl_context *ctx, gl_matrix_stack *stack, double x, double y, double z);
void gl_matrix_rotate(gl_context *ctx, gl_matrix_stack *stack, double degrees, double x, double y, double z);
void gl_matrix_frustum(gl_context *ctx, gl_matrix_stack *stack, view_volume volume);
void gl_matrix_ortho(gl_context *ctx, gl_matrix_stack *stack, view_volume volume);

void gl_matrix_query(const gl_matrix_stack *stack, bool transpose, gl_value *value);
void gl_matrix_query_bits(const gl_matrix_stack *stack, gl_value *value);

/* From the object coordinates of the present modelview matrix. */
void gl_plane_to_eye(const gl_context *ctx, float plane[4]);

void gl_set_clip_plane(gl_context *ctx, GLenum plane, GLenum type, const void *equation);
void gl_get_clip_plane(gl_context *ctx, GLenum plane, GLenum type, void *equation);

static inline const gl_matrix *gl_top_matrix(const gl_context *ctx, gl_matrix_name name)
{
    return &ctx->legacy.matrices[name].top;
}
