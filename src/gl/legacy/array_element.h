/* Reads vertex arrays on the CPU: for glArrayElement, and for the draws that a display list keeps (GL 2.1, 5.4). */
#pragma once

#include "gl/types.h"

/* These record the vertices of several draws in the open list, and do not draw them. `base_vertices` may be NULL. */
void gl_list_add_arrays(gl_context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draw_count);
void gl_list_add_elements(gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices,
                          GLsizei draw_count, const GLint *base_vertices);
