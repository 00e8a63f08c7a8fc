/*
 * Eight-lane vectors for the C kernels in geometry/ and raster/, which are built once for each instruction set.
 * Every build gives the same bits. A comparison gives a mask of all ones or all zeros in each lane.
 */
#pragma once

#include "util/macros.h"

#ifdef __AVX2__
#include <immintrin.h>
#define SIMD_NAME(name) name##_avx2
#else
#define SIMD_NAME(name) name##_baseline
#endif

#define SIMD_LANES 8

typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x8 __attribute__((vector_size(32)));
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef float f32x8 __attribute__((vector_size(32)));
typedef double f64x8 __attribute__((vector_size(64)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint8_t u8x8 __attribute__((vector_size(8)));

#define SIMD_LANE_INDEX ((i32x8){0, 1, 2, 3, 4, 5, 6, 7})

static ALWAYS_INLINE i32x8 simd_splat(int32_t value)
{
    return (i32x8){value, value, value, value, value, value, value, value};
}

static ALWAYS_INLINE f32x8 simd_splat_float(float value)
{
    return (f32x8){value, value, value, value, value, value, value, value};
}

/* Loads and stores need no alignment. */
static ALWAYS_INLINE i32x8 simd_load(const void *address)
{
    i32x8 value;
    memcpy(&value, address, sizeof(value));
    return value;
}

static ALWAYS_INLINE void simd_store(void *address, i32x8 value)
{
    memcpy(address, &value, sizeof(value));
}

static ALWAYS_INLINE f32x8 simd_to_float(i32x8 value)
{
    return __builtin_convertvector(value, f32x8);
}

#ifdef __AVX2__

/* Eight bytes, one in each lane. */
static ALWAYS_INLINE i32x8 simd_load_bytes(const uint8_t *bytes)
{
    return (i32x8)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
}

/* Each lane takes the one that `order` names, from 0 to 7. */
static ALWAYS_INLINE i32x8 simd_permute(i32x8 value, i32x8 order)
{
    return (i32x8)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)order);
}

/* A bit for each byte, or for each pair of lanes, that equals `wanted`. */
static ALWAYS_INLINE uint32_t simd_find_bytes(i32x8 value, uint8_t wanted)
{
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)value, _mm256_set1_epi8((char)wanted)));
}

static ALWAYS_INLINE uint32_t simd_find_pairs(i32x8 value, uint64_t wanted)
{
    return _mm256_movemask_pd((__m256d)_mm256_cmpeq_epi64((__m256i)value, _mm256_set1_epi64x((int64_t)wanted)));
}

/* The same four words in each half. */
static ALWAYS_INLINE i32x8 simd_load_twice(const void *address)
{
    return (i32x8)_mm256_broadcast_ps(address);
}

/* Four words from each of two places. */
static ALWAYS_INLINE i32x8 simd_load_halves(const void *low, const void *high)
{
    return (i32x8)_mm256_loadu2_m128i(high, low);
}

static ALWAYS_INLINE void simd_store_halves(void *low, void *high, i32x8 value)
{
    _mm256_storeu2_m128i(high, low, (__m256i)value);
}

/* In each lane, the dot product of two pairs of signed 16-bit halves. */
static ALWAYS_INLINE i32x8 simd_dot_halves(i32x8 a, i32x8 b)
{
    return (i32x8)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

/* The sign bit of each lane. */
static ALWAYS_INLINE unsigned simd_bits(i32x8 mask)
{
    return _mm256_movemask_ps((__m256)mask);
}

/* Only the mask's sign bits count. */
static ALWAYS_INLINE i32x8 simd_select(i32x8 mask, i32x8 if_set, i32x8 if_clear)
{
    return (i32x8)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)mask);
}

