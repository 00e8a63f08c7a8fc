/* sRGB's transfer function, by tables, so that C code and shaders on every machine get the same bits. */
#pragma once

#include "util/macros.h"

/* Encoding cuts the floats from 2^-13, which still encodes as 0, up to 1 into buckets by their highest bits. */
#define SRGB_FIRST_BUCKET_BITS 0x39000000u
#define SRGB_BUCKET_SHIFT 16
#define SRGB_BUCKET_COUNT (((0x3f800000u - SRGB_FIRST_BUCKET_BITS) >> SRGB_BUCKET_SHIFT) + 1)

extern const float srgb_decode_table[256];
/* Above the shift, the code of a bucket's first float. Adding a float's low bits carries where the code steps up. */
extern const uint32_t srgb_encode_table[SRGB_BUCKET_COUNT];

/* The nearest code. NaN gives 0. */
static inline uint8_t srgb_encode(float linear)
{
    float least = bits_to_float(SRGB_FIRST_BUCKET_BITS);
    float clamped = linear > least ? MIN(linear, 1.0f) : least;
    uint32_t offset = float_to_bits(clamped) - SRGB_FIRST_BUCKET_BITS;
    uint32_t within_bucket = offset & (BIT(SRGB_BUCKET_SHIFT) - 1);
    return (srgb_encode_table[offset >> SRGB_BUCKET_SHIFT] + within_bucket) >> SRGB_BUCKET_SHIFT;
}
