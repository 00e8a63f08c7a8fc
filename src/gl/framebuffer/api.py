"""Framebuffers, renderbuffers and the accumulation buffer."""
from collections.abc import Callable

from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/draw/commands.h", "gl/draw/clear.h", "gl/framebuffer/attachment.h"]


def object_commands(noun: str) -> list[Command]:
    name = noun.lower()
    return [
        Command(f"glGen{noun}s(OES)?", calls=f"gl_objects_generate(ctx, &gl_{name}_class, {{arguments}})"),
        Command(f"glCreate{noun}s", calls=f"gl_objects_create(ctx, &gl_{name}_class, {{arguments}})"),
        Command(f"glDelete{noun}s(OES)?", calls=f"gl_objects_delete(ctx, &gl_{name}_class, {{arguments}})"),
        Command(f"glIs{noun}(OES)?", calls=f"gl_object_find(ctx, &gl_{name}_class, {name}) != NULL"),
        Command(f"glBind{noun}"),
        Command(f"glBind{noun}(EXT|OES)", calls=f"gl_bind_{name}(ctx, {{arguments}})"),
    ]


def on_object(function: str, arguments: str, named_target: str = "GL_DRAW_FRAMEBUFFER") -> Callable[[Signature], str]:
    """Finds the object that a command's first parameter selects, by name or by target."""
    def call(command: Signature) -> str:
        finders = {
            "framebuffer": f"gl_framebuffer_lookup(ctx, framebuffer, {named_target})",
            "renderbuffer": "gl_object_lookup(ctx, &gl_renderbuffer_class, renderbuffer)",
            "target": f"gl_{'framebuffer' if 'Framebuffer' in command.name else 'renderbuffer'}_of_target(ctx, target)",
        }
        bound = "ctx->framebuffers." + ("read" if named_target == "GL_READ_FRAMEBUFFER" else "draw")
        found = finders.get(command.parameters[0].name, bound)
        return f"{function}({', '.join(filter(None, ['ctx', found, arguments]))})"
    return call


def while_bound(read: str, draw: str, call: str) -> str:
    return (f"gl_borrowed_bindings earlier; if (gl_borrow_bindings(ctx, {read}, {draw}, &earlier)) "
            f"{{ {call}; gl_swap_in_bindings(ctx, &earlier); }}")


BLIT = ("gl_blit_rect(ctx, &(pipe_rect){srcX0, srcY0, srcX1, srcY1}, &(pipe_rect){dstX0, dstY0, dstX1, dstY1}, "
        "mask, filter)")
IMAGE = "attachment, textarget, texture, level"
STORAGE = "internalformat, width, height"

COMPUTING_CALLS: dict[str, str | Callable[[Signature], str]] = {
    "glCheck(Named)?FramebufferStatus(OES)?": on_object("gl_framebuffer_status", "", "target"),
    "glBlitFramebuffer": BLIT,
    "glBlitNamedFramebuffer": while_bound("readFramebuffer", "drawFramebuffer", BLIT),
    "glClearNamedFramebuffer(f|i|ui)v":
        while_bound("0", "framebuffer", "gl_clear_buffer(ctx, buffer, drawbuffer, {type}, value)"),
    "glClearNamedFramebufferfi":
        while_bound("0", "framebuffer", "gl_clear_bufferfi(ctx, buffer, drawbuffer, depth, stencil)"),
}

CALLS: dict[str, str | Callable[[Signature], str]] = {
    "gl(Named)?FramebufferRenderbuffer(OES)?":
        on_object("gl_attach_renderbuffer", "attachment, renderbuffertarget, renderbuffer"),
    "gl(Named)?FramebufferTexture": on_object("gl_attach_texture", "attachment, texture, level"),
    "gl(Named)?FramebufferTextureLayer": on_object("gl_attach_texture_layer", "attachment, texture, level, layer"),
    "glFramebufferTexture1D": on_object("gl_attach_texture_image", f"1, {IMAGE}, 0"),
    "glFramebufferTexture2D(OES)?": on_object("gl_attach_texture_image", f"2, {IMAGE}, 0"),
    "glFramebufferTexture3D(OES)?": on_object("gl_attach_texture_image", f"3, {IMAGE}, zoffset"),
    "glGet(Named)?FramebufferAttachmentParameteriv(OES)?":
        on_object("gl_get_attachment_parameter", "attachment, pname, params"),
    "gl(Named)?FramebufferParameteri": on_object("gl_set_framebuffer_parameter", "pname, param"),
    "glGet(Named)?FramebufferParameteriv": on_object("gl_get_framebuffer_parameter", "pname, {values}"),
    "glInvalidateFramebuffer glInvalidateNamedFramebufferData glDiscardFramebufferEXT":
        on_object("gl_invalidate_attachments", "numAttachments, attachments, &(pipe_box){0}"),
    "glInvalidateSubFramebuffer glInvalidateNamedFramebufferSubData": on_object(
        "gl_invalidate_attachments", "numAttachments, attachments, &(pipe_box){x, y, 0, width, height, 1}"),
    "gl(NamedFramebuffer)?DrawBuffer": on_object("gl_set_draw_buffer", "buf"),
    "gl(NamedFramebuffer)?DrawBuffers(NV)?": on_object("gl_set_draw_buffers", "n, bufs"),
    "gl(NamedFramebuffer)?ReadBuffer": on_object("gl_set_read_buffer", "src", "GL_READ_FRAMEBUFFER"),
    "glReadBufferNV": on_object("gl_set_read_buffer", "mode", "GL_READ_FRAMEBUFFER"),
    "gl(Named)?RenderbufferStorage(OES)?": on_object("gl_set_renderbuffer_storage", f"0, {STORAGE}"),
    "gl(Named)?RenderbufferStorageMultisample": on_object("gl_set_renderbuffer_storage", f"samples, {STORAGE}"),
    "glGet(Named)?RenderbufferParameteriv(OES)?": on_object("gl_get_renderbuffer_parameter", "pname, params"),
}

