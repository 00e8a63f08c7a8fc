/* IEEE 754 half-precision floats. These work on bits alone, so the floating-point mode does not affect them. */
#pragma once

#include <stdint.h>

#define HALF_MAX 65504.0f

/* Rounds to nearest even, keeps denormals, and overflows to infinity. A NaN stays one, and becomes quiet. */
uint16_t float_to_half(float value);
float half_to_float(uint16_t half);
