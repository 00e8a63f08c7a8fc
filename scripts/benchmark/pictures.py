"""Whether two renderers drew the same picture."""
import pathlib

from .renderers import ROOT, Renderer

PICTURES = ROOT / "build/bench"

# Pictures agree when few pixels differ by more than rounding, or a triangle's edge, explains.
CHANNEL_TOLERANCE = 8
MAX_DIFFERING_SHARE = 0.01


def picture_path(workload: str, renderer: Renderer) -> pathlib.Path:
    return PICTURES / f"{workload}.{renderer.name}.ppm"


def compare_pictures(workload: str, eka: Renderer, peer: Renderer) -> list[str]:
    # Only now, since the script may have had to install them.
    import numpy
    import PIL.Image

    def read_pixels(renderer: Renderer) -> "numpy.typing.NDArray[numpy.int16]":
        with PIL.Image.open(picture_path(workload, renderer)) as picture:
            return numpy.asarray(picture.convert("RGB"), numpy.int16).reshape(-1, 3)

    expected = read_pixels(peer)
    differing = int((abs(read_pixels(eka) - expected).max(axis=1) > CHANNEL_TOLERANCE).sum())
    # A share of what was drawn, since some workloads leave most of the target clear.
    drawn = int((expected != expected[0]).any(axis=1).sum())
    if differing < drawn * MAX_DIFFERING_SHARE:
        return []
    return [f"{workload}: {differing} of {drawn} pixels differ from {peer.name}'s; see {PICTURES}"]
