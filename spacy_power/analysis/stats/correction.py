"""Correct a gap for our errors with a sample that people marked: prediction-powered inference.

The estimate is the gap in the people's own answers, plus the amount by which our gap in all events exceeds our gap in
the marked ones (Angelopoulos et al. 2023). That amount averages zero over samples, so the estimate is right however
wrong we are, and the better we agree with the people, the more of the sample's noise it cancels. It is given the
weight from 0 to 1 that makes the interval narrowest.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.stats.regression import Slope


def corrected(ours: Slope, ours_in_sample: Slope | None, theirs: Slope) -> Slope:
    """Combine our estimate from all events, ours from the marked ones, and the people's from those."""
    if ours_in_sample is None:
        return theirs
    pulls = pd.DataFrame({"ours": ours.pulls, "sample": ours_in_sample.pulls, "theirs": theirs.pulls}).fillna(0)
    surplus = pulls["ours"] - pulls["sample"]
    spread = float(surplus @ surplus)
    trust = float(np.clip(-(pulls["theirs"] @ surplus) / spread, 0, 1)) if spread > 0 else 0.0
    combined = pulls["theirs"] + trust * surplus
    return Slope(
        theirs.value + trust * (ours.value - ours_in_sample.value),
        theirs.at_zero + trust * (ours.at_zero - ours_in_sample.at_zero),
        combined,
        min(_degrees_of_freedom(combined), ours.df),
    )


def _degrees_of_freedom(pulls: pd.Series) -> float:
    """Return Satterthwaite's, which are few when a few heavily weighted rows make up the variance."""
    squares = pulls**2
    unevenness = float(((squares - squares.mean()) ** 2).sum())
    return max(2 * float(squares.sum()) ** 2 / unevenness, 1) if unevenness > 0 else np.inf
