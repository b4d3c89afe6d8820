"""The ways in which the page splits a score: by the user's column, by date, by chapter and through the text."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pandas as pd
from pandas.api import types

from spacy_power.analysis.breakdown import Breakdown, By, in_periods, split
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import KEYS
from spacy_power.analysis.stats.estimates import MIN_EVENTS
from spacy_power.analysis.tables.scores import score_table
from spacy_power.output.labels import column_named, value_label
from spacy_power.output.report.subjects import first_entity, score_columns
from spacy_power.output.result_tables import ResultTables, ScoredSelection
from spacy_power.phrasing import clip

MOST_PERIODS = 24
_FEWEST_PERIODS = 4
WITH_INTERVALS = 60  # Of the entities with the most events. The page averages the others' events itself.
_PERIODS = ("day", "week", "month", "quarter", "year", "decade")


@dataclass(frozen=True)
class Axis:
    """One way to split scores.

    Attributes:
        key: Its name in the page's address.
        title: What follows "by" in a heading.
        breakdown: The cells.
        labels: Each cell's name.
        x: Each cell's place along a chart, or None if the cells have no order.
    """

    key: str
    title: str
    breakdown: Breakdown
    labels: list[str]
    x: pd.Series | None


def find_axes(results: ResultTables) -> list[Axis]:
    """Return the user's breakdown first, if there is one, and then the axes that the study offers unasked."""
    filtered = results.filtered
    axes = []
    if results.broken_down:
        by = _coarser(filtered, results.by)
        axes.append(_axis("by", results.broken_down.breakdown if by == results.by else split(filtered, by)))
    if column := time_column(filtered):
        # The longer period comes first, since it has more events behind each point.
        axes += [_axis(by, split(filtered, by)) for by in reversed(readable_periods(filtered, column))]
    if filtered.has_sections:
        axes.append(_chapters(filtered))
    if not column or filtered.kept.sum() == 1:
        axes.append(_axis("position", split(filtered, "position")))
    titles = [axis.title for axis in axes]
    return [
        axis
        for number, axis in enumerate(axes)
        if titles.index(axis.title) == number and (axis.key == "by" or len(axis.labels) > 1)
    ]


def readable_periods(filtered: FilteredStudy, column: str) -> list[str]:
    """Return the ways to split a column of dates or years that give few enough points to read, the finest first."""
    values = filtered.linked.documents[column][filtered.kept].dropna()
    periods = _PERIODS if types.is_datetime64_any_dtype(values) else ("decade",)
    counts = {column: values.nunique()} | {f"{column}:{name}": in_periods(values, name).nunique() for name in periods}
    fitting = [by for by, count in counts.items() if count <= MOST_PERIODS] or [f"{column}:decade"]
    return fitting[:1] + [by for last, by in pairwise(fitting) if _FEWEST_PERIODS <= counts[by] < counts[last]][:1]


def _coarser(filtered: FilteredStudy, by: By) -> By:
    """Turn a breakdown by many single dates into one by periods."""
    column = by if isinstance(by, str) else by[0] if by and len(by) == 1 else ""
    if filtered.linked.stored.metadata.get(column) != "date":
        return by
    finest = readable_periods(filtered, column)[0]
    return by if finest == column else finest


def time_column(filtered: FilteredStudy) -> str | None:
    """Return the metadata column that dates the documents, if one does."""
    metadata = filtered.linked.stored.metadata
    year = column_named(filtered.linked, "year")
    dates = [name for name, kind in metadata.items() if kind == "date" or (name == year and kind == "integer")]
    return next(iter(dates), None)


def _axis(key: str, breakdown: Breakdown) -> Axis:
    levels = breakdown.levels
    rows = levels.itertuples(index=False)
    labels = [clip(", ".join(map(value_label, row, levels.columns)), 200) for row in rows]
    x = _places(levels.iloc[:, 0]) if levels.shape[1] == 1 else None
    return Axis(key, ", ".join(levels), breakdown, labels, x)


def _places(values: pd.Series) -> pd.Series | None:
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    if types.is_datetime64_any_dtype(values):
        return (values - values.min()).dt.total_seconds()
    return values.astype(float) if types.is_numeric_dtype(values) and not types.is_bool_dtype(values) else None


def _chapters(filtered: FilteredStudy) -> Axis:
    breakdown = split(filtered, "text_section")
    numbers = breakdown.levels.iloc[:, 0]
    titles = filtered.column("text_section_title").groupby(breakdown.of_event)
    # Several books share a chapter's number, and seldom its title.
    shared = titles.first().where(titles.nunique() == 1)
    labels = [
        clip(title, 80) if isinstance(title, str) else f"Section {number}" if number else "Before the first heading"
        for number, title in zip(numbers.fillna(0), shared, strict=True)
    ]
    return Axis("chapter", "chapter", breakdown, labels, numbers.astype(float))


def axis_scores(results: ResultTables, axis: Axis) -> tuple[ScoredSelection | None, pd.DataFrame]:
    """Score the groups, and the main entities where they have enough events for an interval, in each cell."""
    filtered, known = results.filtered, results.broken_down
    known = known if known and known.breakdown is axis.breakdown else None
    groups = results.groups and (known or ScoredSelection(filtered, "groups", axis.breakdown))
    if known and not groups:
        entities = known.scores[known.scores["n_events"] >= MIN_EVENTS]
    else:
        main = results.entities.scores.nlargest(WITH_INTERVALS, "n_events")["subject"]
        selection = ScoredSelection(filtered, "entities", axis.breakdown)
        selection.events = selection.events[selection.events["subject"].isin(main)]
        entities = score_table(selection, min_events=MIN_EVENTS)
    tables = [entities.assign(subject=entities["subject"] + first_entity(filtered))]
    tables += [groups.scores[groups.scores["n_events"] > 0]] if groups else []
    table = pd.concat([each[[*KEYS, *score_columns(filtered.dimensions)]] for each in tables], ignore_index=True)
    return groups, table.sort_values("n_events", ascending=False, kind="stable")


def describe(axis: Axis) -> dict[str, Any]:
    """Return what the page needs to draw an axis."""
    return {"key": axis.key, "title": axis.title, "labels": axis.labels, "x": axis.x}
