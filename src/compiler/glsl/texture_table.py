"""GLSL's texture functions (GLSL 4.60, 8.9).

A function needs no condition for its sampler's type: a shader that cannot declare the sampler cannot call it.
"""
from collections.abc import Iterator

from table_rows import SAMPLERS, Condition, Function, Sampler, extension, only_in, removed, since, vector, whole

MODERN = since(130, 300)
ARB_LOD = extension("ARB_shader_texture_lod")
ES_LOD = extension("EXT_shader_texture_lod")
GPU_SHADER4 = extension("EXT_gpu_shader4")
GPU_SHADER5 = since(400, 320, "ARB_gpu_shader5", "OES_gpu_shader5")
SHADOW_LOD = extension("EXT_texture_shadow_lod")
# The parts of the name of each function that filters.
FORMS = [(projection, level, offset)
         for projection in ("", "Proj") for level in ("", "Lod", "Grad") for offset in ("", "Offset")]


def coordinate_lists(sampler: Sampler, is_projective: bool) -> list[list[str]]:
    """The ways in which a lookup may be given its coordinates, layer, comparator and projector."""
    size = sampler.axes + sampler.is_array
    if sampler.is_shadow:
        size = max(size + 1, 3)
    if is_projective:
        return [[vector("float", count)] for count in sorted({size + 1, 4})]
    return [["vec4", "float"]] if size > 4 else [[vector("float", size)]]


def has_form(sampler: Sampler, form: set[str]) -> bool:
    is_cube = sampler.dim == "Cube"
    has_spare_component = not sampler.is_shadow or sampler.axes + sampler.is_array < 3
    rules = {
        "Proj": not is_cube and not sampler.is_array,
        "Lod": sampler.has_levels and has_spare_component,
        "Bias": sampler.has_levels and (has_spare_component or not sampler.is_array),
        "Grad": not (is_cube and sampler.is_array and sampler.is_shadow),
        "Offset": not is_cube,
    }
    return sampler.is_filtered and all(rules[part] for part in form)


def lookups(name: str, result: str, sampler: Sampler, prefix: str, form: set[str],
            condition: Condition) -> Iterator[Function]:
    """The overloads of one filtering function for one sampler type."""
    if not has_form(sampler, form):
        return
    extras = {"Lod": ["float"], "Grad": [vector("float", sampler.axes)] * 2,
              "Offset": ["const " + vector("int", sampler.axes)], "Bias": ["float"]}
    tail = [parameter for part, parameters in extras.items() if part in form for parameter in parameters]
    recipe = whole("texture", *sorted(part.upper() for part in form))
    for coordinates in coordinate_lists(sampler, "Proj" in form):
        yield Function(f"{result} {name}({', '.join([prefix + sampler.name, *coordinates, *tail])})", recipe, condition)
    if not form & {"Lod", "Grad", "Bias"}:
        yield from lookups(name, result, sampler, prefix, form | {"Bias"}, only_in("FRAGMENT", condition))


def fetches(name: str, sampler: Sampler, prefix: str, condition: Condition) -> Iterator[Function]:
    if sampler.is_shadow or sampler.dim == "Cube":
        return
    parameters = f"{prefix}{sampler.name}, {vector('int', sampler.axes + sampler.is_array)}"
    if sampler.has_levels or sampler.dim == "2DMS":
        parameters += ", int"
    yield Function(f"{prefix}vec4 {name}({parameters})", whole("texel_fetch"), condition)
    if sampler.is_filtered:
        yield Function(f"{prefix}vec4 {name}Offset({parameters}, const {vector('int', sampler.axes)})",
                       whole("texel_fetch", "OFFSET"), condition)


def gather_forms(sampler: Sampler, has_component: bool) -> Iterator[tuple[str, list[str], Condition]]:
    """The ending of each gather's name, its offsets and its condition. Variable offsets come before constant ones."""
    is_basic = not (has_component or sampler.is_shadow or sampler.dim == "2DRect")
    condition = since(400, 310, "ARB_gpu_shader5", *(["ARB_texture_gather"] if is_basic else []))
    yield "", [], condition
    if sampler.dim != "Cube":
        yield "Offset", ["ivec2"], GPU_SHADER5
        yield "Offset", ["const ivec2"], condition
        yield "Offsets", ["const ivec2[4]"], GPU_SHADER5


