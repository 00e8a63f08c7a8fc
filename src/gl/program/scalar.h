/* The scalars of a uniform's exact value. Each takes a word, or two if it has 64 bits; fewer are zero-extended. */
#pragma once

#include "compiler/link/linked_uniform.h"
#include "util/half.h"

/* The bits of one of the scalars that start at `words`. */
static inline uint64_t gl_uniform_scalar(const uint32_t *words, type_base base, size_t index)
{
    if (uniform_scalar_words(base) == 1)
        return words[index];
    return words[2 * index] | (uint64_t)words[2 * index + 1] << 32;
}

/* The value of a floating-point scalar; 0 for other types. */
static inline double gl_scalar_as_real(type_base base, uint64_t bits)
{
    double wide;
    memcpy(&wide, &bits, sizeof(wide));
    if (base == TYPE_DOUBLE)
        return wide;
    if (base == TYPE_FLOAT16)
        return half_to_float(bits);
    return base == TYPE_FLOAT ? bits_to_float(bits) : 0;
}

/* The value of an integer or a boolean. An unsigned one beyond INT64_MAX comes out negative. */
static inline int64_t gl_scalar_as_integer(type_base base, uint64_t bits)
{
    unsigned unused_bits = type_bases[base].kind == TYPE_KIND_SIGNED ? 64 - type_bases[base].bits : 0;
    return (int64_t)(bits << unused_bits) >> unused_bits;
}

/* What its scalars are. A unit is an int, a counter a uint, and a handle has 64 bits. */
static inline type_base gl_uniform_scalar_base(const linked_uniform *uniform)
{
    type_base base = uniform->type->base;
    if (base == TYPE_SAMPLER || base == TYPE_IMAGE)
        return uniform->is_bindless || uniform->block >= 0 ? TYPE_UINT64 : TYPE_INT;
    return base == TYPE_ATOMIC_COUNTER ? TYPE_UINT : base;
}

/* The bytes that a scalar takes in a buffer. */
static inline uint32_t gl_scalar_size(type_base base)
{
    return base == TYPE_BOOL ? sizeof(uint32_t) : type_bases[base].bits / 8;
}

/* The glUniform calls of 32 bits serve the narrower types too. */
static inline type_base gl_widened_base(type_base base)
{
    static const type_base wide[] = {
        [TYPE_KIND_SIGNED] = TYPE_INT, [TYPE_KIND_UNSIGNED] = TYPE_UINT, [TYPE_KIND_FLOAT] = TYPE_FLOAT};
    unsigned bits = type_bases[base].bits;
    return bits == 8 || bits == 16 ? wide[type_bases[base].kind] : base;
}

/* Turns a value of that wider type into a narrow one. A float is rounded, and an integer wraps. */
static inline uint32_t gl_narrow_scalar(type_base base, uint32_t word)
{
    return base == TYPE_FLOAT16 ? float_to_half(bits_to_float(word)) : word & low_bits(type_bases[base].bits);
}
