"""Writes the opcode enum, the info table, the builder functions and the folder from the opcode tables.

usage: generate_opcodes.py OUTPUT...  (each output's name says what it holds)
"""
import pathlib
import sys

import opcode_table
import opcode_table_kernel
from opcode_row import STORAGE, VARYING, Operand, Row

ROWS: list[Row] = opcode_table.ROWS + opcode_table_kernel.ROWS
KINDS = {"f": "FLOAT", "i": "SIGNED", "u": "UNSIGNED", "b": "BOOL", "x": "ANY"}
SOURCE_NAMES = ["first", "second", "third", "fourth"]


def enum_name(row: Row) -> str:
    return f"NIR_OP_{row.name.upper()}"


def enum_header() -> list[str]:
    return ["#pragma once", "", "typedef enum nir_op {", *(f"    {enum_name(row)}," for row in ROWS),
            "    NIR_OP_COUNT,", "} nir_op;"]


def operand_info(operand: Operand) -> str:
    return f"{{NIR_OPERAND_{KINDS[operand.letter]}, {operand.bits}}}"


def info_entry(row: Row) -> str:
    members = [f'.name = "{row.name}"', f".source_count = {len(row.sources)}", f".sizing_source = {row.sizing_source}"]
    if row.sources:
        members.append(f".sources = {{{', '.join(map(operand_info, row.sources))}}}")
    if row.result:
        members.append(f".result_count = 1, .result = {operand_info(row.result)}")
    if row.immediates:
        names = ", ".join(f'"{name}"' for name in row.immediates)
        members.append(f".immediate_count = {len(row.immediates)}, .immediates = {{{names}}}")
    if "is_fixed" in row.immediates:
        members.append(f".can_be_fixed = true, .fixed_immediate = {list(row.immediates).index('is_fixed')}")
    flags = {
        "is_alu": bool(row.fold), "is_pure": row.pure, "is_removable": row.removable, "is_jump": row.jump,
        "is_convergent": row.convergent, "is_commutative": row.commutative,
        "reaches_varying": row.reaches == VARYING, "reaches_storage": row.reaches == STORAGE,
        "has_more_sources": row.has_more_sources, "has_many_results": row.has_many_results,
        "result_has_own_size": bool(row.result and row.result.has_own_size),
    }
    members += [f".{name} = true" for name, is_set in flags.items() if is_set]
    return f"    [{enum_name(row)}] = {{{', '.join(members)}}},"


def source_names(row: Row) -> list[str]:
    return [f"{name}_source" for name in SOURCE_NAMES[:len(row.sources)]]


def builder_prototype(row: Row) -> str:
    parameters = ["nir_builder *b", *(f"nir_value *{name}" for name in source_names(row))]
    if row.has_more_sources:
        parameters += ["nir_value *const *values", "unsigned value_count"]
    parameters += [f"uint32_t {name}" for name in row.immediates]
    if row.result and row.result.has_own_size:
        parameters.append("unsigned bits")
    if row.has_many_results:
        parameters += ["nir_value **results", "unsigned result_count"]
    return f"{'nir_value *' if row.result else 'void '}nir_{row.name}({', '.join(parameters)})"


def builder_body(row: Row) -> list[str]:
    names = source_names(row)
    own_size = "bits" if row.result and row.result.has_own_size else "0"
    if row.fold:
        return [f"return nir_alu(b, {enum_name(row)}, (nir_value *[]){{{', '.join(names)}}}, {own_size});"]

    source_count = f"{len(names)}{' + value_count' if row.has_more_sources else ''}"
    result_count = "result_count" if row.has_many_results else str(int(bool(row.result)))
    lines = [f"nir_instr *instr = nir_instr_create(b->shader, {enum_name(row)}, {source_count}, {result_count});"]
    lines += [f"instr->sources[{index}] = {name};" for index, name in enumerate(names)]
    if row.has_more_sources:
        lines += ["for (unsigned i = 0; i < value_count; i++)", f"    instr->sources[{len(names)} + i] = values[i];"]
    lines += [f"instr->immediates[{index}] = {name};" for index, name in enumerate(row.immediates)]
    lines.append("nir_insert(b, instr);")
    if row.has_many_results:
        lines += ["for (unsigned i = 0; i < result_count; i++) {", "    instr->results[i].bits = 32;",
                  "    results[i] = &instr->results[i];", "}"]
    if row.result:
        lines += [f"instr->results->bits = nir_result_bits(instr->op, instr->sources, {own_size});",
                  "return instr->results;"]
    return lines


def builder_header() -> list[str]:
    return ["#pragma once", "", *(f"{builder_prototype(row)};" for row in ROWS if not row.custom)]


def opcodes_source() -> list[str]:
    lines = ['#include "compiler/nir/nir_builder.h"', "", "const nir_op_info nir_op_infos[NIR_OP_COUNT] = {",
             *map(info_entry, ROWS), "};"]
    for row in ROWS:
        if not row.custom:
            lines += ["", builder_prototype(row), "{", *(f"    {line}" for line in builder_body(row)), "}"]
    return lines


def fold_statements(row: Row, float_type: str) -> list[str]:
    assert row.result
    lines = []
    for index, (name, source) in enumerate(zip("abcd", row.sources)):
        size = source.bits or "bits"
        if source.letter == "f" and not row.bitwise:
            lines.append(f"const {float_type} {name} = read_{float_type}(sources[{index}], {size});")
        elif source.letter == "i":
            lines.append(f"const int64_t {name} = nir_sign_extend(sources[{index}], {size});")
        else:
            lines.append(f"const uint64_t {name} = sources[{index}];")
    if row.result.letter == "f" and not row.bitwise:
        return [*lines, f"return WRITE_FLOAT({row.fold}, result_bits);"]
    return [*lines, f"return (uint64_t)({row.fold}) & low_bits(result_bits);"]


def fold_source() -> list[str]:
    lines = ['#include "compiler/nir/fold_helpers.h"', "",
             "uint64_t nir_fold(nir_op op, const uint64_t *sources, unsigned bits, unsigned result_bits)", "{",
             "    switch (op) {"]
    for row in ROWS:
        if not row.fold:
            continue
        lines.append(f"    case {enum_name(row)}: {{")
        if not row.bitwise and any(source.letter == "f" and not source.bits for source in row.sources):
            lines += ["        if (bits == 64) {", *(f"            {line}" for line in fold_statements(row, "double")),
                      "        }"]
        lines += [*(f"        {line}" for line in fold_statements(row, "float")), "    }"]
    return [*lines, "    default:", "        return 0;", "    }", "}"]


OUTPUTS = {
    "nir_opcodes.h": enum_header,
    "nir_builder_opcodes.h": builder_header,
    "nir_opcodes.c": opcodes_source,
    "nir_fold.c": fold_source,
}


def main() -> None:
    for path in map(pathlib.Path, sys.argv[1:]):
        lines = ["/* Generated by generate_opcodes.py. */", *OUTPUTS[path.name]()]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
