/*
 * GL state as shaders read it. One table maps GLSL's built-in uniforms (GLSL 1.20, 7.5), and those that only generated
 * shaders use, whose names begin with "eka_", to their values and to the dirty bits that may change them.
 */
#pragma once

#include "gl/embed.h"

#define STATE_UNIFORM_MAX_WORDS 32

typedef struct gl_state_uniform {
    uint16_t row;
    uint16_t index;
} gl_state_uniform;

/* Takes a name such as "gl_LightSource[2].diffuse". Empty brackets stand for index 0. */
bool gl_state_uniform_find(const char *name, gl_state_uniform *uniform);

/* Its 32-bit words. Matrices go by column, without padding. */
unsigned gl_state_uniform_size(gl_state_uniform uniform);
uint64_t gl_state_uniform_dirty_bits(gl_state_uniform uniform);
/* Call it under Eka's floating-point mode. */
void gl_state_uniform_read(gl_context *ctx, gl_state_uniform uniform, float *words);
