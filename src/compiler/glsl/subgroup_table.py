"""The functions that reach other invocations: GLSL 4.60, 8.18, ARB_shader_ballot and KHR_shader_subgroup.

They count as effects, because their results depend on which invocations make the call. A function needs no condition
for its type: a shader that cannot name the type cannot call it.
"""
from table_rows import Condition, Function, Recipe, each, extension, library, only_in, since, whole

FLOATS = ["genF", "genD", "genF16"]
INTEGERS = [f"gen{sign}{bits}" for bits in ("", "64", "16", "8") for sign in "IU"]
ALL_TYPES = [*FLOATS, *INTEGERS, "genB"]

BALLOT = extension("ARB_shader_ballot")

OLDER = [
    *(Function(f"bool {name}{suffix}(bool)", each(builder, "EFFECT"), condition)
      for name, builder in (("anyInvocation", "vote_any"), ("allInvocations", "vote_all"),
                            ("allInvocationsEqual", "vote_equal"))
      for suffix, condition in (("", since(460)), ("ARB", extension("ARB_shader_group_vote")),
                                ("EXT", extension("EXT_shader_group_vote")))),
    Function("uint64_t ballotARB(bool)", each("ballot_64", "EFFECT"), BALLOT),
    *(Function(f"{t} readInvocationARB({t}, uint)", each("read_invocation", "EFFECT"), BALLOT)
      for t in ("genF", "genI", "genU")),
    *(Function(f"{t} readFirstInvocationARB({t})", each("read_first_invocation", "EFFECT"), BALLOT)
      for t in ("genF", "genI", "genU")),
]


def part(name: str) -> Condition:
    return extension(f"KHR_shader_subgroup_{name}")


def for_types(types: list[str], prototype: str, recipe: Recipe, condition: Condition) -> list[Function]:
    return [Function(prototype.format(name), recipe, condition) for name in types]


BARRIER = whole("memory_barrier", "EFFECT")

BASIC = [
    Function("bool subgroupElect()", library("elect", "EFFECT"), part("basic")),
    Function("void subgroupBarrier()", whole("subgroup_barrier", "EFFECT"), part("basic")),
    *(Function(f"void subgroup{name}()", BARRIER, part("basic"))
      for name in ("MemoryBarrier", "MemoryBarrierBuffer", "MemoryBarrierImage")),
    Function("void subgroupMemoryBarrierShared()", BARRIER, only_in("COMPUTE", part("basic"))),
]

VOTE = [
    Function("bool subgroupAll(bool)", each("vote_all", "EFFECT"), part("vote")),
    Function("bool subgroupAny(bool)", each("vote_any", "EFFECT"), part("vote")),
    *for_types(ALL_TYPES, "bool subgroupAllEqual({0})", library("all_equal", "EFFECT"), part("vote")),
]

BALLOTS = [Function(prototype, library(builder, "EFFECT", precision="HIGH"), part("ballot")) for prototype, builder in [
    ("uvec4 subgroupBallot(bool)", "ballot"),
    ("bool subgroupInverseBallot(uvec4)", "inverse_ballot"),
    ("bool subgroupBallotBitExtract(uvec4, uint)", "ballot_bit_extract"),
    ("uint subgroupBallotBitCount(uvec4)", "ballot_bit_count"),
    ("uint subgroupBallotInclusiveBitCount(uvec4)", "ballot_inclusive_bit_count"),
    ("uint subgroupBallotExclusiveBitCount(uvec4)", "ballot_exclusive_bit_count"),
    ("uint subgroupBallotFindLSB(uvec4)", "ballot_find_lsb"),
    ("uint subgroupBallotFindMSB(uvec4)", "ballot_find_msb"),
]]

# Each function's name, its second parameter, its builder and its part of the extension.
MOVES = [
    ("Broadcast", ", uint", "read_invocation", "ballot"),
    ("BroadcastFirst", "", "read_first_invocation", "ballot"),
    ("Shuffle", ", uint", "read_invocation", "shuffle"),
    ("ShuffleXor", ", uint", "shuffle_xor", "shuffle"),
    ("ShuffleUp", ", uint", "shuffle_up", "shuffle_relative"),
    ("ShuffleDown", ", uint", "shuffle_down", "shuffle_relative"),
    ("QuadBroadcast", ", uint", "quad_broadcast", "quad"),
    ("QuadSwapHorizontal", "", "quad_swap_horizontal", "quad"),
    ("QuadSwapVertical", "", "quad_swap_vertical", "quad"),
    ("QuadSwapDiagonal", "", "quad_swap_diagonal", "quad"),
]


def reductions(operation: str, types: list[str]) -> list[Function]:
    rows = []
    for form in ("", "Inclusive", "Exclusive", "Clustered"):
        size, name = (", const uint", "clustered") if form == "Clustered" else ("", "arithmetic")
        flags = filter(None, ("EFFECT", f"COMBINE({operation.upper()})", form.upper()))
        rows += for_types(types, f"{{0}} subgroup{form}{operation}({{0}}{size})", whole("subgroup_combine", *flags),
                          part(name))
    return rows


ROWS = [
    *OLDER, *BASIC, *VOTE, *BALLOTS,
    *(row for name, second, builder, where in MOVES
      for row in for_types(ALL_TYPES, f"{{0}} subgroup{name}({{0}}{second})", each(builder, "EFFECT"), part(where))),
    *(row for operation in ("Add", "Mul", "Min", "Max") for row in reductions(operation, FLOATS + INTEGERS)),
    *(row for operation in ("And", "Or", "Xor") for row in reductions(operation, [*INTEGERS, "genB"])),
]
