"""How scores are averaged and resampled, and when there is too little data to try."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd

from spacy_power.errors import PowerError
from spacy_power.study.columns import require
from spacy_power.study.stats.estimates import MIN_EVENTS, MIN_UNITS, Estimate, estimate

_MAX_SAMPLES = 1_000_000


class Options(TypedDict, total=False):
    """The keywords that every table of scores and every test takes; see `Method`."""

    average: Literal["pooled", "documents"]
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

    def unit_for(self, *sides: pd.DataFrame) -> str:
        """Choose what to resample for some sets of events."""
        if self.unit != "auto":
            return self.unit
        return "passage" if max(side["doc"].nunique() for side in sides) == 1 else "document"

    def weights(self, events: pd.DataFrame) -> np.ndarray:
        """Return how much each scored event counts."""
        if self.average == "pooled":
            return np.ones(len(events))
        _, index, counts = np.unique(events["doc"], return_inverse=True, return_counts=True)
        return 1 / counts[index]

    def mean(self, events: pd.DataFrame, dimension: str) -> float:
        """Average scored events; no events give NaN."""
        return float(np.average(events[dimension], weights=self.weights(events))) if len(events) else np.nan

    def estimate(self, events: pd.DataFrame, dimension: str, unit: str) -> Estimate:
        """Resample scored events."""
        scores = events[dimension].to_numpy()
        bound = max(1.0, float(np.abs(scores).max()))
        units = events[UNIT_COLUMNS[unit]].to_numpy()
        return estimate(scores, units, self.weights(events), samples=self.samples, seed=self.seed, bound=bound)


UNIT_COLUMNS = {"document": "doc", "passage": "passage"}


def shortfall(events: pd.DataFrame, unit: str) -> str | None:
    """Say what scored events amount to, if that is too little for an interval or a test."""
    units = events[UNIT_COLUMNS[unit]].nunique()
    if len(events) >= MIN_EVENTS and units >= MIN_UNITS:
        return None
    return f"{counted(len(events), 'scored event')} in {counted(units, unit)}"


def counted(number: int, noun: str) -> str:
    """Write "1 event" or "1,200 events"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
