/* The products that EKA_cooperative_matrix promises. include/eka/glext.h declares the query. */
#pragma once

#include <eka/glext.h>

#include "gl/state/lookup.h"

uint32_t gl_matrix_shape_count(void);
void gl_get_matrix_shape(uint32_t index, gl_value *value);
