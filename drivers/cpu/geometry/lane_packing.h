/* Moves chosen lanes of a vector to its front, in their order. */
#pragma once

#include "drivers/cpu/simd.h"

/* For a mask of lanes, a number whose nth hexadecimal digit is the lane of the nth bit that is set. */
#define LANE_IN_ORDER(mask, lane)                                                                                      \
    (((mask) >> (lane)&1u) * (lane) << 4 * __builtin_popcount((mask) & ((1u << (lane)) - 1)))
#define LANE_ORDER(mask)                                                                                               \
    (LANE_IN_ORDER(mask, 1) | LANE_IN_ORDER(mask, 2) | LANE_IN_ORDER(mask, 3) | LANE_IN_ORDER(mask, 4) |               \
     LANE_IN_ORDER(mask, 5) | LANE_IN_ORDER(mask, 6) | LANE_IN_ORDER(mask, 7))
#define LANE_ORDERS_4(first)                                                                                           \
    LANE_ORDER(first), LANE_ORDER((first) + 1), LANE_ORDER((first) + 2), LANE_ORDER((first) + 3)
#define LANE_ORDERS_16(first)                                                                                          \
    LANE_ORDERS_4(first), LANE_ORDERS_4((first) + 4), LANE_ORDERS_4((first) + 8), LANE_ORDERS_4((first) + 12)
#define LANE_ORDERS_64(first)                                                                                          \
    LANE_ORDERS_16(first), LANE_ORDERS_16((first) + 16), LANE_ORDERS_16((first) + 32), LANE_ORDERS_16((first) + 48)

/* The lanes whose bits are set, and then any. Only the low three bits of each count. */
static ALWAYS_INLINE i32x8 lanes_in_order(unsigned lanes)
{
    static const uint32_t orders[] = {LANE_ORDERS_64(0), LANE_ORDERS_64(64), LANE_ORDERS_64(128), LANE_ORDERS_64(192)};
    return (i32x8)((u32x8)simd_splat((int32_t)orders[lanes]) >> ((u32x8)SIMD_LANE_INDEX * 4));
}

static ALWAYS_INLINE i32x8 permute_lanes(i32x8 values, i32x8 order)
{
#ifdef __AVX2__
    return (i32x8)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)order);
#else
    i32x8 permuted;
    for (unsigned lane = 0; lane < SIMD_LANES; lane++)
        permuted[lane] = values[order[lane] & (SIMD_LANES - 1)];
    return permuted;
#endif
}
