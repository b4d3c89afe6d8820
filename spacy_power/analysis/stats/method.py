"""How scores are averaged and resampled, and when there is too little data to try."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd

from spacy_power.analysis.stats.estimates import MIN_EVENTS, MIN_UNITS, Estimate, estimate
from spacy_power.errors import PowerError, require
from spacy_power.phrasing import counted

_MAX_SAMPLES = 1_000_000

Average = Literal["pooled", "documents"]


class Options(TypedDict, total=False):
    """The keywords that every table of scores and every test takes; see `Method`."""

    average: Average
    unit: Literal["auto", "document", "passage"]
    samples: int
    seed: int
    min_mentions_per_document: int


@dataclass(frozen=True)
class Method:
    """The settings of a score and its interval.

    Attributes:
        average: "pooled" is the mean of all scored events, and "documents" the mean of the documents' means.
        unit: What is resampled. "auto" takes documents, or passages for a score that rests on a single document.
        samples: The number of bootstrap samples. With 0, scores have no intervals.
        seed: Fixes the samples.
        min_mentions_per_document: Documents that mention an entity or group less often do not count for it.
    """

    average: str = "pooled"
    unit: str = "auto"
    samples: int = 1000
    seed: int = 0
    min_mentions_per_document: int = 0

    @classmethod
    def of(cls, options: Any) -> Method:
        """Check a user's keywords."""
        known = [field.name for field in fields(cls)]
        method = cls(**{require(name, known, "option"): value for name, value in options.items()})
        require(method.average, ("pooled", "documents"), "average")
        require(method.unit, ("auto", "document", "passage"), "unit")
        for name in ("samples", "seed", "min_mentions_per_document"):
            if not isinstance(value := getattr(method, name), int | np.integer) or value < 0:
                raise PowerError(f"{name} must be a whole number from 0 up, not {value!r}.")
        if method.samples and not 10 <= method.samples <= _MAX_SAMPLES:
            raise PowerError(f"samples={method.samples} is out of range. Use 10 to {_MAX_SAMPLES:,}; 1,000 is usual.")
        return method

    def unit_for(self, *sides: Side) -> str:
        """Choose what to resample."""
        if self.unit != "auto":
            return self.unit
        return "passage" if max(side.n_units["document"] for side in sides) == 1 else "document"

    def weights(self, side: Side) -> np.ndarray:
        """Return how much each event counts."""
        if self.average == "pooled":
            return np.ones(len(side.scores))
        return side.equal_units("document")

    def mean(self, side: Side) -> float:
        """Average the scores; none give NaN."""
        return float(np.average(side.scores, weights=self.weights(side))) if len(side.scores) else np.nan

    def shares(self, side: Side) -> np.ndarray:
        """Return each event's share of the score."""
        weights = self.weights(side)
        return weights / weights.sum()

    def estimate(self, side: Side, unit: str) -> Estimate:
        """Resample the scores."""
        bound = max(1.0, float(np.abs(side.scores).max()))
        settings: Any = {"samples": self.samples, "seed": self.seed, "bound": bound, "n_distinct": side.n_distinct}
        return estimate(side.scores, side.units[unit], self.weights(side), **settings)


class Side:
    """The scored events behind one score.

    Attributes:
        events: Their rows.
        scores: Each event's score.
        parts: Each event's "document" and "passage".
        units: The same, but a document and its copies are one.
        n_units: How many different ones there are.
    """

    def __init__(self, events: pd.DataFrame, dimension: str) -> None:
        """Take events that all have a score."""
        self.events, self._dimension = events, dimension
        self.scores = events[dimension].to_numpy()
        self.parts = {"document": events["doc"].to_numpy(), "passage": events["passage"].to_numpy()}
        self.units = {**self.parts, "document": events["original"].to_numpy()}
        self.n_units = {unit: len(np.unique(ids)) for unit, ids in self.units.items()}

    @cached_property
    def n_distinct(self) -> int:
        """How many events there are if, of a document and its copies, only the one with the most counts."""
        if np.array_equal(self.parts["document"], self.units["document"]):
            return len(self.scores)
        return int(self.events.groupby(["original", "doc"]).size().groupby("original").max().sum())

    def beside(self, other: Side, unit: str) -> Side:
        """Keep the events of the documents or passages where the other side has events too."""
        return Side(self.events[np.isin(self.parts[unit], other.parts[unit])], self._dimension)

    def equal_units(self, unit: str) -> np.ndarray:
        """Return the weights under which each document or passage counts once."""
        _, index, counts = np.unique(self.parts[unit], return_inverse=True, return_counts=True)
        return 1 / counts[index]

    def unit_means(self, unit: str) -> np.ndarray:
        """Return the mean of each document or passage, in their order."""
        index = np.unique(self.parts[unit], return_inverse=True)[1]
        return np.bincount(index, self.scores) / np.bincount(index)

    def shortfall(self, unit: str) -> str | None:
        """Say what the events amount to, if that is too little for an interval or a test."""
        if self.n_distinct >= MIN_EVENTS and self.n_units[unit] >= MIN_UNITS:
            return None
        aside = " (copies aside)" if self.n_distinct < len(self.scores) else ""
        return f"{counted(self.n_distinct, 'scored event')} in {counted(self.n_units[unit], unit)}{aside}"
