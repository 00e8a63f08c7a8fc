"""Calls every entry point of each API's highest version, as gl.xml declares it, with several sets of plain arguments.

Most such calls are errors. None may crash, be missing from the context, or be one that Eka has not built.
Nor may a long run of random calls crash.
"""
import ctypes
import random
import sys
import unittest
from xml.etree import ElementTree

from harness import ROOT, EkaTest

sys.path.insert(0, str(ROOT / "src/gl/generators"))

import registry  # noqa: E402

EGL_NONE, EGL_PLATFORM_SURFACELESS, EGL_ES_API, EGL_GL_API = 0x3038, 0x31DD, 0x30A0, 0x30A2
EGL_MAJOR, EGL_MINOR, EGL_PROFILE, EGL_CORE, EGL_COMPATIBILITY = 0x3098, 0x30FB, 0x30FD, 1, 2

# By gl.xml's name of the API: how EGL names it, its attributes, and the start of its version string.
CONTEXTS = {
    "gl": (EGL_GL_API, [EGL_MAJOR, 4, EGL_MINOR, 6, EGL_PROFILE, EGL_COMPATIBILITY], "4.6 (Compatibility Profile) Eka"),
    "glcore": (EGL_GL_API, [EGL_MAJOR, 4, EGL_MINOR, 6, EGL_PROFILE, EGL_CORE], "4.6 (Core Profile) Eka"),
    "gles1": (EGL_ES_API, [EGL_MAJOR, 1], "OpenGL ES-CM 1.1 Eka"),
    "gles2": (EGL_ES_API, [EGL_MAJOR, 3, EGL_MINOR, 2], "OpenGL ES 3.2 Eka"),
}

# Each round gives every number one value.
NUMBERS = [0, 1, 2, 4, -1]
# Enums get these by the name of their parameter, so that calls reach beyond their first check.
ENUMS = {
    "target": ["GL_TEXTURE_2D", "GL_ARRAY_BUFFER", "GL_FRAMEBUFFER", "GL_TEXTURE_3D", "GL_UNIFORM_BUFFER"],
    "type": ["GL_UNSIGNED_BYTE", "GL_FLOAT", "GL_UNSIGNED_INT"],
    "format": ["GL_RGBA"],
    "internalformat": ["GL_RGBA8"],
    "mode": ["GL_TRIANGLES", "GL_POINTS", "GL_PATCHES"],
    "usage": ["GL_STATIC_DRAW"],
    "attachment": ["GL_COLOR_ATTACHMENT0"],
    "shadertype": ["GL_VERTEX_SHADER", "GL_COMPUTE_SHADER"],
    "programInterface": ["GL_UNIFORM", "GL_PROGRAM_INPUT"],
}
# What each of these opens would make errors of all later calls.
CLOSERS = {"glBegin": "glEnd", "glNewList": "glEndList"}
REAL_TYPES = {"GLfloat": ctypes.c_float, "GLclampf": ctypes.c_float, "GLdouble": ctypes.c_double,
              "GLclampd": ctypes.c_double}
RANDOM_CALLS = 30000
MEMORY_SIZE = 1 << 14

egl = ctypes.CDLL("libEGL.so.1") if "--call" in sys.argv else None


def function(name, result=None):
    egl.eglGetProcAddress.restype = ctypes.c_void_p
    return ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(name.encode()))


def make_current(api):
    egl_api, attributes, version = CONTEXTS[api]
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(egl_api)
    array = (ctypes.c_int * (len(attributes) + 1))(*attributes, EGL_NONE)
    context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, array))
    assert context and egl.eglMakeCurrent(display, None, None, context)
    assert function("glGetString", ctypes.c_char_p)(registry.load().enums["GL_VERSION"]).decode().startswith(version)


