/* Small helpers that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* These evaluate their arguments twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define DIVIDE_ROUND_UP(value, divisor) (((value) + (divisor)-1) / (divisor))
#define ALIGN_UP(value, alignment) (DIVIDE_ROUND_UP(value, alignment) * (alignment))

#define BIT(index) (1u << (index))
#define BIT64(index) (UINT64_C(1) << (index))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

/* Visits the index of each set bit of a mask of up to 64 bits, lowest first. */
#define bits_foreach(index, mask)                                                                                      \
    for (uint64_t index##_rest = (mask), index = 0; index##_rest && (index = __builtin_ctzll(index##_rest), true);     \
         index##_rest &= index##_rest - 1)

/* A mask of the lowest `count` bits, for a count from 0 to 64. */
static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : BIT64(count) - 1;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* The index of the highest set bit, or 0 for 0. */
static inline unsigned floor_log2(uint64_t value)
{
    return 63 - __builtin_clzll(value | 1);
}

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

static inline float bits_to_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}
