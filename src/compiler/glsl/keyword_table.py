"""GLSL's keywords and reserved words (GLSL 4.60, 3.6, and the same section of each earlier version)."""
from table_rows import ALWAYS, DOUBLES, INT64, NEVER, TYPE_CODES, Condition, Keyword, extension, removed, since


def words(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, f"TOKEN_{name.upper()}", "0", condition, reserved) for name in names.split()]


def qualifiers(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, "TOKEN_QUALIFIER", f"QUALIFIER_{name.upper()}", condition, reserved)
            for name in names.split()]


def types(names: str, condition: Condition = ALWAYS, reserved: Condition = NEVER) -> list[Keyword]:
    return [Keyword(name, "TOKEN_TYPE", TYPE_CODES[name], condition, reserved) for name in names.split()]


def sized_types(scalar: str, prefix: str, condition: Condition,
                same_as: tuple[str, str] | None = None) -> list[Keyword]:
    """A scalar with its vectors and matrices. `same_as` gives the scalar and the prefix of the types that they name."""
    own_scalar, own_prefix = same_as or (scalar, prefix)
    shapes = [f"vec{size}" for size in "234"] + [f"mat{columns}{rows}" for columns in "234"
                                                 for rows in ("", "x2", "x3", "x4")]
    names = {scalar: own_scalar} | {prefix + shape: own_prefix + shape for shape in shapes}
    return [Keyword(name, "TOKEN_TYPE", TYPE_CODES[own], condition, NEVER)
            for name, own in names.items() if own in TYPE_CODES]


def reserved_words(names: str, reserved: Condition) -> list[Keyword]:
    return [Keyword(name, "TOKEN_INVALID", "0", NEVER, reserved) for name in names.split()]


def images(shapes: str) -> str:
    return " ".join(f"{prefix}image{shape}" for shape in shapes.split() for prefix in ("", "i", "u"))


LAYOUT = (since(140, 300, "ARB_explicit_attrib_location", "ARB_fragment_coord_conventions", "ARB_uniform_buffer_object",
                "ARB_conservative_depth", "AMD_conservative_depth", "ARB_shading_language_420pack")
          + extension("EXT_shader_framebuffer_fetch_non_coherent", "ARB_separate_shader_objects",
                      "EXT_separate_shader_objects", "ARB_shader_image_load_store", "ARB_shader_atomic_counters",
                      "ARB_shader_storage_buffer_object")
          + extension("ARB_compute_shader", "ARB_tessellation_shader", "ARB_enhanced_layouts",
                      "ARB_bindless_texture"))
SHADER_4 = "EXT_gpu_shader4"
IMAGE_LOAD_STORE = "ARB_shader_image_load_store"
MEMORY = since(420, 310, IMAGE_LOAD_STORE, "ARB_shader_storage_buffer_object")
EXPLICIT = "EXT_shader_explicit_arithmetic_types_"
FLOAT16 = extension("AMD_gpu_shader_half_float", EXPLICIT + "float16", "EXT_shader_16bit_storage")
INT16 = extension("AMD_gpu_shader_int16", EXPLICIT + "int16", "EXT_shader_16bit_storage")
INT8 = extension(EXPLICIT + "int8", "EXT_shader_8bit_storage")

