"""GLSL's built-in functions (GLSL 4.60, chapter 8), but for those of the other tables.

In a prototype, genF, genI and their kin stand for a scalar or vector of one size, and vec, ivec and their kin for a
vector of one size.
"""
import re

from table_rows import (ALWAYS, DOUBLES, INT64, Condition, Function, each, extension, library, only_in, opcode, removed,
                        since, whole)

V120 = since(120, 300)
V130 = since(130, 300)
INTEGERS = since(130, 300, "EXT_gpu_shader4")
BIT_ENCODING = since(330, 300, "ARB_shader_bit_encoding", "ARB_gpu_shader5")
INTEGER_MIX = since(450, 310, "EXT_shader_integer_mix", "ARB_ES3_1_compatibility")
PACKING = "ARB_shading_language_packing"
DERIVATIVES = only_in("FRAGMENT", since(110, 300, "OES_standard_derivatives"))

TRIGONOMETRY = [
    Function("genF radians(genF)", each("radians")),
    Function("genF degrees(genF)", each("degrees")),
    Function("genF sin(genF)", opcode("fsin")),
    Function("genF cos(genF)", opcode("fcos")),
    Function("genF tan(genF)", each("tan")),
    Function("genF asin(genF)", each("asin")),
    Function("genF acos(genF)", each("acos")),
    Function("genF atan(genF)", each("atan")),
    Function("genF atan(genF, genF)", each("atan2")),
    *(Function(f"genF {name}(genF)", each(name), V130) for name in "sinh cosh tanh asinh acosh atanh".split()),
]

EXPONENTIAL = [
    Function("genF pow(genF, genF)", opcode("fpow")),
    Function("genF exp(genF)", each("exp")),
    Function("genF log(genF)", each("log")),
    Function("genF exp2(genF)", opcode("fexp2")),
    Function("genF log2(genF)", opcode("flog2")),
    Function("genF sqrt(genF)", opcode("fsqrt")),
    Function("genF inversesqrt(genF)", opcode("frsq")),
]


def ordering(generic: str, scalar: str, condition: Condition) -> list[Function]:
    rows = []
    for bound in (generic, scalar):
        rows += [Function(f"{generic} min({generic}, {bound})", each("min"), condition),
                 Function(f"{generic} max({generic}, {bound})", each("max"), condition),
                 Function(f"{generic} clamp({generic}, {bound}, {bound})", each("clamp"), condition)]
    return rows + [Function(f"{generic} {name}({generic}, {generic}, {generic})", each(name),
                            extension("AMD_shader_trinary_minmax")) for name in ("min3", "max3", "mid3")]


COMMON = [
    Function("genF abs(genF)", opcode("fabs")),
    Function("genI abs(genI)", opcode("iabs"), INTEGERS),
    Function("genF sign(genF)", opcode("fsign")),
    Function("genI sign(genI)", opcode("isign"), INTEGERS),
    Function("genF floor(genF)", opcode("ffloor")),
    Function("genF ceil(genF)", opcode("fceil")),
    Function("genF fract(genF)", opcode("ffract")),
    Function("genF trunc(genF)", opcode("ftrunc"), V130),
    Function("genF round(genF)", opcode("fround_even"), INTEGERS),
    Function("genF roundEven(genF)", opcode("fround_even"), V130),
    Function("genF mod(genF, genF)", each("mod")),
    Function("genF mod(genF, float)", each("mod")),
    Function("genF modf(genF, out genF)", whole("modf"), V130),
    *ordering("genF", "float", ALWAYS),
    # These came with GLSL 1.30, but desktop drivers give them to earlier versions too, and shaders rely on that.
    *ordering("genI", "int", since(110, 300)),
    *ordering("genU", "uint", INTEGERS),
    Function("genF fma(genF, genF, genF)", opcode("ffma"), since(400, 320, "ARB_gpu_shader5", "OES_gpu_shader5")),
    Function("genF mix(genF, genF, genF)", each("mix")),
    Function("genF mix(genF, genF, float)", each("mix")),
    Function("genF mix(genF, genF, genB)", each("choose"), V130),
    *(Function(f"{t} mix({t}, {t}, genB)", each("choose"), INTEGER_MIX) for t in ("genI", "genU", "genB")),
    Function("genF step(genF, genF)", each("step")),
    Function("genF step(float, genF)", each("step")),
    Function("genF smoothstep(genF, genF, genF)", each("smoothstep")),
    Function("genF smoothstep(float, float, genF)", each("smoothstep")),
    Function("genB isnan(genF)", each("isnan", "EXACT"), V130),
    Function("genB isinf(genF)", each("isinf", "EXACT"), V130),
    Function("genI floatBitsToInt(genF)", each("same_bits", precision="HIGH"), BIT_ENCODING),
    Function("genU floatBitsToUint(genF)", each("same_bits", precision="HIGH"), BIT_ENCODING),
    Function("genF intBitsToFloat(genI)", each("same_bits", precision="HIGH"), BIT_ENCODING),
    Function("genF uintBitsToFloat(genU)", each("same_bits", precision="HIGH"), BIT_ENCODING),
]


