"""Writes the functions that record commands in a display list, and replay them. Usage: generate_list_calls.py FILE"""
import pathlib
import re
import sys

import rows
from entry_points import function, includes
from listable import CUSTOM, REFUSED, is_listable, pointer_copy
from registry import Signature, load

# In a list these run in their vector forms, so a parameter that needs more than their one value gets zeros.
PADDED = re.compile(r"gl(Light|LightModel|Fog|TexEnv|TexGen|TexParameter)[fid]")


def replayed_call(command: Signature) -> str:
    arguments = [f"call->{parameter.name}" for parameter in command.parameters]
    if PADDED.fullmatch(command.name):
        arguments[-1] = f"(const {command.parameters[-1].type}[4]){{{arguments[-1]}}}"
        command = load().commands[f"{command.name}v"]
    return f"{command.entry_point}({', '.join(arguments)});"


def replay_function(command: Signature) -> str:
    """The arguments are a struct that has a member for each parameter."""
    name = command.snake_name
    call = [replayed_call(command)]
    copies = [pointer_copy(command, parameter) for parameter in command.parameters if parameter.is_pointer]
    if any(copy and copy.is_unpacked for copy in copies):
        call = ["gl_unpack_state saved = gl_list_unpack_copies(ctx);", *call, "gl_list_restore_unpack(ctx, &saved);"]
    head = f"static void replay_{name}(UNUSED gl_context *ctx, UNUSED const void *arguments)"
    if not command.parameters:
        return function(head, call)
    members = "".join(f"    {parameter.declaration};\n" for parameter in command.parameters)
    return (f"struct {name}_call {{\n{members}}};\n\n"
            + function(head, [f"const struct {name}_call *call = arguments;", *call]))


def recording_statements(command: Signature) -> list[str]:
    name = command.snake_name
    if not command.parameters:
        return [f"gl_list_add_call(ctx, replay_{name}, NULL, 0);"]
    copies = [pointer_copy(command, parameter) if parameter.is_pointer else None for parameter in command.parameters]
    values = [copy.expression if copy else parameter.name for copy, parameter in zip(copies, command.parameters)]
    declaration = f"struct {name}_call call = {{{', '.join(values)}}};"
    if PADDED.fullmatch(command.name):
        return [declaration, f"gl_list_submit(ctx, replay_{name}, &call, sizeof(call));", "return false;"]
    return [declaration, f"gl_list_add_call(ctx, replay_{name}, &call, sizeof(call));"]


def record_function(command: Signature) -> str:
    text = ""
    if command.name in CUSTOM:
        statements = [f"{CUSTOM[command.name]};"]
    elif REFUSED.fullmatch(command.name):
        statements = ['gl_error(ctx, GL_INVALID_OPERATION, "a display list cannot hold this call");', "return false;"]
    else:
        text = replay_function(command)
        statements = recording_statements(command)
    if re.search(r"Tex(ture)?Image[123]D", command.name) and "Copy" not in command.name:
        statements = ["if (gl_list_is_proxy_target(target))", "    return gl_legacy_interrupt(ctx);", *statements]
    parameters = "".join(f", UNUSED {parameter.declaration}" for parameter in command.parameters)
    head = f"bool gl_record_{command.snake_name}(gl_context *ctx{parameters})"
    return f"{text}{head};\n" + function(head, [
        "if (gl_is_recording(ctx)) {", *(f"    {statement}" for statement in statements), "}",
        "return gl_list_should_execute(ctx);"])


def main() -> None:
    names = [name for table in rows.load_tables() for name, row in table.commands.items()
             if not row.per_vertex and is_listable(name)]
    pathlib.Path(sys.argv[1]).write_text(
        "/* Generated from gl.xml and the api.py tables. */\n"
        + includes("gl/entry_points.h", "gl/legacy/list_arguments.h", "gl/legacy/array_element.h")
        + "".join(record_function(load().commands[name]) for name in sorted(names)))


if __name__ == "__main__":
    main()
