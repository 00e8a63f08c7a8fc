"""Textures and samplers."""
from collections.abc import Callable

from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/texture/handle.h", "gl/texture/shared_image.h", "gl/texture/image_calls.h"]


def on_image(function: str, arguments: str) -> Callable[[Signature], str]:
    """Gathers a 1D, 2D or 3D command's target, level, offsets and sizes into a gl_image_call."""
    def call(command: Signature) -> str:
        names = {parameter.name for parameter in command.parameters}
        defaults = {"level": 0, "xoffset": 0, "yoffset": 0, "zoffset": 0, "width": 1, "height": 1, "depth": 1}
        level, *box = [name if name in names else str(default) for name, default in defaults.items()]
        level = "lod" if "lod" in names else level
        dimensions = next((digit for digit in command.name if digit.isdigit()), "3" if "zoffset" in names else "0")
        members = f".dimensions = {dimensions}, .level = {level}, .box = {{{', '.join(box)}}}"
        if "texture" not in names:
            return f"{function}(ctx, &(gl_image_call){{.target = target, {members}}}, {arguments})"
        return (f"gl_image_call call = {{{members}}}; "
                f"if (gl_name_image_call(ctx, texture, &call)) {function}(ctx, &call, {arguments})")
    return call


def on_parameter(function: str, owner: str) -> Callable[[Signature], str]:
    def call(command: Signature) -> str:
        is_pure = str("ParameterI" in command.name).lower()
        members = f"pname, {{type}}, {{vector}}, {is_pure}, {str('Texture' in command.name).lower()}"
        return f"{function}(ctx, {owner}, (gl_parameter_call){{{members}}}, {{values}})"
    return call


TEXTURE = "gl_texture_of_target(ctx, target)"
NAMED = "gl_texture_lookup(ctx, texture)"
NAMED_PARAMETERS = "gl_texture_lookup_with_parameters(ctx, texture)"
BOUND_BUFFER = "gl_buffer_texture_of_target(ctx, target)"
COPY_OPERAND = "&(gl_copy_operand){{{0}Name, {0}Target, {0}Level, {0}X, {0}Y, {0}Z}}"
COPY = f"gl_copy_texels(ctx, {COPY_OPERAND.format('src')}, {COPY_OPERAND.format('dst')}"
SAMPLER = "gl_object_lookup(ctx, &gl_sampler_class, sampler)"

