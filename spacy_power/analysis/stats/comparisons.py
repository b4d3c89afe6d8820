"""Test differences between entities, groups or the values of a column."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import ndtr

from spacy_power.analysis.columns import signs
from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.stats.adjusted import Gap, adjusted_gap
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.contrasts import Contrast, labelled
from spacy_power.analysis.stats.estimates import (
    MIN_EVENTS,
    MIN_UNITS,
    Estimate,
    binomial_z,
    difference,
    estimate,
    p_against_zero,
)
from spacy_power.analysis.stats.method import Method, Side
from spacy_power.analysis.stats.people import recurrence
from spacy_power.analysis.warnings import ONE_DOCUMENT, overlap, row_warnings
from spacy_power.errors import PowerError

if TYPE_CHECKING:
    from spacy_power.analysis.validation.checked import Checked

_NUMBERS = ["score_a", "score_b", "difference", "low", "high", "effect_size", "p", "p_holm"]
_NO_SPREAD = 1e-9


def sides_of(selection: Selection, dimension: str, pairs: list[Contrast]) -> Iterator[tuple[Side, Side]]:
    """Yield the scored events of each contrast's two sides."""
    scored = selection.tested(dimension)
    found = {key: Side(events, dimension) for key, events in scored.groupby(KEYS)}
    empty = Side(scored[:0], dimension)
    return ((found.get(pair.a, empty), found.get(pair.b, empty)) for pair in pairs)


def comparison_table(
    selection: Selection,
    dimension: str,
    pairs: list[Contrast],
    paired: bool = False,
    adjustment: Adjustment | None = None,
    checked: Checked | None = None,
) -> pd.DataFrame:
    """Test each contrast, and correct for the number of those that could be tested."""
    method = selection.method
    if not method.samples:
        raise PowerError("A comparison needs bootstrap samples. Leave `samples` out, or give 10 or more.")
    if checked and paired:
        raise PowerError("A sheet seldom has both sides of one document, so `checked` cannot be `paired`. Drop one.")
    adjustment = adjustment or Adjustment(selection.filtered)
    estimated, warnings = cache(method.estimate), row_warnings(selection)
    rows = []
    for pair, (a, b) in zip(pairs, sides_of(selection, dimension, pairs), strict=True):
        unit = method.unit_for(a, b)
        notes = [*warnings.get(pair.a, ()), *warnings.get(pair.b, ())]
        if shared := len(np.intersect1d(a.events["event"], b.events["event"], assume_unique=True)):
            notes.append(overlap(pair.name_a, pair.name_b, shared))
        lacking = _never_meet(pair, a, b, unit) if paired else ""
        if paired:
            a, b = a.beside(b, unit), b.beside(a, unit)
        lacking = lacking or too_little(pair, a, b, unit, paired)
        if lacking:
            untested = (np.nan, np.nan) if adjustment.controls or checked else _scores(a, b, method, unit, paired)
            gap = Gap(*untested, notes=(lacking,))
        elif checked:
            gap = checked.gap(pair, a, b, unit, adjustment)
        elif adjustment:
            gap = adjusted_gap(a, b, method, unit, adjustment, paired=paired)
        else:
            gap = _paired_gap(a, b, method, unit) if paired else _plain_gap(a, b, method, unit, estimated)
        is_tested = not np.isnan(gap.p)
        if is_tested and a.n_units["document"] == b.n_units["document"] == 1:
            notes.append(ONE_DOCUMENT)
        spread = _spread(a, b, method, unit, paired) if is_tested else np.nan
        size = gap.score_a - gap.score_b
        numbers = (*gap[:2], size, gap.low, gap.high, size / spread if spread > _NO_SPREAD else np.nan, gap.p, np.nan)
        note = " ".join(dict.fromkeys([*notes, *gap.notes]))
        rows.append((*numbers, len(a.scores), len(b.scores), adjustment.cluster or unit, note))
    table = pd.DataFrame(rows, columns=[*_NUMBERS, "n_a", "n_b", "unit", "note"]).astype(dict.fromkeys(_NUMBERS, float))
    return selection.filtered.showing(dimension, labelled(selection, pairs, table.assign(p_holm=holm(table["p"]))))


def _scores(a: Side, b: Side, method: Method, unit: str, paired: bool) -> tuple[float, float]:
    if paired and len(a.scores):
        return a.unit_means(unit).mean(), b.unit_means(unit).mean()
    return method.mean(a), method.mean(b)


