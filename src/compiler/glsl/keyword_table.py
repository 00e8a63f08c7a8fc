"""GLSL's keywords and reserved words (GLSL 4.60, 3.6, and the same section of each earlier version)."""
from table_rows import ALWAYS, DOUBLES, INT64, NEVER, TYPE_CODES, Condition, Keyword, extension, removed, since


def words(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, f"TOKEN_{name.upper()}", "0", condition, reserved) for name in names.split()]


def qualifiers(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, "TOKEN_QUALIFIER", f"QUALIFIER_{name.upper()}", condition, reserved)
            for name in names.split()]


def types(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, "TOKEN_TYPE", TYPE_CODES[name], condition, reserved) for name in names.split()]


def reserved_words(names: str, reserved: Condition) -> list[Keyword]:
    return [Keyword(name, "TOKEN_INVALID", "0", NEVER, reserved) for name in names.split()]


def images(shapes: str) -> str:
    return " ".join(f"{prefix}image{shape}" for shape in shapes.split() for prefix in ("", "i", "u"))


LAYOUT = since(140, 300, "ARB_explicit_attrib_location", "ARB_fragment_coord_conventions", "ARB_uniform_buffer_object",
               "ARB_conservative_depth") + extension("AMD_conservative_depth", "ARB_shading_language_420pack",
                                                     "EXT_shader_framebuffer_fetch_non_coherent")

ROWS = [
    *words("break continue do for while if else discard return struct true false"),
    *words("switch default", since(130, 300), ALWAYS),
    *words("case", since(130, 300)),
    *words("precision", since(130, 100), since(120)),

    *qualifiers("const uniform in out inout"),
    *qualifiers("attribute varying", removed(ALWAYS, es=300), ALWAYS),
    *qualifiers("invariant", since(120, 100)),
    *qualifiers("centroid", since(120, 300)),
    *qualifiers("flat", since(130, 300), since(130, 100)),
    *qualifiers("smooth", since(130, 300)),
    *qualifiers("noperspective", since(130), since(130, 300)),
    *qualifiers("lowp mediump highp", since(130, 100), since(120)),
    *qualifiers("layout", LAYOUT),

    *types("void bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4"),
    *types("mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4", since(120, 300)),
    *types("uint uvec2 uvec3 uvec4", since(130, 300)),
    *types("double dvec2 dvec3 dvec4", DOUBLES, ALWAYS),
    *types("dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4", DOUBLES),
    *types("int64_t i64vec2 i64vec3 i64vec4 uint64_t u64vec2 u64vec3 u64vec4", INT64),

    *types("sampler2D samplerCube"),
    *types("sampler1D sampler1DShadow", since(110), ALWAYS),
    *types("sampler3D", since(110, 300, "OES_texture_3D"), ALWAYS),
    *types("sampler2DShadow", since(110, 300, "EXT_shadow_samplers"), ALWAYS),
    *types("sampler2DRect sampler2DRectShadow", since(140, 0, "ARB_texture_rectangle"), ALWAYS),
    *types("sampler1DArray sampler1DArrayShadow", since(130, 0, "EXT_texture_array"), since(130, 300)),
    *types("sampler2DArray sampler2DArrayShadow", since(130, 300, "EXT_texture_array")),
    *types("samplerCubeShadow isampler2D usampler2D isampler3D usampler3D isamplerCube usamplerCube "
           "isampler2DArray usampler2DArray", since(130, 300)),
    *types("isampler1D usampler1D isampler1DArray usampler1DArray", since(130), since(130, 300)),
    *types("isampler2DRect usampler2DRect isamplerBuffer usamplerBuffer", since(140), since(140, 300)),
    *types("samplerBuffer", since(140), since(130, 300)),
    *types("sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray usampler2DMSArray",
           since(150, 0, "ARB_texture_multisample"), since(150, 300)),
    *types("samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow",
           since(400, 320, "ARB_texture_cube_map_array")),

    *reserved_words("asm class union enum typedef template this goto inline noinline volatile public static extern "
                    "external interface long short half fixed unsigned input output hvec2 hvec3 hvec4 "
                    "fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using", ALWAYS),
    *reserved_words("packed", removed(ALWAYS, es=300)),
    *reserved_words("superp", since(130, 100)),
    *reserved_words("common partition active filter", since(130, 300)),
    *reserved_words(images("1D 2D 3D Cube 1DArray 2DArray Buffer"), since(130, 300)),
    *reserved_words("image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow", since(130, 300)),
    *reserved_words("row_major", since(130)),
    *reserved_words("patch sample subroutine", since(400, 300)),
    *reserved_words("coherent restrict readonly writeonly resource atomic_uint", since(420, 300)),
]
