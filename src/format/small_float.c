#include "format/small_float.h"

#include "util/half.h"
#include "util/macros.h"

#include <math.h>

#define EXPONENT_BITS 5
#define EXPONENT_BIAS 15
#define FLOAT_BIAS 127
#define FLOAT_MANTISSA_BITS 23
#define HALF_MAGNITUDE_BITS 15
#define SHARED_MANTISSA_BITS 9
#define SHARED_MAXIMUM 65408.0f

static float power_of_two(int exponent)
{
    return bits_to_float((uint32_t)(exponent + FLOAT_BIAS) << FLOAT_MANTISSA_BITS);
}

uint32_t small_float_pack(float value, unsigned bits)
{
    int mantissa_bits = (int)bits - EXPONENT_BITS;
    uint32_t infinity = low_bits(EXPONENT_BITS) << mantissa_bits;
    if (isnan(value))
        return infinity | BIT(mantissa_bits - 1);
    if (value <= 0)
        return 0;
    if (isinf(value))
        return infinity;
    if (value < power_of_two(1 - EXPONENT_BIAS))
        return (uint32_t)(value * power_of_two(EXPONENT_BIAS - 1 + mantissa_bits));
    uint32_t rebiased = float_to_bits(value) - ((FLOAT_BIAS - EXPONENT_BIAS) << FLOAT_MANTISSA_BITS);
    return MIN(rebiased >> (FLOAT_MANTISSA_BITS - mantissa_bits), infinity - 1);
}

float small_float_unpack(uint32_t packed, unsigned bits)
{
    return half_to_float(packed << (HALF_MAGNITUDE_BITS - bits));
}

static uint32_t shared_mantissa(float value, int exponent)
{
    return (uint32_t)((double)value * power_of_two(EXPONENT_BIAS + SHARED_MANTISSA_BITS - exponent) + 0.5);
}

uint32_t shared_exponent_pack(const float rgb[3])
{
    float clamped[3];
    float largest = 0;
    for (unsigned i = 0; i < 3; i++) {
        clamped[i] = rgb[i] > 0 ? MIN(rgb[i], SHARED_MAXIMUM) : 0;
        largest = MAX(largest, clamped[i]);
    }
    int exponent = MAX((int)(float_to_bits(largest) >> FLOAT_MANTISSA_BITS) - FLOAT_BIAS + EXPONENT_BIAS + 1, 0);
    if (shared_mantissa(largest, exponent) == BIT(SHARED_MANTISSA_BITS))
        exponent++;

    uint32_t packed = (uint32_t)exponent << (3 * SHARED_MANTISSA_BITS);
    for (unsigned i = 0; i < 3; i++)
        packed |= shared_mantissa(clamped[i], exponent) << (i * SHARED_MANTISSA_BITS);
    return packed;
}

void shared_exponent_unpack(uint32_t packed, float rgb[3])
{
    float scale = power_of_two((int)(packed >> (3 * SHARED_MANTISSA_BITS)) - EXPONENT_BIAS - SHARED_MANTISSA_BITS);
    for (unsigned i = 0; i < 3; i++)
        rgb[i] = (float)((packed >> (i * SHARED_MANTISSA_BITS)) & low_bits(SHARED_MANTISSA_BITS)) * scale;
}