static ALWAYS_INLINE i32x8 simd_min(i32x8 a, i32x8 b)
{
    return (i32x8)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

static ALWAYS_INLINE i32x8 simd_max(i32x8 a, i32x8 b)
{
    return (i32x8)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

/* These give `b` if either is NaN. */
static ALWAYS_INLINE f32x8 simd_min_float(f32x8 a, f32x8 b)
{
    return _mm256_min_ps(a, b);
}

static ALWAYS_INLINE f32x8 simd_max_float(f32x8 a, f32x8 b)
{
    return _mm256_max_ps(a, b);
}

/* To the nearest even integer, for values from 0 to 2^24. */
static ALWAYS_INLINE i32x8 simd_round(f32x8 value)
{
    return (i32x8)_mm256_cvtps_epi32(value);
}

#else

static ALWAYS_INLINE i32x8 simd_load_halves(const void *low, const void *high)
{
    i32x4 halves[2];
    memcpy(&halves[0], low, sizeof(i32x4));
    memcpy(&halves[1], high, sizeof(i32x4));
    return simd_load(halves);
}

static ALWAYS_INLINE i32x8 simd_load_bytes(const uint8_t *bytes)
{
    u8x8 narrow;
    memcpy(&narrow, bytes, sizeof(narrow));
    return __builtin_convertvector(narrow, i32x8);
}

static ALWAYS_INLINE i32x8 simd_load_twice(const void *address)
{
    return simd_load_halves(address, address);
}

static ALWAYS_INLINE i32x8 simd_permute(i32x8 value, i32x8 order)
{
    int32_t permuted[SIMD_LANES];
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        permuted[lane] = value[order[lane]];
    return simd_load(permuted);
}

static ALWAYS_INLINE uint32_t simd_find_bytes(i32x8 value, uint8_t wanted)
{
    uint32_t found = 0;
    for (unsigned i = 0; i < sizeof(value); i++)
        found |= (uint32_t)(((const uint8_t *)&value)[i] == wanted) << i;
    return found;
}

static ALWAYS_INLINE uint32_t simd_find_pairs(i32x8 value, uint64_t wanted)
{
    uint32_t found = 0;
    for (size_t i = 0; i < SIMD_LANES / 2; i++)
        found |= (uint32_t)(memcmp((const uint64_t *)&value + i, &wanted, sizeof(wanted)) == 0) << i;
    return found;
}

static ALWAYS_INLINE void simd_store_halves(void *low, void *high, i32x8 value)
{
    memcpy(low, &value, sizeof(i32x4));
    memcpy(high, (uint8_t *)&value + sizeof(i32x4), sizeof(i32x4));
}

static ALWAYS_INLINE i32x8 simd_dot_halves(i32x8 a, i32x8 b)
{
    i32x8 low = ((i32x8)((u32x8)a << 16) >> 16) * ((i32x8)((u32x8)b << 16) >> 16);
    return (i32x8)((u32x8)low + (u32x8)((a >> 16) * (b >> 16)));
}

static ALWAYS_INLINE unsigned simd_bits(i32x8 mask)
{
    unsigned bits = 0;
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        bits |= (unsigned)(mask[lane] < 0) << lane;
    return bits;
}

static ALWAYS_INLINE i32x8 simd_select(i32x8 mask, i32x8 if_set, i32x8 if_clear)
{
    mask >>= 31;
    return (if_set & mask) | (if_clear & ~mask);
}

static ALWAYS_INLINE i32x8 simd_min(i32x8 a, i32x8 b)
{
    return simd_select(a < b, a, b);
}

static ALWAYS_INLINE i32x8 simd_max(i32x8 a, i32x8 b)
{
    return simd_select(a > b, a, b);
}

static ALWAYS_INLINE f32x8 simd_min_float(f32x8 a, f32x8 b)
{
    return (f32x8)simd_select(a < b, (i32x8)a, (i32x8)b);
}

static ALWAYS_INLINE f32x8 simd_max_float(f32x8 a, f32x8 b)
{
    return (f32x8)simd_select(a > b, (i32x8)a, (i32x8)b);
}

static ALWAYS_INLINE i32x8 simd_round(f32x8 value)
{
    /* A float from 2^23 up has no fraction. */
    f32x8 rounded = (value + 0x1p23f) - 0x1p23f;
    return __builtin_convertvector((f32x8)simd_select(value < 0x1p23f, (i32x8)rounded, (i32x8)value), i32x8);
}

#endif

static ALWAYS_INLINE f32x8 simd_abs_float(f32x8 value)
{
    return (f32x8)((i32x8)value & INT32_MAX);
}

/* Transposes the 4x4 words in the low halves of four vectors, and those in the high halves. */
static ALWAYS_INLINE void simd_transpose(i32x8 rows[4])
{
    i32x8 low01 = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    i32x8 high01 = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    i32x8 low23 = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    i32x8 high23 = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    rows[0] = __builtin_shufflevector(low01, low23, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[1] = __builtin_shufflevector(low01, low23, 2, 3, 10, 11, 6, 7, 14, 15);
    rows[2] = __builtin_shufflevector(high01, high23, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[3] = __builtin_shufflevector(high01, high23, 2, 3, 10, 11, 6, 7, 14, 15);
}

/* Loads four words from each of eight places. `words[n]` gets the nth word of each. */
static ALWAYS_INLINE void simd_gather_groups(const void *const places[SIMD_LANES], i32x8 words[4])
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        words[i] = simd_load_halves(places[i], places[i + 4]);
    simd_transpose(words);
}
