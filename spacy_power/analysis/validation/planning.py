"""How many rows of a blind sheet to mark."""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from spacy_power.analysis.columns import AGENT_SHARE
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjusted import fit, stacked
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.comparisons import sides_of, too_little
from spacy_power.analysis.stats.contrasts import Contrast, contrasts
from spacy_power.analysis.stats.correction import unseen_variance
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.validation import sampling
from spacy_power.analysis.validation.checked import MIN_MARKED, Checked
from spacy_power.errors import PowerError

# Before anything is marked: the weight that our scores will get, and the variance of a rating around them. They are
# about what the model-labelled examples/marks.csv gives, with room for texts that are harder to read.
_IN_CONTEXT, _BY_VERB, _ROLES = (1.0, 0.08), (0.6, 0.35), (0.9, 0.06)
_STEP = 10
_GROWTH = 1.1


def rows_to_mark(selection: Selection, width: float, dimension: str, pilot: Checked | None) -> int:
    """Return the rows at which every corrected interval between the subjects should be at most `width` wide."""
    if not isinstance(width, int | float) or not width > 0:
        raise PowerError(f"width is the distance from an interval's low to its high, such as 0.3, not {width!r}.")
    population = sampling.strata_of_all(selection, dimension)
    strata = sampling.sizes(population)
    pairs = contrasts(selection)
    # Half as many again as a correction needs, since some rows will turn out to be someone else's.
    needed = int(1.5 * MIN_MARKED * strata["share"].sum() / _STEP + 1) * _STEP
    for pair, sides in zip(pairs, sides_of(selection, dimension, pairs), strict=True):
        width_at = _widths(selection, pair, sides, population[dimension], strata, pilot)
        if (least := width_at(len(population))) > width:
            raise PowerError(
                f"Even with every event marked, the interval between {pair.name_a} and {pair.name_b} would be about "
                f"{least:.2f} wide. Ask for a wider one, or add texts."
            )
        while width_at(needed) > width:
            needed = max(needed + _STEP, int(needed * _GROWTH / _STEP) * _STEP)
    return min(needed, len(population))


def _widths(
    selection: Selection,
    pair: Contrast,
    sides: tuple[Side, Side],
    scores: pd.Series,
    strata: pd.DataFrame,
    pilot: Checked | None,
) -> Callable[[int], float]:
    """Return a function from the rows of a sheet to the width of one interval."""
    a, b = sides
    unit, adjustment = selection.method.unit_for(a, b), Adjustment(selection.filtered)
    if lacking := too_little(pair, a, b, unit):
        raise PowerError(lacking)

    def marked(n: int) -> tuple[np.ndarray, list[float]]:
        """Return the weight of a row in each stratum, and how many rows each side gets."""
        weights = strata["size"] / pd.Series(sampling.allot(strata, n)).clip(lower=1)
        own = (weights.get(name, weights.get(sampling.SEVERAL, 1)) for name in (pair.name_a, pair.name_b))
        return weights.to_numpy(), [len(side.scores) / weight for side, weight in zip(sides, own, strict=True)]

    if pilot:
        slope, notes, of_corpus, of_unseen, distances = pilot.correct(pair, a, b, unit, adjustment)
        if slope is None:
            raise PowerError(" ".join(notes))
        noise = max(slope.variance - of_corpus - of_unseen, 0) / sum(1 / rows for rows in marked(pilot.n_rows)[1])
    else:
        trust, noise = (
            _IN_CONTEXT
            if scores.name in selection.filtered.graded
            else _ROLES
            if scores.name == AGENT_SHARE
            else _BY_VERB
        )
        ours = fit(adjustment.model(stacked(a, b, (np.ones(len(a.scores)), np.ones(len(b.scores)))), unit))
        of_corpus = trust**2 * (ours.variance - ours.unseen) + ours.unseen if ours else 0.0
        distances = tuple(((scores - s.scores.mean()) ** 2).mean() + trust**2 * s.scores.var() + noise for s in sides)

    def width_at(n: int) -> float:
        weights, rows = marked(n)
        variance = of_corpus + sum(noise / each for each in rows)
        variance += sum(unseen_variance(weights, len(s.scores), d) for s, d in zip(sides, distances, strict=True))
        return 2 * float(stdtrit(max(min(rows), MIN_MARKED), 0.975)) * sqrt(variance)

    return width_at
