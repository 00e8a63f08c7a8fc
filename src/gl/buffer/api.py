"""Buffer objects."""
from rows import Command, Extension, Query

HEADERS = ["gl/buffer/storage.h"]

BOUND = "gl_buffer_of_target(ctx, target)"

COMMANDS = [
    Command("glGenBuffers", calls="gl_objects_generate(ctx, &gl_buffer_class, n, buffers)"),
    Command("glDeleteBuffers", calls="gl_objects_delete(ctx, &gl_buffer_class, n, buffers)", computes=True),
    Command("glIsBuffer", calls="gl_object_find(ctx, &gl_buffer_class, buffer) != NULL"),
    Command("glBindBuffer glBindBufferBase glBindBufferRange"),
    Command("glBindBufferOffsetEXT"),
    Command("glBufferData", calls=f"gl_buffer_set_data(ctx, {BOUND}, size, data, usage)", computes=True),
    Command("glBufferStorage", calls=f"gl_buffer_set_storage(ctx, {BOUND}, size, data, flags)", computes=True),
    Command("glBufferSubData", calls=f"gl_buffer_write(ctx, {BOUND}, offset, size, data)", computes=True),
    Command("glGetBufferSubData", calls=f"gl_buffer_read(ctx, {BOUND}, offset, size, data)", computes=True),
    Command("glCopyBufferSubData", computes=True,
            calls="gl_buffer_copy(ctx, gl_buffer_of_target(ctx, readTarget), gl_buffer_of_target(ctx, writeTarget), "
                  "readOffset, writeOffset, size)"),
    Command("glMapBuffer", calls=f"gl_buffer_map_whole(ctx, {BOUND}, access)", computes=True),
    Command("glMapBufferRange", calls=f"gl_buffer_map_range(ctx, {BOUND}, offset, length, access)", computes=True),
    Command("glFlushMappedBufferRange", calls=f"gl_buffer_flush_range(ctx, {BOUND}, offset, length)"),
    Command("glUnmapBuffer", calls=f"gl_buffer_end_mapping(ctx, {BOUND})", computes=True),
    Command("glGetBufferParameter(i|i64)v", calls=f"gl_buffer_get_parameter(ctx, {BOUND}, pname, {{type}}, params)"),
    Command("glGetBufferPointerv", calls=f"gl_buffer_get_pointer(ctx, {BOUND}, pname, params)"),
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
      for target in ["ARRAY", "PIXEL_PACK", "PIXEL_UNPACK", "COPY_READ", "COPY_WRITE"]),
    Query("GL_TEXTURE_BUFFER", "gl_object_name(ctx->buffers.bound[BUFFER_TEXTURE])"),
    Query("GL_ELEMENT_ARRAY_BUFFER_BINDING", "gl_object_name(ctx->arrays.bound->element_buffer)"),
    *indexed_binding("UNIFORM", "BUFFER_UNIFORM", "ctx->buffers.uniform", "MAX_UNIFORM_BUFFER_BINDINGS"),
    *indexed_binding("TRANSFORM_FEEDBACK", "BUFFER_TRANSFORM_FEEDBACK", "ctx->transform_feedback.bound->bindings",
                     "MAX_FEEDBACK_BUFFERS"),
    Query("GL_MAX_UNIFORM_BUFFER_BINDINGS", "MAX_UNIFORM_BUFFER_BINDINGS"),
    Query("GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT", "UNIFORM_BUFFER_ALIGNMENT"),
    Query("GL_MIN_MAP_BUFFER_ALIGNMENT", "MAP_BUFFER_ALIGNMENT"),
]

EXTENSIONS = [
    Extension("ARB_vertex_buffer_object", apis="gl glcore"),
    Extension("OES_mapbuffer ARB_copy_buffer"),
    Extension("ARB_map_buffer_range EXT_map_buffer_range",
              adds="GL_BUFFER_ACCESS_FLAGS GL_BUFFER_MAP_OFFSET GL_BUFFER_MAP_LENGTH"),
    Extension("ARB_map_buffer_alignment ARB_buffer_storage"),
]
