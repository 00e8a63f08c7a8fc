"""Writes the GL layer's generated files. Usage: generate.py FOLDER"""
import pathlib
import sys

import availability
import entry_points
import rows
import state_table


def main() -> None:
    tables = rows.load_tables()
    files = {
        "registry.h": availability.write_registry_header(),
        "registry.c": availability.write_registry(),
        "extension_table.c": availability.write_extension_table(tables),
        "entry_points.h": entry_points.write_entry_header(),
        "entry_names.h": entry_points.write_entry_names(),
        "unbuilt.c": entry_points.write_unbuilt(tables),
        "state_table.c": state_table.write_state_table(tables),
    }
    for table in tables:
        files[f"{table.folder}/commands.h"] = entry_points.write_prototypes(table)
        files[f"{table.folder}/entry_points.c"] = entry_points.write_entry_points(table)
    for name, text in files.items():
        pathlib.Path(sys.argv[1], name).write_text("/* Generated from gl.xml and the api.py tables. */\n" + text)


if __name__ == "__main__":
    main()
