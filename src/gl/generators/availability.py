"""Writes the tables from which a context learns its commands, enums and extensions."""
import sys

import registry
from entry_points import includes
from registry import APIS, Interface
from rows import Extension, Table

# Every enum that names something lies below this. Those above are masks and special values.
ENUM_LIMIT = 0xA000
# Extensions that gl.xml lacks.
UNREGISTERED_EXTENSIONS = [
    "APPLE_packed_pixels", "ATI_blend_equation_separate", "ATI_texture_compression_3dc", "EKA_cooperative_matrix",
    "EKA_explicit_arithmetic_types", "EXT_demote_to_helper_invocation", "EXT_frag_depth", "EXT_texture_edge_clamp",
    "EXT_texture_rectangle", "INTEL_shader_atomic_float_minmax", "MESA_texture_signed_rgba", "NV_pack_subimage",
    "OES_EGL_sync", "OES_depth_texture_cube_map", "SUN_multi_draw_arrays",
]


def extension_names() -> list[str]:
    return sorted({*registry.load().extensions, *UNREGISTERED_EXTENSIONS})


def write_registry_header() -> str:
    """It depends on gl.xml alone, so a new row in an api.py does not rebuild the whole layer."""
    data = registry.load()
    desktop = {name for api in ("gl", "glcore") for interface in data.versions[api].values()
               for name in interface.enums}
    text = f"#pragma once\n\n#define ENUM_LIMIT {ENUM_LIMIT:#x}\n\ntypedef enum gl_command {{\n"
    text += "".join(f"    COMMAND_{command.name},\n" for command in data.roots)
    text += "    COMMAND_COUNT,\n} gl_command;\n\ntypedef enum gl_extension {\n"
    text += "".join(f"    EXTENSION_{name},\n" for name in extension_names())
    text += "    EXTENSION_COUNT,\n} gl_extension;\n\n"
    for name, value in data.enums.items():
        if name not in desktop and value >= 0:
            text += f"#ifndef {name}\n#define {name} {value:#x}\n#endif\n"
    return text


def interface_initializer(api: int, version: int, interface: Interface) -> str:
    data = registry.load()
    commands = sorted({f"COMMAND_{data.commands[name].root}" for name in interface.commands})
    enums = [hex(value) for value in sorted({data.enums[name] for name in interface.enums}) if 0 <= value < ENUM_LIMIT]
    return (f"{{.api = {api}, .version = {version}, .command_count = {len(commands)}, .enum_count = {len(enums)}, "
            f".items = (const uint16_t[]){{{', '.join([*commands, *enums]) or '0'}}}}}")


def write_registry() -> str:
    data = registry.load()
    roots = {command.name: index for index, command in enumerate(data.roots)}
    text = includes("gl/availability.h", "gl/entry_points.h")
    text += "const gl_function gl_entry_points[COMMAND_COUNT] = {\n"
    text += "".join(f"    (gl_function){command.entry_point},\n" for command in data.roots) + "};\n\n"

    text += "const char gl_command_name_pool[] =\n" + "".join(f'    "{name}\\0"\n' for name in data.commands) + ";\n\n"
    text += "const gl_command_name gl_command_names[] = {\n"
    offset = 0
    for name, command in data.commands.items():
        text += f"    {{{offset}, {roots[command.root]}, {str(command.root != name).lower()}}},\n"
        offset += len(name) + 1
    text += "};\nconst size_t gl_command_name_count = ARRAY_SIZE(gl_command_names);\n\n"

    text += "const gl_interface gl_version_interfaces[] = {\n"
    for index, api in enumerate(APIS):
        for version, interface in data.versions[api].items():
            text += f"    {interface_initializer(index, version, interface)},\n"
    return text + "};\nconst size_t gl_version_interface_count = ARRAY_SIZE(gl_version_interfaces);\n"


def extension_interface(name: str, api: str, row: Extension) -> Interface:
    interfaces = registry.load().extensions.get(name, {})
    listed = interfaces.get(api, Interface())
    # Where gl.xml lists names only for ES 2, they are the same in ES 1.
    if api == "gles1" and not listed.enums and not listed.commands:
        listed = interfaces.get("gles2", listed)
    added = set(row.adds.split())
    enums = {item for item in added if item.startswith("GL_")}
    return Interface(listed.commands | (added - enums), listed.enums | enums)


def write_extension_table(tables: list[Table]) -> str:
    data = registry.load()
    rows = sorted(((name, row) for table in tables for row in table.extensions for name in row.names.split()),
                  key=lambda pair: pair[0])
    offers = conditions = ""
    seen = set()
    for name, row in rows:
        if name not in extension_names():
            sys.exit(f"gl.xml has no extension GL_{name}: add it to UNREGISTERED_EXTENSIONS")
        for api in row.apis.split() or [api for api in data.extension_apis[name] if api in APIS]:
            if (name, api) in seen:
                sys.exit(f"GL_{name} has two rows for {api}")
            seen.add((name, api))
            interface = interface_initializer(APIS.index(api), 0, extension_interface(name, api, row))
            offers += f'    {{"GL_{name}", EXTENSION_{name}, {str(row.unfinished).lower()}, {interface}}},\n'
            if row.needs:
                conditions += f"    case {len(seen) - 1}:\n        return {row.needs};\n"
    return (includes("gl/availability.h", "gl/context.h", *(header for table in tables for header in table.headers))
            + f"const gl_extension_offer gl_extension_offers[] = {{\n{offers}}};\n"
            + "const size_t gl_extension_offer_count = ARRAY_SIZE(gl_extension_offers);\n\n"
            + "bool gl_extension_offer_applies(UNUSED const gl_context *ctx, UNUSED const pipe_caps *caps,"
            + f" size_t offer)\n{{\n    switch (offer) {{\n{conditions}"
            + "    default:\n        return true;\n    }\n}\n")
