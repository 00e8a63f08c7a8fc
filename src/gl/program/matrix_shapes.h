/* The products that EKA_cooperative_matrix promises. include/eka/glext.h declares the query. */
#pragma once

#include <eka/glext.h>

#include "gl/state/lookup.h"

/* The device's own come first. */
uint32_t gl_matrix_shape_count(const gl_context *ctx);
void gl_get_matrix_shape(const gl_context *ctx, uint32_t index, gl_value *value);
