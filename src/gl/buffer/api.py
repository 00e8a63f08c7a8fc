"""Buffer objects."""
from rows import Command, Extension, Query

HEADERS = ["gl/buffer/storage.h"]


def buffer_commands(named: str, buffer: str, source: str, destination: str, cleared: str) -> list[Command]:
    """The bound and the named forms differ only in how they find their buffers."""
    calls = {
        "{}BufferData": "set_data(ctx, {}, size, data, usage)",
        "{}BufferStorage": "set_storage(ctx, {}, size, data, flags)",
        "{}BufferSubData": "write(ctx, {}, offset, size, data)",
        "Get{}BufferSubData": "read(ctx, {}, offset, size, data)",
        "Copy{}BufferSubData": f"copy(ctx, {source}, {destination}, readOffset, writeOffset, size)",
        "Clear{}BufferData": f"fill(ctx, {cleared}, internalformat, 0, NULL, format, type, data)",
        "Clear{}BufferSubData": f"fill(ctx, {cleared}, internalformat, offset, &size, format, type, data)",
        "Map{}Buffer": "map_whole(ctx, {}, access)",
        "Map{}BufferRange": "map_range(ctx, {}, offset, length, access)",
        "FlushMapped{}BufferRange": "flush_range(ctx, {}, offset, length)",
        "Unmap{}Buffer": "end_mapping(ctx, {})",
        "Get{}BufferParameter(i|i64)v": "get_parameter(ctx, {}, pname, {{type}}, params)",
        "Get{}BufferPointerv": "get_pointer(ctx, {}, pname, params)",
    }
    return [Command("gl" + name.format(named), calls="gl_buffer_" + call.format(buffer), computes=True)
            for name, call in calls.items()]


def bound(target: str, error_if_none: str = "GL_INVALID_OPERATION") -> str:
    return f"gl_buffer_of_target(ctx, {target}, {error_if_none})"


COMMANDS = [
    Command("glGenBuffers", calls="gl_objects_generate(ctx, &gl_buffer_class, n, buffers)"),
    Command("glCreateBuffers", calls="gl_objects_create(ctx, &gl_buffer_class, n, buffers)"),
    Command("glDeleteBuffers", calls="gl_objects_delete(ctx, &gl_buffer_class, n, buffers)", computes=True),
    Command("glIsBuffer", calls="gl_object_find(ctx, &gl_buffer_class, buffer) != NULL"),
    Command("glBindBuffer glBindBufferBase glBindBufferRange glBindBufferOffsetEXT glBindBuffersRange"),
    Command("glBindBuffersBase", calls="gl_bind_buffers_range(ctx, {arguments}, NULL, NULL)"),
    *buffer_commands("", bound("target"), bound("readTarget"), bound("writeTarget"),
                     cleared=bound("target", "GL_INVALID_VALUE")),
    *buffer_commands("Named", *(f"gl_object_lookup(ctx, &gl_buffer_class, {name})"
                                for name in ["buffer", "readBuffer", "writeBuffer", "buffer"])),
    Command("glInvalidateBufferData glInvalidateBufferSubData"),
]


def indexed_binding(name: str, target: str, bindings: str, count: str) -> list[Query]:
    return [
        Query(f"GL_{name}_BUFFER_BINDING", indices=count,
              value=f"gl_object_name(indexed ? {bindings}[index].buffer : ctx->buffers.bound[{target}])"),
        Query(f"GL_{name}_BUFFER_START", f"{bindings}[index].offset", indices=count, only_indexed=True),
        Query(f"GL_{name}_BUFFER_SIZE", f"{bindings}[index].size", indices=count, only_indexed=True),
    ]


QUERIES = [
    *(Query(f"GL_{target}_BUFFER_BINDING", f"gl_object_name(ctx->buffers.bound[BUFFER_{target}])")
      for target in ["ARRAY", "PIXEL_PACK", "PIXEL_UNPACK", "COPY_READ", "COPY_WRITE", "DRAW_INDIRECT", "PARAMETER",
                     "QUERY", "DISPATCH_INDIRECT"]),
    Query("GL_TEXTURE_BUFFER", "gl_object_name(ctx->buffers.bound[BUFFER_TEXTURE])"),
    Query("GL_ELEMENT_ARRAY_BUFFER_BINDING", "gl_object_name(ctx->arrays.bound->element_buffer)"),
    *indexed_binding("UNIFORM", "BUFFER_UNIFORM", "ctx->buffers.uniform", "MAX_UNIFORM_BUFFER_BINDINGS"),
    *indexed_binding("TRANSFORM_FEEDBACK", "BUFFER_TRANSFORM_FEEDBACK", "ctx->transform_feedback.bound->bindings",
                     "MAX_FEEDBACK_BUFFERS"),
    *indexed_binding("SHADER_STORAGE", "BUFFER_SHADER_STORAGE", "ctx->buffers.storage", "MAX_STORAGE_BUFFER_BINDINGS"),
    *indexed_binding("ATOMIC_COUNTER", "BUFFER_ATOMIC_COUNTER", "ctx->buffers.atomic_counter",
                     "MAX_ATOMIC_COUNTER_BUFFER_BINDINGS"),
    Query("GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS", "MAX_STORAGE_BUFFER_BINDINGS"),
    Query("GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT", "ctx->caps->buffer_alignment"),
    Query("GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS", "MAX_ATOMIC_COUNTER_BUFFER_BINDINGS"),
    Query("GL_MAX_UNIFORM_BUFFER_BINDINGS", "MAX_UNIFORM_BUFFER_BINDINGS"),
    Query("GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT", "ctx->caps->buffer_alignment"),
    Query("GL_MIN_MAP_BUFFER_ALIGNMENT", "MAP_BUFFER_ALIGNMENT"),
]

EXTENSIONS = [
    Extension("ARB_vertex_buffer_object", apis="gl glcore"),
    Extension("OES_mapbuffer ARB_copy_buffer"),
    Extension("ARB_map_buffer_range EXT_map_buffer_range",
              adds="GL_BUFFER_ACCESS_FLAGS GL_BUFFER_MAP_OFFSET GL_BUFFER_MAP_LENGTH"),
    Extension("ARB_map_buffer_alignment ARB_buffer_storage"),
    Extension("ARB_shader_storage_buffer_object ARB_shader_atomic_counters",
              needs="ctx->version >= 30 && caps->stages[STAGE_FRAGMENT].max_storage_buffers > 0"),
    Extension("EXT_buffer_storage", needs="ctx->version >= 31"),
    Extension("ARB_clear_buffer_object ARB_multi_bind", needs="ctx->version >= 31"),
]
