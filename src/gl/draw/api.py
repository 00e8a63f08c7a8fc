"""Vertex arrays, drawing, clearing, and the objects that watch drawing."""
from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/buffer/storage.h", "gl/draw/array_pointer.h", "gl/draw/clear.h", "gl/draw/draw.h", "gl/draw/sync.h",
           "gl/legacy/immediate.h", "gl/state/setters.h", "util/clock.h"]

FIXED_FUNCTION = "gl_has_fixed_function(ctx)"
GL_30 = "ctx->version >= 30"
HAS_STAGE = "caps->stages[STAGE_{}].supported"
NAMED_ARRAY = "gl_named_vertex_array(ctx, vaobj)"
NAMED_FEEDBACK = "gl_named_transform_feedback(ctx, xfb)"
ENABLING = {"Enable": "true", "Disable": "false"}
FORMAT = "attribindex, size, type, relativeoffset"

# The bound form, the named form, and their call.
ARRAY_CALLS = [
    ("glVertexAttribFormat", "glVertexArrayAttribFormat",
     f"gl_set_array_format(ctx, {{}}, normalized ? ARRAY_GENERIC_NORMALIZED : ARRAY_GENERIC, {FORMAT})"),
    ("glVertexAttribIFormat", "glVertexArrayAttribIFormat",
     f"gl_set_array_format(ctx, {{}}, ARRAY_GENERIC_INTEGER, {FORMAT})"),
    ("glVertexAttribLFormat", "glVertexArrayAttribLFormat",
     f"gl_set_array_format(ctx, {{}}, ARRAY_GENERIC_LONG, {FORMAT})"),
    ("glVertexAttribBinding", "glVertexArrayAttribBinding", "gl_set_array_binding(ctx, {}, attribindex, bindingindex)"),
    ("glVertexBindingDivisor", "glVertexArrayBindingDivisor", "gl_set_binding_divisor(ctx, {}, bindingindex, divisor)"),
    ("glBindVertexBuffer", "glVertexArrayVertexBuffer",
     "gl_set_vertex_buffer(ctx, {}, bindingindex, buffer, offset, stride)"),
    ("glBindVertexBuffers", "glVertexArrayVertexBuffers",
     "gl_set_vertex_buffers(ctx, {}, first, count, buffers, offsets, strides)"),
]


def pointer(name: str, kind: str, size: str = "size", c_type: str = "type") -> Command:
    """EXT_vertex_array's form takes a count as well, which is only a hint."""
    def call(command: Signature) -> str:
        count = "(void)count, " if command.name.endswith("EXT") else ""
        return f"{count}gl_set_array(ctx, ARRAY_{kind}, 0, {size}, {c_type}, stride, pointer)"
    return Command(f"{name}(EXT)?", calls=call)


def request(command: Signature) -> str:
    """Each draw command has some of a request's members as its parameters."""
    members = {"mode": "mode", "first": "first", "count": "count", "type": "index_type", "indices": "indices",
               "instancecount": "instance_count", "basevertex": "base_vertex", "baseinstance": "base_instance",
               "start": "lowest_index", "end": "highest_index"}
    values = {"instance_count": "1", **{members[item.name]: item.name for item in command.parameters}}
    initializer = ", ".join(f".{member} = {value}" for member, value in values.items())
    return f"gl_draw_{'indexed' if 'indices' in values else 'consecutive'}(ctx, &(gl_draw_request){{ {initializer} }})"


def indirect_request(command: Signature) -> str:
    members = [".mode = mode", ".records = indirect"]
    if "Elements" in command.name:
        members += [".is_indexed = true", ".index_type = type"]
    if "Count" in command.name:
        members += [".stride = stride", ".draw_count = maxdrawcount", ".has_count_offset = true",
                    ".count_offset = drawcount"]
    else:
        members += [".stride = stride", ".draw_count = drawcount"] if "Multi" in command.name else [".draw_count = 1"]
    return f"gl_draw_indirect(ctx, &(gl_indirect_request){{ {', '.join(members)} }})"


