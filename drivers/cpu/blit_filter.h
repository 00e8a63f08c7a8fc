/* The arithmetic of blits, on spans of packed pixels. Formats whose channels are all bytes never become floats. */
#pragma once

#include "format/format.h"

#define BLIT_SPAN 64
#define BLIT_MAX_INPUTS 8
/* A weight that takes all of the second pixel. */
#define BLIT_WEIGHT_ONE 256

typedef struct blit_span {
    _Alignas(16) uint8_t bytes[BLIT_SPAN * sizeof(color_value)];
} blit_span;

/* Whether every channel is a linear, normalised, unsigned byte. */
bool blit_is_bytewise(pixel_format format);

/* The mean of 2, 4 or 8 spans of up to BLIT_SPAN pixels. */
void blit_average(pixel_format format, void *result, const uint8_t *const *inputs, unsigned input_count, size_t count);

/* Bilinear filtering, between the bottom left, bottom right, top left and top right spans. */
void blit_interpolate(pixel_format format, void *result, const blit_span corners[4], const uint16_t *x_weights,
                      unsigned y_weight, size_t count);

/* What blit_interpolate() gives half-way between pixels of four bytes, for any count of resulting pixels. */
void blit_halve_row(uint8_t *result, const uint8_t *lower, const uint8_t *upper, size_t count);
