"""The table of pixel formats. A plain format's name says all about it: see format.h."""
import re
from dataclasses import dataclass, field


@dataclass
class Channel:
    """`role` is R, G, B or A; Z or S for depth or stencil; or X for padding."""
    role: str
    kind: str
    bits: int
    shift: int


@dataclass
class Format:
    name: str
    block_bytes: int
    channels: list[Channel] = field(default_factory=list)
    layout: str = "PLAIN"
    block_size: tuple[int, int] = (1, 1)
    is_srgb: bool = False
    decoded: str = "NONE"
    # The format with the same bits and the other colour encoding.
    srgb_twin: str = "NONE"


def plain(name: str) -> Format:
    """Reads a name such as R8G8B8A8_UNORM or Z24_UNORM_S8_UINT: runs of channels, each followed by their type."""
    words = name.split("_")
    channels = []
    shift = 0
    for run, kind in zip(words[::2], words[1::2]):
        for role, bits in re.findall(r"([A-Z])(\d+)", run):
            channels.append(Channel(role, "NONE" if role == "X" else kind.replace("SRGB", "UNORM"), int(bits), shift))
            shift += int(bits)
    return Format(name, shift // 8, channels, is_srgb=words[-1] == "SRGB")


def compressed(name: str, block_bytes: int, decoded: str, block_size: tuple[int, int] = (4, 4)) -> Format:
    texel = plain(decoded)
    return Format(name, block_bytes, texel.channels, "COMPRESSED", block_size, texel.is_srgb, decoded)


def shared_exponent() -> Format:
    channels = [Channel(role, "FLOAT", 9, 9 * index) for index, role in enumerate("RGB")]
    return Format("R9G9B9E5_FLOAT", 4, channels, "SHARED_EXPONENT")


INTEGER_KINDS = ["UNORM", "SNORM", "UINT", "SINT", "USCALED", "SSCALED"]

# Formats of one to four equal channels, in the order red, green, blue, alpha.
ARRAY_KINDS = {
    8: INTEGER_KINDS,
    16: [*INTEGER_KINDS, "FLOAT"],
    32: [*INTEGER_KINDS, "FLOAT", "FIXED"],
    64: ["FLOAT"],
}


def array_name(kind: str, bits: int, count: int) -> str:
    return "".join(f"{role}{bits}" for role in "RGBA"[:count]) + f"_{kind}"


PACKED = {
    "R8 R8G8 R8G8B8 R8G8B8A8": ["SRGB"],
    "B8G8R8 B8G8R8A8 B8G8R8X8 A8B8G8R8 A8R8G8B8": ["UNORM", "SRGB"],
    "A8B8G8R8": ["UINT"],
    "R8G8B8X8": ["UNORM", "SRGB", "SNORM", "UINT", "SINT"],
    "R16G16B16X16": ["UNORM", "SNORM", "UINT", "SINT", "FLOAT"],
    "R32G32B32X32": ["UINT", "SINT", "FLOAT"],
    "R3G3B2 B2G3R3 R5G6B5 B5G6R5 R4G4B4A4 A4B4G4R4 R5G5B5A1 A1B5G5R5 A2B10G10R10": ["UNORM", "UINT"],
    "B4G4R4A4 B5G5R5A1 R10G10B10X2 B10G10R10X2": ["UNORM"],
    "R10G10B10A2 B10G10R10A2": INTEGER_KINDS,
    "R11G11B10": ["FLOAT"],
    # These hold GL's alpha and luminance-alpha images, so that alpha is alpha to blending and to blits.
    "A8 R8A8": ["UNORM", "SNORM", "UINT", "SINT"],
    "R8A8": ["SRGB"],
    "A16 R16A16": ["UNORM", "SNORM", "UINT", "SINT", "FLOAT"],
    "A32 R32A32": ["UINT", "SINT", "FLOAT"],
}

DEPTH_STENCIL = ("Z16_UNORM Z24X8_UNORM Z24_UNORM_S8_UINT S8_UINT_Z24_UNORM Z32_UNORM Z32_FLOAT "
                 "Z32_FLOAT_S8X24_UINT S8_UINT")

ASTC_BLOCK_SIZES = [(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10),
                    (12, 10), (12, 12)]

FORMATS = [
    *(plain(array_name(kind, bits, count)) for bits, kinds in ARRAY_KINDS.items() for kind in kinds
      for count in range(1, 5)),
    *(plain(f"{run}_{kind}") for runs, kinds in PACKED.items() for run in runs.split() for kind in kinds),
    shared_exponent(),
    *(plain(name) for name in DEPTH_STENCIL.split()),
    *(compressed(f"{name}_{kind}", size, f"{texel}_{kind}") for kind in ["UNORM", "SRGB"] for name, size, texel in [
        ("BC1_RGB", 8, "R8G8B8X8"),
        ("BC1_RGBA", 8, "R8G8B8A8"),
        ("BC2", 16, "R8G8B8A8"),
        ("BC3", 16, "R8G8B8A8"),
        ("BC7", 16, "R8G8B8A8"),
        ("ETC2_RGB", 8, "R8G8B8X8"),
        ("ETC2_RGB_A1", 8, "R8G8B8A8"),
        ("ETC2_RGBA", 16, "R8G8B8A8"),
    ]),
    *(compressed(f"{name}_{kind}", size, f"{texel}_{kind}") for kind in ["UNORM", "SNORM"] for name, size, texel in [
        ("BC4", 8, "R8"),
        ("BC5", 16, "R8G8"),
        ("BC5_RA", 16, "R8A8"),
        ("EAC_R", 8, "R16"),
        ("EAC_RG", 16, "R16G16"),
    ]),
    *(compressed(f"BC6H_{kind}", 16, "R16G16B16X16_FLOAT") for kind in ["UFLOAT", "SFLOAT"]),
    compressed("FXT1_RGB_UNORM", 16, "R8G8B8X8_UNORM", (8, 4)),
    compressed("FXT1_RGBA_UNORM", 16, "R8G8B8A8_UNORM", (8, 4)),
    *(compressed(f"ASTC_{width}X{height}_{kind}", 16, f"R8G8B8A8_{kind}", (width, height))
      for kind in ["UNORM", "SRGB"] for width, height in ASTC_BLOCK_SIZES),
]

BY_NAME = {entry.name: entry for entry in FORMATS}
for encoded in FORMATS:
    if encoded.is_srgb:
        linear = BY_NAME[encoded.name.replace("_SRGB", "_UNORM")]
        encoded.srgb_twin = linear.name
        linear.srgb_twin = encoded.name
