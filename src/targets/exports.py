"""Writes the libraries that programs link to by name: a stub for each function, and each library's list of exports.

Usage: exports.py FOLDER. The GL stubs are compiled once, and each library's link drops those that it does not export.
"""
import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "src/gl/generators"))

import registry  # noqa: E402

# For each window system: its headers, and the source file whose table names the functions that Eka has.
WINDOW_SYSTEMS = {
    "egl": (["/usr/include/EGL/egl.h"], "src/winsys/egl/functions.c"),
    "glx": (["/usr/include/GL/glx.h", "/usr/include/GL/glxext.h"], "src/winsys/glx/functions.c"),
    "osmesa": ([str(ROOT / "include/eka/osmesa.h")], "src/winsys/osmesa/osmesa.c"),
}

PROTOTYPE = re.compile(r"^(?:EGLAPI |extern )?(\w[\w ]*?[ *]+)(?:EGLAPIENTRY )?((?:egl|glX|OSMesa)\w+) ?\(([^()]*)\);",
                       re.MULTILINE)


def write_gl_stubs() -> str:
    """The names are given as symbols, since GL/gl.h declares some of them with other types than gl.xml does."""
    text = '#include "gl/entry_points.h"\n\n'
    for command in registry.load().commands.values():
        text += f'EXPORT __typeof__({command.entry_point}) stub_{command.name} __asm__("{command.name}")'
        if command.root == command.name:
            text += (f";\n{command.returns} stub_{command.name}({command.declarations()})"
                     f" {{ return {command.entry_point}({command.arguments()}); }}\n")
        else:
            text += f' __attribute__((alias("{command.root}")));\n'
    return text


def read_prototypes(system: str) -> dict[str, tuple[str, str]]:
    """The result type and the parameters of each function that is both in the headers and in Eka."""
    headers, table = WINDOW_SYSTEMS[system]
    built = re.findall(r"NAMED_\w+\((\w+)", (ROOT / table).read_text())
    text = "".join(pathlib.Path(header).read_text() for header in headers)
    text = text.replace("void (*glXGetProcAddress(const GLubyte *procname))( void )",
                        "__GLXextFuncPtr glXGetProcAddress(const GLubyte *name)")
    return {name: (returns, " ".join(parameters.split()))
            for returns, name, parameters in PROTOTYPE.findall(text) if name in built}


def write_window_system_stubs(system: str) -> str:
    prototypes = read_prototypes(system)
    text = "".join(f'#include "{header}"\n' for header in [WINDOW_SYSTEMS[system][0][0], "targets/core.h"]) + "\n"
    for name, (returns, parameters) in prototypes.items():
        arguments = "" if parameters == "void" else ", ".join(re.findall(r"(\w+) ?(?:,|$)", parameters))
        head = f"{returns}{name}({parameters})"
        text += (f"static eka_function {name}_target;\nEXPORT {head};\n"
                 f"{head} {{ return ((__typeof__({name}) *){name}_target)({arguments}); }}\n")
    look_ups = "".join(f'    {name}_target = eka_get_proc_address("{name}");\n' for name in prototypes)
    return text + f"\n__attribute__((constructor)) static void find_targets(void)\n{{\n{look_ups}}}\n"


def version_commands(api: str) -> set[str]:
    return {name for interface in registry.load().versions[api].values() for name in interface.commands}


def list_exports() -> dict[str, set[str]]:
    """What libglvnd's libraries of these names export, so that every program that links to those links to these."""
    return {
        "GL": {"gl*"},
        "GLX": {"glX*"},
        "EGL": {"egl*"},
        "OpenGL": version_commands("gl"),
        "GLESv2": version_commands("gles2"),
        "GLESv1_CM": version_commands("gles1") | {"glPointSizePointerOES"},
        "OSMesa": {"gl*", "OSMesa*"},
    }


def main() -> None:
    folder = pathlib.Path(sys.argv[1])
    (folder / "gl_stubs.c").write_text(write_gl_stubs())
    for system in WINDOW_SYSTEMS:
        (folder / f"{system}_stubs.c").write_text(write_window_system_stubs(system))
    for library, names in list_exports().items():
        exported = "".join(f"    {name};\n" for name in sorted(names))
        (folder / f"{library}.map").write_text(f"{{\nglobal:\n{exported}local:\n    *;\n}};\n")


if __name__ == "__main__":
    main()
