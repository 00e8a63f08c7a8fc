/*
 * The polynomials and constants behind transcendental.h, which the C functions and nir_lower_transcendentals() share.
 * Each polynomial is a minimax fit, with its highest power first.
 */
#pragma once

/* 2^f for f from 0 to 1. */
static const float EXP2_POLYNOMIAL[] = {0.00186713098f, 0.00901702791f, 0.0557999164f,
                                        0.240164444f,   0.693151295f,   1.0f};
/* At these, the exponent field is that of zero and that of infinity. */
#define EXP2_LOWEST (-127.0f)
#define EXP2_HIGHEST 128.0f

#define FLOAT_MANTISSA_BITS 23
#define FLOAT_EXPONENT_UNIT 0x1p23f
#define FLOAT_EXPONENT_BIAS (127 * FLOAT_EXPONENT_UNIT)

/* log2(1 + f) / f for 1 + f from sqrt(1/2) to sqrt(2). */
static const float LOG2_POLYNOMIAL[] = {-0.145741031f, 0.236888945f, -0.250069618f, 0.286707669f,
                                        -0.360087186f, 0.480939448f, -0.721357167f, 1.44269478f};
#define SQRT_HALF_BITS 0x3f3504f3u

/* (sin(r) - r) / r^3 in terms of r^2, for r from -pi/2 to pi/2. */
static const float SINE_POLYNOMIAL[] = {2.60005504e-06f, -0.000198066147f, 0.00833301712f, -0.166666567f};
#define INVERSE_PI 0.318309886f
/* Their sum is pi to 48 bits, which keeps large angles accurate. */
#define PI_HIGH 3.14159274f
#define PI_LOW (-8.74227766e-08f)
/* Adding this rounds to a whole number, and leaves that number's parity in the lowest bit. */
#define ROUNDING_OFFSET 0x1.8p23f
