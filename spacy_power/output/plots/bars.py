"""Plain bars, as Riveter draws them."""

from __future__ import annotations

from collections.abc import Mapping

from matplotlib.figure import Figure

from spacy_power.output.plots.style import COLOURS, GREY, canvas, wrapping
from spacy_power.phrasing import short


def bar_plot(scores: Mapping[str, float], errors: Mapping[str, float], title: str) -> Figure:
    """Draw a bar for each name, with an error bar for those that have one."""
    with canvas(6.5, 1.2 + 0.3 * len(scores)) as figure:
        axes = figure.subplots()
        colours = [COLOURS[score < 0] for score in scores.values()]
        spread = [errors.get(name, float("nan")) for name in scores] if errors else None
        axes.barh(range(len(scores)), list(scores.values()), xerr=spread, color=colours)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set_yticks(range(len(scores)), map(short, scores), parse_math=False)
        title, options = wrapping(title)
        axes.set_title(title, **options)
        axes.set_xlabel("Score, with one standard deviation" if errors else "Score", wrap=True)
        axes.invert_yaxis()
        axes.grid(axis="x")
    return figure
