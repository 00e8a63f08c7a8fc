"""The kinds of row in the tables of keywords and built-in functions."""
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Clause:
    """One glsl_condition: see condition.h."""
    desktop: int = 0
    es: int = 0
    extensions: tuple[str, ...] = ()
    core_removed: int = 0
    es_removed: int = 0
    stages: tuple[str, ...] = ()


# It holds when any of its clauses does, so `+` reads as "or".
Condition = tuple[Clause, ...]


def since(desktop: int, es: int = 0, *extensions: str) -> Condition:
    """From these versions on (0 for never), or with any of the extensions."""
    return (Clause(desktop, es, extensions),)


def extension(*names: str) -> Condition:
    return since(0, 0, *names)


def removed(condition: Condition, core: int = 0, es: int = 0) -> Condition:
    return tuple(replace(clause, core_removed=core, es_removed=es) for clause in condition)


def only_in(stage: str, condition: Condition) -> Condition:
    return tuple(replace(clause, stages=(stage,)) for clause in condition if clause.stages in ((), (stage,)))


ALWAYS = since(110, 100)
NEVER = since(0, 0)
DOUBLES = since(400, 0, "ARB_gpu_shader_fp64", "ARB_vertex_attrib_64bit")
INT64 = extension("ARB_gpu_shader_int64")


@dataclass(frozen=True)
class Keyword:
    """Where neither condition holds, the word is an ordinary identifier."""
    name: str
    token: str
    value: str
    condition: Condition
    reserved: Condition


@dataclass(frozen=True)
class Recipe:
    """How a built-in function becomes NIR: a glsl_recipe, in builtin_functions.h."""
    opcode: str = ""
    each: str = ""
    whole: str = ""
    library: str = ""
    flags: tuple[str, ...] = ()
    precision: str = ""


def opcode(name: str, *flags: str, precision: str = "") -> Recipe:
    """One NIR opcode for each component."""
    return Recipe(opcode=name, flags=flags, precision=precision)


def each(name: str, *flags: str, precision: str = "") -> Recipe:
    """nir_build_NAME() for each component."""
    return Recipe(each=name, flags=flags, precision=precision)


def whole(name: str, *flags: str, precision: str = "") -> Recipe:
    """glsl_build_NAME() for the whole call."""
    return Recipe(whole=name, flags=flags, precision=precision)


def library(name: str, *flags: str, precision: str = "") -> Recipe:
    """nir_build_NAME() for the whole call."""
    return Recipe(library=name, flags=flags, precision=precision)


@dataclass(frozen=True)
class Function:
    """A prototype as the specification writes it. A parameter may be marked `out` or `const`."""
    prototype: str
    recipe: Recipe
    condition: Condition = ALWAYS


@dataclass(frozen=True)
class Sampler:
    """One shape of sampler, for any type of result."""
    dim: str
    is_array: bool = False
    is_shadow: bool = False

    @property
    def name(self) -> str:
        return f"sampler{self.dim}{'Array' * self.is_array}{'Shadow' * self.is_shadow}"

    @property
    def image_name(self) -> str:
        return self.name.replace("sampler", "image")

    @property
    def axes(self) -> int:
        return {"1D": 1, "Buffer": 1, "3D": 3, "Cube": 3}.get(self.dim, 2)

    @property
    def size_type(self) -> str:
        return vector("int", (2 if self.dim == "Cube" else self.axes) + self.is_array)

    @property
    def has_levels(self) -> bool:
        return self.dim not in ("2DRect", "Buffer", "2DMS")

    @property
    def is_filtered(self) -> bool:
        return self.dim not in ("Buffer", "2DMS")

    @property
    def prefixes(self) -> tuple[str, ...]:
        return ("",) if self.is_shadow else ("", "i", "u")


SAMPLERS = [
    *(Sampler(dim, is_array, is_shadow)
      for dim in ("1D", "2D", "Cube") for is_array in (False, True) for is_shadow in (False, True)),
    Sampler("3D"), Sampler("2DRect"), Sampler("2DRect", is_shadow=True), Sampler("Buffer"),
    Sampler("2DMS"), Sampler("2DMS", is_array=True),
]

VECTOR_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b", "double": "d", "int64_t": "i64",
                   "uint64_t": "u64", "float16_t": "f16", "int16_t": "i16", "uint16_t": "u16", "int8_t": "i8",
                   "uint8_t": "u8"}


def vector(scalar: str, size: int) -> str:
    return scalar if size == 1 else f"{VECTOR_PREFIXES[scalar]}vec{size}"


IMAGES = [sampler for sampler in SAMPLERS if not sampler.is_shadow]


def type_codes() -> dict[str, str]:
    """The C expression for each built-in type's glsl_type_code."""
    codes = {"void": "GLSL_TYPE_CODE(TYPE_VOID, 0, 0)"}
    for scalar in VECTOR_PREFIXES:
        for size in range(1, 5):
            codes[vector(scalar, size)] = f"GLSL_TYPE_CODE(TYPE_{scalar.removesuffix('_t').upper()}, 1, {size})"
    for matrix, base in (("mat", "FLOAT"), ("dmat", "DOUBLE"), ("f16mat", "FLOAT16")):
        for columns in range(2, 5):
            for rows in range(2, 5):
                codes[f"{matrix}{columns}x{rows}"] = f"GLSL_TYPE_CODE(TYPE_{base}, {columns}, {rows})"
            codes[f"{matrix}{columns}"] = codes[f"{matrix}{columns}x{columns}"]
    for sampler in SAMPLERS:
        dim = {"2DRect": "RECT", "2DMS": "MULTISAMPLE"}.get(sampler.dim, sampler.dim.upper())
        for prefix in sampler.prefixes:
            result = {"": "FLOAT", "i": "INT", "u": "UINT"}[prefix]
            codes[prefix + sampler.name] = (f"GLSL_SAMPLER_CODE(SAMPLER_DIM_{dim}, TYPE_{result}, "
                                            f"{int(sampler.is_array)}, {int(sampler.is_shadow)})")
            if sampler in IMAGES:
                codes[prefix + sampler.image_name] = f"{codes[prefix + sampler.name]} | GLSL_IMAGE_FLAG"
    codes["samplerExternalOES"] = "GLSL_SAMPLER_CODE(SAMPLER_DIM_EXTERNAL, TYPE_FLOAT, 0, 0)"
    codes["atomic_uint"] = "GLSL_TYPE_CODE(TYPE_ATOMIC_COUNTER, 0, 0)"
    codes["ivec2[4]"] = "GLSL_GATHER_OFFSETS_CODE"
    return codes


TYPE_CODES = type_codes()
