"""GLSL's atomic counter, atomic memory, image and barrier functions (GLSL 4.60, 8.10 to 8.12, 8.16 and 8.17).

A function needs no condition for its image's type: a shader that cannot declare the image cannot call it.
"""
from collections.abc import Iterator

from table_rows import ALWAYS, IMAGES, Condition, Function, Sampler, extension, only_in, since, vector, whole

COUNTERS = since(420, 310, "ARB_shader_atomic_counters")
ATOMICS = since(430, 310, "ARB_shader_storage_buffer_object", "ARB_compute_shader")
LOAD_STORE = since(420, 310, "ARB_shader_image_load_store")
IMAGE_ATOMICS = since(420, 320, "ARB_shader_image_load_store", "OES_shader_image_atomic")
FLOAT_ADD = extension("NV_shader_atomic_float")
FLOAT_ORDER = extension("INTEL_shader_atomic_float_minmax")
# The checker takes the scope and the semantics off the end of an atomic function's arguments.
SCOPES = extension("KHR_memory_scope_semantics")
SCALARS = {"": "float", "i": "int", "u": "uint"}


def integer_operations(scalar: str) -> dict[str, str]:
    """The ending of each function's name, and its nir_atomic_op."""
    sign = scalar[0].upper()
    return {"Add": "ADD", "Min": f"{sign}MIN", "Max": f"{sign}MAX", "And": "AND", "Or": "OR", "Xor": "XOR",
            "Exchange": "EXCHANGE", "CompSwap": "COMPARE_EXCHANGE"}


def atomic(name: str, place: str, scalar: str, operation: str, condition: Condition) -> Function:
    operands = ", ".join([scalar] * (2 if "COMPARE" in operation else 1))
    flags = ("EFFECT", f"ATOMIC_OP({operation})")
    if "image" in place:
        recipe = whole("image_atomic", "READS_IMAGE", "WRITES_IMAGE", *flags, precision="HIGH")
    else:
        recipe = whole("atomic", *flags, *(["ATOMIC"] if place == scalar else []), precision="HIGH")
    return Function(f"{scalar} {name}({place}, {operands})", recipe, condition)


def counter_operations(suffix: str, condition: Condition) -> Iterator[Function]:
    for ending, operation in integer_operations("uint").items():
        yield atomic(f"atomicCounter{ending}{suffix}", "atomic_uint", "uint", operation, condition)
    yield Function(f"uint atomicCounterSubtract{suffix}(atomic_uint, uint)", whole("counter_subtract", "EFFECT"),
                   condition)


COUNTER = [
    *(Function(f"uint atomicCounter{ending}(atomic_uint)", whole(builder, "EFFECT", precision="HIGH"), COUNTERS)
      for ending, builder in (("", "counter_read"), ("Increment", "counter_increment"),
                              ("Decrement", "counter_decrement"))),
    *counter_operations("", since(460)),
    *counter_operations("ARB", extension("ARB_shader_atomic_counter_ops")),
]

MEMORY = [
    *(atomic(f"atomic{ending}", scalar, scalar, operation, ATOMICS)
      for scalar in ("uint", "int") for ending, operation in integer_operations(scalar).items()),
    *(Function(f"{scalar} atomicLoad({scalar})", whole("atomic_load", "ATOMIC", "EFFECT"), SCOPES)
      for scalar in SCALARS.values()),
    *(Function(f"void atomicStore({scalar}, {scalar})", whole("atomic_store", "ATOMIC", "EFFECT"), SCOPES)
      for scalar in SCALARS.values()),
    atomic("atomicAdd", "float", "float", "FADD", FLOAT_ADD),
    atomic("atomicExchange", "float", "float", "EXCHANGE", FLOAT_ADD + FLOAT_ORDER),
    atomic("atomicMin", "float", "float", "FMIN", FLOAT_ORDER),
    atomic("atomicMax", "float", "float", "FMAX", FLOAT_ORDER),
    atomic("atomicCompSwap", "float", "float", "FCOMPARE_EXCHANGE", FLOAT_ORDER),
]


