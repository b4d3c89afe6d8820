"""Correct a gap for our errors with a sample that people marked: prediction-powered inference.

The estimate is the gap in the people's own answers, plus the amount by which our gap in all events exceeds our gap in
the marked ones (Angelopoulos et al. 2023). That amount averages zero over samples, so the estimate is right however
wrong we are, and the better we agree with the people, the more of the sample's noise it cancels. It is given the
weight from 0 to 1 that makes the interval narrowest, as in PPI++ (Angelopoulos, Duchi and Zrnic 2023).
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.stats.regression import Slope

# Before any row is marked, one stratum is expected to hide at most this many missed members for each that we found.
_MISSED = 0.5
# How many rows of such members each stratum is taken to hide: the half of Jeffreys's prior.
_HIDDEN_ROWS = 0.5


def corrected(ours: Slope, ours_in_sample: Slope | None, theirs: Slope, n_rows: int) -> tuple[Slope, float]:
    """Combine our estimate from all events, ours from the marked ones, and the people's from those.

    Returns:
        The estimate, with no more degrees of freedom than the smaller side's `n_rows` give, and the weight of ours.
    """
    if ours_in_sample is None:
        return theirs, 0.0
    pulls = pd.DataFrame({"ours": ours.pulls, "sample": ours_in_sample.pulls, "theirs": theirs.pulls}).fillna(0)
    surplus = pulls["ours"] - pulls["sample"]
    spread = float(surplus @ surplus)
    trust = float(np.clip(-(pulls["theirs"] @ surplus) / spread, 0, 1)) if spread > 0 else 0.0
    combined = pulls["theirs"] + trust * surplus
    value = theirs.value + trust * (ours.value - ours_in_sample.value)
    at_zero = theirs.at_zero + trust * (ours.at_zero - ours_in_sample.at_zero)
    df = min(_degrees_of_freedom(combined), ours.df, 2 * (n_rows - 1))
    return Slope(value, at_zero, combined, df, ours.shares), trust


def unseen_variance(weights: np.ndarray, n_events: int, distance: float) -> float:
    """Return the variance of a side's score that is due to kinds of member which a sample did not meet.

    A sample's own spread cannot show them, and a small group's few missed members seldom fall into it.

    Args:
        weights: How many events a marked row of each stratum stands for.
        n_events: The side's.
        distance: The mean square of how far such a member's rating may lie from the side's score.
    """
    hidden = (weights - 1) / (1 + (weights - 1) / (_MISSED * n_events))
    return _HIDDEN_ROWS * float(((hidden / (n_events + hidden)) ** 2).sum()) * distance


def _degrees_of_freedom(pulls: pd.Series) -> float:
    """Return Satterthwaite's, which are few when a few heavily weighted rows make up the variance."""
    squares = pulls**2
    unevenness = float(((squares - squares.mean()) ** 2).sum())
    return max(2 * float(squares.sum()) ** 2 / unevenness, 1) if unevenness > 0 else np.inf
