"""Plain state, and the calls that query and switch all state."""
from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/state_tracker/state_tracker.h", "gl/state/lookup.h", "gl/state/setters.h"]

TARGETS = "ctx->caps->max_color_targets"
VIEWPORTS = "gl_viewport_count(ctx)"
GL_30 = "ctx->version >= 30"
INDEXED_BLEND = "gl_has_indexed_blend_functions(ctx)"
STENCIL_FACES = {"": "gl_active_stencil_face(&ctx->stencil)", "BACK_": "(&ctx->stencil.faces[PIPE_FACE_BACK])"}


def lacks_imaging(command: Signature) -> str:
    unused = "".join(f"(void){parameter.name}, " for parameter in command.parameters)
    return unused + 'gl_error(ctx, GL_INVALID_OPERATION, "Eka has no imaging subset")'


COMMANDS = [
    Command("glGet(Boolean|Integer|Integer64|Float|Double|Fixed)v",
            calls="gl_get_state(ctx, pname, false, 0, {type}, {values})", computes=True),
    Command("glGet(Boolean|Integer|Integer64|Float|Double)i_v",
            calls="gl_get_state(ctx, target, true, index, {type}, {values})", computes=True),
    Command("glGetString glGetStringi glGetPointerv glHint"),
    Command("glGetGraphicsResetStatus(ARB)?", calls="gl_take_reset_status(ctx)"),
    # GL 4.5 lists these, but they belong to the optional imaging subset (GL 4.6 compatibility, 8.4.2).
    Command("glGetn(ColorTable|ConvolutionFilter|SeparableFilter|Histogram|Minmax)(ARB)?", calls=lacks_imaging),
    Command("glEnable", calls="gl_set_enabled(ctx, cap, false, 0, true)"),
    Command("glDisable", calls="gl_set_enabled(ctx, cap, false, 0, false)"),
    Command("glIsEnabled", calls="gl_get_enabled(ctx, cap, false, 0)"),
    Command("glEnablei", calls="gl_set_enabled(ctx, target, true, index, true)"),
    Command("glDisablei", calls="gl_set_enabled(ctx, target, true, index, false)"),
    Command("glIsEnabledi", calls="gl_get_enabled(ctx, target, true, index)"),

    Command("glBlendFuncSeparate glBlendFuncSeparatei glBlendEquationSeparate glBlendEquationSeparatei glBlendColor"),
    Command("glBlendFunc", calls="gl_blend_func_separate(ctx, sfactor, dfactor, sfactor, dfactor)"),
    Command("glBlendFunci", calls="gl_blend_func_separatei(ctx, buf, src, dst, src, dst)"),
    Command("glColorMask glColorMaski glLogicOp glSampleCoverage glSampleMaski glMinSampleShading"),
    Command("glBlendEquation glBlendEquationi"),
    # Drivers blend and fetch in order, so these barriers have nothing to wait for.
    Command("glBlendBarrier glFramebufferFetchBarrierEXT", calls="(void)ctx"),
    Command("glTextureBarrier(NV)?", calls="st_barrier(ctx, PIPE_BARRIER_FRAMEBUFFER_WRITES)", computes=True),
    Command("glSampleCoveragex", calls="gl_sample_coverage(ctx, {arguments})"),

    Command("glDepthFunc glDepthMask glActiveStencilFaceEXT glStencilFuncSeparateATI"),
    *(Command(f"glStencil{name}{suffix}", calls=f"gl_set_stencil_{noun}(ctx, {faces}, {arguments})")
      for suffix, faces, operations in [("", "gl_active_stencil_faces(ctx)", "fail, zfail, zpass"),
                                        ("Separate", "gl_check_faces(ctx, face)", "sfail, dpfail, dppass")]
      for name, noun, arguments in [("Func", "function", "func, ref, mask"), ("Op", "operations", operations),
                                    ("Mask", "write_mask", "mask")]),

    Command("glPointSize glLineWidth glLineStipple glCullFace glFrontFace glPolygonMode glPolygonOffsetClamp"),
    Command("glProvokingVertex glClipControl glScissor glDepthRange"),
    Command("glViewport glViewportArrayv glViewportIndexedf", computes=True),
    Command("glViewportIndexedfv", calls="gl_viewport_arrayv(ctx, index, 1, v)", computes=True),
    Command("glScissorArrayv glScissorIndexed glDepthRangeArrayv glDepthRangeIndexed"),
    Command("glDepthRangeArrayfvOES glPatchParameteri glPatchParameterfv glPrimitiveBoundingBox"),
    Command("glDepthRangeIndexedfOES", calls="gl_depth_range_indexed(ctx, {arguments})"),
    Command("glScissorIndexedv", calls="gl_scissor_arrayv(ctx, index, 1, v)"),
    Command("glPointSizex", calls="gl_point_size(ctx, {arguments})"),
    Command("glLineWidthx", calls="gl_line_width(ctx, {arguments})"),
    Command("glPolygonOffsetx?", calls="gl_polygon_offset_clamp(ctx, {arguments}, 0)"),
    Command("glDepthRange[fx]", calls="gl_depth_range(ctx, {arguments})"),
]

