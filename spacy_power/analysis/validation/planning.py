"""How many rows of a blind sheet to mark."""

from __future__ import annotations

from math import ceil

import numpy as np

from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.adjusted import fit, stacked
from spacy_power.analysis.stats.adjustment import Adjustment
from spacy_power.analysis.stats.comparisons import sides_of, too_little
from spacy_power.analysis.stats.contrasts import Contrast, contrasts
from spacy_power.analysis.stats.estimates import Z_95
from spacy_power.analysis.stats.method import Side
from spacy_power.analysis.validation import sampling
from spacy_power.analysis.validation.checked import MIN_MARKED, Checked
from spacy_power.errors import PowerError

# Before anything is marked, ratings are taken to vary as our scores do, and at least this much.
_LEAST_VARIANCE = 0.25
_STEP = 10


def rows_to_mark(selection: Selection, width: float, dimension: str, pilot: Checked | None) -> int:
    """Return the rows at which every corrected interval between the subjects should be at most `width` wide."""
    if not isinstance(width, int | float) or not width > 0:
        raise PowerError(f"width is the distance from an interval's low to its high, such as 0.3, not {width!r}.")
    population = sampling.strata_of_all(selection, dimension)
    shares = population.groupby("stratum")["stratum_share"].first().sum()
    pairs = contrasts(selection)
    needed = [2 * MIN_MARKED * shares]
    for pair, (a, b) in zip(pairs, sides_of(selection, dimension, pairs), strict=True):
        of_corpus, of_one_row = _variances(selection, pair, a, b, pilot, shares)
        if (room := (width / 2 / Z_95) ** 2 - of_corpus) <= 0:
            raise PowerError(
                f"Even with every event marked, the interval between {pair.name_a} and {pair.name_b} would be about "
                f"{2 * Z_95 * np.sqrt(of_corpus):.2f} wide. Ask for a wider one, or add texts."
            )
        needed.append(of_one_row / room)
    return min(ceil(max(needed) / _STEP) * _STEP, len(population))


def _variances(
    selection: Selection, pair: Contrast, a: Side, b: Side, pilot: Checked | None, shares: float
) -> tuple[float, float]:
    """Return the variance that no marking removes, and that which falls with the number of rows."""
    unit, adjustment = selection.method.unit_for(a, b), Adjustment(selection.filtered)
    if lacking := too_little(pair, a, b, unit):
        raise PowerError(lacking)
    if pilot:
        found, ours, notes = pilot.slopes(pair, a, b, unit, adjustment)
        if found is None or ours is None:
            raise PowerError(" ".join(notes))
        return ours.variance, max(found.variance - ours.variance, 0) * pilot.n_rows
    ours = fit(adjustment.model(stacked(a, b, (np.ones(len(a.scores)), np.ones(len(b.scores)))), unit))
    return ours.variance if ours else 0.0, shares * sum(
        max(float(side.scores.var()), _LEAST_VARIANCE) for side in (a, b)
    )