def lifetime(plural: str, noun: str, names: str, name: str) -> list[Command]:
    """`names` and `name` are what gl.xml calls the parameters."""
    return [
        Command(f"glGen{plural}", calls=f"gl_objects_generate(ctx, &gl_{noun}_class, n, {names})"),
        Command(f"glDelete{plural}", calls=f"gl_objects_delete(ctx, &gl_{noun}_class, n, {names})", computes=True),
        Command(f"glIs{noun.title().replace('_', '')}", calls=f"gl_object_find(ctx, &gl_{noun}_class, {name}) != NULL"),
    ]


COMMANDS = [
    *lifetime("VertexArrays", "vertex_array", "arrays", "array"),
    Command("glBindVertexArray glClientActiveTexture glVertexAttribDivisor glGetVertexAttribPointerv"),
    Command("glInterleavedArrays glLockArraysEXT glUnlockArraysEXT glPrimitiveRestartIndex"),
    pointer("glVertexPointer", "VERTEX"),
    pointer("glNormalPointer", "NORMAL", size="3"),
    pointer("glColorPointer", "COLOR"),
    pointer("glSecondaryColorPointer", "SECONDARY_COLOR"),
    pointer("glFogCoordPointer", "FOG_COORD", size="1"),
    pointer("glIndexPointer", "INDEX", size="1"),
    pointer("glEdgeFlagPointer", "EDGE_FLAG", size="1", c_type="GL_UNSIGNED_BYTE"),
    pointer("glPointSizePointerOES", "POINT_SIZE", size="1"),
    pointer("glTexCoordPointer", "TEXTURE_COORD"),
    Command("glVertexAttribPointer", calls="gl_set_array(ctx, normalized ? ARRAY_GENERIC_NORMALIZED : ARRAY_GENERIC, "
                                           "index, size, type, stride, pointer)"),
    Command("glVertexAttribIPointer", calls="gl_set_array(ctx, ARRAY_GENERIC_INTEGER, {arguments})"),
    Command("glVertexAttribLPointer", calls="gl_set_array(ctx, ARRAY_GENERIC_LONG, {arguments})"),
    *(Command(bound, calls=call.format("gl_bound_vertex_array(ctx)")) for bound, _, call in ARRAY_CALLS),
    # GL 4.6 (10.3.1) wants an object to be bound, yet Khronos' conformance tests enable arrays without one.
    *(Command(name, calls=f"gl_set_array_enabled(ctx, {array}, index, {on})") for verb, on in ENABLING.items()
      for name, array in [(f"gl{verb}VertexAttribArray", "ctx->arrays.bound"),
                          (f"gl{verb}VertexArrayAttrib", NAMED_ARRAY)]),
    *(Command(named, calls=call.format(NAMED_ARRAY)) for _, named, call in ARRAY_CALLS),
    Command("glCreateVertexArrays", calls="gl_objects_create(ctx, &gl_vertex_array_class, n, arrays)"),
    Command("glVertexArrayElementBuffer glGetVertexArrayiv glGetVertexArrayIndexed64iv"),
    Command("glGetVertexArrayIndexediv",
            calls=f"gl_get_array_attribute(ctx, {NAMED_ARRAY}, index, pname, GL_INT, param)"),
    Command("glEnableClientState", calls="gl_set_client_state(ctx, array, true)"),
    Command("glDisableClientState", calls="gl_set_client_state(ctx, array, false)"),
    Command("glVertexAttribL1ui64v?ARB", per_vertex=True,
            calls="gl_set_attribute(ctx, index, gl_vec4_load((GLuint64[2]){*{values}}))"),
    *(Command(f"glGetVertexAttrib{suffix}",
              calls=f"gl_get_vertex_attribute(ctx, ARRAY_GENERIC{kind}, index, pname, {{type}}, params)")
      for suffix, kind in [("[dfi]v", ""), ("Iu?iv", "_INTEGER"), ("L(dv|ui64vARB)", "_LONG")]),

    Command("glDrawArrays(Instanced(BaseInstance)?)? glDraw(Range)?Elements(Instanced)?(BaseVertex)?(BaseInstance)?",
            calls=request, computes=True),
    Command("glMultiDrawArrays glMultiDrawElementsBaseVertex glDrawTransformFeedbackStreamInstanced", computes=True),
    Command("gl(Multi)?Draw(Arrays|Elements)Indirect(Count)?", calls=indirect_request, computes=True),
    Command("glMultiDrawElements", calls="gl_multi_draw_elements_base_vertex(ctx, {arguments}, NULL)", computes=True),
    Command("glDrawTransformFeedback", computes=True,
            calls="gl_draw_transform_feedback_stream_instanced(ctx, mode, id, 0, 1)"),
    Command("glDrawTransformFeedbackInstanced", computes=True,
            calls="gl_draw_transform_feedback_stream_instanced(ctx, mode, id, 0, instancecount)"),
    Command("glDrawTransformFeedbackStream", computes=True,
            calls="gl_draw_transform_feedback_stream_instanced(ctx, mode, id, stream, 1)"),

    Command("glDispatchCompute glDispatchComputeIndirect glMemoryBarrier glMemoryBarrierByRegion", computes=True),

    Command("glClearColor glClearDepth glClearStencil"),
    Command("glClearColorx", calls="gl_clear_color(ctx, {arguments})"),
    Command("glClearColorIu?iEXT", calls="gl_set_integer_clear_color(ctx, (GLint[]){ {arguments} })"),
    Command("glClearDepth[fx]", calls="gl_clear_depth(ctx, {arguments})"),
    Command("glClear glClearBufferfi", computes=True),
    Command("glClearBuffer(f|i|ui)v", calls="gl_clear_buffer(ctx, buffer, drawbuffer, {type}, value)", computes=True),
    Command("glFlush", calls="gl_context_flush(ctx, NULL)"),
    Command("glFinish", calls="gl_context_finish(ctx)"),

    *lifetime("Queries", "query", "ids", "id"),
    Command("gl(Begin|End)QueryIndexed glGetQueryIndexediv glQueryCounter glBeginConditionalRender", computes=True),
    Command("glBeginQuery", calls="gl_begin_query_indexed(ctx, target, 0, id)", computes=True),
    Command("glEndQuery", calls="gl_end_query_indexed(ctx, target, 0)", computes=True),
    Command("glGetQueryiv", calls="gl_get_query_indexediv(ctx, target, 0, pname, params)"),
    Command("glEndConditionalRender glCreateQueries"),
    *(Command(f"glGetQueryBufferObject{suffix}v", computes=True,
              calls=f"gl_store_query_object(ctx, id, pname, {c_type}, "
                    "gl_object_lookup(ctx, &gl_buffer_class, buffer), offset)")
      for suffix, c_type in [("i", "GL_INT"), ("ui", "GL_UNSIGNED_INT"), ("i64", "GL_INT64_ARB"),
                             ("ui64", "GL_UNSIGNED_INT64_ARB")]),
    Command("glGetQueryObjectu?i(64)?v", calls="gl_get_query_object(ctx, id, pname, {type}, params)", computes=True),

    Command("glGenTransformFeedbacks", calls="gl_objects_generate(ctx, &gl_transform_feedback_class, n, ids)"),
    Command("glIsTransformFeedback", calls="gl_object_find(ctx, &gl_transform_feedback_class, id) != NULL"),
    Command("glCreateTransformFeedbacks", calls="gl_objects_create(ctx, &gl_transform_feedback_class, n, ids)"),
    Command("glTransformFeedbackBufferBase",
            calls=f"gl_bind_feedback_buffer(ctx, {NAMED_FEEDBACK}, index, buffer, 0, NULL)"),
    Command("glTransformFeedbackBufferRange",
            calls=f"gl_bind_feedback_buffer(ctx, {NAMED_FEEDBACK}, index, buffer, offset, &size)"),
    Command("glGetTransformFeedback(iv|i_v|i64_v)"),
    Command("glDeleteTransformFeedbacks", computes=True),
    Command("gl(Bind|Begin|End|Pause|Resume)TransformFeedback", computes=True),

    Command("glFenceSync glIsSync glDeleteSync glClientWaitSync glWaitSync glGetSynciv", computes=True),
]