QUERIES = [
    Query("GL_FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT", "true"),
    Query("GL_MAJOR_VERSION", "ctx->version / 10"),
    Query("GL_MINOR_VERSION", "ctx->version % 10"),
    Query("GL_CONTEXT_RELEASE_BEHAVIOR",
          "ctx->config.skips_release_flush ? GL_NONE : GL_CONTEXT_RELEASE_BEHAVIOR_FLUSH"),
    Query("GL_NUM_EXTENSIONS", "ctx->extension_count"),
    Query("GL_CONTEXT_FLAGS", "gl_context_flags(ctx)"),
    Query("GL_CONTEXT_ROBUST_ACCESS", "ctx->config.robust_access"),
    Query("GL_RESET_NOTIFICATION_STRATEGY",
          "ctx->config.lose_on_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION"),
    Query("GL_CONTEXT_PROFILE_MASK",
          "ctx->api == GL_API_CORE ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT"),

    *(Query(f"GL_BLEND_{name}", f"ctx->blend.targets[index].{member}", indices=f"{INDEXED_BLEND} ? {TARGETS} : 1")
      for name, member in [("SRC_RGB", "color.source"), ("DST_RGB", "color.destination"),
                           ("SRC_ALPHA", "alpha.source"), ("DST_ALPHA", "alpha.destination"),
                           ("SRC", "color.source"), ("DST", "color.destination"),
                           ("EQUATION_RGB", "color.equation"), ("EQUATION_ALPHA", "alpha.equation")]),
    Query("GL_BLEND_COLOR", fill="gl_value_add_color(ctx, value, ctx->blend.color)"),
    Query("GL_COLOR_WRITEMASK", "ctx->blend.targets[index].write_mask", count=4, indices=TARGETS),
    Query("GL_LOGIC_OP_MODE", "ctx->blend.logic_op"),
    Query("GL_MAX_DUAL_SOURCE_DRAW_BUFFERS", "1"),
    Query("GL_SAMPLE_COVERAGE_VALUE", "ctx->multisample.coverage"),
    Query("GL_SAMPLE_COVERAGE_INVERT", "ctx->multisample.coverage_inverted"),
    Query("GL_SAMPLE_MASK_VALUE", "(GLint)ctx->multisample.mask", indices="1", only_indexed=True),
    Query("GL_MAX_SAMPLE_MASK_WORDS", "1"),
    Query("GL_MIN_SAMPLE_SHADING_VALUE", "ctx->multisample.min_shaded"),
    Query("GL_MIN_FRAGMENT_INTERPOLATION_OFFSET", "-0.5f"),
    Query("GL_MAX_FRAGMENT_INTERPOLATION_OFFSET", "0.5f"),
    Query("GL_FRAGMENT_INTERPOLATION_OFFSET_BITS", "ctx->caps->subpixel_bits"),

    Query("GL_DEPTH_FUNC", "ctx->depth.function"),
    Query("GL_DEPTH_WRITEMASK", "ctx->depth.write"),
    *(Query(f"GL_STENCIL_{prefix}{name}", f"{face}->{member}") for prefix, face in STENCIL_FACES.items()
      for name, member in [("FUNC", "function"), ("VALUE_MASK", "value_mask"), ("WRITEMASK", "write_mask"),
                           ("FAIL", "fail"), ("PASS_DEPTH_FAIL", "depth_fail"), ("PASS_DEPTH_PASS", "pass")]),
    *(Query(f"GL_STENCIL_{prefix}REF", f"gl_stencil_reference({face})") for prefix, face in STENCIL_FACES.items()),
    Query("GL_ACTIVE_STENCIL_FACE_EXT", "ctx->stencil.sets_two_side_back ? GL_BACK : GL_FRONT"),

    Query("GL_POINT_SIZE", "ctx->raster.point.size"),
    Query("GL_POINT_SIZE_RANGE", "(float[]){1, ctx->caps->max_point_size}", count=2),
    Query("GL_ALIASED_POINT_SIZE_RANGE", "(float[]){1, ctx->caps->max_point_size}", count=2, instead_when="true"),
    Query("GL_POINT_SIZE_GRANULARITY", "0.125f"),
    Query("GL_LINE_WIDTH", "ctx->raster.line.width"),
    Query("GL_LINE_WIDTH_RANGE", "(float[]){1, ctx->caps->max_line_width}", count=2),
    Query("GL_ALIASED_LINE_WIDTH_RANGE", "(float[]){1, ctx->caps->max_line_width}", count=2),
    Query("GL_LINE_WIDTH_GRANULARITY", "0.125f"),
    Query("GL_MULTISAMPLE_LINE_WIDTH_RANGE", "(float[]){1, ctx->caps->max_line_width}", count=2),
    Query("GL_MULTISAMPLE_LINE_WIDTH_GRANULARITY", "0.125f"),
    Query("GL_LINE_STIPPLE_PATTERN", "ctx->raster.line.stipple_pattern"),
    Query("GL_LINE_STIPPLE_REPEAT", "ctx->raster.line.stipple_factor"),
    Query("GL_CULL_FACE_MODE", "ctx->raster.polygon.cull_face"),
    Query("GL_FRONT_FACE", "ctx->raster.polygon.front_face"),
    Query("GL_POLYGON_MODE", "ctx->raster.polygon.modes", count=2, instead_when="!gl_is_es(ctx)"),
    Query("GL_POLYGON_OFFSET_FACTOR", "ctx->raster.polygon.offset_factor"),
    Query("GL_POLYGON_OFFSET_UNITS", "ctx->raster.polygon.offset_units"),
    Query("GL_POLYGON_OFFSET_CLAMP", "ctx->raster.polygon.offset_clamp"),
    Query("GL_PROVOKING_VERTEX", "ctx->raster.provoking_vertex"),
    Query("GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION", "true", when="ctx->api != GL_API_CORE"),
    Query("GL_CLIP_ORIGIN", "ctx->raster.clip_origin"),
    Query("GL_CLIP_DEPTH_MODE", "ctx->raster.clip_depth_mode"),
    Query("GL_SUBPIXEL_BITS", "ctx->caps->subpixel_bits"),

    Query("GL_VIEWPORT", "ctx->viewport.rects[index]", count=4, indices=VIEWPORTS),
    Query("GL_DEPTH_RANGE", "ctx->viewport.depth_ranges[index]", count=2, normalized=True, indices=VIEWPORTS),
    Query("GL_SCISSOR_BOX", "ctx->scissor.rects[index]", count=4, indices=VIEWPORTS),
    Query("GL_MAX_VIEWPORT_DIMS", "(uint32_t[]){ctx->caps->max_texture_size, ctx->caps->max_texture_size}", count=2),
    Query("GL_MAX_VIEWPORTS", VIEWPORTS),
    Query("GL_VIEWPORT_BOUNDS_RANGE", "(float[]){MIN_VIEWPORT_ORIGIN, MAX_VIEWPORT_ORIGIN}", count=2),
    Query("GL_VIEWPORT_SUBPIXEL_BITS", "ctx->caps->subpixel_bits"),
    *(Query(f"GL_{name}_PROVOKING_VERTEX", "gl_is_es(ctx) ? GL_LAST_VERTEX_CONVENTION : GL_PROVOKING_VERTEX")
      for name in ["LAYER", "VIEWPORT_INDEX"]),

    Query("GL_PATCH_VERTICES", "ctx->patch.vertex_count"),
    Query("GL_MAX_PATCH_VERTICES", "MAX_PATCH_VERTICES"),
    Query("GL_PATCH_DEFAULT_OUTER_LEVEL", "ctx->patch.outer_levels", count=4),
    Query("GL_PATCH_DEFAULT_INNER_LEVEL", "ctx->patch.inner_levels", count=2),
    Query("GL_PRIMITIVE_BOUNDING_BOX", "ctx->patch.bounding_box", count=8),

    *(Query(f"GL_{hint.upper()}_HINT", f"ctx->hints.{hint}")
      for hint in ["perspective_correction", "point_smooth", "line_smooth", "polygon_smooth", "fog",
                   "generate_mipmap", "texture_compression", "fragment_shader_derivative"]),
]

