"""Framebuffers, renderbuffers and the accumulation buffer."""
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/framebuffer/attachment.h"]


def object_commands(noun: str) -> list[Command]:
    name = noun.lower()
    return [
        Command(f"glGen{noun}s(OES)?", calls=f"gl_objects_generate(ctx, &gl_{name}_class, {{arguments}})"),
        Command(f"glDelete{noun}s(OES)?", calls=f"gl_objects_delete(ctx, &gl_{name}_class, {{arguments}})"),
        Command(f"glIs{noun}(OES)?", calls=f"gl_object_find(ctx, &gl_{name}_class, {name}) != NULL"),
        Command(f"glBind{noun}"),
        Command(f"glBind{noun}(EXT|OES)", calls=f"gl_bind_{name}(ctx, {{arguments}})"),
    ]


COMMANDS = [
    *object_commands("Framebuffer"),
    *object_commands("Renderbuffer"),
    Command("glFramebufferRenderbuffer glFramebufferTexture glFramebufferTextureLayer"),
    Command("glRenderbufferStorageMultisample glGetRenderbufferParameteriv glGetFramebufferAttachmentParameteriv"),
    Command("glDrawBuffer glDrawBuffers glReadBuffer glGetInternalformativ glGetMultisamplefv glClearAccum"),
    Command("glCheckFramebufferStatus glAccum", computes=True),
    Command("glBlitFramebuffer", computes=True, calls="gl_blit_rect(ctx, &(pipe_rect){srcX0, srcY0, srcX1, srcY1}, "
                                                      "&(pipe_rect){dstX0, dstY0, dstX1, dstY1}, mask, filter)"),
    *(Command(names, calls=calls) for names, calls in {
        "glFramebufferTexture1D": "gl_attach_texture_image(ctx, 1, {arguments}, 0)",
        "glFramebufferTexture2D(OES)?": "gl_attach_texture_image(ctx, 2, {arguments}, 0)",
        "glFramebufferTexture3D(OES)?": "gl_attach_texture_image(ctx, 3, {arguments})",
        "glRenderbufferStorage(OES)?":
            "gl_renderbuffer_storage_multisample(ctx, target, 0, internalformat, width, height)",
        "glInvalidateFramebuffer glDiscardFramebufferEXT":
            "gl_invalidate_attachments(ctx, {arguments}, &(pipe_box){0})",
        "glInvalidateSubFramebuffer":
            "gl_invalidate_attachments(ctx, target, numAttachments, attachments, "
            "&(pipe_box){x, y, 0, width, height, 1})",
        "glFramebufferRenderbufferOES": "gl_framebuffer_renderbuffer(ctx, {arguments})",
        "glCheckFramebufferStatusOES": "gl_check_framebuffer_status(ctx, {arguments})",
        "glGetRenderbufferParameterivOES": "gl_get_renderbuffer_parameteriv(ctx, {arguments})",
        "glGetFramebufferAttachmentParameterivOES": "gl_get_framebuffer_attachment_parameteriv(ctx, {arguments})",
        "glDrawBuffersNV": "gl_draw_buffers(ctx, {arguments})",
        "glReadBufferNV": "gl_read_buffer(ctx, {arguments})",
    }.items()),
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
      for kind in ["", "COLOR_TEXTURE_", "DEPTH_TEXTURE_", "INTEGER_"]),
    Query("GL_MAX_RENDERBUFFER_SIZE", "ctx->caps->max_texture_size"),
]

ENABLES = [Enable("GL_FRAMEBUFFER_SRGB", "ctx->framebuffers.encodes_srgb", "DIRTY_FRAMEBUFFER")]

EXTENSIONS = [
    Extension("ARB_framebuffer_object EXT_framebuffer_object ATI_draw_buffers ARB_internalformat_query"),
    Extension("EXT_framebuffer_blit EXT_framebuffer_multisample EXT_framebuffer_sRGB", apis="gl glcore"),
    Extension("ARB_framebuffer_sRGB ARB_draw_buffers EXT_packed_depth_stencil", apis="gl glcore"),
    Extension("OES_framebuffer_object OES_rgb8_rgba8 OES_depth24 OES_stencil8 OES_packed_depth_stencil"),
    Extension("OES_fbo_render_mipmap OES_surfaceless_context EXT_discard_framebuffer EXT_color_buffer_half_float"),
    Extension("EXT_draw_buffers NV_fbo_color_attachments", needs="caps->max_color_targets > 1"),
    Extension("EXT_color_buffer_float EXT_float_blend EXT_sRGB_write_control", needs="ctx->version >= 30",
              apis="gles2"),
]
