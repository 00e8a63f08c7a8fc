/* passes/lower_transcendentals.c emits these same steps as NIR. A test holds the two to equal bits. */
#include "compiler/nir/transcendental.h"

#include <float.h>
#include <math.h>

#include "compiler/nir/transcendental_constants.h"
#include "util/macros.h"

static float polynomial(float x, const float *coefficients, unsigned count)
{
    float sum = coefficients[0];
    for (unsigned i = 1; i < count; i++)
        sum = fmaf(sum, x, coefficients[i]);
    return sum;
}

float nir_exp2(float x)
{
    x = CLAMP(x, EXP2_LOWEST, EXP2_HIGHEST);
    /* A denormal must count as zero even if the C library's floorf() looks at its bits. */
    float whole = fabsf(x) < FLT_MIN ? 0 : floorf(x);
    float scale = bits_to_float((int32_t)fmaf(whole, FLOAT_EXPONENT_UNIT, FLOAT_EXPONENT_BIAS));
    return polynomial(x - whole, EXP2_POLYNOMIAL, ARRAY_SIZE(EXP2_POLYNOMIAL)) * scale;
}

static float log2_or(float x, float if_not_positive)
{
    if (!(x > 0))
        return if_not_positive;
    int32_t exponent = (int32_t)(float_to_bits(x) - SQRT_HALF_BITS) >> FLOAT_MANTISSA_BITS;
    float fraction = bits_to_float(float_to_bits(x) - ((uint32_t)exponent << FLOAT_MANTISSA_BITS)) - 1;
    return fmaf(polynomial(fraction, LOG2_POLYNOMIAL, ARRAY_SIZE(LOG2_POLYNOMIAL)), fraction, (float)exponent);
}

float nir_log2(float x)
{
    return log2_or(x, -INFINITY);
}

float nir_pow(float base, float exponent)
{
    return nir_exp2(log2_or(base, -FLT_MAX) * exponent);
}

/* The sine of what is left after some half turns, negated if the lowest bit of `parity` is set. */
static float reduced_sine(float angle, float half_turns, float parity)
{
    float rest = fmaf(half_turns, -PI_LOW, fmaf(half_turns, -PI_HIGH, angle));
    float square = rest * rest;
    float sine = fmaf(polynomial(square, SINE_POLYNOMIAL, ARRAY_SIZE(SINE_POLYNOMIAL)), square * rest, rest);
    return bits_to_float(float_to_bits(CLAMP(sine, -1.0f, 1.0f)) ^ float_to_bits(parity) << 31);
}

float nir_sin(float angle)
{
    float rounded = fmaf(angle, INVERSE_PI, ROUNDING_OFFSET);
    return reduced_sine(angle, rounded - ROUNDING_OFFSET, rounded);
}

float nir_cos(float angle)
{
    float rounded = fmaf(angle, INVERSE_PI, 0.5f) + ROUNDING_OFFSET;
    return reduced_sine(angle, rounded - ROUNDING_OFFSET - 0.5f, rounded);
}
