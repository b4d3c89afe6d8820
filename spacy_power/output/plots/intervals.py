"""Scores with their intervals, as rows of dots or as lines."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from pandas.api import types

from spacy_power.output.labels import dimension_title
from spacy_power.output.plots.style import GREY, add_legend, canvas, series_styles
from spacy_power.phrasing import short

_CROWDED = 24  # With more points than this, a line through them all would show only noise.
_NUDGE_POINTS = 4
_AXIS_CHARACTERS = 80


def dot_plot(table: pd.DataFrame, dimension: str, rows: pd.Series, series: pd.Series, baseline: float) -> Figure:
    """Draw a score table with a row for each value of `rows`, and in it a dot for each of `series`."""
    row_names, names = list(dict.fromkeys(rows)), list(dict.fromkeys(series))
    styles = dict(zip(names, series_styles(len(names)), strict=True))
    with canvas(7, 1.3 + len(row_names) * (0.16 + 0.13 * len(names))) as figure:
        axes = figure.subplots()
        for number, (name, style) in enumerate(styles.items()):
            part = table[series == name]
            y = rows[part.index].map(row_names.index) + (number - (len(names) - 1) / 2) * 0.7 / len(names)
            axes.hlines(y, part[f"{dimension}_low"], part[f"{dimension}_high"], color=style["color"], linewidth=1.8)
            _dots(axes, part[dimension], y, part[f"{dimension}_low"].notna(), style)
            for at, n in zip(y, part[f"n_{dimension}"], strict=True):
                axes.text(1.02, at, f"n = {n:,}", transform=axes.get_yaxis_transform(), va="center", size=8, color=GREY)
        for edge in np.arange(0.5, len(row_names) - 1) if len(names) > 1 else ():
            axes.axhline(edge, color="#E6E8EC", linewidth=0.8)
        axes.axvline(baseline, color=GREY, linestyle="--", linewidth=1, zorder=1)
        axes.set_yticks(range(len(row_names)), map(short, row_names), parse_math=False)
        axes.set(ylim=(len(row_names) - 0.5, -0.5), xlabel=_title(dimension))
        axes.tick_params(left=False)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        add_legend(axes, styles, thin=table[f"{dimension}_low"].isna().any())
    return figure


def line_plot(
    table: pd.DataFrame, dimension: str, x: pd.Series, baseline: float, ticks: pd.Series | None = None
) -> Figure:
    """Draw a score table with a line for each entity along `x`, which holds numbers or dates.

    Args:
        table: The scores.
        dimension: The one to draw.
        x: Each row's place, under the name of the axis.
        baseline: The corpus average.
        ticks: The names of periods, by their place.
    """
    names = list(dict.fromkeys(table["entity"]))
    styles = dict(zip(names, series_styles(len(names)), strict=True))
    x = x if types.is_datetime64_any_dtype(x) else x.astype(float)
    is_crowded = x.nunique() > _CROWDED
    with canvas(7, 3.9) as figure:
        axes = figure.subplots()
        drawn = []
        for name, style in styles.items():
            part = table[table["entity"] == name]
            known = {*axes.lines, *axes.collections}
            _series(axes, part, dimension, x[part.index], style, is_crowded)
            drawn.append({*axes.lines, *axes.collections} - known)
        axes.axhline(baseline, color=GREY, linestyle="--", linewidth=1, zorder=1)
        _mark_x(axes, x, ticks)
        axes.set(xlabel=short(x.name), ylabel=_title(dimension), xlim=axes.get_xlim(), ylim=axes.get_ylim())
        # Side by side on the paper, so that one interval does not hide another, while every point keeps its date.
        for number, artists in enumerate(drawn):
            nudge = 0 if is_crowded else _NUDGE_POINTS * (number - (len(names) - 1) / 2)
            for artist in artists:
                artist.set_transform(offset_copy(axes.transData, figure, x=nudge, units="points"))
        axes.grid(axis="y")
        if is_crowded:
            axes.set_title("Lines are running averages, weighted by events", size=9, color=GREY)
        add_legend(axes, styles, thin=table[f"{dimension}_low"].isna().any())
    return figure


def _series(
    axes: Axes, part: pd.DataFrame, dimension: str, x: pd.Series, style: dict[str, Any], is_crowded: bool
) -> None:
    y, solid, colour = part[dimension], part[f"{dimension}_low"].notna(), style["color"]
    if is_crowded:
        axes.plot(x, _running_mean(x, y, part[f"n_{dimension}"]), color=colour, linewidth=2, zorder=4)
        _dots(axes, x, y, solid, {**style, "markersize": 3, "alpha": 0.5})
    else:
        axes.plot(x, y, color=colour, linewidth=0.7, linestyle=":")
        axes.plot(x, y.where(solid), color=colour, linewidth=1.6)
        _dots(axes, x, y, solid, style)
    axes.vlines(x, part[f"{dimension}_low"], part[f"{dimension}_high"], color=colour, alpha=0.2 if is_crowded else 0.4)


def _running_mean(x: pd.Series, y: pd.Series, counts: pd.Series) -> list[float]:
    if len(x) < 2:
        return y.tolist()
    places = ((x - x.min()) / (x.max() - x.min())).to_numpy(float) * _CROWDED
    return [np.average(y, weights=counts * np.exp(-0.5 * (places - place) ** 2)) for place in places]


def _mark_x(axes: Axes, x: pd.Series, ticks: pd.Series | None) -> None:
    if ticks is not None:
        room = _AXIS_CHARACTERS // (ticks.str.len().max() + 3)
        ticks = ticks.iloc[:: -(-len(ticks) // room)]
        axes.set_xticks(ticks.index, ticks)
    elif types.is_datetime64_any_dtype(x):
        axes.xaxis.set_major_locator(locator := AutoDateLocator())
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def _dots(axes: Axes, x: pd.Series, y: pd.Series, solid: pd.Series, style: dict[str, Any]) -> None:
    style = {"linestyle": "", "markersize": 5.5, "zorder": 3, **style}
    axes.plot(x[solid], y[solid], **style)
    axes.plot(x[~solid], y[~solid], markerfacecolor="white", **style)


def _title(dimension: str) -> str:
    return f"{dimension_title(dimension)}, with 95% interval"
