"""The look that all figures share. It never touches the user's own matplotlib settings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from spacy_power.errors import PowerError
from spacy_power.output.plots.fonts import add_fallback_fonts
from spacy_power.phrasing import printable, short

# Okabe and Ito's palette, which readers with any colour blindness can tell apart. Markers differ too, for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^vPX*"
GREY = "#626C7A"
DIVERGING = LinearSegmentedColormap.from_list("power", [COLOURS[1], "#F3F3F3", COLOURS[0]])

_LEGEND_CHARACTERS = 105  # As many as fit across a figure.
_KEY_CHARACTERS = 7

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "grid.color": "#E6E8EC",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,  # So that "$x$" in a name stays text.
    "text.usetex": False,
}


class NotebookFigure(Figure):
    """A Figure that a notebook shows, although pyplot does not know it."""

    def savefig(self, *args: Any, **options: Any) -> None:
        """Save with fonts that journals accept, and that a drawing program can edit as text."""
        with matplotlib.rc_context({"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "spacy_power"}):
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png", dpi=110)
        return image.getvalue()


@contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    """Yield a new figure, in the shared style for as long as the block lasts."""
    with matplotlib.rc_context(_STYLE):
        figure = NotebookFigure(figsize=(width, height), dpi=150, layout="constrained")
        yield figure
        add_fallback_fonts(figure)


def wrapping(text: str) -> tuple[str, dict[str, Any]]:
    """Return a title, and the options that break it into lines at the figure's edge.

    Matplotlib measures wrapped text as mathematics whatever `parse_math` says, so dollar signs are escaped instead.
    """
    return printable(text).replace("$", r"\$"), {"wrap": True, "parse_math": True}


def series_styles(count: int) -> list[dict[str, Any]]:
    """Return a colour and a marker for each series."""
    if count > len(COLOURS):
        raise PowerError(f"A figure can tell {len(COLOURS)} series apart, not {count}. Name fewer, or filter first.")
    return [{"color": colour, "marker": marker} for colour, marker in zip(COLOURS[:count], MARKERS, strict=False)]


def add_legend(axes: Axes, series: dict[str, dict[str, Any]], *, thin: bool) -> None:
    """Explain the series and marks below the plot."""
    entries = [(short(name), Line2D([], [], linestyle="", **style)) for name, style in series.items() if name]
    if thin:
        entries.append(("too little data", Line2D([], [], linestyle="", marker="o", color=GREY, mfc="white")))
    entries.append(("corpus average", Line2D([], [], linestyle="--", linewidth=1, color=GREY)))
    labels, handles = zip(*entries, strict=True)
    columns = min(max(_LEGEND_CHARACTERS // (max(map(len, labels)) + _KEY_CHARACTERS), 1), 5)
    axes.figure.legend(handles, labels, loc="outside lower center", ncols=min(len(entries), columns))
