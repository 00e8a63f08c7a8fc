"""The rewrites of arithmetic, one row each. The first that matches applies, and its result is simplified in turn.

In a pattern, a name that starts with k matches a constant, any other name matches any value, and a number matches the
constant of that value and of the operand's size (-1 is also true). Commutative opcodes match both ways round.
A condition is a C expression of those names; passes/rule_helpers.h has its vocabulary. In a replacement, a quoted C
expression is an integer constant.

An `exact` row keeps every bit of the result, the sign and payload of a NaN aside. A `loose` row may change rounding,
the sign of zero, or what becomes of infinities, NaNs and denormals, as GLSL 4.60, 4.7.1 allows. No row may ask how
often a value is used: equal expressions must give equal positions in different programs.
"""
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str
    replacement: str
    condition: str
    is_exact: bool


def exact(pattern: str, replacement: str, condition: str = "") -> Rule:
    return Rule(pattern, replacement, condition, True)


def loose(pattern: str, replacement: str, condition: str = "") -> Rule:
    return Rule(pattern, replacement, condition, False)


def passes_through(pattern: str, replacement: str, condition: str = "true") -> list[Rule]:
    """An operation that changes nothing, except that it flushes a denormal `a`."""
    return [exact(pattern, replacement, f"{condition} && is_flushed(a)"), loose(pattern, replacement, condition)]


ROUNDINGS = ["ffloor", "fceil", "ftrunc", "fround_even"]
FLOAT_COMPARISONS = ["flt", "fge", "feq", "fne"]

