/* Moves chosen lanes of a vector to its front, in their order. A set of lanes has a bit for each. */
#pragma once

#include "drivers/cpu/simd.h"

/* For each set, a byte for each lane: its members in order, and how many it has up to and including that lane. */
extern const uint64_t set_members[1 << SIMD_LANES];
extern const uint64_t set_counts[1 << SIMD_LANES];

/* The set's lanes, and then any. */
static ALWAYS_INLINE i32x8 lanes_in_order(unsigned set)
{
    return simd_load_bytes((const uint8_t *)&set_members[set]);
}

static ALWAYS_INLINE i32x8 count_members(unsigned set)
{
    return simd_load_bytes((const uint8_t *)&set_counts[set]);
}

static ALWAYS_INLINE i32x8 pack_lanes(i32x8 values, unsigned set)
{
    return simd_permute(values, lanes_in_order(set));
}