CALLS: dict[str, str | Callable[[Signature], str]] = {
    "glTexParameter(f|i|x|Ii|Iui)v?(OES)?": on_parameter("gl_texture_set_parameter", TEXTURE),
    "glGetTexParameter(f|i|x|Ii|Iui)v(OES)?": on_parameter("gl_texture_get_parameter", TEXTURE),
    "glSamplerParameter(f|i|Ii|Iui)v?": on_parameter("gl_sampler_set_parameter", SAMPLER),
    "glGetSamplerParameter(f|i|Ii|Iui)v": on_parameter("gl_sampler_get_parameter", SAMPLER),
    "glTexImage[123]D(OES)?": on_image("gl_tex_image", "internalformat, border, format, type, pixels"),
    "glTex(ture)?SubImage[123]D(OES)?": on_image("gl_tex_sub_image", "format, type, pixels"),
    "glCompressedTexImage[123]D(OES)?":
        on_image("gl_compressed_tex_image", "internalformat, border, imageSize, data"),
    "glCompressedTex(ture)?SubImage[123]D(OES)?":
        on_image("gl_compressed_tex_sub_image", "format, imageSize, data"),
    "glCopyTexImage[12]D": on_image("gl_copy_tex_image", "internalformat, border, x, y"),
    "glCopyTex(ture)?SubImage[123]D(OES)?": on_image("gl_copy_tex_sub_image", "x, y"),
    "glTex(ture)?Storage[123]D": on_image("gl_tex_storage", "internalformat, levels"),
    "glTexImage[23]DMultisample":
        on_image("gl_tex_image_multisample", "internalformat, samples, fixedsamplelocations, false"),
    "glTex(ture)?Storage[23]DMultisample":
        on_image("gl_tex_image_multisample", "internalformat, samples, fixedsamplelocations, true"),
    "glGetTexImage": on_image("gl_get_texels", "format, type, CAPACITY_UNKNOWN, {values}"),
    "glGetnTexImage(ARB)? glGetTexture(Sub)?Image": on_image("gl_get_texels", "format, type, bufSize, {values}"),
    "glGetCompressedTexImage": on_image("gl_get_blocks", "CAPACITY_UNKNOWN, {values}"),
    "glGetnCompressedTexImage(ARB)? glGetCompressedTexture(Sub)?Image":
        on_image("gl_get_blocks", "bufSize, {values}"),
    "glGetTex(ture)?LevelParameter[fi]v": on_image("gl_get_level_parameter", "pname, {type}, {values}"),
    "glTextureParameter(f|i|Ii|Iui)v?": on_parameter("gl_texture_set_parameter", NAMED_PARAMETERS),
    "glGetTextureParameter(f|i|Ii|Iui)v": on_parameter("gl_texture_get_parameter", NAMED_PARAMETERS),
    "glGenerateTextureMipmap": f"gl_texture_generate_mipmaps(ctx, {NAMED})",
    "glTexBuffer": f"gl_texture_attach_buffer(ctx, {BOUND_BUFFER}, internalformat, buffer, 0, NULL)",
    "glTexBufferRange": f"gl_texture_attach_buffer(ctx, {BOUND_BUFFER}, internalformat, buffer, offset, &size)",
    "glTextureBuffer": f"gl_texture_attach_buffer(ctx, {NAMED}, internalformat, buffer, 0, NULL)",
    "glTextureBufferRange": f"gl_texture_attach_buffer(ctx, {NAMED}, internalformat, buffer, offset, &size)",
    "glCopyImageSubData": f"{COPY}, &(pipe_box){{0, 0, 0, srcWidth, srcHeight, srcDepth}}, true)",
    "glCopyImageSubDataNV": f"{COPY}, &(pipe_box){{0, 0, 0, width, height, depth}}, false)",
    "glGetInternalformati(64)?v": "gl_query_internal_format(ctx, {leading}, {type}, {values})",
}

COMMANDS = [
    Command("glBindTextureUnit glBindTextures glBindSamplers glBindImageTexture glBindImageTextures"),
    Command("glEGLImageTargetTexture2DOES", computes=True,
            calls="gl_texture_use_egl_image(ctx, gl_egl_texture_of_target(ctx, target), image)"),
    Command("glEGLImageTargetRenderbufferStorageOES", computes=True,
            calls="gl_renderbuffer_use_egl_image(ctx, target, image)"),
    Command("glActiveTexture glBindTexture glAreTexturesResident glPrioritizeTextures glBindSampler"),
    Command("glGetImageHandleARB"),
    Command("glGetTextureHandleARB", calls="gl_get_texture_handle(ctx, texture, NULL)"),
    Command("glGetTextureSamplerHandleARB", calls="gl_get_texture_handle(ctx, texture, &sampler)"),
    *(Command(names.format(kind), calls=f"{function}(ctx, HANDLE_{kind.upper()}, {arguments})", computes=True)
      for kind, access in [("Texture", "GL_READ_ONLY"), ("Image", "access")]
      for names, function, arguments in [("glMake{}HandleResidentARB", "gl_make_resident", f"handle, {access}"),
                                         ("glMake{}HandleNonResidentARB", "gl_make_non_resident", "handle"),
                                         ("glIs{}HandleResidentARB", "gl_is_resident", "handle")]),
    Command("glCreateTextures glTextureView glInvalidateTexImage glInvalidateTexSubImage"),
    Command("glGenerateMipmap glClearTexImage glClearTexSubImage", computes=True),
    Command("glGenerateMipmapOES", calls="gl_generate_mipmap(ctx, target)", computes=True),
    Command("glAreTexturesResidentEXT", calls="gl_are_textures_resident(ctx, {arguments})"),
    Command("glGenTextures(EXT)?", calls="gl_objects_generate(ctx, &gl_texture_class, n, textures)"),
    Command("glDeleteTextures(EXT)?", calls="gl_objects_delete(ctx, &gl_texture_class, n, textures)"),
    Command("glIsTexture(EXT)?", calls="gl_object_find(ctx, &gl_texture_class, texture) != NULL"),
    Command("glGenSamplers glCreateSamplers", calls="gl_objects_create(ctx, &gl_sampler_class, {arguments})"),
    Command("glDeleteSamplers", calls="gl_objects_delete(ctx, &gl_sampler_class, count, samplers)"),
    Command("glIsSampler", calls="gl_object_find(ctx, &gl_sampler_class, sampler) != NULL"),
    *(Command(names, calls=calls, computes=True) for names, calls in CALLS.items()),
]

