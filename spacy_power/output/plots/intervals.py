"""Scores with their intervals, as rows of dots or as lines."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from pandas.api import types

from spacy_power.output.plots.style import GREY, add_legend, canvas, series_styles
from spacy_power.phrasing import short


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


def line_plot(table: pd.DataFrame, dimension: str, x: pd.Series, baseline: float) -> Figure:
    """Draw a score table with a line for each entity along `x`, which holds numbers or dates."""
    names = list(dict.fromkeys(table["entity"]))
    styles = dict(zip(names, series_styles(len(names)), strict=True))
    is_date = types.is_datetime64_any_dtype(x)
    x = x if is_date else x.astype(float)
    step = x.drop_duplicates().sort_values().diff().min() if x.nunique() > 1 else x.iloc[0] - x.iloc[0]
    with canvas(7, 3.9) as figure:
        axes = figure.subplots()
        for number, (name, style) in enumerate(styles.items()):
            part = table[table["entity"] == name]
            # Side by side, so that one interval does not hide another.
            at = x[part.index] + step * 0.07 * (number - (len(names) - 1) / 2)
            solid = part[f"{dimension}_low"].notna()
            axes.plot(at, part[dimension], color=style["color"], linewidth=0.7, linestyle=":")
            axes.plot(at, part[dimension].where(solid), color=style["color"], linewidth=1.6)
            axes.vlines(at, part[f"{dimension}_low"], part[f"{dimension}_high"], color=style["color"], alpha=0.4)
            _dots(axes, at, part[dimension], solid, style)
        axes.axhline(baseline, color=GREY, linestyle="--", linewidth=1, zorder=1)
        if is_date:
            axes.xaxis.set_major_locator(locator := AutoDateLocator())
            axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel=x.name, ylabel=_title(dimension))
        axes.grid(axis="y")
        add_legend(axes, styles, thin=table[f"{dimension}_low"].isna().any())
    return figure


def _dots(axes: Axes, x: pd.Series, y: pd.Series, solid: pd.Series, style: dict[str, Any]) -> None:
    axes.plot(x[solid], y[solid], linestyle="", markersize=5.5, zorder=3, **style)
    axes.plot(x[~solid], y[~solid], linestyle="", markersize=5.5, zorder=3, markerfacecolor="white", **style)


def _title(dimension: str) -> str:
    return f"{dimension.replace('_', ' ').capitalize()}, with 95% interval"
