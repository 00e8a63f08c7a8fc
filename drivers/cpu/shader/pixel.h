/* Builds the conversion between a pixel's 32-bit words and its four channels, for any plain format. */
#pragma once

#include "drivers/cpu/shader/emit.h"

/* Four doubles. */
#define ELEMENT_MAX_WORDS 8

/* Bits above a short pixel may hold anything. Depth and stencil come as the first two channels. */
void emit_unpack_pixel(nir_builder *b, pixel_format format, nir_value *const *words, nir_value *channels[4]);
void emit_pack_pixel(nir_builder *b, pixel_format format, nir_value *const channels[4], nir_value **words);

/* One byte of a word as a float from 0 to 1. Packing knows this form, and undoes it for free. */
nir_value *emit_unorm8_to_float(nir_builder *b, nir_value *word, unsigned byte);

/* Clamps and rounds, to at most 24 bits. */
nir_value *emit_float_to_unorm(nir_builder *b, nir_value *value, unsigned bits);

/* Picks from four channels, zero and one. */
void emit_swizzle(nir_builder *b, const uint8_t swizzle[4], bool is_integer, nir_value *const from[4],
                  nir_value *to[4]);

/* Whether every channel is a linear 8-bit UNORM, or padding: such pixels filter and blend as integers. */
bool is_unorm8_format(pixel_format format);

/* The bits of a pixel that hold the colour components of `mask`. */
void pixel_bits_of_components(pixel_format format, unsigned mask, uint32_t bits[PIXEL_MAX_WORDS]);