def _plain_gap(a: Side, b: Side, method: Method, unit: str, estimated: Callable[[Side, str], Estimate]) -> Gap:
    unseen = _recurrence(a, b, method.shares(a), method.shares(b))
    return Gap(*_scores(a, b, method, unit, False), *difference(estimated(a, unit), estimated(b, unit), unseen=unseen))


def _paired_gap(a: Side, b: Side, method: Method, unit: str) -> Gap:
    gaps = a.unit_means(unit) - b.unit_means(unit)
    bound = max(2.0, np.abs(gaps).max())
    units = a.units[unit][np.unique(a.parts[unit], return_index=True)[1]]
    found = estimate(gaps, units, samples=method.samples, seed=method.seed, bound=bound, n_distinct=a.n_units[unit])
    found = found.widened(_recurrence(a, b, a.equal_units(unit) / len(gaps), b.equal_units(unit) / len(gaps)))
    return Gap(*_scores(a, b, method, unit, True), *found.interval(), p_against_zero(found))


def _recurrence(a: Side, b: Side, shares_a: np.ndarray, shares_b: np.ndarray) -> float:
    if not (a.events["sampled"].any() or b.events["sampled"].any()):
        return 0.0
    return recurrence(pd.concat([a.events, b.events]), np.r_[shares_a, -shares_b])


def _spread(a: Side, b: Side, method: Method, unit: str, paired: bool) -> float:
    """Return the standard deviation that an effect size is measured in."""
    if paired:
        return float((a.unit_means(unit) - b.unit_means(unit)).std(ddof=1))
    variances = [np.average((side.scores - method.mean(side)) ** 2, weights=method.weights(side)) for side in (a, b)]
    return float(np.sqrt(np.mean(variances)))


def holm(p: pd.Series) -> pd.Series:
    """Apply Holm's correction to the p-values that there are."""
    tested = p.dropna().sort_values()
    return (tested * np.arange(len(tested), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def _never_meet(pair: Contrast, a: Side, b: Side, unit: str) -> str:
    if not len(a.scores) or not len(b.scores) or len(a.beside(b, unit).scores):
        return ""
    return (
        f"No {unit} has both {pair.name_a} ({len(a.scores):,} scored events) and {pair.name_b} ({len(b.scores):,}), "
        "so nothing can be paired. Leave out `paired`, or for matched documents give their pairs' column in `controls`."
    )


def too_little(pair: Contrast, a: Side, b: Side, unit: str, paired: bool = False) -> str:
    """Say why two sides are too small to test, if they are."""
    named = [(pair.name_a, a), (pair.name_b, b)]
    found = [f"{name} has {has}" for name, side in named if (has := side.shortfall(unit))]
    if not found:
        return ""
    needs = f"{MIN_EVENTS} scored events in {MIN_UNITS} {'shared ' if paired else ''}{unit}s"
    where = " where both occur" if paired else ""
    note = f"Too little data{where}: {' and '.join(found)}. A test needs {needs} on each side."
    if unit == "document" and not paired and not a.shortfall("passage") and not b.shortfall("passage"):
        note += " For a claim about these texts alone, set unit to 'passage'."
    return note


def z_table(selection: Selection, dimension: str, pairs: list[Contrast]) -> pd.DataFrame:
    """Run the z-test of Khanehzar et al. (2023) on each contrast's positive and negative events."""
    rows = []
    for both in sides_of(selection, selection.filtered.dimension(dimension), pairs):
        signed = (signs(side.events[dimension], dimension in selection.filtered.graded) for side in both)
        (a_up, a_down), (b_up, b_down) = ((int((each > 0).sum()), int((each < 0).sum())) for each in signed)
        enough = min(a_up + a_down, b_up + b_down) >= MIN_EVENTS
        z = binomial_z(a_up, a_down, b_up, b_down) if enough else np.nan
        rows.append((a_up, a_up + a_down, b_up, b_up + b_down, z, 2 * ndtr(-abs(z))))
    table = pd.DataFrame(rows, columns=["positive_a", "n_a", "positive_b", "n_b", "z", "p"]).astype({"p": float})
    table["p_holm"] = holm(table["p"])
    table["mark"] = np.select([table["p"] <= 0.05, table["p"] > 0.05], ["*", "-"], "too little data")
    return selection.filtered.showing(dimension, labelled(selection, pairs, table))