FLOAT_RULES = [
    *passes_through("fadd(a, -0.0)", "a"),
    loose("fadd(a, 0.0)", "a"),
    exact("fadd(a, fneg(b))", "fsub(a, b)"),
    loose("fadd(fadd(a, k), k2)", "fadd(a, fadd(k, k2))", "is_modest(k) && is_modest(k2)"),
    loose("fadd(fsub(k, a), k2)", "fsub(fadd(k, k2), a)", "is_modest(k) && is_modest(k2)"),
    loose("fadd(a, fmul(fsub(b, a), b2f(c)))", "select(c, b, a)"),

    exact("fsub(a, k)", "fadd(a, fneg(k))"),
    exact("fsub(a, fneg(b))", "fadd(a, b)"),
    loose("fsub(0.0, a)", "fneg(a)"),
    loose("fsub(a, a)", "0.0"),
    exact("fsub(1.0, b2f(c))", "b2f(inot(c))"),
    loose("fsub(k, fsub(k, a))", "a", "is_modest(k)"),

    *passes_through("fmul(a, 1.0)", "a"),
    *passes_through("fmul(a, -1.0)", "fneg(a)"),
    loose("fmul(a, 0.0)", "0.0"),
    exact("fmul(fneg(a), k)", "fmul(a, fneg(k))"),
    exact("fmul(fneg(a), b)", "fneg(fmul(a, b))"),
    exact("fmul(fabs(a), fabs(a))", "fmul(a, a)"),
    exact("fmul(b2f(c), b2f(d))", "b2f(iand(c, d))"),
    loose("fmul(fmul(a, k), k2)", "fmul(a, fmul(k, k2))", "is_modest(k) && is_modest(k2)"),
    loose("fmul(fsqrt(a), fsqrt(a))", "a"),

    exact("ffma(a, 1.0, c)", "fadd(a, c)"),
    exact("ffma(1.0, a, c)", "fadd(a, c)"),
    exact("ffma(a, -1.0, c)", "fsub(c, a)"),
    exact("ffma(fneg(a), fneg(b), c)", "ffma(a, b, c)"),
    exact("ffma(fneg(a), k, c)", "ffma(a, fneg(k), c)"),
    loose("ffma(a, 0.0, c)", "c"),
    loose("ffma(0.0, a, c)", "c"),
    loose("ffma(a, b, 0.0)", "fmul(a, b)"),

    exact("fdiv(a, k)", "fmul(a, fdiv(1.0, k))", "has_exact_reciprocal(k)"),
    exact("fdiv(1.0, fsqrt(a))", "frsq(a)", "a->bits > 16"),
    loose("fdiv(0.0, a)", "0.0"),
    loose("fdiv(a, frsq(b))", "fmul(a, fsqrt(b))"),
    loose("fdiv(1.0, fdiv(a, b))", "fdiv(b, a)"),

    exact("fneg(fneg(a))", "a"),
    exact("fabs(fneg(a))", "fabs(a)"),
    exact("fabs(a)", "a", "is_not_negative(a)"),

    *passes_through("fmin(a, a)", "a"),
    *passes_through("fmax(a, a)", "a"),
    # With the constant second, a NaN gives the constant, as it does on GPUs.
    loose("fmin(k, a)", "fmin(a, k)"),
    loose("fmax(k, a)", "fmax(a, k)"),
    exact("fmin(fmin(a, k), k)", "fmin(a, k)"),
    exact("fmax(fmax(a, k), k)", "fmax(a, k)"),
    exact("fmin(fmax(a, 0.0), 1.0)", "fsat(a)"),
    loose("fmax(fmin(a, 1.0), 0.0)", "fsat(a)"),
    exact("fmin(a, 1.0)", "a", "is_saturated(a)"),
    exact("fmax(a, 0.0)", "a", "is_saturated(a)"),
    # Shaders rely on this one to turn a NaN into 0.
    loose("fmax(a, 0.0)", "a", "is_not_negative(a) && is_number(a)"),
    loose("fmax(a, fneg(a))", "fabs(a)"),
    exact("fsat(a)", "a", "is_saturated(a)"),
    exact("fsat(fmax(a, 0.0))", "fsat(a)"),
    loose("fsat(fmin(a, 1.0))", "fsat(a)"),

    *(exact(f"{op}(a)", "a", "is_whole(a)") for op in ROUNDINGS),

    loose("fpow(a, 0.0)", "1.0"),
    loose("fpow(a, 1.0)", "a"),
    loose("fpow(a, 2.0)", "fmul(a, a)"),
    loose("fpow(a, 0.5)", "fsqrt(fmax(a, 0.0))"),
    loose("fpow(a, -0.5)", "frsq(a)"),
    loose("fpow(a, -1.0)", "fdiv(1.0, a)"),
    loose("fpow(a, 4.0)", "fpow(fmul(a, a), 2.0)"),
    loose("fpow(a, k)", "whole_power(a, k)", "is_small_whole_exponent(k)"),
    loose("fpow(k, a)", "fexp2(fmul(a, flog2(k)))", "nir_constant_float(k) > 0"),
    loose("fexp2(flog2(a))", "a"),
    loose("flog2(fexp2(a))", "a"),

    *(exact(f"{op}(fneg(a), fneg(b))", f"{op}(b, a)") for op in FLOAT_COMPARISONS),
    *(exact(f"{op}(fneg(a), k)", f"{op}(fneg(k), a)") for op in FLOAT_COMPARISONS),
    exact("flt(a, a)", "0"),
    exact("feq(a, a)", "1", "is_number(a)"),
    exact("fne(a, a)", "0", "is_number(a)"),
    exact("flt(0.0, b2f(c))", "c"),
    exact("flt(0.5, b2f(c))", "c"),
    exact("flt(b2f(c), 0.5)", "inot(c)"),
    exact("fne(b2f(c), 0.0)", "c"),
    exact("feq(b2f(c), 1.0)", "c"),
    exact("feq(b2f(c), 0.0)", "inot(c)"),
    exact("feq(fabs(a), 0.0)", "feq(a, 0.0)"),
    exact("fne(fabs(a), 0.0)", "fne(a, 0.0)"),
]