# Each fixed-function array, its slot, and what may be asked of it.
ARRAYS = [
    ("VERTEX", "ATTRIBUTE_POSITION", "size type stride"),
    ("NORMAL", "ATTRIBUTE_NORMAL", "type stride"),
    ("COLOR", "ATTRIBUTE_COLOR0", "size type stride"),
    ("SECONDARY_COLOR", "ATTRIBUTE_COLOR1", "size type stride"),
    ("FOG_COORD", "ATTRIBUTE_FOG", "type stride"),
    ("INDEX", "ATTRIBUTE_COLOR_INDEX", "type stride"),
    ("EDGE_FLAG", "ATTRIBUTE_EDGE_FLAG", "stride"),
    ("POINT_SIZE", "ATTRIBUTE_POINT_SIZE", "type stride"),
    ("TEXTURE_COORD", "gl_client_texcoord_slot(ctx)", "size type stride"),
]


def array_enum(array: str, suffix: str = "") -> str:
    return f"GL_{array}_ARRAY{suffix}{'_OES' if array == 'POINT_SIZE' else ''}"


QUERIES = [
    *(Query(array_enum(array, f"_{member.upper()}"), f"ctx->arrays.bound->attributes[{slot}].{member}")
      for array, slot, members in ARRAYS for member in members.split()),
    *(Query(array_enum(array, "_BUFFER_BINDING"), f"gl_object_name(ctx->arrays.bound->bindings[{slot}].buffer)",
            when=FIXED_FUNCTION) for array, slot, _ in ARRAYS),
    # The counts of EXT_vertex_array are hints, and are not kept.
    *(Query(f"GL_{array}_ARRAY_COUNT_EXT", "0")
      for array in ["VERTEX", "NORMAL", "COLOR", "INDEX", "TEXTURE_COORD", "EDGE_FLAG"]),
    Query("GL_CLIENT_ACTIVE_TEXTURE", "GL_TEXTURE0 + ctx->arrays.client_texture_unit"),
    Query("GL_VERTEX_ARRAY_BINDING", "gl_object_name(ctx->arrays.bound)"),
    *(Query(f"GL_PRIMITIVE_RESTART_INDEX{suffix}", "(GLint)ctx->arrays.restart_index") for suffix in ["", "_NV"]),
    Query("GL_ARRAY_ELEMENT_LOCK_FIRST_EXT", "ctx->arrays.locked_first"),
    Query("GL_ARRAY_ELEMENT_LOCK_COUNT_EXT", "ctx->arrays.locked_count"),
    Query("GL_MAX_VERTEX_ATTRIBS", "MAX_VERTEX_ATTRIBUTES"),
    Query("GL_MAX_VERTEX_ATTRIB_BINDINGS", "MAX_VERTEX_ATTRIBUTES"),
    Query("GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET", "MAX_VERTEX_RELATIVE_OFFSET"),
    Query("GL_MAX_VERTEX_ATTRIB_STRIDE", "MAX_VERTEX_STRIDE"),
    *(Query(f"GL_VERTEX_BINDING_{name}", value.format("ctx->arrays.bound->bindings[ATTRIBUTE_GENERIC0 + index]"),
            indices="MAX_VERTEX_ATTRIBUTES", only_indexed=True)
      for name, value in [("BUFFER", "gl_object_name({}.buffer)"), ("OFFSET", "{}.given_offset"),
                          ("STRIDE", "{}.stride"), ("DIVISOR", "{}.divisor")]),
    Query("GL_PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED", "false"),
    Query("GL_MAX_ELEMENTS_VERTICES", "1 << 20"),
    Query("GL_MAX_ELEMENTS_INDICES", "1 << 20"),
    Query("GL_MAX_ELEMENT_INDEX", "UINT32_MAX"),

    Query("GL_COLOR_CLEAR_VALUE", fill="gl_value_add_color(ctx, value, ctx->clear.color)"),
    Query("GL_DEPTH_CLEAR_VALUE", "ctx->clear.depth", normalized=True),
    Query("GL_STENCIL_CLEAR_VALUE", "ctx->clear.stencil"),

    Query("GL_TIMESTAMP", "clock_nanoseconds()"),
    Query("GL_GPU_DISJOINT_EXT", "false"),
    Query("GL_MAX_SERVER_WAIT_TIMEOUT", "INT64_MAX"),

    Query("GL_TRANSFORM_FEEDBACK_BINDING", "gl_object_name(ctx->transform_feedback.bound)"),
    Query("GL_TRANSFORM_FEEDBACK_ACTIVE", "ctx->transform_feedback.bound->is_active"),
    Query("GL_TRANSFORM_FEEDBACK_PAUSED", "ctx->transform_feedback.bound->is_paused"),
    Query("GL_MAX_VERTEX_STREAMS", "ctx->caps->max_streams"),
    Query("GL_MAX_TRANSFORM_FEEDBACK_BUFFERS", "MAX_FEEDBACK_BUFFERS"),
    Query("GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS", "MAX_FEEDBACK_BUFFERS"),
    Query("GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS", "MAX_FEEDBACK_COMPONENTS / MAX_FEEDBACK_BUFFERS"),
    Query("GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS", "MAX_FEEDBACK_COMPONENTS"),
]