ENABLES = [
    Enable("GL_BLEND_ADVANCED_COHERENT_KHR", "ctx->blend.advanced_coherent"),
    Enable("GL_BLEND", "ctx->blend.enabled", "DIRTY_BLEND", indices=TARGETS),
    Enable("GL_COLOR_LOGIC_OP", "ctx->blend.logic_op_enabled", "DIRTY_BLEND"),
    Enable("GL_INDEX_LOGIC_OP", "ctx->blend.index_logic_op_enabled"),
    Enable("GL_DITHER", "ctx->blend.dither"),
    Enable("GL_DEPTH_TEST", "ctx->depth.test", "DIRTY_DEPTH_STENCIL"),
    Enable("GL_STENCIL_TEST", "ctx->stencil.test", "DIRTY_DEPTH_STENCIL"),
    Enable("GL_STENCIL_TEST_TWO_SIDE_EXT", "ctx->stencil.two_side", "DIRTY_DEPTH_STENCIL | DIRTY_DYNAMIC"),
    Enable("GL_SCISSOR_TEST", "ctx->scissor.enabled", "DIRTY_RASTERIZER | DIRTY_VIEWPORT", indices=VIEWPORTS),

    Enable("GL_MULTISAMPLE", "ctx->multisample.enabled", "DIRTY_RASTERIZER | DIRTY_BLEND | DIRTY_DYNAMIC"),
    Enable("GL_SAMPLE_ALPHA_TO_COVERAGE", "ctx->multisample.alpha_to_coverage", "DIRTY_BLEND"),
    Enable("GL_SAMPLE_ALPHA_TO_ONE", "ctx->multisample.alpha_to_one", "DIRTY_BLEND"),
    Enable("GL_SAMPLE_COVERAGE", "ctx->multisample.coverage_enabled", "DIRTY_DYNAMIC"),
    Enable("GL_SAMPLE_MASK", "ctx->multisample.mask_enabled", "DIRTY_DYNAMIC"),
    Enable("GL_SAMPLE_SHADING", "ctx->multisample.sample_shading", "DIRTY_RASTERIZER"),

    *(Enable(f"GL_{name}", f"ctx->raster.{member}", "DIRTY_RASTERIZER") for name, member in [
        ("POINT_SMOOTH", "point.smooth"),
        ("POINT_SPRITE", "point.sprite"),
        ("PROGRAM_POINT_SIZE", "point.size_from_program"),
        ("LINE_SMOOTH", "line.smooth"),
        ("LINE_STIPPLE", "line.stipple"),
        ("CULL_FACE", "polygon.cull"),
        ("POLYGON_SMOOTH", "polygon.smooth"),
        ("POLYGON_OFFSET_FILL", "polygon.offset_enabled[PIPE_FILL_SOLID]"),
        ("POLYGON_OFFSET_LINE", "polygon.offset_enabled[PIPE_FILL_LINES]"),
        ("POLYGON_OFFSET_POINT", "polygon.offset_enabled[PIPE_FILL_POINTS]"),
        ("DEPTH_CLAMP", "depth_clamp"),
        ("RASTERIZER_DISCARD", "discard"),
    ]),
]

