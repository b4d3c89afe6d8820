"""Split events by columns or by periods of time: the `by` of every table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

from spacy_power.analysis.columns import column_names
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError, require

By = str | Sequence[str] | None

_PERIODS = {"decade": "Y", "year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D"}
MISSING = "(missing)"
MAX_VALUES = 100_000
_POSITIONS = 10


@dataclass(frozen=True)
class Breakdown:
    """Numbered cells, one for each combination of values.

    Attributes:
        levels: Each cell's values, in order, with a column for each name in `by`.
        of_event: Each event's cell.
        of_document: Each kept document's cell, or None if a document's events can lie in several.
    """

    levels: pd.DataFrame
    of_event: np.ndarray
    of_document: np.ndarray | None

    @property
    def labels(self) -> list[str]:
        """Each cell's values as one string."""
        return [", ".join(label(value) for value in row[1:]) for row in self.levels.itertuples()]

    def spell_out(self, table: pd.DataFrame, position: int = 1) -> pd.DataFrame:
        """Replace a table's `cell` column by the values that it stands for."""
        values = self.levels.take(table["cell"].to_numpy(dtype=int)).set_axis(table.index)
        table = table.drop(columns="cell")
        values.columns = [f"by_{name}" if name in table else name for name in values]
        return pd.concat([table.iloc[:, :position], values, table.iloc[:, position:]], axis=1)


def label(value: object) -> str:
    """Write a cell's value for people."""
    return MISSING if pd.isna(value) else str(value).removesuffix(" 00:00:00")


def columns_of(filtered: FilteredStudy, by: By) -> list[tuple[str, str]]:
    """Return the column and the period, if any, of each name in `by`, or raise if one is unknown."""
    stored = filtered.linked.stored
    known = column_names(stored.metadata, filtered.dimensions)
    parts = []
    for name in dict.fromkeys([by] if isinstance(by, str) else by or []):
        column, _, period = (name, "", "") if name in known else str(name).partition(":")
        # Whoever has a column "source" or "speaker" means that one, although the results have their own.
        column = stored.manifest["renamed"].get(column, column)
        if column in IN_CONTEXT:
            filtered.dimension(column)
        parts.append((require(column, known, "column"), period and require(period, _PERIODS, "period")))
    return parts


def split(filtered: FilteredStudy, by: By) -> Breakdown:
    """Put each of a study's events in its cell."""
    documents, docs = filtered.linked.documents, filtered.events["doc"].to_numpy()
    parts = columns_of(filtered, by)
    if not parts:
        return Breakdown(pd.DataFrame(index=[0]), np.zeros(len(docs), int), np.zeros(len(documents), int))
    whole_documents = all(column in documents for column, _ in parts)
    values = pd.DataFrame()
    for column, period in parts:
        found = documents[column][filtered.kept] if whole_documents else filtered.column(column)
        if column == "position" and not period:
            found = np.minimum(found * _POSITIONS // 1, _POSITIONS - 1) / _POSITIONS
        values[period if period and period not in values else column] = in_periods(found, period) if period else found
    cells = values.groupby(list(values), dropna=False).ngroup().to_numpy()
    if not whole_documents and len(cells) and cells.max() >= MAX_VALUES:
        raise PowerError(
            f"Splitting by {by!r} gives {cells.max() + 1:,} values, and the limit is {MAX_VALUES:,}. "
            "Choose a coarser column, or filter the study."
        )
    levels = values.take(np.unique(cells, return_index=True)[1]).reset_index(drop=True)
    if not whole_documents:
        return Breakdown(levels, cells, None)
    of_document = np.full(len(documents), -1)
    of_document[filtered.kept] = cells
    return Breakdown(levels, of_document[docs], of_document)


def in_periods(values: pd.Series, period: str) -> pd.Series:
    """Replace dates or years by the periods that they fall in."""
    if types.is_datetime64_any_dtype(values):
        if period not in ("year", "decade"):
            return values.dt.to_period(_PERIODS[period])
        values = values.dt.year.astype("Int64")
    if not types.is_integer_dtype(values) or period not in ("year", "decade"):
        examples = ", ".join(map(repr, values.dropna().unique()[:3].tolist()))
        raise PowerError(
            f"Cannot split {values.name!r} by {period}: its values ({examples}) were not read as dates. "
            "Write all of them as year-month-day, such as 2019-06-01."
        )
    return values // 10 * 10 if period == "decade" else values
