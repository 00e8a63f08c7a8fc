/* The types and enums of every GL API, and the conversions between GL's number types. */
#pragma once

#include <GL/gl.h>
#include <GL/glext.h>

#include "gl/registry.h"
#include "util/macros.h"

typedef struct gl_context gl_context;

typedef GLfixed GLclampx;

static inline float gl_fixed_to_float(GLfixed value)
{
    return (float)value / 65536.0f;
}

/* GL 4.6, 2.3.5.1. */
static inline float gl_unorm_to_float(uint32_t value, unsigned bits)
{
    return bits < 32 ? (float)value / (float)low_bits(bits) : (float)(value / (double)UINT32_MAX);
}

static inline float gl_snorm_to_float(int32_t value, unsigned bits)
{
    float result = (float)(value / (double)low_bits(bits - 1));
    return MAX(result, -1.0f);
}

/* Clamps to [0, 1]. NaN becomes 0. */
static inline double gl_saturate(double value)
{
    return value > 0 ? MIN(value, 1.0) : 0.0;
}
