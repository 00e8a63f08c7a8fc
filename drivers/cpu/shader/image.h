/* Builds the loads, stores, atomics and queries of images. An image is a texture slot without a sampler. */
#pragma once

#include "drivers/cpu/shader/emit.h"

/*
 * Replaces an image instruction. Image unit n has `keys[first_slot + n]`, and the kernel_texture of that index.
 * Only lanes in which `may_write` holds change the image.
 */
void emit_image_op(nir_builder *b, nir_instr *instr, const sampler_key *keys, unsigned first_slot,
                   nir_value *may_write);
