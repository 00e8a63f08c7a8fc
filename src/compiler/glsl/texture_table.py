"""GLSL's texture functions (GLSL 4.60, 8.9).

A function needs no condition for its sampler's type: a shader that cannot declare the sampler cannot call it.
"""
from collections.abc import Iterator

from table_rows import SAMPLERS, Condition, Function, Recipe, Sampler, extension, only_in, removed, since, vector

MODERN = since(130, 300)
ARB_LOD = extension("ARB_shader_texture_lod")
ES_LOD = extension("EXT_shader_texture_lod")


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
    recipe = Recipe(whole="texture", flags=tuple(sorted(part.upper() for part in form)))
    for coordinates in coordinate_lists(sampler, "Proj" in form):
        yield Function(f"{result} {name}({', '.join([prefix + sampler.name, *coordinates, *tail])})", recipe, condition)
    if not form & {"Lod", "Grad", "Bias"}:
        yield from lookups(name, result, sampler, prefix, form | {"Bias"}, only_in("FRAGMENT", condition))


def fetches(sampler: Sampler, prefix: str) -> Iterator[Function]:
    if sampler.is_shadow or sampler.dim == "Cube":
        return
    parameters = f"{prefix}{sampler.name}, {vector('int', sampler.axes + sampler.is_array)}"
    if sampler.has_levels or sampler.dim == "2DMS":
        parameters += ", int"
    yield Function(f"{prefix}vec4 texelFetch({parameters})", Recipe(whole="texel_fetch"), MODERN)
    if sampler.is_filtered:
        yield Function(f"{prefix}vec4 texelFetchOffset({parameters}, const {vector('int', sampler.axes)})",
                       Recipe(whole="texel_fetch", flags=("OFFSET",)), MODERN)


def gathers(sampler: Sampler, prefix: str) -> Iterator[Function]:
    if sampler.is_shadow or sampler.dim not in ("2D", "Cube"):
        return
    condition = since(400, 310, "ARB_texture_gather")
    parameters = f"{prefix}{sampler.name}, {vector('float', sampler.axes + sampler.is_array)}"
    yield Function(f"{prefix}vec4 textureGather({parameters})", Recipe(whole="texture", flags=("GATHER",)), condition)
    if sampler.dim == "2D":
        yield Function(f"{prefix}vec4 textureGatherOffset({parameters}, const ivec2)",
                       Recipe(whole="texture", flags=("GATHER", "OFFSET")), condition)


def queries(sampler: Sampler, prefix: str) -> Iterator[Function]:
    name = prefix + sampler.name
    size = vector("int", (2 if sampler.dim == "Cube" else sampler.axes) + sampler.is_array)
    yield Function(f"{size} textureSize({name}{', int' * sampler.has_levels})",
                   Recipe(whole="texture_size", precision="HIGH"), MODERN)
    if sampler.has_levels:
        yield Function(f"int textureQueryLevels({name})", Recipe(whole="texture_levels"),
                       since(430, 0, "ARB_texture_query_levels"))
        for spelling, condition in (("Lod", since(400)), ("LOD", extension("ARB_texture_query_lod"))):
            yield Function(f"vec2 textureQuery{spelling}({name}, {vector('float', sampler.axes)})",
                           Recipe(whole="texture_lod"), only_in("FRAGMENT", condition))


def overloaded_functions(sampler: Sampler, prefix: str) -> Iterator[Function]:
    """Those that take any sampler, from GLSL 1.30 on."""
    result = "float" if sampler.is_shadow else f"{prefix}vec4"
    # ARB_texture_cube_map_array has only these names for its lookups, whatever the version.
    condition = since(110, 300) if sampler.dim == "Cube" and sampler.is_array else MODERN
    for projection in ("", "Proj"):
        for level in ("", "Lod", "Grad"):
            for offset in ("", "Offset"):
                form = {projection, level, offset} - {""}
                yield from lookups(f"texture{projection}{level}{offset}", result, sampler, prefix, form, condition)
    yield from fetches(sampler, prefix)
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


ROWS = [
    *(row for sampler in SAMPLERS for prefix in sampler.prefixes for row in overloaded_functions(sampler, prefix)),
    *(row for sampler in SAMPLERS for row in named_functions(sampler)),
    Function("float shadow2DEXT(sampler2DShadow, vec3)", Recipe(whole="texture"), extension("EXT_shadow_samplers")),
    Function("float shadow2DProjEXT(sampler2DShadow, vec4)", Recipe(whole="texture", flags=("PROJ",)),
             extension("EXT_shadow_samplers")),
]
