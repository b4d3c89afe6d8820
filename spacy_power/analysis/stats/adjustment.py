"""What a test holds constant, and what its documents cluster by."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from spacy_power.analysis.breakdown import columns_of, in_periods
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.errors import PowerError
from spacy_power.phrasing import counted

Controls = str | Sequence[str] | None

DAYS_IN_YEAR = 365.2425
# Whole numbers are labels, as of matched pairs, if this share of the events has a value in which the sides meet.
_MEETING = 0.5
_READINGS = ("number", "category")
_UNITS = {"document": "original", "passage": "passage"}


class Model(NamedTuple):
    """The input of `regress`, and what the reader should know of how it was made."""

    events: pd.DataFrame
    controls: pd.DataFrame
    notes: list[str]


class Adjustment:
    """A user's `controls` and `cluster`, checked against a study. It is false if there are neither."""

    def __init__(self, filtered: FilteredStudy, controls: Controls = None, cluster: str | None = None) -> None:
        self.filtered = filtered
        self.controls = tuple(dict.fromkeys([controls] if isinstance(controls, str) else controls or ()))
        self.cluster = cluster
        if cluster is not None and not isinstance(cluster, str):
            raise PowerError(f"cluster is the name of one column, such as 'author', not {cluster!r}.")
        for name in self.controls:
            columns_of(filtered, self._reading(name)[0])
        columns_of(filtered, cluster)

    def __bool__(self) -> bool:
        return bool(self.controls or self.cluster)

    def clusters(self, events: pd.DataFrame, unit: str) -> np.ndarray:
        """Number each event's cluster, or else its `unit`. A document without a cluster is its own."""
        if not self.cluster:
            return events[_UNITS[unit]].to_numpy()
        codes = self._cluster_codes[events["event"]]
        return np.where(codes < 0, -1 - events["original"].to_numpy(), codes)

    def model(self, events: pd.DataFrame, unit: str, *, like: Model | None = None) -> Model:
        """Give events that have `y`, `x` and `weight` their controls and their `cluster`.

        `whole_cluster` is the same, but never divides a document into passages.

        Args:
            events: Rows of a selection. Those that lack a control's value are left out.
            unit: What clusters them if no column does.
            like: Another model, whose reading of each control as a number or a category is kept.
        """
        values = self._values.take(events["event"].to_numpy()).set_axis(events.index)
        if "role" in values:
            values["role"] = events["role"]  # A person who checked the event may have given another.
        complete = values.notna().all(axis=1)
        notes = []
        if not complete.all():
            lacking = " or ".join(values.columns[values.isna().any()])
            notes.append(f"Left out for having no {lacking}: {counted(int((~complete).sum()), 'event')}.")
        events, values = events[complete], values[complete]
        controls = pd.DataFrame(index=events.index)
        for name in self.controls:
            column = values[name]
            is_number = like.controls[name].dtype.kind == "f" if like else self._is_number(name, column, events["x"])
            controls[name] = as_number(column) if is_number else pd.factorize(column)[0]
            if types.is_integer_dtype(column) and ":" not in name:
                other = _READINGS[is_number]
                notes.append(
                    f"{name!r} was read as a {_READINGS[not is_number]}; for a {other}, write '{name}:{other}'."
                )
        clusters = {"cluster": self.clusters(events, unit), "whole_cluster": self.clusters(events, "document")}
        return Model(events.assign(**clusters), controls, notes)

    def _is_number(self, name: str, column: pd.Series, x: pd.Series) -> bool:
        named, reading = self._reading(name)
        could_be = types.is_datetime64_any_dtype(column) or (
            types.is_numeric_dtype(column) and not types.is_bool_dtype(column)
        )
        if reading == "number" and not could_be:
            raise PowerError(f"The control {named!r} holds no numbers or dates. Leave out ':number'.")
        if reading:
            return reading == "number"
        if not could_be or columns_of(self.filtered, named)[0][1]:
            return False
        meeting = float(x.groupby(column).transform("nunique").gt(1).mean())
        return not types.is_integer_dtype(column) or meeting < _MEETING

    @staticmethod
    def _reading(name: str) -> tuple[str, str]:
        column, _, reading = str(name).rpartition(":")
        return (column, reading) if column and reading in _READINGS else (name, "")

    @cached_property
    def _values(self) -> pd.DataFrame:
        values = {name: values_of(self.filtered, self._reading(name)[0]) for name in self.controls}
        return pd.DataFrame(values, index=self.filtered.events.index)

    @cached_property
    def _cluster_codes(self) -> np.ndarray:
        filtered = self.filtered
        codes = pd.Series(pd.factorize(values_of(filtered, str(self.cluster)))[0])
        if columns_of(filtered, self.cluster)[0][0] in filtered.linked.documents:  # A copy goes with its original.
            codes = codes.groupby(filtered.events["original"].to_numpy()).transform("first")
        return codes.to_numpy()


def values_of(filtered: FilteredStudy, name: str) -> pd.Series:
    """Return each event's value of a column, or of a period such as "date:decade"."""
    [(column, period)] = columns_of(filtered, name)
    return in_periods(filtered.column(column), period) if period else filtered.column(column)


def as_number(values: pd.Series) -> pd.Series:
    """Return numbers as floats, and dates in years."""
    if types.is_datetime64_any_dtype(values):
        return (values - values.min()) / pd.Timedelta(days=1) / DAYS_IN_YEAR
    return values.astype(float)
