"""EXT_direct_state_access. selectors.h explains how its commands run."""
import re

import registry
from registry import Signature
from rows import Command, Extension

HEADERS = ["gl/selector/selectors.h"]

TEXTURE = "gl_select_texture(ctx, &saved, {0}, {1})"
UNIT = "gl_select_unit(ctx, {0})"
BUFFER = "gl_select_buffer_object(ctx, BUFFER_ARRAY, {0})"
FRAMEBUFFER = "gl_select_framebuffer(ctx, {0})"
ARRAY = "gl_select_vertex_array(ctx, {0})"
ARRAY_AND_BUFFER = ARRAY + " && gl_select_buffer_object(ctx, BUFFER_ARRAY, {1})"
PROGRAM = "gl_select_program(ctx, &saved, {0}, {1})"
MATRIX = "gl_select_matrix(ctx, {0})"


def wrap(command: Signature, selection: str, call: str) -> str:
    names = [parameter.name for parameter in command.parameters]
    macro = "WITH_SELECTED" if command.returns == "void" else "RESULT_WITH_SELECTED"
    return f"{macro}({selection.format(*names)}, {call.format(*names)})"


def older(pattern: str, older_name: str, selection: str, consumed: int = 1, first: str = "") -> Command:
    """The selection takes the `consumed` first parameters. The older command gets `first`, then the other ones."""
    def call(command: Signature) -> str:
        inner = registry.load().commands["gl" + re.sub(f"gl{pattern}EXT", older_name, command.name)]
        arguments = [first] if first else []
        arguments += [f"(const void *){parameter.name}" if parameter.name == "offset" and "Offset" in command.name
                      else parameter.name for parameter in command.parameters[consumed:]]
        return wrap(command, selection, f"{inner.entry_point}({', '.join(arguments)})")
    return Command(f"gl{pattern}EXT", call, computes=True)


def own(pattern: str, selection: str, call: str) -> Command:
    return Command(f"gl{pattern}EXT", lambda command: wrap(command, selection, call))


IMAGE_CALLS = r"(Compressed|Copy|Get|GetCompressed|){kind}((Sub)?Image([123]D)?|(Level)?Parameter\w+|Buffer|{more})"

COMMANDS = [
    older(r"Matrix(Load|Mult)(Transpose|)([fd])", r"\1\2Matrix\3", MATRIX),
    older(r"Matrix(Push|Pop)", r"\1Matrix", MATRIX),
    older(r"Matrix(LoadIdentity|Frustum|Ortho|(?:Rotate|Scale|Translate)[fd])", r"\1", MATRIX),

    older(IMAGE_CALLS.format(kind="Texture", more="BufferRange|Storage[123]D(Multisample)?"), r"\1Tex\2", TEXTURE),
    older(IMAGE_CALLS.format(kind="MultiTex", more=r"(Env|Gen)[fid]v?"), r"\1Tex\2", UNIT),
    older("GenerateTextureMipmap", "GenerateMipmap", TEXTURE),
    older("GenerateMultiTexMipmap", "GenerateMipmap", UNIT),
    older("BindMultiTexture", "BindTexture", UNIT),
    older("MultiTexCoordPointer", "TexCoordPointer", "gl_select_client_unit(ctx, {0}, GL_INVALID_ENUM)"),

    older(r"(Get|Map|Unmap|FlushMapped|)NamedBuffer(Data|SubData|Storage|Range|Parameteriv|Pointerv|)", r"\1Buffer\2",
          BUFFER, first="GL_ARRAY_BUFFER"),
    older(r"ClearNamedBuffer(Sub|)Data", r"ClearBuffer\1Data", BUFFER, first="GL_ARRAY_BUFFER"),
    older("NamedCopyBufferSubData", "CopyBufferSubData",
          "gl_select_buffer_object(ctx, BUFFER_COPY_READ, {0}) && gl_select_buffer_object(ctx, BUFFER_COPY_WRITE, {1})",
          consumed=2, first="GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER"),

    older(r"(Get|)NamedRenderbuffer(Storage|StorageMultisample|Parameteriv)", r"\1Renderbuffer\2",
          "gl_select_renderbuffer(ctx, {0})", first="GL_RENDERBUFFER"),
    older(r"(Get|)NamedFramebuffer(Renderbuffer|Texture([123]D|Layer)?|(Attachment)?Parameteriv?)",
          r"\1Framebuffer\2", FRAMEBUFFER, first="GL_FRAMEBUFFER"),
    older("CheckNamedFramebufferStatus", "CheckFramebufferStatus", FRAMEBUFFER),
    older(r"Framebuffer(DrawBuffers?|ReadBuffer)", r"\1", FRAMEBUFFER),
    own("GetFramebufferParameteriv", FRAMEBUFFER, "gl_get_buffer_choice(ctx, {1}, {2})"),

    older(r"(Get|)NamedProgram(String|LocalParameter4?[fd]v?)", r"\1Program\2ARB", PROGRAM),
    older("GetNamedProgramiv", "GetProgramivARB", "{2} == GL_PROGRAM_BINDING_ARB || " + PROGRAM),
    older("NamedProgramLocalParameters4fv", "ProgramLocalParameters4fvEXT", PROGRAM),

    older(r"VertexArray(Vertex|Color|EdgeFlag|Index|Normal|TexCoord|FogCoord|SecondaryColor|VertexAttrib[IL]?)Offset",
          r"\1Pointer", ARRAY_AND_BUFFER, consumed=2),
    older("VertexArrayMultiTexCoordOffset", "TexCoordPointer",
          ARRAY_AND_BUFFER + " && gl_select_client_unit(ctx, {2}, GL_INVALID_ENUM)", consumed=3),
    older(r"VertexArray(BindVertexBuffer|VertexAttrib([IL]?Format|Binding|Divisor)|VertexBindingDivisor)",
          r"\1", ARRAY),
    older(r"(Enable|Disable)VertexArrayAttrib", r"\1VertexAttribArray", ARRAY),
    older("GetVertexArrayPointerv", "GetPointerv", ARRAY),
    own("GetVertexArrayIntegerv", ARRAY, "gl_get_object_integer(ctx, {1}, {2})"),
    own("EnableVertexArray", ARRAY, "gl_set_object_array(ctx, {1}, true)"),
    own("DisableVertexArray", ARRAY, "gl_set_object_array(ctx, {1}, false)"),
    own("GetVertexArrayIntegeri_v", ARRAY, "gl_get_array_integer(ctx, {1}, {2}, {3})"),
    own("GetVertexArrayPointeri_v", ARRAY, "({2} == GL_VERTEX_ATTRIB_ARRAY_POINTER ? "
        "eka_glGetVertexAttribPointerv({1}, {2}, {3}) : gl_get_unit_pointer(ctx, {2}, {1}, {3}))"),

    own("EnableClientState(i|Indexed)", "true", "gl_set_unit_array(ctx, {0}, {1}, true)"),
    own("DisableClientState(i|Indexed)", "true", "gl_set_unit_array(ctx, {0}, {1}, false)"),
    own("GetPointer(i_v|Indexedv)", "true", "gl_get_unit_pointer(ctx, {0}, {1}, {2})"),
    Command("glClientAttribDefaultEXT", "gl_reset_client_state(ctx, mask)"),
    Command("glPushClientAttribDefaultEXT", "eka_glPushClientAttrib(mask), gl_reset_client_state(ctx, mask)"),
]

EXTENSIONS = [Extension("EXT_direct_state_access", apis="gl")]
