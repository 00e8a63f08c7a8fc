/* Builds advanced blending as NIR, for drivers that blend in shaders. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "pipe/state.h"

/* For the ops from PIPE_BLEND_MULTIPLY on. */
void pipe_build_advanced_blend(nir_builder *b, pipe_blend_op op, nir_value *const source[4], nir_value *const target[4],
                               nir_value *blended[4]);
