"""The ratios of a run, as bars in an SVG file."""
import pathlib

import matplotlib  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

BAR_COLOR = "#2f6fb3"
LINE_COLOR = "#555555"
WIDTH_INCHES = 7.5
INCHES_PER_BAR = 0.24
# A panel's title and axis take as much room as this many bars.
BARS_PER_MARGIN = 3.5


def draw_chart(panels: dict[str, dict[str, float]], path: pathlib.Path) -> None:
    """Each panel has a title, a scale of its own, and a bar for each ratio."""
    # Text stays text, and equal figures give an equal file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "eka", "font.size": 9})
    heights = [len(ratios) + BARS_PER_MARGIN for ratios in panels.values()]
    figure = Figure(figsize=(WIDTH_INCHES, sum(heights) * INCHES_PER_BAR), layout="constrained")
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=[len(ratios) for ratios in panels.values()])
    for (axes,), (title, ratios) in zip(grid, panels.items()):
        bars = axes.barh(list(ratios), list(ratios.values()), color=BAR_COLOR, height=0.7)
        axes.bar_label(bars, [f"{ratio:.{1 if ratio < 10 else 0}f}×" for ratio in ratios.values()], padding=3)
        axes.axvline(1, color=LINE_COLOR, linewidth=0.8, linestyle="--")
        axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
        axes.set_xlim(0, max(1, *ratios.values()) * 1.1)
        axes.set_ylim(len(ratios) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("The peer's time over Eka's; the dashed line is equal speed", fontsize=9)
    figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
