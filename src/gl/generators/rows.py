"""
The rows of a folder's api.py, which says what that folder adds to the API. It may define these lists:

HEADERS     the headers that the C expressions in its rows need, beside gl/context.h
COMMANDS    of Command
QUERIES     of Query, for glGet
ENABLES     of Enable, for glEnable, glIsEnabled and glGet
EXTENSIONS  of Extension

gl.xml decides which contexts have a command or an enum. A command without a row raises GL_INVALID_OPERATION.
"""
import pathlib
import re
import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass

import registry
from registry import Signature

GL_FOLDER = pathlib.Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Command:
    # Names, or regular expressions for them, between spaces. Aliases follow their command, and are not listed.
    names: str
    # By default glFooBar calls gl_foo_bar(ctx, ...), whose prototype is generated in the folder's commands.h.
    # Else this is the C call, with the placeholders of families.py; or a function that returns such a text.
    calls: str | Callable[[Signature], str] = ""
    # It runs under Eka's floating-point mode.
    computes: bool = False
    # It is legal between glBegin and glEnd. It ignores ctx->detours, and sees to display lists itself.
    per_vertex: bool = False
    # For {floats}: integers map to [0, 1] or [-1, 1]. An N in the name says so too.
    normalized: bool = False


@dataclass(frozen=True)
class Query:
    name: str
    # A C expression of any arithmetic type in `ctx` and `index`; or, with a count, an array or a pointer.
    value: str = ""
    count: int = 1
    # A colour, normal or depth, which integer queries scale to their whole range.
    normalized: bool = False
    # In place of a value: a C statement that calls gl_value_add(value, ...) any number of times, or raises an error.
    fill: str = ""
    # For glGetIntegeri_v and its kin: a C expression for the number of indices. A plain query reads index 0.
    indices: str = ""
    only_indexed: bool = False
    # The row serves this many consecutive enums, such as GL_DRAW_BUFFER0 + index.
    span: int = 1
    # A C condition that must hold as well as gl_knows_enum(); or one that holds in its place.
    when: str = ""
    instead_when: str = ""
    # A C condition without which the query is GL_INVALID_OPERATION.
    valid: str = ""


@dataclass(frozen=True)
class Enable:
    name: str
    # A bool, as a C lvalue in `ctx` and `index`. With `bit` or `indices`, a uint32_t mask.
    state: str
    # The gl_dirty bits that a change sets, as a C expression.
    dirty: str = "0"
    # The index of the mask's bit, as a C expression in `ctx` and `index`.
    bit: str = ""
    # For glEnablei: the number of bits, as a C expression. glEnable sets them all.
    indices: str = ""
    # As in Query.
    span: int = 1
    when: str = ""
    instead_when: str = ""
    valid: str = ""


@dataclass(frozen=True)
class Extension:
    # Names without "GL_", between spaces.
    names: str
    # A C condition in `caps` (the screen's) and `ctx` (whose API and version are set).
    needs: str = ""
    # Overrides gl.xml's list, as in "gl glcore gles1 gles2".
    apis: str = ""
    # It is offered only under EKA_DEBUG=unfinished.
    unfinished: bool = False
    # Names of enums and commands that it brings, and that gl.xml does not list for it.
    adds: str = ""


@dataclass(frozen=True)
class Table:
    folder: str
    headers: list[str]
    # By the name of the command.
    commands: dict[str, Command]
    queries: list[Query]
    enables: list[Enable]
    extensions: list[Extension]


def match_commands(pattern: str, folder: str) -> list[str]:
    commands = registry.load().commands
    if pattern in commands and commands[pattern].root != pattern:
        sys.exit(f"{folder}/api.py: {pattern} is an alias; name {commands[pattern].root}")
    if pattern in commands:
        return [pattern]
    names = [name for name in filter(re.compile(pattern).fullmatch, commands) if commands[name].root == name]
    if not names:
        sys.exit(f"{folder}/api.py: no command in gl.xml matches {pattern}")
    return names


def load_tables() -> list[Table]:
    tables = []
    owners: dict[str, str] = {}
    for path in sorted(GL_FOLDER.glob("*/api.py")):
        folder = path.parent.name
        lists = runpy.run_path(str(path))
        commands = {name: row for row in lists.get("COMMANDS", [])
                    for pattern in row.names.split() for name in match_commands(pattern, folder)}
        for name in commands:
            if owners.setdefault(name, folder) != folder:
                sys.exit(f"{name} has a row in both {owners[name]}/api.py and {folder}/api.py")
        tables.append(Table(folder, lists.get("HEADERS", []), commands, lists.get("QUERIES", []),
                            lists.get("ENABLES", []), lists.get("EXTENSIONS", [])))
    return tables
