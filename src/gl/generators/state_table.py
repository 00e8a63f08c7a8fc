"""Writes the look-ups behind glGet and glEnable, from the QUERIES and ENABLES of every folder."""
import sys

import registry
from entry_points import includes
from rows import Enable, Query, Table


def case_statement(row: Query | Enable, statements: list[str]) -> str:
    if row.name not in registry.load().enums:
        sys.exit(f"gl.xml has no enum {row.name}")
    condition = row.instead_when or f"gl_knows_enum(ctx, {row.name})" + (f" && ({row.when})" if row.when else "")
    lines = [f"if (!({condition}))", "    return LOOKUP_UNKNOWN;"]
    if row.indices:
        lines += [f"if (index >= (GLuint)({row.indices}))", "    return LOOKUP_BAD_INDEX;"]
    else:
        lines += ["if (indexed)", "    return LOOKUP_UNKNOWN;"]
    if row.valid:
        lines += [f"if (!({row.valid}))", "    return LOOKUP_INVALID;"]
    label = row.name
    if row.span > 1:
        label += f" ... {row.name} + {row.span - 1}"
        lines.append(f"index = name - {row.name};")
    lines += [*statements, "return LOOKUP_FOUND;"]
    return f"    case {label}:\n" + "".join(f"        {line}\n" for line in lines)


def query_case(row: Query) -> str:
    statements = ["if (!indexed)", "    return LOOKUP_UNKNOWN;"] if row.only_indexed else []
    if row.normalized:
        statements.append("value->normalized = true;")
    if row.fill:
        statements.append(f"{row.fill};")
    elif row.count > 1:
        statements += [f"for (unsigned item = 0; item < {row.count}; item++)",
                       f"    gl_value_add(value, ({row.value})[item]);"]
    else:
        statements.append(f"gl_value_add(value, {row.value});")
    return case_statement(row, statements)


def enable_case(row: Enable) -> str:
    if row.indices:
        place = f".mask = &{row.state}, .bits = indexed ? BIT(index) : low_bits({row.indices})"
    elif row.bit:
        place = f".mask = &{row.state}, .bits = BIT({row.bit})"
    else:
        place = f".flag = &{row.state}"
    return case_statement(row, [f"*found = (gl_switch){{{place}, .dirty = {row.dirty}}};"])


def lookup_function(name: str, result: str, cases: list[str]) -> str:
    return (f"gl_lookup {name}(gl_context *ctx, GLenum name, bool indexed, GLuint index, {result})\n"
            + "{\n    switch (name) {\n" + "".join(cases)
            + "    default:\n        return LOOKUP_UNKNOWN;\n    }\n}\n\n")


def write_state_table(tables: list[Table]) -> str:
    enables = [row for table in tables for row in table.enables]
    names = "".join(f"    {row.name} + {index},\n" for row in enables for index in range(row.span))
    return (includes("gl/context.h", "gl/state/lookup.h", *(header for table in tables for header in table.headers))
            + lookup_function("gl_lookup_query", "gl_value *value",
                              [query_case(row) for table in tables for row in table.queries])
            + lookup_function("gl_lookup_switch", "gl_switch *found", [enable_case(row) for row in enables])
            + f"const GLenum gl_switch_names[] = {{\n{names}}};\n"
            + "const size_t gl_switch_name_count = ARRAY_SIZE(gl_switch_names);\n")