def gathers(sampler: Sampler, prefix: str) -> Iterator[Function]:
    if sampler.dim not in ("2D", "Cube", "2DRect"):
        return
    first = [prefix + sampler.name, vector("float", sampler.axes + sampler.is_array), *["float"] * sampler.is_shadow]
    for has_component in (False,) if sampler.is_shadow else (False, True):
        for ending, offsets, condition in gather_forms(sampler, has_component):
            parameters = ", ".join([*first, *offsets, *["const int"] * has_component])
            flags = filter(None, ("GATHER", ending.upper(), "COMPONENT" * has_component))
            yield Function(f"{prefix}vec4 textureGather{ending}({parameters})", whole("texture_gather", *flags),
                           condition)


def queries(sampler: Sampler, prefix: str) -> Iterator[Function]:
    name = prefix + sampler.name
    yield Function(f"{sampler.size_type} textureSize({name}{', int' * sampler.has_levels})",
                   whole("texture_size", precision="HIGH"), MODERN)
    if sampler.dim == "2DMS":
        yield Function(f"int textureSamples({name})", whole("texture_samples"),
                       since(450, 0, "ARB_shader_texture_image_samples"))
    if sampler.has_levels:
        yield Function(f"int textureQueryLevels({name})", whole("texture_levels"),
                       since(430, 0, "ARB_texture_query_levels"))
        extensions = extension("ARB_texture_query_lod", "EXT_texture_query_lod")
        for spelling, condition in (("Lod", since(400)), ("LOD", extensions)):
            yield Function(f"vec2 textureQuery{spelling}({name}, {vector('float', sampler.axes)})",
                           whole("texture_lod"), only_in("FRAGMENT", condition))


def overloaded_functions(sampler: Sampler, prefix: str) -> Iterator[Function]:
    """Those that take any sampler, from GLSL 1.30 on."""
    result = "float" if sampler.is_shadow else f"{prefix}vec4"
    # ARB_texture_cube_map_array has only these names for its lookups, whatever the version.
    condition = since(110, 300) if sampler.dim == "Cube" and sampler.is_array else MODERN
    for parts in FORMS:
        name = "texture" + "".join(parts)
        is_desktop_only = name == "textureOffset" and sampler.name == "sampler2DArrayShadow"
        yield from lookups(name, result, sampler, prefix, set(parts) - {""},
                           since(130) + SHADOW_LOD if is_desktop_only else condition)
    yield from fetches("texelFetch", sampler, prefix, MODERN)
    yield from gathers(sampler, prefix)
    yield from queries(sampler, prefix)


def named_variants(sampler: Sampler) -> list[tuple[str, str, Condition]]:
    """The level's form, the name's ending and the condition of each function that is named after its sampler."""
    if sampler.is_array:
        arrays = extension("EXT_texture_array")
        return [("", "", arrays), ("Lod", "Lod", arrays)]
    is_in_es = sampler.dim in ("2D", "Cube") and not sampler.is_shadow
    es_extensions = ("OES_texture_3D",) if sampler.dim == "3D" else ()
    basic = removed(since(110, 100 if is_in_es else 0, *es_extensions), core=420, es=300)
    variants = [("", "", basic),
                ("Lod", "Lod", only_in("VERTEX", basic) + removed(since(130), core=420) + ARB_LOD),
                ("Grad", "GradARB", ARB_LOD)]
    if is_in_es:
        variants += [("Lod", "LodEXT", only_in("FRAGMENT", ES_LOD)), ("Grad", "GradEXT", ES_LOD)]
    return variants


def named_functions(sampler: Sampler) -> Iterator[Function]:
    """texture2D() and its kin."""
    if sampler.dim == "Cube" and (sampler.is_array or sampler.is_shadow):
        return
    stem = f"{'shadow' if sampler.is_shadow else 'texture'}{sampler.dim}{'Array' * sampler.is_array}"
    for projection in ("", "Proj"):
        for level, ending, condition in named_variants(sampler):
            yield from lookups(stem + projection + ending, "vec4", sampler, "", {projection, level} - {""}, condition)


