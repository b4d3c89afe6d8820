"""Split a gap into the part that is due to roles and the part within roles (Kitagawa 1955)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from spacy_power.analysis.columns import VOCABULARY
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjusted import stacked
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.comparisons import comparison_table, sides_of
from spacy_power.analysis.stats.contrasts import Contrast
from spacy_power.analysis.stats.people import person_sds, recurrence
from spacy_power.analysis.stats.regression import t_test

PARTS = ("total", "roles", "within roles")
_NO_GAP = 1e-9


def decomposition_table(selection: Selection, pair: Contrast, dimension: str, adjustment: Adjustment) -> pd.DataFrame:
    """Return a comparison's row, and then its two parts, with intervals from leaving out each cluster in turn."""
    total = comparison_table(selection, selection.filtered.dimension(dimension), [pair], adjustment=adjustment).iloc[0]
    [(a, b)] = sides_of(selection, dimension, [pair])
    method = selection.method
    events = stacked(a, b, (method.weights(a), method.weights(b)))
    clusters = pd.factorize(adjustment.clusters(events, method.unit_for(a, b)))[0]
    roles = pd.Index(VOCABULARY["role"]).get_indexer(events["role"])
    place = clusters, 1 - events["x"].to_numpy(int), roles
    masses, sums = np.zeros((2, clusters.max(initial=0) + 1, 2, len(VOCABULARY["role"])))
    np.add.at(masses, place, events["weight"].to_numpy())
    np.add.at(sums, place, (events["weight"] * events["y"]).to_numpy())

    rows = [total[["difference", "low", "high", "p"]].tolist()]
    values, left_out = parts(masses.sum(0), sums.sum(0)), parts(masses.sum(0) - masses, sums.sum(0) - sums)
    unseen = _recurrence(selection, events.assign(cluster=adjustment.clusters(events, "document")), dimension)
    for value, others, more in zip(values, left_out, unseen, strict=True):
        tested = not np.isnan(total["p"])
        test = t_test(float(value), (len(masses) - 1) * others.var() + more, _df(masses)) if tested else [np.nan] * 3
        rows.append([float(value), *test])
    table = pd.DataFrame(rows, columns=["difference", "low", "high", "p"])
    table.insert(
        4, "share", table["difference"] / total["difference"] if abs(total["difference"]) > _NO_GAP else np.nan
    )
    names = total.filter(["entity", "a", "b"]).to_dict()
    table = pd.concat([pd.DataFrame({**names, "part": PARTS}), table], axis=1)
    table = table.assign(**total[["n_a", "n_b", "unit"]], note=[total["note"], "", ""])
    return selection.filtered.showing(dimension, table)


def _recurrence(selection: Selection, events: pd.DataFrame, dimension: str) -> Iterator[float]:
    """Yield the variance that recurring people add to each part: by their roles' mean scores, and by the rest."""
    means = events.groupby("role")[dimension].mean()

    def split(rows: pd.DataFrame) -> pd.DataFrame:
        of_role = rows["role"].map(means).astype(float)
        return rows.assign(of_role=of_role, within=rows[dimension] - of_role)[of_role.notna()]

    own, everyone = split(events), split(selection.with_scores(selection.everyone, dimension))
    shares = (2 * own["x"] - 1) * own["weight"] / own.groupby("x")["weight"].transform("sum")
    for part in ("of_role", "within"):
        yield recurrence(own.assign(person_sd=person_sds(own, everyone, part)), shares.to_numpy(), "cluster")


def parts(masses: np.ndarray, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the part due to roles and the part within them, from totals whose last axes are the side and the role.

    The first is the gap that would remain if both sides had their average score in each role, and the second the gap
    if both had their average mix of roles. A role that only one side has goes wholly to the first.
    """
    masses = masses.round(9)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = masses / masses.sum(axis=-1, keepdims=True)
        means = np.where(masses > 0, sums / masses, np.nan)
    means = np.nan_to_num(np.where(masses > 0, means, np.flip(means, axis=-2)))
    (share_a, share_b), (mean_a, mean_b) = np.moveaxis(shares, -2, 0), np.moveaxis(means, -2, 0)
    return ((share_a - share_b) * (mean_a + mean_b) / 2).sum(-1), ((mean_a - mean_b) * (share_a + share_b) / 2).sum(-1)


def _df(masses: np.ndarray) -> float:
    """Take the smaller side's, between its count of clusters and Kish's effective number."""
    sizes = masses.sum(axis=-1)
    return float((((sizes > 0).sum(0) + sizes.sum(0) ** 2 / (sizes**2).sum(0)) / 2).min() - 1)
