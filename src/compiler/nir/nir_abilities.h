/* Fits a linked shader to what a device can compute, and checks that it fits. */
#pragma once

#include "compiler/nir/nir.h"

/* Without native integers, an integer is right while its size is below 2 to this power. */
#define NIR_INT_AS_FLOAT_BITS 23

typedef struct nir_abilities {
    bool native_integers;
    bool fp16;
    bool int16;
    bool fp16_derivatives;
    bool constant_buffers_16bit;
} nir_abilities;

/* Computes mediump and lowp operations in 16 bits, as far as the abilities go. */
bool nir_lower_precision(nir_shader *shader, const nir_abilities *abilities);

/*
 * Turns integers and booleans into floats, in a shader that was optimised with `lacks_integers` set and has no
 * variables left. Its constant buffers must hold them as floats too. An operation on bits fails the guard.
 */
bool nir_lower_int_to_float(nir_shader *shader);

/* Whichever of those two the abilities call for. It goes just before nir_fuse_multiply_add(). */
bool nir_lower_to_abilities(nir_shader *shader, const nir_abilities *abilities);

/* Returns NULL, or the first instruction that a device with these abilities cannot run. It needs no guard. */
const nir_instr *nir_find_beyond_abilities(const nir_shader *shader, const nir_abilities *abilities);

/* Whether the source picks an element or a vertex. Even a device without integers has a register for that. */
bool nir_source_is_address(const nir_instr *instr, uint32_t source);