ENABLES = [
    *(Enable(array_enum(array), "ctx->arrays.bound->enabled", "DIRTY_VERTEX_LAYOUT", bit=slot, when=FIXED_FUNCTION)
      for array, slot, _ in ARRAYS),
    *(Enable(f"GL_PRIMITIVE_RESTART{suffix}", "ctx->arrays.primitive_restart") for suffix in ["", "_NV"]),
    Enable("GL_PRIMITIVE_RESTART_FIXED_INDEX", "ctx->arrays.primitive_restart_fixed_index"),
]

EXTENSIONS = [
    Extension("EXT_draw_range_elements EXT_multi_draw_arrays EXT_compiled_vertex_array OES_element_index_uint"),
    Extension("EXT_vertex_array SUN_multi_draw_arrays", apis="gl"),
    Extension("ARB_vertex_array_object OES_vertex_array_object ARB_occlusion_query"),
    Extension("ARB_half_float_vertex OES_vertex_half_float ARB_vertex_array_bgra"),
    Extension("EXT_vertex_array_bgra EXT_timer_query", apis="gl glcore"),
    Extension("ARB_draw_elements_base_vertex OES_draw_elements_base_vertex EXT_draw_elements_base_vertex"),
    Extension("ARB_sync"),
    Extension("ARB_occlusion_query2 EXT_occlusion_query_boolean"),
    Extension("ARB_timer_query EXT_disjoint_timer_query"),
    Extension("NV_conditional_render ARB_conditional_render_inverted"),
    Extension("ARB_draw_instanced EXT_draw_instanced ARB_instanced_arrays EXT_instanced_arrays"),
    Extension("ARB_base_instance EXT_base_instance", needs=GL_30),
    Extension("ARB_vertex_type_2_10_10_10_rev ARB_vertex_type_10f_11f_11f_rev"),
    Extension("EXT_transform_feedback ARB_transform_feedback2", needs=GL_30, apis="gl glcore"),
    Extension("ARB_transform_feedback_instanced ARB_query_buffer_object AMD_query_buffer_object", needs=GL_30),
    Extension("ARB_transform_feedback3 ARB_transform_feedback_overflow_query ARB_pipeline_statistics_query",
              needs="ctx->version >= 32"),
    Extension("ARB_vertex_attrib_64bit", needs="ctx->version >= 32 && caps->float64",
              adds="GL_VERTEX_ATTRIB_ARRAY_LONG"),
    Extension("ARB_shader_draw_parameters", needs="ctx->version >= 31"),
    Extension("ARB_compute_shader", needs=f"ctx->version >= 32 && {HAS_STAGE.format('COMPUTE')}"),
    Extension("ARB_tessellation_shader", needs=f"ctx->version >= 32 && {HAS_STAGE.format('TESS_EVALUATION')}"),
    Extension("EXT_tessellation_shader OES_tessellation_shader",
              needs=f"ctx->version >= 31 && {HAS_STAGE.format('TESS_EVALUATION')}"),
    Extension("AMD_multi_draw_indirect EXT_multi_draw_indirect", needs="ctx->version >= 31"),
    Extension("ARB_draw_indirect ARB_multi_draw_indirect ARB_indirect_parameters", needs="ctx->version >= 31"),
    Extension("ARB_vertex_attrib_binding", adds="GL_VERTEX_BINDING_BUFFER"),
    Extension("OES_point_size_array"),
]