ROWS = [
    *words("break continue do for while if else discard return struct true false"),
    *words("switch default", since(130, 300), ALWAYS),
    *words("case", since(130, 300)),
    *words("demote", extension("EXT_demote_to_helper_invocation")),
    *words("precision", since(130, 100), since(120)),

    *qualifiers("const uniform in out inout"),
    *qualifiers("attribute varying", removed(ALWAYS, es=300), ALWAYS),
    *qualifiers("invariant", since(120, 100)),
    *qualifiers("centroid", since(120, 300, SHADER_4)),
    *qualifiers("flat", since(130, 300, SHADER_4), since(130, 100)),
    *qualifiers("smooth", since(130, 300)),
    *qualifiers("noperspective", since(130, 0, SHADER_4, "NV_shader_noperspective_interpolation"), since(130, 300)),
    *qualifiers("lowp mediump highp", since(130, 100), since(120)),
    *qualifiers("layout", LAYOUT),
    *qualifiers("patch", since(400, 320, "ARB_tessellation_shader", "OES_tessellation_shader"), since(400, 300)),
    *qualifiers("sample", since(400, 320, "ARB_gpu_shader5", "OES_shader_multisample_interpolation"), since(400, 300)),
    *qualifiers("precise", since(400, 320, "ARB_gpu_shader5", "OES_gpu_shader5", "OES_tessellation_shader"),
                since(400, 310)),
    *qualifiers("subroutine", since(400, 0, "ARB_shader_subroutine"), since(400, 300)),
    *qualifiers("buffer", since(430, 310, "ARB_shader_storage_buffer_object")),
    *qualifiers("shared", since(430, 310, "ARB_compute_shader")),
    *qualifiers("coherent restrict readonly writeonly", MEMORY, since(420, 300)),
    *qualifiers("volatile", MEMORY, ALWAYS),
    # `coherent` promises all that these do.
    *(Keyword(name, "TOKEN_QUALIFIER", "QUALIFIER_COHERENT", extension("KHR_memory_scope_semantics"), NEVER)
      for name in "devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate".split()),

    *types("void bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4"),
    *types("mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4", since(120, 300)),
    *types("uint", since(130, 300)),
    *types("uvec2 uvec3 uvec4", since(130, 300, SHADER_4)),
    *words("unsigned", extension(SHADER_4), ALWAYS),
    *types("double dvec2 dvec3 dvec4", DOUBLES, ALWAYS),
    *types("dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4", DOUBLES,
           since(0, 320)),
    *types("int64_t i64vec2 i64vec3 i64vec4 uint64_t u64vec2 u64vec3 u64vec4", INT64),
    *sized_types("float16_t", "f16", FLOAT16),
    *sized_types("int16_t", "i16", INT16),
    *sized_types("uint16_t", "u16", INT16),
    *sized_types("int8_t", "i8", INT8),
    *sized_types("uint8_t", "u8", INT8),
    *sized_types("int32_t", "i32", extension(EXPLICIT + "int32"), ("int", "i")),
    *sized_types("uint32_t", "u32", extension(EXPLICIT + "int32"), ("uint", "u")),
    *sized_types("float32_t", "f32", extension(EXPLICIT + "float32"), ("float", "")),
    *sized_types("float64_t", "f64", extension(EXPLICIT + "float64"), ("double", "d")),
    *words("coopmat", extension("KHR_cooperative_matrix")),

    *types("sampler2D samplerCube"),
    *types("sampler1D sampler1DShadow", since(110), ALWAYS),
    *types("sampler3D", since(110, 300, "OES_texture_3D"), ALWAYS),
    *types("sampler2DShadow", since(110, 300, "EXT_shadow_samplers"), ALWAYS),
    *types("sampler2DRect sampler2DRectShadow", since(140, 0, "ARB_texture_rectangle"), ALWAYS),
    *types("sampler1DArray sampler1DArrayShadow", since(130, 0, "EXT_texture_array", SHADER_4), since(130, 300)),
    *types("sampler2DArray sampler2DArrayShadow", since(130, 300, "EXT_texture_array", SHADER_4)),
    *types("samplerCubeShadow isampler2D usampler2D isampler3D usampler3D isamplerCube usamplerCube "
           "isampler2DArray usampler2DArray", since(130, 300, SHADER_4)),
    *types("isampler1D usampler1D isampler1DArray usampler1DArray", since(130, 0, SHADER_4), since(130, 300)),
    *types("isampler2DRect usampler2DRect", since(140, 0, SHADER_4), since(140, 300)),
    *types("isamplerBuffer usamplerBuffer", since(140, 320, SHADER_4, "OES_texture_buffer"), since(140, 300)),
    *types("samplerBuffer", since(140, 320, SHADER_4, "OES_texture_buffer"), since(130, 300)),
    *types("sampler2DMS isampler2DMS usampler2DMS", since(150, 310, "ARB_texture_multisample"), since(150, 300)),
    *types("sampler2DMSArray isampler2DMSArray usampler2DMSArray",
           since(150, 320, "ARB_texture_multisample", "OES_texture_storage_multisample_2d_array"), since(150, 300)),
    *types("samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow",
           since(400, 320, "ARB_texture_cube_map_array", "OES_texture_cube_map_array"), since(0, 310)),
    *types("samplerExternalOES", extension("OES_EGL_image_external", "OES_EGL_image_external_essl3")),

    *types(images("2D 3D Cube 2DArray"), since(420, 310, IMAGE_LOAD_STORE), since(130, 300)),
    *types(images("1D 1DArray"), since(420, 0, IMAGE_LOAD_STORE), since(130, 300)),
    *types(images("Buffer"), since(420, 320, IMAGE_LOAD_STORE, "OES_texture_buffer"), since(130, 300)),
    *types(images("CubeArray"), since(420, 320, IMAGE_LOAD_STORE, "OES_texture_cube_map_array"), since(0, 310)),
    *types(images("2DRect 2DMS 2DMSArray"), since(420, 0, IMAGE_LOAD_STORE), since(0, 310)),
    *types("atomic_uint", since(420, 310, "ARB_shader_atomic_counters"), since(420, 300)),

    *reserved_words("asm class union enum typedef template this goto inline noinline public static extern "
                    "external interface long short half fixed input output hvec2 hvec3 hvec4 "
                    "fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using", ALWAYS),
    *reserved_words("packed", removed(ALWAYS, core=140, es=300)),
    *reserved_words("superp", since(130, 100)),
    *reserved_words("common partition active filter", since(130, 300)),
    *reserved_words("image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow", removed(since(130), core=420)),
    *reserved_words("row_major", removed(since(130), core=140)),
    *reserved_words("resource", since(420, 300)),
]
