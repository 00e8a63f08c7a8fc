#include "util/half.h"

#include "util/macros.h"

#define FLOAT_MANTISSA_BITS 23
#define FLOAT_INFINITY 0x7f800000u
#define HALF_MANTISSA_BITS 10
#define HALF_INFINITY 0x7c00u
#define HALF_QUIET 0x0200u
#define HALF_SIGN 0x8000u
#define DROPPED_BITS (FLOAT_MANTISSA_BITS - HALF_MANTISSA_BITS)
#define BIAS_DIFFERENCE (127 - 15)

static uint32_t shift_to_nearest_even(uint32_t value, unsigned shift)
{
    uint32_t is_odd = (value >> shift) & 1;
    return (value + BIT(shift - 1) - 1 + is_odd) >> shift;
}

uint16_t float_to_half(float value)
{
    uint32_t bits = float_to_bits(value);
    uint32_t sign = (bits >> 16) & HALF_SIGN;
    uint32_t magnitude = bits & low_bits(31);
    uint32_t mantissa = magnitude & low_bits(FLOAT_MANTISSA_BITS);
    if (magnitude > FLOAT_INFINITY)
        return sign | HALF_INFINITY | HALF_QUIET | (mantissa >> DROPPED_BITS);

    int exponent = (int)(magnitude >> FLOAT_MANTISSA_BITS) - BIAS_DIFFERENCE;
    if (exponent < -HALF_MANTISSA_BITS)
        return sign;
    if (exponent <= 0)
        return sign | shift_to_nearest_even(mantissa | BIT(FLOAT_MANTISSA_BITS), DROPPED_BITS + 1 - exponent);

    /* A mantissa that rounds up carries into the exponent, which is the right result. */
    uint32_t rounded = shift_to_nearest_even((uint32_t)exponent << FLOAT_MANTISSA_BITS | mantissa, DROPPED_BITS);
    return sign | MIN(rounded, HALF_INFINITY);
}

float half_to_float(uint16_t half)
{
    uint32_t sign = (uint32_t)(half & HALF_SIGN) << 16;
    uint32_t magnitude = half & ~HALF_SIGN;
    if (magnitude > HALF_INFINITY)
        magnitude |= HALF_QUIET;
    if (magnitude >= HALF_INFINITY)
        return bits_to_float(sign | FLOAT_INFINITY | magnitude << DROPPED_BITS);
    if (magnitude < BIT(HALF_MANTISSA_BITS))
        return bits_to_float(sign | float_to_bits((float)magnitude * 0x1p-24f));
    return bits_to_float(sign | ((magnitude << DROPPED_BITS) + (BIAS_DIFFERENCE << FLOAT_MANTISSA_BITS)));
}