UNIT = "ctx->textures.units[indexed ? index : ctx->textures.active_unit]"
UNIT_COUNT = "gl_texture_unit_count(ctx)"
BUFFER_TEXTURE = "gl_texture_bound(ctx, ctx->textures.active_unit, TEXTURE_BUFFER)"
BINDINGS = {"CUBE_MAP": "CUBE", "CUBE_MAP_ARRAY": "CUBE_ARRAY", "EXTERNAL_OES": "EXTERNAL"} | {
    name: name for name in "1D 2D 3D RECTANGLE 1D_ARRAY 2D_ARRAY BUFFER 2D_MULTISAMPLE 2D_MULTISAMPLE_ARRAY".split()}
IMAGE_UNIT = "ctx->textures.image_units[index]"
IMAGE_BINDINGS = {"LEVEL": "level", "LAYERED": "is_layered", "LAYER": "layer", "ACCESS": "access", "FORMAT": "format"}
SAMPLING_STAGES = {"": "FRAGMENT"} | {
    f"{stage}_": stage for stage in ["VERTEX", "TESS_CONTROL", "TESS_EVALUATION", "GEOMETRY", "COMPUTE"]}

QUERIES = [
    Query("GL_ACTIVE_TEXTURE", "GL_TEXTURE0 + ctx->textures.active_unit"),
    *(Query(f"GL_TEXTURE_BINDING_{name}", f"gl_object_name({UNIT}.bound[TEXTURE_{target}])", indices=UNIT_COUNT)
      for name, target in BINDINGS.items()),
    Query("GL_SAMPLER_BINDING", f"gl_object_name({UNIT}.sampler)", indices=UNIT_COUNT),
    Query("GL_TEXTURE_BUFFER_DATA_STORE_BINDING", f"gl_object_name({BUFFER_TEXTURE}->buffer.buffer)"),
    Query("GL_TEXTURE_BUFFER_FORMAT_ARB", f"{BUFFER_TEXTURE}->images->shape.internal_format",
          instead_when="gl_knows_enum(ctx, GL_TEXTURE_BUFFER)"),
    *(Query(f"GL_MAX_{kind}TEXTURE_SIZE", "ctx->caps->max_texture_size") for kind in ["", "CUBE_MAP_", "RECTANGLE_"]),
    Query("GL_MAX_3D_TEXTURE_SIZE", "ctx->caps->max_3d_texture_size"),
    Query("GL_MAX_ARRAY_TEXTURE_LAYERS", "ctx->caps->max_texture_layers"),
    Query("GL_MAX_TEXTURE_BUFFER_SIZE", "ctx->caps->max_texel_buffer_elements"),
    Query("GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT", "ctx->caps->buffer_alignment"),
    Query("GL_MAX_TEXTURE_LOD_BIAS", "MAX_TEXTURE_LOD_BIAS"),
    Query("GL_MAX_TEXTURE_MAX_ANISOTROPY", "MAX_TEXTURE_ANISOTROPY"),
    Query("GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS", UNIT_COUNT),
    *(Query(f"GL_MAX_{prefix}TEXTURE_IMAGE_UNITS", f"ctx->caps->stages[STAGE_{stage}].max_samplers")
      for prefix, stage in SAMPLING_STAGES.items()),
    Query("GL_MAX_IMAGE_UNITS", "gl_image_unit_count(ctx)"),
    Query("GL_MAX_IMAGE_SAMPLES", "ctx->caps->max_samples"),
    Query("GL_IMAGE_BINDING_NAME", f"gl_object_name({IMAGE_UNIT}.texture)", indices="gl_image_unit_count(ctx)",
          only_indexed=True),
    *(Query(f"GL_IMAGE_BINDING_{name}", f"{IMAGE_UNIT}.{member}", indices="gl_image_unit_count(ctx)", only_indexed=True)
      for name, member in IMAGE_BINDINGS.items()),
    Query("GL_MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS_ARB", "4"),
    Query("GL_MIN_PROGRAM_TEXTURE_GATHER_OFFSET", "-32"),
    Query("GL_MAX_PROGRAM_TEXTURE_GATHER_OFFSET", "31"),
    Query("GL_NUM_COMPRESSED_TEXTURE_FORMATS", "gl_list_compressed_formats(ctx, NULL)"),
    Query("GL_COMPRESSED_TEXTURE_FORMATS", fill="gl_list_compressed_formats(ctx, value)"),
]