INTEGER_RULES = [
    exact("iadd(a, 0)", "a"),
    exact("iadd(a, ineg(b))", "isub(a, b)"),
    exact("iadd(isub(a, b), b)", "a"),
    exact("iadd(iadd(a, k), k2)", "iadd(a, iadd(k, k2))"),
    # A constant term moves outwards, so that the offsets of neighbouring elements share all the rest.
    exact("iadd(iadd(a, k), b)", "iadd(iadd(a, b), k)", "may_move_constants(s) && !nir_is_constant(b)"),
    exact("imul(iadd(a, k), k2)", "iadd(imul(a, k2), imul(k, k2))", "may_move_constants(s)"),
    exact("ishl(iadd(a, k), k2)", "iadd(ishl(a, k2), ishl(k, k2))", "may_move_constants(s)"),
    exact("isub(a, a)", "0"),
    exact("isub(a, k)", "iadd(a, ineg(k))"),
    exact("isub(0, a)", "ineg(a)"),
    exact("isub(a, ineg(b))", "iadd(a, b)"),
    exact("isub(iadd(a, b), b)", "a"),
    exact("ineg(ineg(a))", "a"),
    exact("iabs(ineg(a))", "iabs(a)"),
    exact("iabs(iabs(a))", "iabs(a)"),

    exact("imul(a, 0)", "0"),
    exact("imul(a, 1)", "a"),
    exact("imul(a, -1)", "ineg(a)"),
    exact("imul(imul(a, k), k2)", "imul(a, imul(k, k2))"),
    exact("imul(a, k)", "ishl(a, 'log2_of(k)')", "may_add_bit_operations(s) && is_one_bit(k)"),
    exact("udiv(a, 1)", "a"),
    exact("udiv(a, k)", "ushr(a, 'log2_of(k)')", "may_add_bit_operations(s) && is_one_bit(k)"),
    exact("urem(a, k)", "iand(a, iadd(k, -1))", "may_add_bit_operations(s) && is_one_bit(k)"),
    exact("idiv(a, 1)", "a"),
    exact("idiv(a, -1)", "ineg(a)"),
    exact("idiv(a, k)", "ishr(iadd(a, iand(ishr(a, 'a->bits - 1'), iadd(k, -1))), 'log2_of(k)')",
          "may_add_bit_operations(s) && is_one_bit(k) && nir_constant_int(k) > 0"),
    exact("irem(a, k)", "isub(a, imul(idiv(a, k), k))", "is_one_bit(k) && nir_constant_int(k) > 0"),

    *(exact(f"{op}(a, a)", "a") for op in ["imin", "imax", "umin", "umax", "iand", "ior"]),
    *(exact(f"{op}({op}(a, k), k2)", f"{op}(a, {op}(k, k2))")
      for op in ["imin", "imax", "umin", "umax", "iand", "ior", "ixor"]),
    exact("umin(a, 0)", "0"),
    exact("umin(a, k)", "a", "possible_bits(a) <= nir_constant_uint(k)"),
    exact("umax(a, 0)", "a"),

    *(exact(f"{op}(a, 0)", "a") for op in ["ishl", "ishr", "ushr", "ior", "ixor"]),
    *(exact(f"{op}(0, a)", "0") for op in ["ishl", "ishr", "ushr"]),
    *(exact(f"{op}({op}(a, k), k2)", f"{op}(a, iadd(k, k2))", "nir_constant_uint(k) + nir_constant_uint(k2) < a->bits")
      for op in ["ishl", "ishr", "ushr"]),
    exact("ushr(ishl(a, k), k)", "iand(a, ushr(-1, k))"),
    exact("ishl(ushr(a, k), k)", "iand(a, ishl(-1, k))"),

    exact("iand(a, k)", "0", "!(possible_bits(a) & nir_constant_uint(k))"),
    exact("iand(a, k)", "a", "!(possible_bits(a) & ~nir_constant_uint(k))"),
    exact("iand(a, inot(a))", "0"),
    exact("iand(iand(a, b), b)", "iand(a, b)"),
    exact("iand(inot(a), inot(b))", "inot(ior(a, b))"),
    exact("ior(a, -1)", "-1"),
    exact("ior(a, inot(a))", "-1"),
    exact("ior(ior(a, b), b)", "ior(a, b)"),
    exact("ior(a, iand(inot(a), b))", "ior(a, b)"),
    exact("ior(inot(a), inot(b))", "inot(iand(a, b))"),
    exact("ixor(a, a)", "0"),
    exact("ixor(a, -1)", "inot(a)"),
    exact("inot(inot(a))", "a"),
    *(rule for one, other in [("ilt", "ige"), ("ult", "uge"), ("ieq", "ine"), ("feq", "fne")]
      for rule in [exact(f"inot({one}(a, b))", f"{other}(a, b)"), exact(f"inot({other}(a, b))", f"{one}(a, b)")]),

    *(exact(f"{op}(a, a)", "0") for op in ["ilt", "ult", "ine"]),
    *(exact(f"{op}(a, a)", "1") for op in ["ige", "uge", "ieq"]),
    exact("ult(a, 0)", "0"),
    exact("uge(a, 0)", "1"),
    exact("ieq(a, True)", "a"),
    exact("ieq(a, False)", "inot(a)"),
    exact("ine(a, True)", "inot(a)"),
    exact("ine(a, False)", "a"),
    exact("ine(b2i(c), 0)", "c"),
    exact("ieq(b2i(c), 1)", "c"),
    exact("ieq(b2i(c), 0)", "inot(c)"),
    *(exact(f"{op}(select(c, k, k2), k3)", f"select(c, {op}(k, k3), {op}(k2, k3))")
      for op in ["ieq", "ine", "feq", "fne"]),
]

