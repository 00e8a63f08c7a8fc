"""Khronos' gl.xml, as plain data. It knows nothing of what Eka has built."""
import functools
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

GL_XML = "/usr/share/khronos-api/gl.xml"

# In the order of gl_api, and spelt as in an extension's `supported` attribute.
APIS = ("gl", "glcore", "gles1", "gles2")

# Other names that gl.xml does not mark as such.
UNMARKED_ALIASES = {
    **{f"gl{name}EXT": f"gl{name}" for name in ["GenQueries", "DeleteQueries", "IsQuery", "BeginQuery", "EndQuery",
                                                "GetQueryiv", "GetQueryObjectuiv"]},
    **{f"gl{name}OES": f"gl{name}" for name in ["BlendEquation", "BlendEquationSeparate", "BlendFuncSeparate"]},
    **{f"gl{name}OES": f"gl{name}" for name in ["ClearColorx", "ClearDepthx", "DepthRangex", "GetFixedv", "LineWidthx",
                                                "PointSizex", "PolygonOffsetx", "SampleCoveragex"]},
    "glPrimitiveRestartIndexNV": "glPrimitiveRestartIndex",
}
# gl.xml calls these aliases, yet unlike their namesakes they create a buffer that does not exist.
FALSE_ALIASES = ("glNamedBufferSubDataEXT", "glNamedBufferStorageEXT")
# Those of include/eka/glext.h.
OWN_ENUMS = {"GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA": 0x454B0001, "GL_COOPERATIVE_MATRIX_SHAPE_EKA": 0x454B0002}


@dataclass(frozen=True)
class Parameter:
    name: str
    # In full, such as "const GLfloat *".
    type: str
    # Without qualifiers and stars, such as "GLfloat".
    base_type: str
    # gl.xml's `len` attribute, or "".
    length: str

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type

    @property
    def declaration(self) -> str:
        return f"{self.type}{'' if self.type.endswith('*') else ' '}{self.name}"


@dataclass(frozen=True)
class Signature:
    name: str
    returns: str
    parameters: tuple[Parameter, ...]
    # The command that this one is another name for, or else its own name.
    root: str

    @property
    def entry_point(self) -> str:
        """The symbol that the core library exports for it. Aliases share one."""
        return f"eka_{self.root}"

    @property
    def snake_name(self) -> str:
        """glTexImage2D gives tex_image_2d, and glBindFramebufferEXT gives bind_framebuffer_ext."""
        name = re.sub(r"(\d)D", r"_\1d", self.name[2:])
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{3})", "_", name).lower()

    def declarations(self, *first: str) -> str:
        return ", ".join([*first, *(parameter.declaration for parameter in self.parameters)]) or "void"

    def arguments(self, *first: str) -> str:
        return ", ".join([*first, *(parameter.name for parameter in self.parameters)])


@dataclass
class Interface:
    """The names that a version or an extension adds to one API."""
    commands: set[str] = field(default_factory=set)
    enums: set[str] = field(default_factory=set)


@dataclass
class Registry:
    commands: dict[str, Signature]
    enums: dict[str, int]
    # By API, then by version as major * 10 + minor.
    versions: dict[str, dict[int, Interface]]
    # By name without "GL_", then by API.
    extensions: dict[str, dict[str, Interface]]
    # The APIs that each extension is specified for.
    extension_apis: dict[str, list[str]]

    @property
    def roots(self) -> list[Signature]:
        return [command for command in self.commands.values() if command.root == command.name]


def split_declaration(element: ElementTree.Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    before, _, after = "".join(element.itertext()).rpartition(name)
    return name, before.strip() + (" *" if after else "")


def read_command(element: ElementTree.Element, aliases: dict[str, str]) -> Signature:
    parameters = []
    for parameter in element.findall("param"):
        name, full_type = split_declaration(parameter)
        parameters.append(Parameter(name, full_type, parameter.findtext("ptype", "void"), parameter.get("len", "")))
    name, returns = split_declaration(element.findall("proto")[0])
    root = name
    while root in aliases:
        root = aliases[root]
    return Signature(name, returns, tuple(parameters), root)


def read_interface(element: ElementTree.Element, tag: str, api: str) -> Interface:
    profile = {"gl": "compatibility", "glcore": "core", "gles1": "common"}.get(api)
    interface = Interface()
    for block in element.findall(tag):
        if block.get("api") in (None, api, api.removesuffix("core")) and block.get("profile") in (None, profile):
            interface.commands.update(item.attrib["name"] for item in block.findall("command"))
            interface.enums.update(item.attrib["name"] for item in block.findall("enum"))
    return interface


def read_versions(root: ElementTree.Element, api: str) -> dict[int, Interface]:
    versions: dict[int, Interface] = {}
    for feature in root.findall(f"feature[@api='{api.removesuffix('core')}']"):
        removed = read_interface(feature, "remove", api)
        for earlier in versions.values():
            earlier.commands -= removed.commands
            earlier.enums -= removed.enums
        versions[int(feature.attrib["number"].replace(".", ""))] = read_interface(feature, "require", api)
    return versions


@functools.cache
def load() -> Registry:
    root = ElementTree.parse(GL_XML).getroot()
    elements = root.findall("commands/command")
    aliases = {element.findtext("proto/name", ""): alias.attrib["name"]
               for element in elements for alias in element.findall("alias")} | UNMARKED_ALIASES
    aliases = {name: other for name, other in aliases.items() if name not in FALSE_ALIASES}
    commands = sorted((read_command(element, aliases) for element in elements), key=lambda command: command.name)
    extensions = {element.attrib["name"].removeprefix("GL_"): element
                  for element in root.findall("extensions/extension")}
    return Registry(
        commands={command.name: command for command in commands},
        enums={enum.attrib["name"]: int(enum.attrib["value"], 0) for enum in root.findall("enums/enum")}
        | OWN_ENUMS,
        versions={api: read_versions(root, api) for api in APIS},
        extensions={name: {api: read_interface(element, "require", api) for api in APIS}
                    for name, element in extensions.items()},
        extension_apis={name: element.attrib["supported"].split("|") for name, element in extensions.items()},
    )
