"""Writes the functions that programs call. gl/dispatch.h explains their shape."""
import re
import runpy

import registry
from families import expand_call
from registry import Signature
from rows import GL_FOLDER, Command, Table

is_listable = runpy.run_path(str(GL_FOLDER / "legacy/listable.py"))["is_listable"]

# These are called most, and convert no number.
NEVER_CONVERTS = re.compile(r"gl((Program)?Uniform|Bind|Enable|Disable|UseProgram|ActiveTexture|Begin|End).*"
                            r"|gl(Vertex|Normal|Color|SecondaryColor|(Multi)?TexCoord|VertexAttrib)\dfv?")


def includes(*headers: str) -> str:
    return "".join(f'#include "{header}"\n' for header in headers) + "\n"


def implementation_call(command: Signature, row: Command) -> str:
    if not row.calls:
        return f"gl_{command.snake_name}({command.arguments('ctx')})"
    return expand_call(row.calls(command) if callable(row.calls) else row.calls, command, row.normalized)


def call_statements(command: Signature, row: Command) -> list[str]:
    call = implementation_call(command, row)
    has_result = command.returns != "void"
    if not row.computes:
        return [f"return {call};" if has_result else f"{call};"]
    return [
        "float_mode saved_mode = float_mode_enter();",
        f"{command.returns} returned = {call};" if has_result else f"{call};",
        "float_mode_leave(saved_mode);",
        *(["return returned;"] if has_result else []),
    ]


def may_convert(command: Signature, row: Command) -> bool:
    """Such a command takes its detour if the host has an unusual floating-point mode, and there runs under Eka's."""
    return not row.computes and not NEVER_CONVERTS.fullmatch(command.name)


def detour_statements(command: Signature, row: Command, refusal: str) -> list[str]:
    has_result = command.returns != "void"
    if not may_convert(command, row):
        return [f"if ({refusal})", "    return 0;" if has_result else "    return;", *call_statements(command, row)]
    call = implementation_call(command, row)
    return [
        "float_mode saved_mode = float_mode_enter();",
        f"{command.returns} returned = {refusal} ? 0 : {call};" if has_result else f"if (!({refusal})) {call};",
        "float_mode_leave(saved_mode);",
        *(["return returned;"] if has_result else []),
    ]


def function(head: str, statements: list[str]) -> str:
    return head + "\n{\n" + "".join(f"    {statement}\n" for statement in statements) + "}\n\n"


def entry_point(command: Signature, row: Command) -> str:
    """The detour is a function of its own, so that the usual path needs no stack frame."""
    identifier = f"COMMAND_{command.name}"
    has_result = command.returns != "void"
    refusal = f"!gl_admit_command({identifier})"
    text = ""
    if not row.per_vertex and is_listable(command.name):
        text += f"bool gl_record_{command.snake_name}({command.declarations('gl_context *ctx')});\n\n"
        refusal += f" || !gl_record_{command.snake_name}({command.arguments('ctx')})"
    elif not row.per_vertex:
        refusal += " || !gl_legacy_interrupt(ctx)"

    detour = f"detour_{command.snake_name}"
    text += function(f"DETOUR {command.returns} {detour}({command.declarations()})",
                     ["gl_context *ctx = gl_current_context;", *detour_statements(command, row, refusal)])
    take_detour = f"{detour}({command.arguments()});"
    needs_detour = f"!gl_enter_{'vertex_' if row.per_vertex else ''}command(ctx, {identifier})"
    if may_convert(command, row):
        needs_detour += " || !float_mode_is_usual()"
    return text + function(f"{command.returns} {command.entry_point}({command.declarations()})", [
        "gl_context *ctx = gl_current_context;",
        f"if (UNLIKELY({needs_detour})) {{",
        f"    return {take_detour}" if has_result else f"    {take_detour} return;",
        "}",
        *call_statements(command, row),
    ])


def write_entry_points(table: Table) -> str:
    commands = registry.load().commands
    text = includes("gl/dispatch.h", "gl/entry_points.h", f"gl/{table.folder}/commands.h", "util/float_mode_check.h",
                    *table.headers)
    return text + "".join(entry_point(commands[name], row) for name, row in table.commands.items())


def write_prototypes(table: Table) -> str:
    commands = [registry.load().commands[name] for name, row in table.commands.items() if not row.calls]
    return "#pragma once\n\n" + includes("gl/types.h") + "".join(
        f"{command.returns} gl_{command.snake_name}({command.declarations('gl_context *ctx')});\n"
        for command in commands)


def write_unbuilt(tables: list[Table]) -> str:
    """A caller passes arguments that these ignore, and finds a zero where it expects a result."""
    built = {name for table in tables for name in table.commands}
    return includes("gl/dispatch.h") + "".join(
        f"UNBUILT_ENTRY_POINT({command.name})\n" for command in registry.load().roots if command.name not in built)


def write_entry_header() -> str:
    return "#pragma once\n\n" + includes("gl/types.h") + "".join(
        f"EXPORT {command.returns} {command.entry_point}({command.declarations()});\n"
        for command in registry.load().roots)


def write_entry_names() -> str:
    """Lets tests call entry points by their usual names."""
    return "#pragma once\n\n" + includes("gl/entry_points.h") + "".join(
        f"#define {command.name} {command.entry_point}\n" for command in registry.load().commands.values())
