"""The gap between two sides, given controls or clusters."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from spacy_power.analysis.stats.adjustment import Adjustment, Model
from spacy_power.analysis.stats.estimates import MIN_UNITS
from spacy_power.analysis.stats.method import Method, Side
from spacy_power.analysis.stats.people import recurrence
from spacy_power.analysis.stats.regression import Slope, regress

MIN_CLUSTERS_EACH = 3


class Gap(NamedTuple):
    """Two scores, and the interval and p of their difference if it could be tested."""

    score_a: float = np.nan
    score_b: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, slope: Slope, notes: list[str], *, tested: bool = True) -> Gap:
        """Read a slope on a variable that is 1 for the first side and 0 for the second."""
        test = slope.test() if tested else (np.nan, np.nan, np.nan)
        if test[0] == test[1]:
            notes = [*notes, "The gap is the same in every cluster, so its interval has no width and means little."]
        return cls(slope.at_zero + slope.value, slope.at_zero, *test, tuple(notes))


def stacked(a: Side, b: Side, weights: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
    """Return both sides' events, with the score as `y`, 1 or 0 for the side as `x`, and the `weight`."""
    sides = zip((a, b), (1.0, 0.0), weights, strict=True)
    return pd.concat(
        [side.events.assign(y=side.scores, x=x, weight=weight) for side, x, weight in sides], ignore_index=True
    )


def adjusted_gap(a: Side, b: Side, method: Method, unit: str, adjustment: Adjustment, *, paired: bool = False) -> Gap:
    """Regress the score on the side and the controls. The scores are those of both sides under the same controls."""
    weights = (a.equal_units(unit), b.equal_units(unit)) if paired else (method.weights(a), method.weights(b))
    model = adjustment.model(stacked(a, b, weights), unit)
    if paired:
        model.controls["pair"] = model.events["doc" if unit == "document" else unit]
    slope = fit(model)
    if slope is None:
        return Gap(notes=(*model.notes, no_variation(adjustment, "the two sides never meet")))
    fewest = int(model.events.groupby("x")["cluster"].nunique().min())
    lacking = too_few_clusters(slope, adjustment, unit, fewest)
    return Gap.of(slope, [*model.notes, *lacking], tested=not lacking)


def fit(model: Model) -> Slope | None:
    """Return a model's slope, or None if it has none."""
    slope = regress(model.events, model.controls) if len(model.events) else None
    if slope is None or "person_sd" not in model.events:
        return slope
    return replace(slope, unseen=recurrence(model.events, slope.shares, "whole_cluster"))


def no_variation(adjustment: Adjustment, what: str) -> str:
    """Say that the controls explain the variable of interest away."""
    controls = " and ".join(map(repr, adjustment.controls))
    return f"Nothing is left to test: within the values of {controls}, {what}. Drop a control, or use it as `cluster`."


def too_few_clusters(slope: Slope, adjustment: Adjustment, unit: str, fewest: int = MIN_CLUSTERS_EACH) -> list[str]:
    """Say why a slope cannot be tested, if too few clusters bear on it, or on the side that has the `fewest`."""
    clusters = f"values of {adjustment.cluster!r}" if adjustment.cluster else f"{unit}s"
    if fewest < MIN_CLUSTERS_EACH:
        return [f"Too little data: a test needs {MIN_CLUSTERS_EACH} {clusters} on each side, and one has {fewest}."]
    if len(slope.pulls) < MIN_UNITS:
        return [
            f"Too little data: a test needs {MIN_UNITS} {clusters} that bear on it, and there are {len(slope.pulls)}."
        ]
    return []
