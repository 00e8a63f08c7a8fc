/* The tables of lane_packing.h. That header's vectors are for the kernels, which are built with other flags. */
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an entry's lowest byte is that of lane 0");

#define MEMBERS_BEFORE(set, lane) __builtin_popcount((set) & ((1u << (lane)) - 1))
#define MEMBER_BYTE(set, lane) ((uint64_t)((set) >> (lane)&1) * (lane) << 8 * MEMBERS_BEFORE(set, lane))
#define COUNT_BYTE(set, lane) ((uint64_t)MEMBERS_BEFORE(set, (lane) + 1) << 8 * (lane))

#define ONE_SET(BYTE, set)                                                                                             \
    (BYTE(set, 0) | BYTE(set, 1) | BYTE(set, 2) | BYTE(set, 3) | BYTE(set, 4) | BYTE(set, 5) | BYTE(set, 6) |          \
     BYTE(set, 7))
#define SETS_4(BYTE, set)                                                                                              \
    ONE_SET(BYTE, set), ONE_SET(BYTE, (set) + 1), ONE_SET(BYTE, (set) + 2), ONE_SET(BYTE, (set) + 3)
#define SETS_16(BYTE, set) SETS_4(BYTE, set), SETS_4(BYTE, (set) + 4), SETS_4(BYTE, (set) + 8), SETS_4(BYTE, (set) + 12)
#define SETS_64(BYTE, set)                                                                                             \
    SETS_16(BYTE, set), SETS_16(BYTE, (set) + 16), SETS_16(BYTE, (set) + 32), SETS_16(BYTE, (set) + 48)
#define ALL_SETS(BYTE) SETS_64(BYTE, 0), SETS_64(BYTE, 64), SETS_64(BYTE, 128), SETS_64(BYTE, 192)

const uint64_t set_members[] = {ALL_SETS(MEMBER_BYTE)};
const uint64_t set_counts[] = {ALL_SETS(COUNT_BYTE)};