COMMANDS = [
    *object_commands("Framebuffer"),
    *object_commands("Renderbuffer"),
    Command("glGetMultisamplefv glClearAccum"),
    Command("glAccum", computes=True),
    *(Command(names, calls=calls, computes=True) for names, calls in COMPUTING_CALLS.items()),
    *(Command(names, calls=calls) for names, calls in CALLS.items()),
]

COLORS = ["RED", "GREEN", "BLUE", "ALPHA"]

QUERIES = [
    Query("GL_DRAW_FRAMEBUFFER_BINDING", "gl_object_name(ctx->framebuffers.draw)"),
    Query("GL_READ_FRAMEBUFFER_BINDING", "gl_object_name(ctx->framebuffers.read)"),
    Query("GL_RENDERBUFFER_BINDING", "gl_object_name(ctx->framebuffers.renderbuffer)"),
    Query("GL_DRAW_BUFFER", "ctx->framebuffers.draw->draw_buffers[0]"),
    Query("GL_DRAW_BUFFER0", "ctx->framebuffers.draw->draw_buffers[index]", span=8),
    Query("GL_READ_BUFFER", "ctx->framebuffers.read->read_buffer"),
    *(Query(f"GL_{name}_BITS", f"gl_framebuffer_bits(ctx, COMPONENT_{name})")
      for name in [*COLORS, "DEPTH", "STENCIL"]),
    *(Query(f"GL_ACCUM_{name}_BITS", f"gl_accumulation_bits(ctx, COMPONENT_{name})") for name in COLORS),
    Query("GL_ACCUM_CLEAR_VALUE", "ctx->framebuffers.accumulation_clear", count=4, normalized=True),
    Query("GL_SAMPLES", "gl_draw_setup(ctx)->samples"),
    Query("GL_SAMPLE_BUFFERS", "gl_draw_setup(ctx)->samples != 0"),
    Query("GL_DOUBLEBUFFER", "gl_framebuffer_is_double_buffered(ctx)"),
    Query("GL_FRAMEBUFFER_SRGB_CAPABLE_EXT", "gl_framebuffer_is_srgb(ctx)"),
    Query("GL_RGBA_FLOAT_MODE_ARB", "gl_draw_setup(ctx)->float_mask != 0"),
    Query("GL_RGBA_INTEGER_MODE_EXT", "gl_draw_setup(ctx)->integer_mask != 0"),
    Query("GL_RGBA_SIGNED_COMPONENTS_EXT", fill="gl_list_signed_components(ctx, value)"),
    Query("GL_RGBA_MODE", "true"),
    *(Query(f"GL_{name}", "0") for name in ["STEREO", "AUX_BUFFERS", "INDEX_BITS", "INDEX_MODE"]),
    *(Query(f"GL_MAX_{name}", "gl_color_attachment_count(ctx)") for name in ["DRAW_BUFFERS", "COLOR_ATTACHMENTS"]),
    *(Query(f"GL_MAX_{kind}SAMPLES", "ctx->caps->max_samples")
      for kind in ["", "COLOR_TEXTURE_", "DEPTH_TEXTURE_", "INTEGER_", "FRAMEBUFFER_"]),
    *(Query(f"GL_MAX_{name}", "ctx->caps->max_texture_size")
      for name in ["RENDERBUFFER_SIZE", "FRAMEBUFFER_WIDTH", "FRAMEBUFFER_HEIGHT"]),
    Query("GL_MAX_FRAMEBUFFER_LAYERS", "ctx->caps->max_texture_layers"),
]

ENABLES = [Enable("GL_FRAMEBUFFER_SRGB", "ctx->framebuffers.encodes_srgb", "DIRTY_FRAMEBUFFER")]

EXTENSIONS = [
    Extension("ARB_framebuffer_object EXT_framebuffer_object ATI_draw_buffers"),
    Extension("EXT_framebuffer_blit EXT_framebuffer_multisample EXT_framebuffer_sRGB", apis="gl glcore"),
    Extension("EXT_framebuffer_multisample_blit_scaled", apis="gl glcore"),
    Extension("ARB_framebuffer_sRGB ARB_draw_buffers EXT_packed_depth_stencil", apis="gl glcore"),
    Extension("ARB_framebuffer_no_attachments", needs="ctx->version >= 30"),
    Extension("OES_framebuffer_object OES_rgb8_rgba8 OES_depth24 OES_stencil8 OES_packed_depth_stencil"),
    Extension("OES_fbo_render_mipmap OES_surfaceless_context EXT_discard_framebuffer EXT_color_buffer_half_float"),
    Extension("EXT_draw_buffers NV_draw_buffers NV_read_buffer NV_fbo_color_attachments",
              needs="caps->max_color_targets > 1"),
    Extension("EXT_color_buffer_float EXT_float_blend EXT_sRGB_write_control", needs="ctx->version >= 30",
              apis="gles2"),
    Extension("EXT_render_snorm", needs="ctx->version >= 31"),
]