def image_atomics(texel: str, scalar: str) -> Iterator[Function]:
    yield Function(f"{scalar} imageAtomicLoad({texel})", whole("image_load", "READS_IMAGE", "EFFECT"), SCOPES)
    yield Function(f"void imageAtomicStore({texel}, {scalar})",
                   whole("image_atomic", "WRITES_IMAGE", "EFFECT", "ATOMIC_OP(EXCHANGE)"), SCOPES)
    if scalar == "float":
        exchange = since(450, 320, "ARB_ES3_1_compatibility", "OES_shader_image_atomic", "NV_shader_atomic_float")
        yield atomic("imageAtomicExchange", texel, scalar, "EXCHANGE", exchange)
        yield atomic("imageAtomicAdd", texel, scalar, "FADD", FLOAT_ADD)
        return
    for ending, operation in integer_operations(scalar).items():
        yield atomic(f"imageAtomic{ending}", texel, scalar, operation, IMAGE_ATOMICS)


def image_functions(image: Sampler, prefix: str) -> Iterator[Function]:
    name = prefix + image.image_name
    # The third coordinate of a cube image counts faces, through all its layers.
    coordinates = vector("int", min(image.axes + image.is_array, 3))
    texel = f"{name}, {coordinates}{', int' * (image.dim == '2DMS')}"
    yield Function(f"{prefix}vec4 imageLoad({texel})", whole("image_load", "READS_IMAGE", "NEVER_CONSTANT"), LOAD_STORE)
    yield Function(f"void imageStore({texel}, {prefix}vec4)", whole("image_store", "WRITES_IMAGE", "EFFECT"),
                   LOAD_STORE)
    if image.has_levels:
        levels = extension("AMD_shader_image_load_store_lod")
        yield Function(f"{prefix}vec4 imageLoadLodAMD({texel}, int)",
                       whole("image_load", "READS_IMAGE", "NEVER_CONSTANT", "LOD"), levels)
        yield Function(f"void imageStoreLodAMD({texel}, int, {prefix}vec4)",
                       whole("image_store", "WRITES_IMAGE", "EFFECT", "LOD"), levels)
    yield from image_atomics(texel, SCALARS[prefix])
    yield Function(f"{image.size_type} imageSize({name})", whole("image_size", "NEVER_CONSTANT", precision="HIGH"),
                   since(430, 310, "ARB_shader_image_size"))
    if image.dim == "2DMS":
        yield Function(f"int imageSamples({name})", whole("image_samples", "NEVER_CONSTANT"),
                       since(450, 0, "ARB_shader_texture_image_samples"))


MEMORY_BARRIER = whole("memory_barrier", "EFFECT")

BARRIERS = [
    Function("void barrier()", whole("barrier", "BARRIER", "EFFECT"),
             only_in("TESS_CONTROL", ALWAYS) + only_in("COMPUTE", ALWAYS)),
    Function("void memoryBarrier()", MEMORY_BARRIER, LOAD_STORE + only_in("COMPUTE", ALWAYS)),
    *(Function(f"void memoryBarrier{kind}()", MEMORY_BARRIER, ATOMICS)
      for kind in ("AtomicCounter", "Buffer", "Image")),
    Function("void memoryBarrierShared()", MEMORY_BARRIER, only_in("COMPUTE", ALWAYS)),
    Function("void memoryBarrier(const int, const int, const int)", MEMORY_BARRIER, SCOPES),
    Function("void controlBarrier(const int, const int, const int, const int)", whole("control_barrier", "EFFECT"),
             SCOPES),
    Function("void groupMemoryBarrier()", MEMORY_BARRIER, only_in("COMPUTE", ALWAYS)),
]

ROWS = COUNTER + MEMORY + BARRIERS
ROWS += [row for image in IMAGES for prefix in image.prefixes for row in image_functions(image, prefix)]
