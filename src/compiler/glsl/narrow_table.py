"""The built-in functions of 8-bit and 16-bit types.

AMD_gpu_shader_half_float, AMD_gpu_shader_int16 and EXT_shader_explicit_arithmetic_types list them.
"""
import re
from dataclasses import replace

import function_table as table
from table_rows import Condition, Function, each, extension, library, opcode, whole

EXPLICIT = "EXT_shader_explicit_arithmetic_types"
FLOAT16 = extension("AMD_gpu_shader_half_float", f"{EXPLICIT}_float16")
INT16 = extension("AMD_gpu_shader_int16", f"{EXPLICIT}_int16")
INT8 = extension(f"{EXPLICIT}_int8")
HALF_TYPES = {"genF": "genF16", "float": "float16_t", "vec": "f16vec", "mat": "f16mat"}


def half_condition(row: Function) -> Condition:
    """A function that only an extension gives still needs it."""
    first = row.condition[0]
    return tuple(replace(clause, stages=first.stages) for clause in FLOAT16) if first.desktop else row.condition


def for_halves(rows: list[Function]) -> list[Function]:
    """The same functions of 16-bit floats."""
    pattern = re.compile(r"\b(genF|float|vec|mat)(?=[\d ,)])")
    return [Function(pattern.sub(lambda match: HALF_TYPES[match[1]], row.prototype), row.recipe, half_condition(row))
            for row in rows if pattern.search(row.prototype) and not re.search("Bits|ftransform", row.prototype)]


def for_integers(bits: int, condition: Condition) -> list[Function]:
    rows = [Function(f"genI{bits} abs(genI{bits})", opcode("iabs"), condition),
            Function(f"genI{bits} sign(genI{bits})", opcode("isign"), condition)]
    for sign, scalar in (("i", "int"), ("u", "uint")):
        generic = f"gen{sign.upper()}{bits}"
        rows += [*table.ordering(generic, f"{scalar}{bits}_t", condition),
                 *table.comparisons(f"{sign}{bits}vec", sign, condition),
                 Function(f"{generic} mix({generic}, {generic}, genB)", each("choose"), condition)]
    return rows


def packing(pack: str, unpack: str, scalar: str, vector: str, condition: Condition) -> list[Function]:
    return [Function(f"{scalar} pack{pack}({vector})", library("pack_bits"), condition),
            Function(f"{vector} unpack{unpack}({scalar})", library("unpack_bits"), condition)]


def integer_packing(sign: str, scalar: str) -> list[Function]:
    name = scalar.capitalize()
    wide = extension(f"{EXPLICIT}_int32", f"{EXPLICIT}_int64")
    return [*packing(f"{name}2x16", f"{name}2x16", scalar, f"{sign}16vec2", INT16),
            *packing(f"{name}4x16", f"{name}4x16", f"{scalar}64_t", f"{sign}16vec4", INT16),
            *packing("16", "8", f"{scalar}16_t", f"{sign}8vec2", INT8),
            *packing("32", "8", scalar, f"{sign}8vec4", INT8),
            *packing("32", "16", scalar, f"{sign}16vec2", INT16),
            *packing("64", "16", f"{scalar}64_t", f"{sign}16vec4", INT16),
            *packing("64", "32", f"{scalar}64_t", f"{sign}vec2", wide)]


ROWS = [
    *for_halves(table.TRIGONOMETRY + table.EXPONENTIAL + table.COMMON + table.GEOMETRIC + table.MATRIX
                + table.RELATIONAL + table.STAGE_SPECIFIC + table.BITS),
    *for_integers(16, INT16),
    *for_integers(8, INT8),
    Function("genF16 frexp(genF16, out genI16)", whole("frexp", "SHORT_EXPONENT"), INT16),
    Function("genF16 ldexp(genF16, genI16)", each("ldexp"), INT16),
    *(Function(prototype, each("same_bits"), INT16) for half in ("Float16", "Half") for prototype in (
        f"genI16 {half.lower()}BitsToInt16(genF16)", f"genU16 {half.lower()}BitsToUint16(genF16)",
        f"genF16 int16BitsTo{half}(genI16)", f"genF16 uint16BitsTo{half}(genU16)")),
    *packing("Float2x16", "Float2x16", "uint", "f16vec2", FLOAT16),
    *integer_packing("i", "int"),
    *integer_packing("u", "uint"),
]
