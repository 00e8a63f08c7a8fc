/* Built-in functions that work component by component (GLSL 4.60, 8.1 to 8.3 and 8.14). */
#include <math.h>

#include "compiler/nir/nir_library.h"

static nir_value *scale(nir_builder *b, nir_value *x, double factor)
{
    return nir_fmul(b, x, nir_imm_float_like(b, factor, x));
}

static nir_value *plus(nir_builder *b, nir_value *x, double term)
{
    return nir_fadd(b, x, nir_imm_float_like(b, term, x));
}

static nir_value *subtract_from(nir_builder *b, double minuend, nir_value *x)
{
    return nir_fsub(b, nir_imm_float_like(b, minuend, x), x);
}

static nir_value *is_negative(nir_builder *b, nir_value *x)
{
    return nir_flt(b, x, nir_imm(b, 0, x->bits));
}

static nir_value *negate_if(nir_builder *b, nir_value *condition, nir_value *x)
{
    return nir_select(b, condition, nir_fneg(b, x), x);
}

/* The coefficients run from the highest power down. */
static nir_value *polynomial(nir_builder *b, nir_value *x, const double *coefficients, size_t count)
{
    nir_value *sum = nir_imm_float_like(b, coefficients[0], x);
    for (size_t i = 1; i < count; i++)
        sum = plus(b, nir_fmul(b, sum, x), coefficients[i]);
    return sum;
}

static nir_value *exponential(nir_builder *b, nir_value *x)
{
    return nir_fexp2(b, scale(b, x, M_LOG2E));
}

static nir_value *logarithm(nir_builder *b, nir_value *x)
{
    return scale(b, nir_flog2(b, x), M_LN2);
}

/* The angle of a point in the first quadrant, by Abramowitz and Stegun's 4.4.49, whose error is 2e-8. */
static nir_value *quadrant_angle(nir_builder *b, nir_value *y, nir_value *x)
{
    static const double coefficients[] = {0.0028662257,  -0.0161657367, 0.0429096138,
                                          -0.0752896400, 0.1065626393,  -0.1420889944,
                                          0.1999355085,  -0.3333314528, 1};
    nir_value *is_steep = nir_flt(b, x, y);
    nir_value *smaller = nir_select(b, is_steep, x, y);
    nir_value *larger = nir_select(b, is_steep, y, x);
    /* The minimum also turns the NaN of two infinities into 1. */
    nir_value *ratio = nir_fmin(b, nir_fdiv(b, smaller, larger), nir_imm_float_like(b, 1, x));
    nir_value *zero = nir_imm(b, 0, x->bits);
    ratio = nir_select(b, nir_feq(b, larger, zero), zero, ratio);
    nir_value *series = polynomial(b, nir_fmul(b, ratio, ratio), coefficients, ARRAY_SIZE(coefficients));
    nir_value *angle = nir_fmul(b, series, ratio);
    return nir_select(b, is_steep, subtract_from(b, M_PI_2, angle), angle);
}