SELECT_RULES = [
    exact("select(True, a, b)", "a"),
    exact("select(False, a, b)", "b"),
    exact("select(c, a, a)", "a"),
    exact("select(inot(c), a, b)", "select(c, b, a)"),
    exact("select(c, select(c, a, b), d)", "select(c, a, d)"),
    exact("select(c, d, select(c, a, b))", "select(c, d, b)"),
    exact("select(c, select(d, a, b), b)", "select(iand(c, d), a, b)"),
    exact("select(c, a, select(d, a, b))", "select(ior(c, d), a, b)"),
    exact("select(c, True, b)", "ior(c, b)"),
    exact("select(c, False, b)", "iand(inot(c), b)"),
    exact("select(c, a, True)", "ior(inot(c), a)"),
    exact("select(c, a, False)", "iand(c, a)"),
    exact("select(c, c, b)", "ior(c, b)"),
    exact("select(c, a, c)", "iand(c, a)"),
    exact("select(c, 1.0, 0.0)", "b2f(c)"),
    exact("select(c, 0.0, 1.0)", "b2f(inot(c))"),
    exact("select(flt(a, b), a, b)", "fmin(a, b)", "is_flushed(a) && is_flushed(b)"),
    exact("select(flt(b, a), a, b)", "fmax(a, b)", "is_flushed(a) && is_flushed(b)"),
    loose("select(flt(a, b), a, b)", "fmin(a, b)"),
    loose("select(flt(b, a), a, b)", "fmax(a, b)"),
    exact("select(ilt(a, b), a, b)", "imin(a, b)"),
    exact("select(ilt(b, a), a, b)", "imax(a, b)"),
]

# `root` is the instruction that matched.
CONVERSION_RULES = [
    *passes_through("f2f(a)", "a", "a->bits == root->results->bits"),
    exact("f2f(f2f(a))", "a", "a->bits == 16 && root->results->bits == 16"),
    exact("f2f(b2f(c))", "b2f(c)"),
    exact("f2f(select(c, a, b))", "select(c, f2f(a), f2f(b))",
          "root->results->bits == 16 && is_widened_half(a) && is_widened_half(b)"),
    *(exact(f"{op}(a)", "a", "a->bits == root->results->bits") for op in ["i2i", "u2u"]),
    *(exact(f"{outer}({inner}(a))", "a", "a->bits == root->results->bits && a->bits <= root->sources[0]->bits")
      for outer in ["i2i", "u2u"] for inner in ["i2i", "u2u"]),
    exact("f2i(ftrunc(a))", "f2i(a)"),
    exact("f2u(ftrunc(a))", "f2u(a)"),
    exact("f2i(fround_even(a))", "f2i_round(a)"),
    exact("f2i(b2f(c))", "b2i(c)"),
    exact("i2f(b2i(c))", "b2f(c)"),
    exact("u2f(b2i(c))", "b2f(c)"),
    # The signed conversion is the cheaper one on CPUs.
    exact("u2f(a)", "i2f(a)", "!(possible_bits(a) >> (a->bits - 1))"),
]

RULES: list[Rule] = FLOAT_RULES + INTEGER_RULES + SELECT_RULES + CONVERSION_RULES