def packing(name: str, unpacked: str, kind: str, condition: Condition, word: str = "uint") -> list[Function]:
    return [Function(f"{word} pack{name}({unpacked})", library(f"pack_{kind}", precision="HIGH"), condition),
            Function(f"{unpacked} unpack{name}({word})", library(f"unpack_{kind}", precision="HIGH"), condition)]


PACK = [
    *packing("Unorm2x16", "vec2", "unorm", since(400, 300, PACKING, "ARB_gpu_shader5")),
    *packing("Snorm2x16", "vec2", "snorm", since(420, 300, PACKING)),
    *packing("Unorm4x8", "vec4", "unorm", since(400, 310, PACKING, "ARB_gpu_shader5")),
    *packing("Snorm4x8", "vec4", "snorm", since(400, 310, PACKING, "ARB_gpu_shader5")),
    *packing("Half2x16", "vec2", "half", since(420, 300, PACKING)),
]

GEOMETRIC = [
    Function("float length(genF)", library("length")),
    Function("float distance(genF, genF)", library("distance")),
    Function("float dot(genF, genF)", library("dot")),
    Function("vec3 cross(vec3, vec3)", library("cross")),
    Function("genF normalize(genF)", library("normalize")),
    Function("genF faceforward(genF, genF, genF)", library("faceforward")),
    Function("genF reflect(genF, genF)", library("reflect")),
    Function("genF refract(genF, genF, float)", library("refract")),
    Function("vec4 ftransform()", whole("ftransform", "NEVER_CONSTANT"),
             only_in("VERTEX", removed(since(110), core=140))),
]

SHAPES = [(columns, rows) for columns in (2, 3, 4) for rows in (2, 3, 4)]

MATRIX = [
    *(Function(f"mat{c}x{r} matrixCompMult(mat{c}x{r}, mat{c}x{r})", opcode("fmul")) for c, r in SHAPES),
    *(Function(f"mat{c}x{r} outerProduct(vec{r}, vec{c})", library("outer_product"), V120) for c, r in SHAPES),
    *(Function(f"mat{c}x{r} transpose(mat{r}x{c})", library("transpose"), V120) for c, r in SHAPES),
    *(Function(f"float determinant(mat{n})", library("determinant"), since(150, 300)) for n in (2, 3, 4)),
    *(Function(f"mat{n} inverse(mat{n})", library("inverse"), since(140, 300)) for n in (2, 3, 4)),
]


def comparisons(generic: str, prefix: str, condition: Condition) -> list[Function]:
    equality = "f" if prefix == "f" else "i"
    recipes = {"equal": opcode(f"{equality}eq"), "notEqual": opcode(f"{equality}ne")}
    if prefix:
        recipes |= {"lessThan": opcode(f"{prefix}lt"), "greaterThan": opcode(f"{prefix}lt", "SWAP"),
                    "greaterThanEqual": opcode(f"{prefix}ge"), "lessThanEqual": opcode(f"{prefix}ge", "SWAP")}
    return [Function(f"bvec {name}({generic}, {generic})", recipe, condition) for name, recipe in recipes.items()]


RELATIONAL = [
    *comparisons("vec", "f", ALWAYS),
    *comparisons("ivec", "i", ALWAYS),
    *comparisons("uvec", "u", INTEGERS),
    *comparisons("bvec", "", ALWAYS),
    Function("bool any(bvec)", library("any")),
    Function("bool all(bvec)", library("all")),
    Function("bvec not(bvec)", opcode("inot")),
]

DERIVATIVE_CONTROL = only_in("FRAGMENT", since(450, 0, "ARB_derivative_control"))
INTERPOLATION = only_in("FRAGMENT", since(400, 320, "ARB_gpu_shader5", "OES_shader_multisample_interpolation"))
STREAMS = only_in("GEOMETRY", since(400, 0, "ARB_gpu_shader5"))

STAGE_SPECIFIC = [
    Function("genF dFdx(genF)", each("ddx"), DERIVATIVES),
    Function("genF dFdy(genF)", each("ddy"), DERIVATIVES),
    Function("genF fwidth(genF)", each("fwidth"), DERIVATIVES),
    *(Function(f"genF {name}{ending}(genF)", each(builder + kind), DERIVATIVE_CONTROL)
      for name, builder in (("dFdx", "ddx"), ("dFdy", "ddy"), ("fwidth", "fwidth"))
      for ending, kind in (("Fine", ""), ("Coarse", "_coarse"))),
    *(Function(f"genF interpolateAt{place}(genF{more})",
               whole("interpolate", "INTERPOLANT", "NEVER_CONSTANT"), INTERPOLATION)
      for place, more in (("Centroid", ""), ("Sample", ", int"), ("Offset", ", vec2"))),
    Function("bool helperInvocationEXT()", whole("is_helper", "EFFECT"),
             only_in("FRAGMENT", extension("EXT_demote_to_helper_invocation"))),
    Function("uvec2 clock2x32ARB()", whole("clock", "EFFECT"), extension("ARB_shader_clock")),
    Function("uint64_t clockARB()", whole("clock", "EFFECT"), extension("ARB_shader_clock")),
    Function("void EmitStreamVertex(const int)", whole("emit_vertex", "EFFECT", "STREAM"), STREAMS),
    Function("void EndStreamPrimitive(const int)", whole("end_primitive", "EFFECT", "STREAM"), STREAMS),
    Function("void EmitVertex()", whole("emit_vertex", "EFFECT"), only_in("GEOMETRY", ALWAYS)),
    Function("void EndPrimitive()", whole("end_primitive", "EFFECT"), only_in("GEOMETRY", ALWAYS)),
]