static nir_value *round_once(nir_builder *b, nir_scalars x, unsigned count,
                             nir_value *build(nir_builder *, nir_scalars))
{
    if (x[0]->bits != 16)
        return build(b, x);
    nir_value *widened[NIR_MAX_LIBRARY_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        widened[i] = nir_f2f(b, x[i], 32);
    return nir_f2f(b, build(b, widened), 16);
}

/* Begins nir_build_NAME() of `count` arguments. Of 16-bit ones, it computes in 32 bits and rounds only its result. */
#define IN_32_BITS_OR_MORE(name, count)                                                                                \
    static nir_value *build_##name(nir_builder *b, nir_scalars x);                                                     \
    nir_value *nir_build_##name(nir_builder *b, nir_scalars x, UNUSED type_kind kind)                                  \
    {                                                                                                                  \
        return round_once(b, x, count, build_##name);                                                                  \
    }                                                                                                                  \
    static nir_value *build_##name(nir_builder *b, nir_scalars x)

IN_32_BITS_OR_MORE(radians, 1)
{
    return scale(b, x[0], M_PI / 180);
}

IN_32_BITS_OR_MORE(degrees, 1)
{
    return scale(b, x[0], 180 / M_PI);
}

IN_32_BITS_OR_MORE(tan, 1)
{
    nir_value *sine = nir_fsin(b, x[0]);
    return nir_fdiv(b, sine, nir_fcos(b, x[0]));
}

/* Through the arc tangent, which keeps its relative precision near zero. */
IN_32_BITS_OR_MORE(asin, 1)
{
    nir_value *size = nir_fmin(b, nir_fabs(b, x[0]), nir_imm_float_like(b, 1, x[0]));
    nir_value *below = subtract_from(b, 1, size);
    nir_value *cosine = nir_fsqrt(b, nir_fmul(b, below, plus(b, size, 1)));
    nir_value *angle = quadrant_angle(b, size, cosine);
    return negate_if(b, is_negative(b, x[0]), angle);
}

/* Abramowitz and Stegun's 4.4.46. A dot product of unit vectors often strays past 1, so that is taken as 1. */
IN_32_BITS_OR_MORE(acos, 1)
{
    static const double coefficients[] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                          -0.0501743046, 0.0889789874, -0.2145988016, M_PI_2};
    nir_value *size = nir_fmin(b, nir_fabs(b, x[0]), nir_imm_float_like(b, 1, x[0]));
    nir_value *root = nir_fsqrt(b, subtract_from(b, 1, size));
    nir_value *angle = nir_fmul(b, root, polynomial(b, size, coefficients, ARRAY_SIZE(coefficients)));
    nir_value *mirrored = subtract_from(b, M_PI, angle);
    return nir_select(b, is_negative(b, x[0]), mirrored, angle);
}

IN_32_BITS_OR_MORE(atan, 1)
{
    nir_value *angle = quadrant_angle(b, nir_fabs(b, x[0]), nir_imm_float_like(b, 1, x[0]));
    return negate_if(b, is_negative(b, x[0]), angle);
}

IN_32_BITS_OR_MORE(atan2, 2)
{
    nir_value *height = nir_fabs(b, x[0]);
    nir_value *angle = quadrant_angle(b, height, nir_fabs(b, x[1]));
    nir_value *mirrored = subtract_from(b, M_PI, angle);
    angle = nir_select(b, is_negative(b, x[1]), mirrored, angle);
    return negate_if(b, is_negative(b, x[0]), angle);
}

IN_32_BITS_OR_MORE(sinh, 1)
{
    nir_value *rising = exponential(b, x[0]);
    return scale(b, nir_fsub(b, rising, exponential(b, nir_fneg(b, x[0]))), 0.5);
}

IN_32_BITS_OR_MORE(cosh, 1)
{
    nir_value *rising = exponential(b, x[0]);
    return scale(b, nir_fadd(b, rising, exponential(b, nir_fneg(b, x[0]))), 0.5);
}

/* The exponent is never positive, so nothing overflows. */
IN_32_BITS_OR_MORE(tanh, 1)
{
    nir_value *falling = nir_fexp2(b, scale(b, nir_fabs(b, x[0]), -2 * M_LOG2E));
    nir_value *numerator = subtract_from(b, 1, falling);
    nir_value *size = nir_fdiv(b, numerator, plus(b, falling, 1));
    return negate_if(b, is_negative(b, x[0]), size);
}

IN_32_BITS_OR_MORE(asinh, 1)
{
    nir_value *root = nir_fsqrt(b, plus(b, nir_fmul(b, x[0], x[0]), 1));
    nir_value *size = logarithm(b, nir_fadd(b, nir_fabs(b, x[0]), root));
    return negate_if(b, is_negative(b, x[0]), size);
}

IN_32_BITS_OR_MORE(acosh, 1)
{
    return logarithm(b, nir_fadd(b, x[0], nir_fsqrt(b, plus(b, nir_fmul(b, x[0], x[0]), -1))));
}

IN_32_BITS_OR_MORE(atanh, 1)
{
    nir_value *numerator = plus(b, x[0], 1);
    return scale(b, nir_flog2(b, nir_fdiv(b, numerator, subtract_from(b, 1, x[0]))), M_LN2 / 2);
}

IN_32_BITS_OR_MORE(exp, 1)
{
    return exponential(b, x[0]);
}

IN_32_BITS_OR_MORE(log, 1)
{
    return logarithm(b, x[0]);
}

IN_32_BITS_OR_MORE(mod, 2)
{
    return nir_fsub(b, x[0], nir_fmul(b, x[1], nir_ffloor(b, nir_fdiv(b, x[0], x[1]))));
}

static nir_value *minimum(nir_builder *b, nir_value *x, nir_value *y, type_kind kind)
{
    return kind == TYPE_KIND_FLOAT    ? nir_fmin(b, x, y)
           : kind == TYPE_KIND_SIGNED ? nir_imin(b, x, y)
                                      : nir_umin(b, x, y);
}

static nir_value *maximum(nir_builder *b, nir_value *x, nir_value *y, type_kind kind)
{
    return kind == TYPE_KIND_FLOAT    ? nir_fmax(b, x, y)
           : kind == TYPE_KIND_SIGNED ? nir_imax(b, x, y)
                                      : nir_umax(b, x, y);
}

/*
 * The specification leaves it open, but programs count on min() and max() to ignore a NaN on either side. NIR's opcodes
 * ignore one in their first operand, so this costs nothing where one side is a constant.
 */
static nir_value *ignoring_nan(nir_builder *b, nir_op op, nir_value *x, nir_value *y)
{
    if (nir_is_constant(x) && !isnan(nir_constant_float(x)) && !nir_is_constant(y))
        return nir_alu(b, op, (nir_value *[]){y, x}, 0);
    nir_value *result = nir_alu(b, op, (nir_value *[]){x, y}, 0);
    bool was_exact = b->exact;
    b->exact = true;
    nir_value *is_number = nir_feq(b, y, y);
    b->exact = was_exact;
    return nir_select(b, is_number, result, x);
}

nir_value *nir_build_min(nir_builder *b, nir_scalars x, type_kind kind)
{
    return kind == TYPE_KIND_FLOAT ? ignoring_nan(b, NIR_OP_FMIN, x[0], x[1]) : minimum(b, x[0], x[1], kind);
}

nir_value *nir_build_max(nir_builder *b, nir_scalars x, type_kind kind)
{
    return kind == TYPE_KIND_FLOAT ? ignoring_nan(b, NIR_OP_FMAX, x[0], x[1]) : maximum(b, x[0], x[1], kind);
}

nir_value *nir_build_clamp(nir_builder *b, nir_scalars x, type_kind kind)
{
    return minimum(b, maximum(b, x[0], x[1], kind), x[2], kind);
}

nir_value *nir_build_min3(nir_builder *b, nir_scalars x, type_kind kind)
{
    return minimum(b, minimum(b, x[0], x[1], kind), x[2], kind);
}

nir_value *nir_build_max3(nir_builder *b, nir_scalars x, type_kind kind)
{
    return maximum(b, maximum(b, x[0], x[1], kind), x[2], kind);
}

nir_value *nir_build_mid3(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *lower = minimum(b, x[0], x[1], kind);
    return maximum(b, lower, minimum(b, maximum(b, x[0], x[1], kind), x[2], kind), kind);
}

/* As the specification writes it, which is exact at both ends. */
nir_value *nir_build_mix(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *first = nir_fmul(b, x[0], subtract_from(b, 1, x[2]));
    return nir_fadd(b, first, nir_fmul(b, x[1], x[2]));
}

nir_value *nir_build_choose(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_select(b, x[2], x[1], x[0]);
}

nir_value *nir_build_step(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_b2f(b, nir_fge(b, x[1], x[0]), x[1]->bits);
}

IN_32_BITS_OR_MORE(smoothstep, 3)
{
    nir_value *width = nir_fsub(b, x[1], x[0]);
    nir_value *t = nir_fsat(b, nir_fdiv(b, nir_fsub(b, x[2], x[0]), width));
    nir_value *square = nir_fmul(b, t, t);
    return nir_fmul(b, square, plus(b, scale(b, t, -2), 3));
}

nir_value *nir_build_isnan(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_fne(b, x[0], x[0]);
}

nir_value *nir_build_isinf(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    nir_value *size = nir_fabs(b, x[0]);
    return nir_feq(b, size, nir_imm_float_like(b, INFINITY, size));
}

/* NIR's values have no types. */
nir_value *nir_build_same_bits(UNUSED nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return x[0];
}

/* The derivative of a constant is a constant expression. */
IN_32_BITS_OR_MORE(ddx, 1)
{
    return nir_is_constant(x[0]) ? nir_imm(b, 0, x[0]->bits) : nir_ddx(b, x[0]);
}

IN_32_BITS_OR_MORE(ddy, 1)
{
    return nir_is_constant(x[0]) ? nir_imm(b, 0, x[0]->bits) : nir_ddy(b, x[0]);
}

nir_value *nir_build_fwidth(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *across = nir_fabs(b, nir_build_ddx(b, x, kind));
    return nir_fadd(b, across, nir_fabs(b, nir_build_ddy(b, x, kind)));
}

IN_32_BITS_OR_MORE(ddx_coarse, 1)
{
    return nir_is_constant(x[0]) ? nir_imm(b, 0, x[0]->bits) : nir_ddx_coarse(b, x[0]);
}

IN_32_BITS_OR_MORE(ddy_coarse, 1)
{
    return nir_is_constant(x[0]) ? nir_imm(b, 0, x[0]->bits) : nir_ddy_coarse(b, x[0]);
}

nir_value *nir_build_fwidth_coarse(nir_builder *b, nir_scalars x, type_kind kind)
{
    nir_value *across = nir_fabs(b, nir_build_ddx_coarse(b, x, kind));
    return nir_fadd(b, across, nir_fabs(b, nir_build_ddy_coarse(b, x, kind)));
}

/* An infinity has no fraction, and subtracting it from itself would give NaN. */
nir_value *nir_build_fraction(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    bool was_exact = b->exact;
    b->exact = true;
    nir_value *whole = nir_ftrunc(b, x[0]);
    nir_value *is_whole = nir_feq(b, whole, x[0]);
    nir_value *zero = nir_imm(b, 0, x[0]->bits);
    nir_value *fraction = nir_select(b, is_whole, zero, nir_fsub(b, x[0], whole));
    b->exact = was_exact;
    return fraction;
}

nir_value *nir_build_ldexp(nir_builder *b, nir_scalars x, UNUSED type_kind kind)
{
    return nir_ldexp(b, x[0], x[1]->bits == 32 ? x[1] : nir_i2i(b, x[1], 32));
}
