/* The unsigned floats of FORMAT_R11G11B10_FLOAT and FORMAT_R9G9B9E5_FLOAT (GL 4.6, 2.3.4 and 8.5.2). */
#pragma once

#include <stdint.h>

/* `bits` is 10 or 11. Rounds towards zero, so nothing finite becomes infinite. */
uint32_t small_float_pack(float value, unsigned bits);
float small_float_unpack(uint32_t packed, unsigned bits);

uint32_t shared_exponent_pack(const float rgb[3]);
void shared_exponent_unpack(uint32_t packed, float rgb[3]);