EXTENSIONS = [
    Extension("KHR_context_flush_control"),
    Extension("EXT_blend_color EXT_blend_minmax EXT_blend_subtract EXT_blend_func_separate"),
    Extension("NV_blend_square ARB_multisample"),
    Extension("EXT_blend_equation_separate EXT_draw_buffers2 EXT_provoking_vertex NV_depth_clamp", apis="gl glcore"),
    Extension("ATI_blend_equation_separate", apis="gl glcore"),
    Extension("KHR_blend_equation_advanced", needs=GL_30),
    Extension("KHR_blend_equation_advanced_coherent", needs=f"{GL_30} && caps->coherent_target_reads"),
    Extension("EXT_shader_framebuffer_fetch", apis="gl glcore gles2",
              needs="caps->stages[STAGE_FRAGMENT].native_integers && caps->coherent_target_reads"),
    Extension("EXT_shader_framebuffer_fetch_non_coherent", apis="gl glcore gles2",
              needs="caps->stages[STAGE_FRAGMENT].native_integers"),
    Extension("ARB_texture_barrier NV_texture_barrier"),
    Extension("OES_blend_subtract OES_blend_func_separate OES_blend_equation_separate"),
    Extension("EXT_stencil_wrap OES_stencil_wrap EXT_stencil_two_side ATI_separate_stencil"),
    Extension("ARB_draw_buffers_blend AMD_draw_buffers_blend INGR_blend_func_separate ARB_provoking_vertex"),
    Extension("EXT_draw_buffers_indexed OES_draw_buffers_indexed", needs=GL_30),
    Extension("ARB_blend_func_extended EXT_blend_func_extended", needs=GL_30),
    Extension("ARB_depth_clamp EXT_depth_clamp"),
    Extension("ARB_clip_control EXT_clip_control"),
    Extension("ARB_polygon_offset_clamp EXT_polygon_offset_clamp"),
    Extension("ARB_sample_shading OES_sample_shading", needs=GL_30),
    Extension("ARB_ES3_1_compatibility", needs="ctx->version >= 44"),
    Extension("ARB_ES3_2_compatibility", needs="ctx->version >= 45"),
    Extension("ARB_cull_distance EXT_clip_cull_distance", needs=f"{GL_30} && caps->max_clip_distances >= 8"),
    Extension("EXT_primitive_bounding_box OES_primitive_bounding_box", needs="ctx->version >= 31"),
    Extension("OES_viewport_array", needs="ctx->version >= 32 && caps->max_viewports >= 16"),
    Extension("ARB_viewport_array ARB_fragment_layer_viewport",
              needs="ctx->version >= 32 && caps->max_viewports >= 16", apis="gl glcore"),
    Extension("AMD_vertex_shader_viewport_index",
              needs="ctx->version >= 32 && caps->max_viewports >= 16 && caps->vertex_layer", apis="gl glcore"),
    Extension("AMD_vertex_shader_layer", needs="ctx->version >= 32 && caps->vertex_layer", apis="gl glcore"),
    Extension("ARB_robustness EXT_robustness KHR_robustness"),
    # A pipe bounds every access to a buffer, in any context.
    Extension("ARB_robust_buffer_access_behavior KHR_robust_buffer_access_behavior"),
    Extension("ARB_compatibility", needs="ctx->version >= 31"),
]