def gpu_shader4_functions(sampler: Sampler, prefix: str) -> Iterator[Function]:
    """EXT_gpu_shader4 has most of what GLSL 1.30 has, each named after its sampler."""
    if sampler.dim == "2DMS" or (sampler.dim == "Cube" and sampler.is_array):
        return
    shape = sampler.dim + "Array" * sampler.is_array
    for parts in FORMS:
        name = f"{'shadow' if sampler.is_shadow else 'texture'}{shape}{''.join(parts)}"
        yield from lookups(name, f"{prefix}vec4", sampler, prefix, set(parts) - {""}, GPU_SHADER4)
    yield from fetches(f"texelFetch{shape}", sampler, prefix, GPU_SHADER4)
    # The extension gives a rectangle a level, which drivers do not ask for.
    levels = ["", ", int"] if sampler.dim == "2DRect" else [", int" * sampler.has_levels]
    for level in [] if sampler.is_shadow else levels:
        yield Function(f"{sampler.size_type} textureSize{shape}({prefix}{sampler.name}{level})", whole("texture_size"),
                       GPU_SHADER4)


SHADOW_LEVELS = [
    *(Function(f"float {prototype}", whole("texture", "BIAS", *flags), only_in("FRAGMENT", SHADOW_LOD))
      for prototype, *flags in [
          ("texture(sampler2DArrayShadow, vec4, float)",),
          ("texture(samplerCubeArrayShadow, vec4, float, float)",),
          ("textureOffset(sampler2DArrayShadow, vec4, const ivec2, float)", "OFFSET")]),
    *(Function(f"float {prototype}", whole("texture", "LOD", *flags), SHADOW_LOD) for prototype, *flags in [
        ("textureLod(sampler2DArrayShadow, vec4, float)",),
        ("textureLod(samplerCubeShadow, vec4, float)",),
        ("textureLod(samplerCubeArrayShadow, vec4, float, float)",),
        ("textureLodOffset(sampler2DArrayShadow, vec4, float, const ivec2)", "OFFSET")]),
]

EXTERNAL_ES3 = extension("OES_EGL_image_external_essl3")
EXTERNAL_FORMS = [("", "vec2", ()), ("Proj", "vec3", ("PROJ",)), ("Proj", "vec4", ("PROJ",))]

EXTERNAL = [
    *(Function(f"vec4 {stem}{ending}(samplerExternalOES, {coordinates})", whole("texture", *flags), condition)
      for ending, coordinates, flags in EXTERNAL_FORMS
      for stem, condition in (("texture2D", extension("OES_EGL_image_external")), ("texture", EXTERNAL_ES3))),
    *(Function(f"vec4 texture{ending}(samplerExternalOES, {coordinates}, float)", whole("texture", "BIAS", *flags),
               only_in("FRAGMENT", EXTERNAL_ES3)) for ending, coordinates, flags in EXTERNAL_FORMS),
    Function("ivec2 textureSize(samplerExternalOES, int)", whole("texture_size", precision="HIGH"), EXTERNAL_ES3),
    Function("vec4 texelFetch(samplerExternalOES, ivec2, int)", whole("texel_fetch"), EXTERNAL_ES3),
]

ROWS = [
    *(row for sampler in SAMPLERS for prefix in sampler.prefixes for row in overloaded_functions(sampler, prefix)),
    *(row for sampler in SAMPLERS for row in named_functions(sampler)),
    *(row for sampler in SAMPLERS for prefix in sampler.prefixes for row in gpu_shader4_functions(sampler, prefix)),
    *SHADOW_LEVELS,
    *EXTERNAL,
    Function("vec4 texture4(sampler2D, vec2)", whole("texture_gather", "GATHER"), extension("AMD_texture_texture4")),
    Function("float shadow2DEXT(sampler2DShadow, vec3)", whole("texture"), extension("EXT_shadow_samplers")),
    Function("float shadow2DProjEXT(sampler2DShadow, vec4)", whole("texture", "PROJ"),
             extension("EXT_shadow_samplers")),
]
