"""NIR's opcodes, one row each. The enum, the info table, the builder functions and the folder are generated from them.

A signature reads "sources -> result". Its letters are f (float), i (signed), u (unsigned), b (1-bit boolean) and
x (any bits). A letter with a number has that size; those without share one size. A result ending in * has a size of
its own, which the builder takes as its last argument. "..." stands for any number of values.

`fold` is the opcode's one meaning on every target, as a C expression of the sources a to d. Floats round to
nearest even, and denormals flush to zero except in 16 bits. A 16-bit operation computes in 32 bits and rounds the
result. `bits` is the shared size.
"""
from opcode_row import STORAGE, VARYING, alu, control, effect, pure

COMMUTATIVE = True

ROWS = [
    pure("constant", "-> x*", custom=True),

    # Floats.
    alu("fadd", "f f -> f", "a + b", COMMUTATIVE),
    alu("fsub", "f f -> f", "a - b"),
    alu("fmul", "f f -> f", "a * b", COMMUTATIVE),
    alu("ffma", "f f f -> f", "fused_multiply_add(a, b, c)"),
    alu("fdiv", "f f -> f", "a / b"),
    alu("fneg", "f -> f", "a ^ BIT64(bits - 1)", bitwise=True),
    alu("fabs", "f -> f", "a & ~BIT64(bits - 1)", bitwise=True),
    alu("fmin", "f f -> f", "a < b ? a : b"),
    alu("fmax", "f f -> f", "a > b ? a : b"),
    alu("fsat", "f -> f", "a > 0 ? (a < 1 ? a : 1) : 0"),
    alu("fsign", "f -> f", "a > 0 ? 1 : a < 0 ? -1 : 0"),
    alu("ffloor", "f -> f", "round_down(a)"),
    alu("fceil", "f -> f", "round_up(a)"),
    alu("ftrunc", "f -> f", "round_to_zero(a)"),
    alu("fround_even", "f -> f", "round_to_even(a)"),
    alu("ffract", "f -> f", "a - round_down(a)"),
    alu("fsqrt", "f -> f", "square_root(a)"),
    alu("frsq", "f -> f", "1 / square_root(a)"),
    alu("fexp2", "f -> f", "nir_exp2(to_single(a))"),
    alu("flog2", "f -> f", "nir_log2(to_single(a))"),
    alu("fpow", "f f -> f", "nir_pow(to_single(a), to_single(b))"),
    alu("fsin", "f -> f", "nir_sin(to_single(a))"),
    alu("fcos", "f -> f", "nir_cos(to_single(a))"),
    # Zero, infinity and NaN are their own significands, with an exponent of 0.
    alu("frexp_significand", "f -> f", "significand_of(a)"),
    alu("frexp_exponent", "f -> i32", "exponent_of(a)"),
    alu("ldexp", "f i32 -> f", "times_power_of_two(a, b)"),
    alu("flt", "f f -> b", "a < b"),
    alu("fge", "f f -> b", "a >= b"),
    alu("feq", "f f -> b", "a == b", COMMUTATIVE),
    alu("fne", "f f -> b", "a != b", COMMUTATIVE),

    # Integers wrap. Division by zero gives all ones, and leaves the dividend as the remainder.
    alu("iadd", "u u -> u", "a + b", COMMUTATIVE),
    alu("isub", "u u -> u", "a - b"),
    alu("imul", "u u -> u", "a * b", COMMUTATIVE),
    alu("idiv", "i i -> u", "b == 0 ? UINT64_MAX : b == -1 ? -(uint64_t)a : (uint64_t)(a / b)"),
    alu("udiv", "u u -> u", "b == 0 ? UINT64_MAX : a / b"),
    alu("irem", "i i -> i", "b == 0 ? a : b == -1 ? 0 : a % b"),
    alu("urem", "u u -> u", "b == 0 ? a : a % b"),
    alu("ineg", "u -> u", "-a"),
    alu("iabs", "i -> u", "a < 0 ? -(uint64_t)a : (uint64_t)a"),
    alu("isign", "i -> i", "(a > 0) - (a < 0)"),
    alu("imin", "i i -> i", "a < b ? a : b", COMMUTATIVE),
    alu("imax", "i i -> i", "a > b ? a : b", COMMUTATIVE),
    alu("umin", "u u -> u", "a < b ? a : b", COMMUTATIVE),
    alu("umax", "u u -> u", "a > b ? a : b", COMMUTATIVE),
    alu("ishl", "u u32 -> u", "a << (b % bits)"),
    alu("ishr", "i u32 -> i", "a >> (b % bits)"),
    alu("ushr", "u u32 -> u", "a >> (b % bits)"),
    alu("ilt", "i i -> b", "a < b"),
    alu("ige", "i i -> b", "a >= b"),
    alu("ult", "u u -> b", "a < b"),
    alu("uge", "u u -> b", "a >= b"),

    alu("umul_high", "u32 u32 -> u32", "a * b >> 32", COMMUTATIVE),
    alu("imul_high", "i32 i32 -> i32", "a * b >> 32", COMMUTATIVE),
    alu("uadd_carry", "u32 u32 -> u32", "(a + b) >> 32", COMMUTATIVE),
    alu("usub_borrow", "u32 u32 -> u32", "a < b"),

    # A field is an offset and a count of bits. A search that finds nothing gives -1.
    alu("ubitfield_extract", "u32 u32 u32 -> u32", "a >> b % 32 & field_mask(c)"),
    alu("ibitfield_extract", "u32 u32 u32 -> i32", "c ? nir_sign_extend(a >> b % 32, MIN(c, 32)) : 0"),
    alu("bitfield_insert", "u32 u32 u32 u32 -> u32", "a ^ ((a ^ b << c % 32) & field_mask(d) << c % 32)"),
    alu("bitfield_reverse", "u32 -> u32", "reverse_word(a)"),
    alu("bit_count", "u32 -> i32", "__builtin_popcount(a)"),
    alu("find_lsb", "u32 -> i32", "highest_bit(a & -a)"),
    alu("ufind_msb", "u32 -> i32", "highest_bit(a)"),
    alu("ifind_msb", "i32 -> i32", "highest_bit(a < 0 ? ~a : a)"),

    # These take booleans too.
    alu("ieq", "x x -> b", "a == b", COMMUTATIVE),
    alu("ine", "x x -> b", "a != b", COMMUTATIVE),
    alu("iand", "x x -> x", "a & b", COMMUTATIVE),
    alu("ior", "x x -> x", "a | b", COMMUTATIVE),
    alu("ixor", "x x -> x", "a ^ b", COMMUTATIVE),
    alu("inot", "x -> x", "~a"),
    alu("select", "b x x -> x", "a ? b : c"),

    # Conversions. To a signed integer, NaN and all that is out of range give the most negative one.
    # To an unsigned integer, they saturate, and NaN gives 0.
    alu("f2i", "f -> i*", "to_signed(round_to_zero(a), result_bits)"),
    alu("f2i_round", "f -> i*", "to_signed(round_to_even(a), result_bits)"),
    alu("f2u", "f -> u*", "to_unsigned(round_to_zero(a), result_bits)"),
    alu("i2f", "i -> f*", "a"),
    alu("u2f", "u -> f*", "a"),
    # A double is rounded before it is flushed.
    alu("f2f", "f -> f*", "result_bits == 16 ? to_half(a) : result_bits == 32 ? to_single(a) : a"),
    alu("i2i", "i -> i*", "a"),
    alu("u2u", "u -> u*", "a"),
    alu("b2f", "b -> f*", "a"),
    alu("b2i", "b -> u*", "a"),
    alu("pack_64", "x32 x32 -> x64", "a | b << 32"),
    alu("unpack_64_low", "x64 -> x32", "a"),
    alu("unpack_64_high", "x64 -> x32", "a >> 32"),

    # Differences within a 2x2 quad: along the lane's own row or column, or, if coarse, along the quad's first.
    pure("ddx", "f -> f", convergent=True),
    pure("ddy", "f -> f", convergent=True),
    pure("ddx_coarse", "f -> f", convergent=True),
    pure("ddy_coarse", "f -> f", convergent=True),
    pure("tex", "... -> ...", convergent=True, custom=True),

    # Beyond an image's edge, a texel reads as zero and is not written. Helper invocations write nothing.
    effect("image_load", "... -> ...", removable=True, custom=True),
    effect("image_store", "... ->", custom=True),
    effect("image_atomic", "... -> x32", custom=True),
    pure("image_query", "... -> ...", custom=True),

    # Among the active invocations of a subgroup. Bit n of a ballot is set where invocation n is active and true.
    pure("ballot", "b -> u32", convergent=True),
    pure("read_first_lane", "x32 -> x32", convergent=True),
    # The value in the invocation that the second source names, modulo the subgroup's size.
    pure("shuffle", "x32 u32 -> x32", convergent=True),
    # `op` is an associative opcode, and `scan` a nir_scan. A cluster is that many neighbours; 0 is the whole subgroup.
    effect("subgroup_reduce", "x -> x", ["op", "scan", "cluster_size"], removable=True, convergent=True),
    # A * B + C, from the segments of those three matrices, as nir_cooperative.h has them. A and B have one size of
    # float, and C and the result one. A driver sees only those that the products of its caps tile.
    effect("matrix_product", "... -> ...", ["rows", "columns", "depth"], removable=True, convergent=True, custom=True),
    # The low and the high word of a counter that never runs backwards.
    effect("clock", "-> ...", removable=True),

    control("if", "b -> ..."),
    control("loop", "... -> ..."),
    control("call", "... ->"),
    control("yield", "... ->", jump=True),
    control("break", "... ->", jump=True),
    control("continue", "... ->", jump=True),
    control("return", "->", jump=True),

    # Variables, before linking. store_deref's sources are the deref, then the components that write_mask names.
    pure("deref_variable", "-> u32", custom=True),
    pure("deref_element", "u32 u32 -> u32", custom=True),
    pure("deref_field", "u32 -> u32", custom=True),
    effect("load_deref", "u32 -> ...", removable=True, custom=True),
    effect("store_deref", "... ->", ["write_mask"], custom=True),
    effect("copy_deref", "u32 u32 ->"),  # To the first, from the second.
    # As storage_atomic, on a scalar of a storage block or of shared memory, or on an atomic counter.
    effect("deref_atomic", "u32 x32 x32 -> x32", ["op"]),
    effect("load_counter", "u32 -> u32", removable=True),
    # How many elements the buffer holds, of the unsized array that ends a storage block.
    pure("deref_array_length", "u32 -> u32"),

    # While linking: a scalar of a read-only variable that has no place yet. The linker defines the operands.
    pure("load_pending", "u32 u32 -> x*", ["region", "first", "stride", "span"]),

    # What variables become. A linked shader stores each output once, in its outermost block, at its end;
    # a geometry shader does so before each emit_vertex.
    pure("load_input", "-> x*", custom=True, reaches=VARYING),
    pure("load_vertex_input", "u32 -> x*", custom=True, reaches=VARYING),
    pure("load_system_value", "-> x*", custom=True),
    # The first source is a load of a fragment shader's input, before linking too, or a select among such loads.
    # Any other value comes back as it is. An offset is in pixels from the centre, along SYSTEM_FRAG_COORD's axes.
    pure("interpolate_at_centroid", "x32 -> x32"),
    pure("interpolate_at_sample", "x32 u32 -> x32"),
    pure("interpolate_at_offset", "x32 f32 f32 -> x32"),
    effect("store_output", "x ->", custom=True, reaches=VARYING),
    # Tessellation. The sources are the value to store and the vertex, where each applies. A vertex beyond the patch
    # reaches one within it. A control shader has no store_output: its outputs are memory, which all invocations of the
    # patch share.
    pure("load_patch_input", "-> x32", custom=True, reaches=VARYING),
    effect("load_vertex_output", "u32 -> x32", removable=True, custom=True, reaches=VARYING),
    effect("store_vertex_output", "x32 u32 ->", custom=True, reaches=VARYING),
    effect("load_patch_output", "-> x32", removable=True, custom=True, reaches=VARYING),
    effect("store_patch_output", "x32 ->", custom=True, reaches=VARYING),
    # From a byte offset. Buffer 0 holds the stage's uniforms, and the rest are uniform blocks. Beyond its end: zero.
    pure("load_constant", "u32 -> x*", ["buffer"]),
    # The source is an index of words, clamped to the `count` words from `first`.
    effect("load_scratch", "u32 -> x32", ["first", "count"], removable=True),
    effect("store_scratch", "u32 x32 ->", ["first", "count"]),
    # The same, from the shader's table of constants.
    pure("load_table", "u32 -> x32", ["first", "count"]),

    # The sources are a storage buffer's index, or the constant NIR_SHARED_MEMORY, and the byte offset of a word.
    # Beyond the end, a word reads as zero and is not written. Helper invocations write nothing.
    effect("load_storage", "u32 u32 -> x32", removable=True, reaches=STORAGE),
    effect("store_storage", "u32 u32 x32 ->", reaches=STORAGE),
    # The same, for 8 or 16 bits at a multiple of their size.
    effect("load_narrow_storage", "u32 u32 -> x*", removable=True, reaches=STORAGE),
    effect("store_narrow_storage", "u32 u32 x ->", reaches=STORAGE),
    # Then come the operand and, for a nir_atomic_op that compares, what it expects. The result is the old word.
    effect("storage_atomic", "u32 u32 x32 x32 -> x32", ["op"], reaches=STORAGE),
    pure("storage_size", "u32 -> u32", reaches=STORAGE),
    # Waits for all invocations of the workgroup or the patch, which then see what each wrote before.
    effect("control_barrier", "->", convergent=True),
    # Other workgroups see the accesses before it no later than those after it.
    effect("memory_barrier", "->"),
    # The same, and it waits for the active invocations of the subgroup.
    effect("subgroup_barrier", "->", convergent=True),

    # Where the source is true, the fragment is dropped. The invocation may go on, as a helper, until it is in a loop.
    effect("discard_if", "b ->"),
    # The same, but the invocation must go on as a helper, through loops too.
    effect("demote_if", "b ->"),
    # SYSTEM_HELPER_INVOCATION, or demoted by now.
    effect("is_helper_invocation", "-> b", removable=True),
    effect("emit_vertex", "->", ["stream"]),
    effect("end_primitive", "->", ["stream"]),
]
