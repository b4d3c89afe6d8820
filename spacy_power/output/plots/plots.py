"""`study.plot`: choose what each figure shows."""

from __future__ import annotations

import warnings
from typing import Literal, Unpack

import pandas as pd
from matplotlib.figure import Figure
from pandas.api import types

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.method import Method, Options
from spacy_power.analysis.subjects import Of
from spacy_power.analysis.tables import arcs, evidence, pairs, scores
from spacy_power.errors import PowerError
from spacy_power.output.labels import unnamed, value_label
from spacy_power.output.plots import heatmaps, intervals

MAX_ROWS = 200
MAX_COLUMNS = 30


class Plots:
    """A study's figures, each a matplotlib Figure.

    `of`, `by`, `dimension` and the options are those of `Study.scores`. Of the entities, a figure shows the `n` with
    the most scored events, leaving out the "we" and "they" that have no name.
    """

    def __init__(self, filtered: FilteredStudy) -> None:
        self._filtered = filtered

    def _dimension(self, name: str | None) -> str:
        if caveat := self._filtered.caveats.get(name := self._filtered.dimension(name)):
            warnings.warn(caveat, stacklevel=3)
        return name

    def scores(
        self, of: Of = None, by: By = None, *, dimension: str | None = None, n: int = 15, **options: Unpack[Options]
    ) -> Figure:
        """Draw scores with their intervals, side by side for the values of `by`."""
        dimension = self._dimension(dimension)
        selection = Selection(self._filtered, self._names(of, dimension, n), by, Method.of(options))
        table = _scored(scores.score_table(selection, dimension), dimension)
        if not by:
            table = table.sort_values([f"{dimension}_unit", dimension], ascending=False, kind="stable")
        names = selection.subjects.name(table)["entity"]
        values = table["cell"].map(selection.breakdown.labels.__getitem__)
        # Whichever has fewer values gets the colours.
        if values.nunique() > max(names.nunique(), 3):
            table = table.sort_values(["cell", "subject"])
            names, values = values[table.index], names[table.index]
        _limit(names.nunique(), MAX_ROWS)
        return intervals.dot_plot(table, dimension, names, values, self._baseline(dimension, options))

    def timeline(
        self, by: str, of: Of = None, *, dimension: str | None = None, n: int = 4, **options: Unpack[Options]
    ) -> Figure:
        """Draw scores along a column of numbers or a period, such as "date:month". Undated documents are left out."""
        dimension = self._dimension(dimension)
        selection = Selection(self._filtered, self._names(of, dimension, n), by, Method.of(options))
        times = selection.breakdown.levels.iloc[:, 0]
        ticks = None
        if isinstance(times.dtype, pd.PeriodDtype):
            ticks = _period_names(times.dropna())
            times = times.dt.start_time
        if not (types.is_numeric_dtype(times) or types.is_datetime64_any_dtype(times)):
            raise PowerError(f"{by!r} holds neither dates nor numbers. Use `plot.scores(by={by!r})`.")
        table = scores.score_table(selection, dimension)
        table = _scored(table[times.notna().to_numpy()[table["cell"]]], dimension)
        x = times.take(table["cell"].to_numpy()).set_axis(table.index)
        named = selection.subjects.name(table)
        return intervals.line_plot(named, dimension, x, self._baseline(dimension, options), ticks)

    def arcs(
        self,
        of: Of = None,
        *,
        segments: int | Literal["sections"] = 10,
        dimension: str | None = None,
        n: int = 3,
        **options: Unpack[Options],
    ) -> Figure:
        """Draw scores from the start of a narrative to its end, in equal `segments` or by its "sections"."""
        dimension = self._dimension(dimension)
        names = self._names(of, dimension, n)
        table = _scored(arcs.arc_table(self._filtered, names, segments, Method.of(options), dimension), dimension)
        if segments == "sections":
            x = table["section"].rename("Section")
        else:
            x = (100 * table["position"]).rename("Position in the text (%)")
        return intervals.line_plot(table, dimension, x, self._baseline(dimension, options))

    def verbs(self, of: Of = None, *, dimension: str | None = None, n: int = 10) -> Figure:
        """Draw the `n` commonest verbs that raise, and that lower, each one's score."""
        dimension = self._dimension(dimension)
        selection = Selection(self._filtered, self._names(of, dimension, 3))
        _limit(len(selection.subjects.names), MAX_COLUMNS)
        table = selection.spell_out(evidence.verb_table(selection, dimension))
        return heatmaps.verb_heatmap(
            _scored(table, "score"), dimension, min(n, MAX_ROWS), dimension in self._filtered.graded
        )

    def pairs(self, of: Of = None, *, dimension: str | None = None, n: int = 8) -> Figure:
        """Draw who has power over whom."""
        dimension = self._dimension(dimension)
        selection = Selection(self._filtered, self._names(of, dimension, n))
        _limit(len(selection.subjects.names), MAX_COLUMNS)
        table = pairs.pair_table(selection, dimension).query("subject != other")
        table = selection.spell_out(selection.subjects.name(table, "other", "other"))
        return heatmaps.pair_heatmap(_scored(table, dimension), dimension, selection.subjects.names["entity"].tolist())

    def _names(self, of: Of, dimension: str, n: int) -> list[str]:
        selection = Selection(self._filtered, of)
        counts = _scored(selection.events, dimension).groupby("subject").size()
        names = selection.subjects.names["entity"]
        if selection.subjects.chosen:
            return names.tolist()
        named = counts[~unnamed(self._filtered.linked)[counts.index]]
        return names[(named if len(named) else counts).nlargest(n).index].tolist()

    def _baseline(self, dimension: str, options: Options) -> float:
        return scores.baselines(Selection(self._filtered, method=Method.of(options)), dimension)[0]


def _period_names(periods: pd.Series) -> pd.Series | None:
    """Name every period from the first to the last, by its start."""
    if periods.empty:
        return None
    every = pd.period_range(periods.min(), periods.max())
    return pd.Series([value_label(period, "") for period in every], every.start_time)


def _scored(table: pd.DataFrame, column: str) -> pd.DataFrame:
    if table[column].isna().all():
        raise PowerError("There are no scored events to draw. Name others, or loosen the filters.")
    return table[table[column].notna()]


def _limit(count: int, most: int) -> None:
    if count > most:
        raise PowerError(f"This figure has room for {most} names or values, not {count:,}. Name fewer, or filter.")
