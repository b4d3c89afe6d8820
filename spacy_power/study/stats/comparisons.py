"""Test differences between entities, groups or the values of a column."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from spacy_power.errors import PowerError
from spacy_power.study.selection import KEYS, Selection
from spacy_power.study.stats.estimates import (
    MIN_EVENTS,
    MIN_UNITS,
    Estimate,
    binomial_z,
    difference,
    estimate,
    p_against_zero,
)
from spacy_power.study.stats.method import UNIT_COLUMNS, Method, shortfall

MAX_COMPARISONS = 5000
_COLUMNS = ["score_a", "score_b", "difference", "low", "high", "effect_size", "p", "p_holm", "n_a", "n_b"]

Key = tuple[int, int]


class Contrast(NamedTuple):
    """Two sides, each a subject in a cell, and their names."""

    a: Key
    b: Key
    name_a: str
    name_b: str


def contrasts(selection: Selection, within: bool | None = None) -> list[Contrast]:
    """List every pair of subjects in each cell or, with one subject or `within`, every pair of a subject's cells."""
    names, labels = selection.subjects.names["entity"].tolist(), selection.breakdown.labels
    within = len(names) == 1 if within is None else within
    if within and selection.breakdown.levels.columns.empty:
        raise PowerError(f"Name something to compare {names[0]!r} with, or a column to compare it `by`.")
    cells = np.unique(selection.events["cell"]).tolist() if len(labels) > 1 else [0] * len(labels)
    outer, inner = (len(names), len(cells)) if within else (len(cells), len(names))
    if (count := outer * inner * (inner - 1) // 2) > MAX_COMPARISONS:
        raise PowerError(
            f"That makes {count:,} comparisons, and the limit is {MAX_COMPARISONS:,}. "
            "Name fewer entities, filter the study, or use a coarser `by`, such as 'date:year'."
        )
    if within:
        pairs = list(combinations(cells, 2))
        return [Contrast((s, a), (s, b), labels[a], labels[b]) for s in range(len(names)) for a, b in pairs]
    pairs = list(combinations(range(len(names)), 2))
    return [Contrast((a, cell), (b, cell), names[a], names[b]) for cell in cells for a, b in pairs]


def sides(selection: Selection, dimension: str, pairs: list[Contrast]) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the scored events of both sides of each contrast."""
    scored = selection.scored(dimension)[[*KEYS, "doc", "passage", "predicate", dimension]]
    found = dict(iter(scored.groupby(KEYS)))
    return ((found.get(pair.a, scored[:0]), found.get(pair.b, scored[:0])) for pair in pairs)


def comparison_table(selection: Selection, dimension: str, pairs: list[Contrast], paired: bool = False) -> pd.DataFrame:
    """Test each contrast, and correct for the number of those that could be tested."""
    method = selection.method
    if not method.samples:
        raise PowerError("A comparison needs bootstrap samples. Leave `samples` out, or give 10 or more.")
    estimates: dict[tuple[Key, str], Estimate] = {}
    rows = []
    for pair, (a, b) in zip(pairs, sides(selection, dimension, pairs), strict=True):
        unit = method.unit_for(a, b)
        if paired:
            a, b = (side[side[UNIT_COLUMNS[unit]].isin(other[UNIT_COLUMNS[unit]])] for side, other in [(a, b), (b, a)])
            gaps = paired_scores(a, b, dimension, unit)
            scores = gaps["score_a"].mean(), gaps["score_b"].mean()
        else:
            scores = method.mean(a, dimension), method.mean(b, dimension)
        row = {"score_a": scores[0], "score_b": scores[1], "difference": scores[0] - scores[1], "unit": unit}
        row |= {"n_a": len(a), "n_b": len(b), "note": _too_little(pair, a, b, unit, paired)}
        if not row["note"] and paired:
            row |= _paired_test(gaps["difference"], method)
        elif not row["note"]:
            for key, side in [(pair.a, a), (pair.b, b)]:
                if (key, unit) not in estimates:
                    estimates[key, unit] = method.estimate(side, dimension, unit)
            low, high, p = difference(estimates[pair.a, unit], estimates[pair.b, unit])
            spread = np.sqrt((_variance(a, dimension, method) + _variance(b, dimension, method)) / 2)
            row |= {"low": low, "high": high, "p": p, "effect_size": row["difference"] / spread if spread else np.nan}
        rows.append(row)
    table = pd.DataFrame(rows, columns=[*_COLUMNS, "unit", "note"]).astype(dict.fromkeys(_COLUMNS[:-2], float))
    table["p_holm"] = holm(table["p"])
    return label(selection, pairs, table)


def label(selection: Selection, pairs: list[Contrast], table: pd.DataFrame) -> pd.DataFrame:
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


def paired_scores(a: pd.DataFrame, b: pd.DataFrame, dimension: str, unit: str) -> pd.DataFrame:
    """Return both sides' scores in each document or passage where both have one."""
    means = {
        name: side.groupby(UNIT_COLUMNS[unit])[dimension].mean() for name, side in [("score_a", a), ("score_b", b)]
    }
    table = pd.concat(means, axis=1, join="inner")
    return table.assign(difference=table["score_a"] - table["score_b"])


def _paired_test(gaps: pd.Series, method: Method) -> dict[str, Any]:
    bound = max(2.0, gaps.abs().max())
    found = estimate(gaps.to_numpy(), gaps.index.to_numpy(), samples=method.samples, seed=method.seed, bound=bound)
    low, high = found.interval()
    effect_size = gaps.mean() / gaps.std() if found.sd else np.nan
    return {"low": low, "high": high, "p": p_against_zero(found), "effect_size": effect_size}


def _variance(events: pd.DataFrame, dimension: str, method: Method) -> float:
    deviations = events[dimension] - method.mean(events, dimension)
    return float(np.average(deviations**2, weights=method.weights(events)))


def _too_little(pair: Contrast, a: pd.DataFrame, b: pd.DataFrame, unit: str, paired: bool) -> str:
    found = [
        f"{name} has {has}" for name, side in [(pair.name_a, a), (pair.name_b, b)] if (has := shortfall(side, unit))
    ]
    if not found:
        return ""
    needs = f"{MIN_EVENTS} scored events in {MIN_UNITS} {'shared ' if paired else ''}{unit}s"
    note = f"Too little data: {' and '.join(found)}. A test needs {needs} on each side."
    if unit == "document" and not paired and not shortfall(a, "passage") and not shortfall(b, "passage"):
        note += " For a claim about these texts alone, set unit to 'passage'."
    return note


def z_table(selection: Selection, dimension: str, pairs: list[Contrast]) -> pd.DataFrame:
    """Run the z-test of Khanehzar et al. (2023) on each contrast's positive and negative events."""
    rows = []
    for both in sides(selection, dimension, pairs):
        (a_up, a_down), (b_up, b_down) = ((int((s[dimension] > 0).sum()), int((s[dimension] < 0).sum())) for s in both)
        enough = min(a_up + a_down, b_up + b_down) >= MIN_EVENTS
        z = binomial_z(a_up, a_down, b_up, b_down) if enough else np.nan
        rows.append((a_up, a_up + a_down, b_up, b_up + b_down, z, 2 * ndtr(-abs(z))))
    table = pd.DataFrame(rows, columns=["positive_a", "n_a", "positive_b", "n_b", "z", "p"]).astype({"p": float})
    table["p_holm"] = holm(table["p"])
    table["mark"] = np.select([table["p"] <= 0.05, table["p"] > 0.05], ["*", "-"], "too little data")
    return label(selection, pairs, table)
