"""Which commands a display list records (GL 4.6 compatibility, 21.4.1), and how it keeps the data they point to."""
import functools
import re
from dataclasses import dataclass

import registry
from registry import Parameter, Signature

RUN_AT_ONCE = re.compile("gl(" + "|".join([
    r"(Get|Is|Gen|Delete|Create|Are|Read(n?)Pixels).*",
    r"NewList|EndList|FeedbackBuffer|SelectBuffer|Flush|Finish|WaitSync",
    # Client state and vertex arrays.
    r".*Pointer.*|.*Client(State|Attrib|Active).*|InterleavedArrays|PixelStore.*|PrimitiveRestartIndex",
    r"(Unl|L)ockArrays.*",
    r".*VertexArray.*|.*VertexAttribArray|VertexAttrib(I|L)?Format|VertexAttribBinding|Vertex.*Divisor.*",
    # Buffers, framebuffers and programs as objects.
    r"Bind(Vertex)?Buffer.*|.*Buffer(Sub)?Data.*|.*BufferStorage.*|FlushMapped.*|(Multi)?Tex(ture)?(Buffer|Storage).*",
    r"(Bind|Blit)?(Named)?(Frame|Render)buffer(?!Fetch).*|Invalidate.*|Discard.*|EGLImage.*|TextureView",
    r"(?!ShaderStorage|ActiveShader|(Bind|Set)Fragment).*Shader.*|Attach.*|Detach.*|(Link|Validate)Program.*",
    r"Bind(Attrib|FragData)Location.*|.*FragmentOp[123]ATI|PassTexCoordATI|SampleMapATI",
    r"BindProgramPipeline|NamedString.*|TransformFeedbackBuffer.*|MemoryBarrier.*",
    r"Bind(Textures|Samplers|ImageTextures)",
    r"TransformFeedbackVaryings|Program(Binary|Parameteri)|.*Debug.*|Object(Ptr)?Label|LabelObjectEXT|.*MarkerEXT",
    r"MultiModeDraw.*",
]) + ")")

ELEMENTS = "gl_list_add_elements(ctx, mode, {count}, type, {indices}, {draws}, {base})"
ONE_DRAW = {"count": "&count", "indices": "&indices", "draws": "1"}
MANY_DRAWS = {"count": "count", "indices": "indices", "draws": "drawcount"}

# Commands that record something other than themselves, as C statements.
CUSTOM = {
    "glDrawArrays": "gl_list_add_arrays(ctx, mode, &first, &count, 1)",
    "glMultiDrawArrays": "gl_list_add_arrays(ctx, mode, first, count, drawcount)",
    "glDrawElements": ELEMENTS.format(**ONE_DRAW, base="NULL"),
    "glDrawRangeElements": ELEMENTS.format(**ONE_DRAW, base="NULL"),
    "glDrawElementsBaseVertex": ELEMENTS.format(**ONE_DRAW, base="&basevertex"),
    "glDrawRangeElementsBaseVertex": ELEMENTS.format(**ONE_DRAW, base="&basevertex"),
    "glMultiDrawElements": ELEMENTS.format(**MANY_DRAWS, base="NULL"),
    "glMultiDrawElementsBaseVertex": ELEMENTS.format(**MANY_DRAWS, base="basevertex"),
}

# These are errors while a list is open.
REFUSED = re.compile(r"gl(Multi)?Draw.*(Instanced|Indirect).*|glDispatchComputeIndirect")

# The lengths of arrays for which gl.xml gives no formula.
LENGTHS = {"glViewportArrayv": "count*4", "glScissorArrayv": "count*4", "glDepthRangeArrayv": "count*2"}


@dataclass(frozen=True)
class Copy:
    # A C expression for a pointer that lasts as long as the list.
    expression: str
    # The copy stands for an image, and is replayed with the unpack state that describes it.
    is_unpacked: bool = False


def image_copy(command: Signature, pointer: str) -> Copy:
    if command.name == "glPolygonStipple":
        sizes = ["GL_LEGACY_STIPPLE_SIZE"] * 2
    else:
        sizes = [parameter.name for parameter in command.parameters if parameter.name in ("width", "height", "depth")]
    kind = "format, type" if pointer == "pixels" else "GL_COLOR_INDEX, GL_BITMAP"
    box = ", ".join(["0, 0, 0", *sizes, "1", "1"][:4])
    return Copy(f"gl_list_copy_image(ctx, {len(sizes)}, (pipe_box){{{box}}}, {kind}, {pointer})", is_unpacked=True)


def item_count(command: Signature, parameter: Parameter) -> str | None:
    names = {other.name for other in command.parameters}
    if "pname" in names and parameter.base_type != "void":
        return "gl_list_parameter_count(pname)"
    if re.match(r"glClear(Buffer|NamedFramebuffer)", command.name):
        return "(buffer == GL_COLOR ? 4 : 1)"
    factors = LENGTHS.get(command.name, parameter.length).split("*")
    if all(factor.isdigit() or factor in names for factor in factors):
        return " * ".join(factors)
    return None


def pointer_copy(command: Signature, parameter: Parameter) -> Copy | None:
    if parameter.type.count("*") > 1 or not parameter.type.startswith("const"):
        return None
    if parameter.name == "pixels" or command.name in ("glBitmap", "glPolygonStipple"):
        return image_copy(command, parameter.name)
    if command.name.startswith("glClearTex"):
        return Copy(f"gl_list_copy_texel(ctx, format, type, {parameter.name})")
    is_compressed = command.name.startswith("glCompressed")
    count = "imageSize" if is_compressed else item_count(command, parameter)
    if count is None:
        return None
    size = f"(int64_t){count}" + ("" if parameter.base_type == "void" else f" * (int64_t)sizeof(*{parameter.name})")
    if is_compressed or command.name.startswith("glPixelMap"):
        return Copy(f"gl_list_copy_unpacked(ctx, {parameter.name}, {size})", is_unpacked=True)
    return Copy(f"gl_list_copy(ctx, {parameter.name}, {size})")


@functools.cache
def es_only_commands() -> set[str]:
    """No context has both these and display lists."""
    known = registry.load()

    def commands_of(api: str) -> set[str]:
        interfaces = [*known.versions[api].values(),
                      *(by_api[api] for name, by_api in known.extensions.items()
                        if api in known.extension_apis[name] and not (api == "gl" and name.startswith("OES_")))]
        return {known.commands[name].root for interface in interfaces for name in interface.commands}
    return (commands_of("gles1") | commands_of("gles2")) - commands_of("gl")


def is_listable(name: str) -> bool:
    command = registry.load().commands[name]
    if name in es_only_commands():
        return False
    if name in CUSTOM or REFUSED.fullmatch(name):
        return True
    return (command.returns == "void" and not RUN_AT_ONCE.fullmatch(name)
            and all(pointer_copy(command, parameter) for parameter in command.parameters if parameter.is_pointer))
