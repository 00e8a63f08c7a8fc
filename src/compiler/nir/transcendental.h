/*
 * Exponentials, logarithms and sines that give the same bits on every machine, under Eka's floating-point mode.
 * They are the meaning of NIR's opcodes, and stand in for libm wherever a result can reach a pixel.
 * They meet the precision of GLSL 4.60, 4.7.1.
 */
#pragma once

/* Exact for whole numbers. Overflows to infinity; gives 0 below -126 and for NaN. */
float nir_exp2(float x);
/* Exact for powers of two. Gives minus infinity unless x is positive. */
float nir_log2(float x);
/* A base that is not positive counts as 0, and 0 to the power of 0 is 1. */
float nir_pow(float base, float exponent);
/* These stay within -1 and 1, and are accurate for angles up to about a million. */
float nir_sin(float angle);
float nir_cos(float angle);