NOISE = [Function(f"{result} noise{size}(genF)", whole("noise", "NEVER_CONSTANT"), since(110))
         for size, result in enumerate(("float", "vec2", "vec3", "vec4"), 1)]

INTEGER_FUNCTIONS = since(400, 310, "MESA_shader_integer_functions", "ARB_gpu_shader5")

BITS = [Function(prototype, recipe, INTEGER_FUNCTIONS) for prototype, recipe in [
    ("genI bitfieldExtract(genI, int, int)", opcode("ibitfield_extract")),
    ("genU bitfieldExtract(genU, int, int)", opcode("ubitfield_extract")),
    ("genI bitfieldInsert(genI, genI, int, int)", opcode("bitfield_insert")),
    ("genU bitfieldInsert(genU, genU, int, int)", opcode("bitfield_insert")),
    ("genI bitfieldReverse(genI)", opcode("bitfield_reverse", precision="HIGH")),
    ("genU bitfieldReverse(genU)", opcode("bitfield_reverse", precision="HIGH")),
    ("genI bitCount(genI)", opcode("bit_count")),
    ("genI bitCount(genU)", opcode("bit_count")),
    ("genI findLSB(genI)", opcode("find_lsb")),
    ("genI findLSB(genU)", opcode("find_lsb")),
    ("genI findMSB(genI)", opcode("ifind_msb")),
    ("genI findMSB(genU)", opcode("ufind_msb")),
    ("genU uaddCarry(genU, genU, out genU)", whole("add_carry", precision="HIGH")),
    ("genU usubBorrow(genU, genU, out genU)", whole("subtract_borrow", precision="HIGH")),
    ("void umulExtended(genU, genU, out genU, out genU)", whole("multiply_extended", precision="HIGH")),
    ("void imulExtended(genI, genI, out genI, out genI)", whole("multiply_extended", precision="HIGH")),
    ("genF frexp(genF, out genI)", whole("frexp", precision="HIGH")),
    ("genF ldexp(genF, genI)", each("ldexp", precision="HIGH")),
]]

FLOAT_TYPES = {"genF": "genD", "float": "double", "vec": "dvec", "mat": "dmat"}


def for_doubles(rows: list[Function]) -> list[Function]:
    """The same functions of doubles, where the specification has them."""
    pattern = re.compile(r"\b(genF|float|vec|mat)(?=[\d ,)])")
    return [Function(pattern.sub(lambda match: FLOAT_TYPES[match[1]], row.prototype), row.recipe, DOUBLES)
            for row in rows
            if pattern.search(row.prototype) and not re.search(r"Bits|3\(gen|ftransform", row.prototype)]


WIDE = [
    *for_doubles([row for row in EXPONENTIAL if "sqrt" in row.prototype]),
    *for_doubles(COMMON + GEOMETRIC + MATRIX + RELATIONAL + BITS),
    Function("genI64 abs(genI64)", opcode("iabs"), INT64),
    Function("genI64 sign(genI64)", opcode("isign"), INT64),
    *(row for generic, scalar in (("genI64", "int64_t"), ("genU64", "uint64_t"))
      for row in ordering(generic, scalar, INT64) if "3(" not in row.prototype),
    *comparisons("i64vec", "i", INT64),
    *comparisons("u64vec", "u", INT64),
    *(Function(f"{t} mix({t}, {t}, genB)", each("choose"), INT64) for t in ("genI64", "genU64")),
    *(Function(prototype, each("same_bits"), INT64) for prototype in (
        "genI64 doubleBitsToInt64(genD)", "genU64 doubleBitsToUint64(genD)",
        "genD int64BitsToDouble(genI64)", "genD uint64BitsToDouble(genU64)")),
    *packing("Double2x32", "uvec2", "bits", DOUBLES, "double"),
    *packing("Int2x32", "ivec2", "bits", INT64, "int64_t"),
    *packing("Uint2x32", "uvec2", "bits", INT64, "uint64_t"),
]

ROWS = TRIGONOMETRY + EXPONENTIAL + COMMON + PACK + GEOMETRIC + MATRIX + RELATIONAL + STAGE_SPECIFIC + NOISE
ROWS += BITS + WIDE
ROWS += [Function("genF truncate(genF)", opcode("ftrunc"), extension("EXT_gpu_shader4"))]
