/* What the compiler and the linker must know of a context: its language, its extensions, and its device's caps. */
#pragma once

#include "compiler/glsl/glsl.h"
#include "compiler/link/link.h"
#include "gl/types.h"

#define MAX_GEOMETRY_OUTPUT_VERTICES 256
#define MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS 1024
#define MIN_TEXEL_OFFSET (-8)
#define MAX_TEXEL_OFFSET 7
#define MAX_UNIFORM_LOCATIONS (1 << 17)

glsl_options gl_glsl_options(gl_context *ctx);
link_options gl_link_options(gl_context *ctx);

uint32_t gl_max_varying_components(const gl_context *ctx);
uint32_t gl_max_combined_uniform_blocks(const gl_context *ctx);
uint64_t gl_max_combined_uniform_components(const gl_context *ctx, shader_stage stage);
