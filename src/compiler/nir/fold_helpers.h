/* What the fold expressions of the opcode tables are written with. Only the generated folder includes this. */
#pragma once

#include <float.h>
#include <math.h>

#include "compiler/nir/nir_op_info.h"
#include "compiler/nir/transcendental.h"
#include "util/half.h"

#define BY_TYPE(value, for_float, for_double) _Generic(value, float : (for_float), default : (for_double))

#define fused_multiply_add(a, b, c) BY_TYPE(a, fmaf, fma)(a, b, c)
#define round_down(a) BY_TYPE(a, floorf, floor)(a)
#define round_up(a) BY_TYPE(a, ceilf, ceil)(a)
#define round_to_zero(a) BY_TYPE(a, truncf, trunc)(a)
#define round_to_even(a) BY_TYPE(a, rintf, rint)(a)
#define square_root(a) BY_TYPE(a, sqrtf, sqrt)(a)

/* Converts straight from the expression's own type, because a detour through double would round twice. */
#define WRITE_FLOAT(value, bits)                                                                                       \
    ((bits) == 64 ? nir_float_to_bits((double)(value), 64) : write_float((float)(value), bits))

/* Applies an expression of x and y to each pair of `width`-bit parts of two 32-bit values. */
#define EACH_PART(width, first, second, expression)                                                                    \
    __extension__({                                                                                                    \
        uint64_t parts = 0;                                                                                            \
        for (unsigned shift = 0; shift < 32; shift += (width)) {                                                       \
            UNUSED const uint32_t x = (first) >> shift & low_bits(width);                                              \
            UNUSED const uint32_t y = (second) >> shift & low_bits(width);                                             \
            parts |= ((uint64_t)(expression)&low_bits(width)) << shift;                                                \
        }                                                                                                              \
        parts;                                                                                                         \
    })
#define EACH_HALF(first, second, expression) EACH_PART(16, first, second, expression)
#define EACH_BYTE(first, second, expression) EACH_PART(8, first, second, expression)

/* The floating-point mode flushes only what the CPU computes; a C library may round or compare with integers. */
static inline float read_float(uint64_t value, unsigned bits)
{
    if (bits == 16)
        return half_to_float(value);
    bool is_tiny = !(value & float_to_bits(INFINITY));
    return bits_to_float(is_tiny ? value & BIT(31) : value);
}

static inline double read_double(uint64_t value, unsigned bits)
{
    bool is_tiny = !(value << 1 >> DBL_MANT_DIG);
    return nir_bits_to_float(is_tiny ? value & BIT64(63) : value, bits);
}

static inline uint64_t write_float(float value, unsigned bits)
{
    return bits == 16 ? float_to_half(value) : float_to_bits(value);
}

/* CPUs flush some doubles that IEEE 754 rounds up to the least normal float, and do not agree on which. */
static inline float to_single(double value)
{
    return (float)(fabs(value) >= 0x1.fffffep-127 && fabs(value) < FLT_MIN ? copysign(FLT_MIN, value) : value);
}

static inline float to_half(double value)
{
    return half_to_float(nir_float_to_bits(value, 16));
}

static inline int64_t to_signed(double whole, unsigned bits)
{
    double limit = (double)BIT64(bits - 1);
    return whole >= -limit && whole < limit ? (int64_t)whole : nir_sign_extend(BIT64(bits - 1), bits);
}

static inline uint64_t to_unsigned(double whole, unsigned bits)
{
    if (!(whole > 0))
        return 0;
    return whole < 2 * (double)BIT64(bits - 1) ? (uint64_t)whole : UINT64_MAX;
}

static inline uint64_t field_mask(uint64_t count)
{
    return low_bits(MIN(count, 32));
}

static inline int highest_bit(uint32_t value)
{
    return value ? (int)floor_log2(value) : -1;
}

static inline uint32_t reverse_word(uint32_t value)
{
    uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        reversed |= (value >> bit & 1) << (31 - bit);
    return reversed;
}

static inline int exponent_of(double value)
{
    return isnormal(value) ? ilogb(value) + 1 : 0;
}

/* Unlike ldexp(), products flush as the floating-point mode says. Three factors span all of a double's range. */
static inline double times_power_of_two(double value, int64_t exponent)
{
    for (unsigned i = 0; i < 3; i++) {
        int64_t step = CLAMP(exponent, DBL_MIN_EXP - 1, DBL_MAX_EXP - 1);
        value *= ldexp(1, (int)step);
        exponent -= step;
    }
    return value;
}

static inline double significand_of(double value)
{
    return ldexp(value, -exponent_of(value));
}