ENABLES = [Enable("GL_TEXTURE_CUBE_MAP_SEAMLESS", "ctx->textures.seamless_cube", "DIRTY_TEXTURES")]

# Programs look for these names in the core profile too, though gl.xml does not list them for it.
DESKTOP = "gl glcore"
VERSION_3 = "gl_version_at_least(ctx, 30, 30)"
ES_31 = "ctx->version >= 31"
HAS_IMAGES = "gl_version_at_least(ctx, 30, 31) && caps->stages[STAGE_FRAGMENT].max_images"

EXTENSIONS = [
    Extension("EXT_texture EXT_subtexture EXT_copy_texture EXT_texture_object EXT_texture3D"),
    Extension("ARB_texture_cube_map EXT_texture_cube_map NV_texture_rectangle"),
    Extension("ARB_texture_border_clamp ARB_texture_mirrored_repeat SGIS_texture_edge_clamp SGIS_texture_border_clamp"),
    Extension("ARB_texture_non_power_of_two SGIS_texture_lod SGIS_generate_mipmap ARB_texture_mirror_clamp_to_edge"),
    Extension("ARB_depth_texture ARB_shadow EXT_shadow_funcs ARB_texture_compression ARB_sampler_objects"),
    Extension("ARB_texture_storage ARB_texture_swizzle EXT_texture_sRGB_decode"),
    Extension("EXT_texture_compression_s3tc EXT_texture_compression_dxt1 EXT_texture_compression_s3tc_srgb"),
    Extension("ARB_texture_rg", adds="GL_COMPRESSED_RED GL_COMPRESSED_RG"),
    Extension("ARB_texture_compression_rgtc ARB_invalidate_subdata ARB_get_texture_sub_image"),
    Extension("EXT_texture_compression_rgtc", apis=f"{DESKTOP} gles2"),
    Extension("ARB_texture_rectangle EXT_texture_swizzle EXT_texture_sRGB", apis=DESKTOP),
    Extension("ARB_texture_float EXT_texture_snorm EXT_packed_float EXT_texture_shared_exponent", apis=DESKTOP),
    Extension("ARB_depth_buffer_float ARB_seamless_cube_map EXT_texture_lod_bias"),
    Extension("OES_texture_npot OES_depth_texture OES_texture_cube_map"),
    Extension("OES_texture_mirrored_repeat OES_texture_border_clamp EXT_texture_border_clamp APPLE_texture_max_level"),
    Extension("OES_texture_float OES_texture_float_linear OES_texture_half_float OES_texture_half_float_linear"),
    Extension("EXT_texture_format_BGRA8888 EXT_texture_rg EXT_texture_type_2_10_10_10_REV"),
    Extension("OES_EGL_image", apis="gl glcore gles1 gles2",
              adds="glEGLImageTargetTexture2DOES glEGLImageTargetRenderbufferStorageOES"),
    Extension("OES_EGL_sync", apis="gles1 gles2"),
    Extension("OES_compressed_ETC1_RGB8_texture"),
    Extension("EXT_shadow_samplers"),
    Extension("OES_depth_texture_cube_map", apis="gles2"),
    Extension("OES_compressed_paletted_texture", apis="gles1"),
    Extension("OES_texture_3D", needs="caps->max_3d_texture_size > 0"),
    Extension("EXT_texture_array EXT_texture_integer", needs=VERSION_3, apis=DESKTOP),
    Extension("ARB_texture_rgb10_a2ui ARB_stencil_texturing", needs=VERSION_3),
    Extension("ARB_texture_buffer_object ARB_texture_buffer_range ARB_texture_cube_map_array", needs=VERSION_3),
    Extension("ARB_texture_multisample ARB_texture_storage_multisample", needs=VERSION_3),
    Extension("ARB_texture_gather ARB_texture_query_levels ARB_texture_query_lod", needs=VERSION_3),
    Extension("ARB_texture_stencil8 ARB_texture_view ARB_direct_state_access", needs=VERSION_3),
    Extension("ARB_clear_texture ARB_copy_image NV_copy_image ARB_internalformat_query ARB_internalformat_query2"),
    Extension("ARB_texture_buffer_object_rgb32 EXT_texture_buffer_object", needs=VERSION_3),
    Extension("EXT_texture_edge_clamp EXT_texture_rectangle IBM_texture_mirrored_repeat ATI_texture_float", apis="gl"),
    Extension("EXT_texture_mirror_clamp ATI_texture_mirror_once AMD_seamless_cubemap_per_texture", apis=DESKTOP),
    Extension("ARB_seamless_cubemap_per_texture EXT_texture_mirror_clamp_to_edge ARB_texture_filter_anisotropic"),
    Extension("EXT_texture_filter_anisotropic", apis=f"{DESKTOP} gles1 gles2"),
    Extension("ARB_texture_filter_minmax EXT_texture_filter_minmax", needs=f"{VERSION_3} && caps->filter_minmax"),
    Extension("EXT_texture_sRGB_R8 EXT_texture_sRGB_RG8 EXT_texture_compression_bptc", needs=VERSION_3),
    Extension("ARB_texture_compression_bptc KHR_texture_compression_astc_ldr KHR_texture_compression_astc_sliced_3d"),
    Extension("EXT_texture_compression_latc ATI_texture_compression_3dc", apis="gl"),
    Extension("3DFX_texture_compression_FXT1", apis=DESKTOP),
    Extension("ANGLE_texture_compression_dxt3 ANGLE_texture_compression_dxt5 OES_required_internalformat"),
    Extension("OES_copy_image EXT_copy_image OES_texture_stencil8", needs=VERSION_3),
    Extension("OES_texture_buffer EXT_texture_buffer", needs=ES_31, adds="GL_TEXTURE_BUFFER_DATA_STORE_BINDING"),
    Extension("OES_texture_cube_map_array EXT_texture_cube_map_array OES_texture_view EXT_texture_view", needs=ES_31),
    Extension("OES_texture_storage_multisample_2d_array EXT_clear_texture EXT_texture_norm16", needs=ES_31),
    Extension("ARB_shader_image_load_store NV_image_formats OES_shader_image_atomic", needs=HAS_IMAGES),
    Extension("AMD_shader_image_load_store_lod", needs=f"{HAS_IMAGES} && caps->image_levels", apis=DESKTOP),
    Extension("ARB_bindless_texture", needs="ctx->version >= 40 && caps->texture_handles"),
    Extension("OES_EGL_image_external", apis="gles2"),
    Extension("OES_EGL_image_external_essl3", needs=VERSION_3),
]
