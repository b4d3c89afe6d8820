"""Heatmaps of verbs and of pairs."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from spacy_power.analysis.columns import signs
from spacy_power.analysis.stats.estimates import MIN_EVENTS
from spacy_power.output.labels import dimension_title
from spacy_power.output.plots.style import DIVERGING, canvas
from spacy_power.phrasing import short


def verb_heatmap(verbs: pd.DataFrame, dimension: str, n: int, graded: bool) -> Figure:
    """Draw, for each entity in a verb table, the counts of the `n` commonest verbs that raise and lower its score."""
    names = list(dict.fromkeys(verbs["entity"]))
    columns = []
    for name in names:
        own = verbs[verbs["entity"] == name]
        side = signs(own["score"], graded)
        columns.append(pd.concat([own[side > 0].head(n), own[side < 0].head(n)[::-1]]))
    with canvas(max(2.6 * len(names), 3.6), 1.3 + 0.24 * max(map(len, columns))) as figure:
        for axes, name, column in zip(figure.subplots(1, len(names), squeeze=False)[0], names, columns, strict=True):
            counts = (column["n"] * np.sign(column["score"])).to_numpy(float)[:, None]
            if len(column):
                _cells(axes, counts / np.abs(counts).max(), np.array([[f"{count:,}"] for count in column["n"]]))
            labels = [f"{short(row.predicate)} ({row.role})" for row in column.itertuples()]
            axes.set_yticks(range(len(column)), labels, parse_math=False)
            axes.set_xticks([])
            axes.set_title(short(name, 24), loc="center", weight="bold")
        key = "events that raise it (blue, above)\nand lower it (orange, below)"
        figure.supxlabel(f"{dimension_title(dimension)}:\n{key}", size=9)
    return figure


def pair_heatmap(pairs: pd.DataFrame, dimension: str, names: list[str]) -> Figure:
    """Draw each row's score in its events with each column."""
    scores, counts = (
        pairs.pivot(index="entity", columns="other", values=column).reindex(index=names, columns=names).to_numpy(float)
        for column in (dimension, "n")
    )
    texts = np.array(
        [f"{score:+.2f}\nn = {n:,.0f}".replace("-", "−") for score, n in zip(scores.flat, counts.flat, strict=True)]
    )
    with canvas(2.8 + 0.7 * len(names), 1.7 + 0.55 * len(names)) as figure:
        axes = figure.subplots()
        image = _cells(axes, scores, texts.reshape(scores.shape), faint=counts < MIN_EVENTS)
        labels = [short(name) for name in names]
        axes.set_yticks(range(len(names)), labels, parse_math=False)
        axes.set_xticks(range(len(names)), labels, parse_math=False, rotation=35, ha="right", rotation_mode="anchor")
        axes.set_xlabel(f"Pale cells have fewer than {MIN_EVENTS} events", size=9)
        figure.colorbar(image, ax=axes, shrink=0.8, label=f"{dimension_title(dimension)},\nof the row with the column")
    return figure


def _cells(axes: Axes, values: np.ndarray, texts: np.ndarray, faint: np.ndarray | None = None) -> AxesImage:
    strength = np.ones(values.shape) if faint is None else np.where(faint, 0.3, 1.0)
    image = axes.imshow(values, cmap=DIVERGING, vmin=-1, vmax=1, aspect="auto", alpha=strength)
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            colour = "white" if abs(value) * strength[row, column] > 0.75 else "black"
            axes.text(column, row, str(texts[row, column]), ha="center", va="center", size=8, color=colour)
    axes.hlines(np.arange(values.shape[0] - 1) + 0.5, -0.5, values.shape[1] - 0.5, color="white")
    axes.vlines(np.arange(values.shape[1] - 1) + 0.5, -0.5, values.shape[0] - 0.5, color="white")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return image
