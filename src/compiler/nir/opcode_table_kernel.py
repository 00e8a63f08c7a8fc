"""Opcodes of kernels: NIR that a driver has lowered to run eight invocations, its lanes, on raw memory.

Lanes 0 to 3 and 4 to 7 are two quads, each in the order top left, top right, bottom left, bottom right, where "top" is
the lower row number. An address is a 64-bit value that is equal in all lanes. An offset is a signed 32-bit count of
bytes, and `displacement` is a constant that is added to it. Nothing needs to be aligned.

Loads run in idle lanes too, so their offsets must be in bounds whatever the lane holds. A load of fewer than 32 bits
zero-extends. A load with `is_fixed` set reads memory that does not change while the kernel runs, so it may be merged,
moved or repeated.
"""
from opcode_row import alu, effect, pure

COMMUTATIVE = True

ROWS = [
    pure("kernel_argument", "-> u64", ["index"]),
    pure("lane_index", "-> u32"),
    pure("address_add", "u64 i32 -> u64"),
    pure("load_address", "u64 i32 -> u64", ["displacement"]),

    # Each lane has its own offset, or all have the same. It reaches 1 to 4 consecutive elements of `size` bytes.
    # Only active lanes store.
    effect("load_memory", "u64 i32 -> ...", ["displacement", "size", "is_fixed"], removable=True),
    effect("store_memory", "u64 i32 ... ->", ["displacement", "size"]),
    # The offset is equal in all lanes, which reach eight consecutive elements of `size` bytes. Idle lanes store too.
    effect("load_lanes", "u64 i32 -> x32", ["displacement", "size", "is_fixed"], removable=True),
    effect("store_lanes", "u64 i32 x32 ->", ["displacement", "size"]),
    # The same, with an offset for each quad. The second quad is stored last.
    effect("load_quads", "u64 i32 i32 -> x32", ["displacement", "size", "is_fixed"], removable=True),
    effect("store_quads", "u64 i32 i32 x32 ->", ["displacement", "size"]),

    # Lane n of each quad takes the lane that bits 2n and 2n + 1 of the pattern name.
    pure("quad_swizzle", "x32 -> x32", ["pattern"], convergent=True),
    # Gives all lanes the value of one, active or not.
    pure("read_lane", "x32 -> x32", ["lane"], convergent=True),
    # True in lane n where bit n is set.
    pure("lane_bit", "u32 -> b"),

    # Calls `void routine(const void *data, uint32_t values[][8])`, with the first two sources as routine and data.
    # `values` holds the other sources when it is called, and the results when it returns.
    effect("call_routine", "u64 u64 ... -> ..."),

    # The float opcode `op`, where each 64-bit source and result is two values of 32 bits, the low one first.
    pure("on_halves", "... -> ...", ["op"]),

    # Two 16-bit halves, or four bytes, in each value.
    alu("iadd_2x16", "u32 u32 -> u32", "EACH_HALF(a, b, x + y)", COMMUTATIVE),
    alu("isub_2x16", "u32 u32 -> u32", "EACH_HALF(a, b, x - y)"),
    alu("imul_2x16", "u32 u32 -> u32", "EACH_HALF(a, b, x * y)", COMMUTATIVE),
    alu("umul_high_2x16", "u32 u32 -> u32", "EACH_HALF(a, b, x * y >> 16)", COMMUTATIVE),
    alu("imul_round_2x16", "u32 u32 -> u32", "EACH_HALF(a, b, ((int16_t)x * (int16_t)y + 0x4000) >> 15)", COMMUTATIVE),
    alu("uadd_sat_4x8", "u32 u32 -> u32", "EACH_BYTE(a, b, MIN(x + y, 255))", COMMUTATIVE),
    alu("usub_sat_4x8", "u32 u32 -> u32", "EACH_BYTE(a, b, x > y ? x - y : 0)"),
    # Byte n of the second source, a constant, names the byte of the first that goes to place n; 0x80 names zero.
    alu("permute_bytes", "u32 u32 -> u32", "EACH_BYTE(a, b, y & 0x80 ? 0 : a >> 8 * (y & 3))"),
]
