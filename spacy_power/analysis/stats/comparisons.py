"""Test differences between entities, groups or the values of a column."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from spacy_power.analysis.selection import KEYS, Selection
from spacy_power.analysis.stats.estimates import (
    MIN_EVENTS,
    MIN_UNITS,
    binomial_z,
    difference,
    estimate,
    p_against_zero,
)
from spacy_power.analysis.stats.method import Method, Side
from spacy_power.errors import PowerError

MAX_COMPARISONS = 5000
_NUMBERS = ["score_a", "score_b", "difference", "low", "high", "effect_size", "p", "p_holm"]

Key = tuple[int, int]


class Contrast(NamedTuple):
    """Two sides, each a subject in a cell, and their names."""

    a: Key
    b: Key
    name_a: str
    name_b: str


def contrasts(selection: Selection, across_cells: bool | None = None) -> list[Contrast]:
    """List every pair of subjects in each cell or, with one subject or `across_cells`, each one's pairs of cells."""
    names, labels = selection.subjects.names["entity"].tolist(), selection.breakdown.labels
    across_cells = len(names) == 1 if across_cells is None else across_cells
    if across_cells and selection.breakdown.levels.columns.empty:
        raise PowerError(f"Name something to compare {names[0]!r} with, or a column to compare it `by`.")
    cells = np.unique(selection.events["cell"]).tolist() if len(labels) > 1 else [0] * len(labels)
    outer, inner = (len(names), len(cells)) if across_cells else (len(cells), len(names))
    if (count := outer * inner * (inner - 1) // 2) > MAX_COMPARISONS:
        raise PowerError(
            f"That makes {count:,} comparisons, and the limit is {MAX_COMPARISONS:,}. "
            "Name fewer entities, filter the study, or use a coarser `by`, such as 'date:year'."
        )
    if across_cells:
        pairs = list(combinations(cells, 2))
        return [Contrast((s, a), (s, b), labels[a], labels[b]) for s in range(len(names)) for a, b in pairs]
    pairs = list(combinations(range(len(names)), 2))
    return [Contrast((a, cell), (b, cell), names[a], names[b]) for cell in cells for a, b in pairs]


def _sides(selection: Selection, dimension: str, pairs: list[Contrast]) -> Iterator[tuple[Side, Side]]:
    scored = selection.scored(dimension)[[*KEYS, "doc", "passage", dimension]]
    found = {key: Side.of(events, dimension) for key, events in scored.groupby(KEYS)}
    empty = Side.of(scored[:0], dimension)
    return ((found.get(pair.a, empty), found.get(pair.b, empty)) for pair in pairs)


def comparison_table(selection: Selection, dimension: str, pairs: list[Contrast], paired: bool = False) -> pd.DataFrame:
    """Test each contrast, and correct for the number of those that could be tested."""
    method = selection.method
    if not method.samples:
        raise PowerError("A comparison needs bootstrap samples. Leave `samples` out, or give 10 or more.")
    estimated = cache(method.estimate)
    rows = []
    for pair, (a, b) in zip(pairs, _sides(selection, dimension, pairs), strict=True):
        unit = method.unit_for(a, b)
        if paired:
            a, b = a.beside(b, unit), b.beside(a, unit)
        scores = [side.unit_means(unit).mean() if paired and len(side.scores) else method.mean(side) for side in (a, b)]
        gap, note = scores[0] - scores[1], _too_little(pair, a, b, unit, paired)
        if note:
            low = high = p = spread = np.nan
        elif paired:
            gaps = a.unit_means(unit) - b.unit_means(unit)
            bound = max(2.0, np.abs(gaps).max())
            found = estimate(gaps, np.arange(len(gaps)), samples=method.samples, seed=method.seed, bound=bound)
            (low, high), p, spread = found.interval(), p_against_zero(found), gaps.std(ddof=1)
        else:
            low, high, p = difference(estimated(a, unit), estimated(b, unit))
            spread = np.sqrt((_variance(a, method) + _variance(b, method)) / 2)
        effect_size = gap / spread if spread > 1e-9 else np.nan
        rows.append((*scores, gap, low, high, effect_size, p, np.nan, len(a.scores), len(b.scores), unit, note))
    table = pd.DataFrame(rows, columns=[*_NUMBERS, "n_a", "n_b", "unit", "note"]).astype(dict.fromkeys(_NUMBERS, float))
    return _label(selection, pairs, table.assign(p_holm=holm(table["p"])))


def _label(selection: Selection, pairs: list[Contrast], table: pd.DataFrame) -> pd.DataFrame:
    """Put before each contrast's row its two sides, and the entity or the values that they share."""
    names = pd.DataFrame({"a": [pair.name_a for pair in pairs], "b": [pair.name_b for pair in pairs]}, dtype=str)
    table = pd.concat([names, table], axis=1)
    if any(pair.a[0] == pair.b[0] for pair in pairs):
        table.insert(0, "subject", [pair.a[0] for pair in pairs])
        return selection.subjects.name(table)
    return selection.breakdown.spell_out(table.assign(cell=[pair.a[1] for pair in pairs]), position=2)


def holm(p: pd.Series) -> pd.Series:
    """Apply Holm's correction to the p-values that there are."""
    tested = p.dropna().sort_values()
    return (tested * np.arange(len(tested), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def _variance(side: Side, method: Method) -> float:
    return float(np.average((side.scores - method.mean(side)) ** 2, weights=method.weights(side)))


def _too_little(pair: Contrast, a: Side, b: Side, unit: str, paired: bool) -> str:
    named = [(pair.name_a, a), (pair.name_b, b)]
    found = [f"{name} has {has}" for name, side in named if (has := side.shortfall(unit))]
    if not found:
        return ""
    needs = f"{MIN_EVENTS} scored events in {MIN_UNITS} {'shared ' if paired else ''}{unit}s"
    note = f"Too little data: {' and '.join(found)}. A test needs {needs} on each side."
    if unit == "document" and not paired and not a.shortfall("passage") and not b.shortfall("passage"):
        note += " For a claim about these texts alone, set unit to 'passage'."
    return note


def z_table(selection: Selection, dimension: str, pairs: list[Contrast]) -> pd.DataFrame:
    """Run the z-test of Khanehzar et al. (2023) on each contrast's positive and negative events."""
    rows = []
    for both in _sides(selection, dimension, pairs):
        (a_up, a_down), (b_up, b_down) = ((int((s.scores > 0).sum()), int((s.scores < 0).sum())) for s in both)
        enough = min(a_up + a_down, b_up + b_down) >= MIN_EVENTS
        z = binomial_z(a_up, a_down, b_up, b_down) if enough else np.nan
        rows.append((a_up, a_up + a_down, b_up, b_up + b_down, z, 2 * ndtr(-abs(z))))
    table = pd.DataFrame(rows, columns=["positive_a", "n_a", "positive_b", "n_b", "z", "p"]).astype({"p": float})
    table["p_holm"] = holm(table["p"])
    table["mark"] = np.select([table["p"] <= 0.05, table["p"] > 0.05], ["*", "-"], "too little data")
    return _label(selection, pairs, table)