def argument(parameter, round_index, kept):
    """GL may hold on to memory, so all of it goes into `kept`."""
    number = NUMBERS[round_index]
    if parameter.is_pointer:
        kept.append(ctypes.create_string_buffer(MEMORY_SIZE))
        if parameter.type.count("*") > 1:
            kept.append((ctypes.c_void_p * max(NUMBERS))(*[ctypes.addressof(kept[-1])] * max(NUMBERS)))
        return kept[-1]
    if parameter.base_type in REAL_TYPES:
        return REAL_TYPES[parameter.base_type](number)
    if parameter.base_type == "GLDEBUGPROC":
        return None
    if parameter.base_type == "GLenum" and parameter.name in ENUMS:
        choices = ENUMS[parameter.name]
        number = registry.load().enums[choices[round_index % len(choices)]]
    return ctypes.c_ssize_t(number)


def call_all(api):
    data = registry.load()
    names = sorted({name for interface in data.versions[api].values() for name in interface.commands})
    kept = []
    make_current(api)
    for round_index in range(len(NUMBERS)):
        for name in names:
            print(f"calling {name} in round {round_index}", flush=True)
            function(name)(*(argument(parameter, round_index, kept) for parameter in data.commands[name].parameters))
            if name in CLOSERS:
                function(CLOSERS[name])()
    print(f"called {len(names)} commands")


def enum_groups(known):
    """The values that gl.xml suggests for each parameter, by command and parameter."""
    root = ElementTree.parse(registry.GL_XML).getroot()
    members = {}
    for enum in root.findall("enums/enum"):
        for group in enum.get("group", "").split(",") if enum.get("name") in known else []:
            members.setdefault(group, []).append(int(enum.get("value"), 0))
    return {(command.findtext("proto/name"), parameter.findtext("name")): members.get(parameter.get("group"))
            for command in root.findall("commands/command") for parameter in command.findall("param")}


def call_at_random(seed):
    """The core profile has no arrays in the program's memory, which random indices could rightly overrun."""
    data = registry.load()
    interfaces = data.versions["glcore"].values()
    names = sorted({name for interface in interfaces for name in interface.commands})
    groups = enum_groups({name for interface in interfaces for name in interface.enums})
    choose = random.Random(seed).choice
    make_current("glcore")
    for _ in range(RANDOM_CALLS):
        name = choose(names)
        kept = []
        arguments = []
        for parameter in data.commands[name].parameters:
            group = groups[name, parameter.name] if parameter.base_type in ("GLenum", "GLbitfield") else None
            arguments.append(ctypes.c_ssize_t(choose(group)) if group and not parameter.is_pointer
                             else argument(parameter, choose(range(len(NUMBERS))), kept))
        print("calling", name, *(item.value for item in arguments if isinstance(item, ctypes.c_ssize_t)), flush=True)
        function(name)(*arguments)
    print(f"called {RANDOM_CALLS} commands")


class EntryPointsTest(EkaTest):
    def check(self, choice, least_count):
        # A crash is told by the last lines, not by all that came before them.
        output = self.eka("run", "sh", "-c", '"$@"; true', "-", sys.executable, __file__, "--call", choice,
                          EKA_DEBUG="errors", DISPLAY=None, PYTHONPATH=ROOT / "tests").splitlines()
        self.assertRegex(output[-1], "^called ", "\n".join(output[-4:]))
        self.assertGreaterEqual(int(output[-1].split()[1]), least_count)
        missing = {line for line in output if "not implement" in line or "extensions have this command" in line}
        self.assertEqual(sorted(missing), [])

    def test_compatibility(self):
        self.check("gl", 1000)

    def test_core(self):
        self.check("glcore", 650)

    def test_es1(self):
        self.check("gles1", 140)

    def test_es3(self):
        self.check("gles2", 350)

    def test_random_calls(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                self.check(str(seed), RANDOM_CALLS)


if __name__ == "__main__":
    if "--call" not in sys.argv:
        unittest.main()
    elif sys.argv[-1] in CONTEXTS:
        call_all(sys.argv[-1])
    else:
        call_at_random(int(sys.argv[-1]))
