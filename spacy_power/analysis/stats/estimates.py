"""Intervals for a mean score, and for the difference of two, from clustered events.

The percentile bootstrap covers only 85 to 94% of the time on sparse, skewed, bounded scores. So the bootstrap gives
only the variance, and the interval is Wilson's at the sample size that this variance implies (Korn and Graubard 1998).
Differences combine two such intervals as Newcombe (1998) does.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, stdtr, stdtrit

MIN_EVENTS = 20
MIN_UNITS = 10
Z_95 = float(ndtri(0.975))
_Z_MAX = 8.0  # Past this, p is below what a float can tell from zero.
_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A mean score and what is known of its sampling error.

    Attributes:
        mean: The plain weighted mean, untouched by resampling.
        sd: Its standard deviation over the bootstrap samples.
        size: The number of independent scores at either bound that would be as precise.
        df: Degrees of freedom.
        units: The sorted ids of the resampled documents or passages.
        residuals: How far each of them pulls the mean.
        bound: Scores lie from `-bound` to `+bound`.
    """

    mean: float
    sd: float
    size: float
    df: float
    units: np.ndarray
    residuals: np.ndarray
    bound: float

    def widened(self, variance: float) -> Estimate:
        """Return the estimate with more variance, which resampling cannot see."""
        most = self.bound**2 - self.mean**2
        return replace(self, size=1 / (1 / self.size + variance / most)) if variance and most > 0 else self

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """Return the limits at the level of the normal deviate `z`, by default 95%."""
        low, high = wilson(self.mean / self.bound, self.size, -float(stdtrit(self.df, ndtr(-z))))
        return low * self.bound, high * self.bound


def wilson(mean: float, size: float, t: float) -> tuple[float, float]:
    """Return Wilson's interval, `t` standard errors wide each way, for the mean of `size` scores of +1 or -1."""
    reach = t * sqrt(size * max(1 - mean**2, 0) + t * t)
    low, high = (mean * size - reach) / (size + t * t), (mean * size + reach) / (size + t * t)
    return min(low, mean), max(high, mean)


def estimate(
    scores: np.ndarray,
    units: np.ndarray,
    weights: np.ndarray | None = None,
    *,
    samples: int = 1000,
    seed: int = 0,
    bound: float = 1.0,
    n_distinct: int | None = None,
) -> Estimate:
    """Estimate the mean of scores by resampling their units. `n_distinct` counts the scores that are no copies."""
    weights = np.ones(len(scores)) if weights is None else weights
    ids, index = np.unique(units, return_inverse=True)
    masses, sums = np.bincount(index, weights), np.bincount(index, weights * scores)
    mean = float(sums.sum() / masses.sum())
    shares = masses / masses.sum()
    residuals = (sums - mean * masses) / masses.sum()
    # One long document counts for less than its events suggest, so this lies between the count of units and Kish's.
    df = (len(ids) + 1 / (shares**2).sum()) / 2 - 1
    spread = (residuals**2).sum()
    if spread < 1e-20:
        return Estimate(mean, 0.0, n_distinct or len(scores), df, ids, np.zeros(len(ids)), bound)
    sd = float(_resampled_means(masses, sums, samples, seed).std())
    # Each unit pulls the mean towards itself, which hides its share of its own residual (Bell and McCaffrey 2002).
    variance = sd**2 * (residuals**2 / (1 - shares)).sum() / spread
    return Estimate(mean, sd, (bound**2 - mean**2) / variance, df, ids, residuals, bound)


def difference(a: Estimate, b: Estimate, *, unseen: float = 0.0) -> tuple[float, float, float]:
    """Return the 95% limits of `a.mean - b.mean` and its p, which is below 0.05 just when the limits exclude zero.

    `unseen` is variance that resampling cannot see.
    """
    _, in_a, in_b = np.intersect1d(a.units, b.units, assume_unique=True, return_indices=True)
    scale = float(np.linalg.norm(a.residuals) * np.linalg.norm(b.residuals))
    correlation = float(a.residuals[in_a] @ b.residuals[in_b]) / scale if scale else 0.0
    gap = a.mean - b.mean

    def combine(x: float, y: float, z: float) -> float:
        return sqrt(max(x * x + y * y - 2 * correlation * x * y, 0) + z * z * unseen)

    def limits(z: float) -> tuple[float, float]:
        (a_low, a_high), (b_low, b_high) = a.interval(z), b.interval(z)
        return gap - combine(a.mean - a_low, b_high - b.mean, z), gap + combine(a_high - a.mean, b.mean - b_low, z)

    def clearance(z: float) -> float:
        low, high = limits(z)
        return low if gap > 0 else -high

    if abs(gap) < 1e-12:
        return *limits(Z_95), 1.0
    z = _Z_MAX if clearance(_Z_MAX) > 0 else brentq(clearance, 0, _Z_MAX, xtol=1e-8)
    return *limits(Z_95), float(2 * ndtr(-z))


def p_against_zero(a: Estimate) -> float:
    """Return the p that goes with `a.interval()`, for a true mean of zero."""
    return float(2 * stdtr(a.df, -abs(a.mean) / a.bound * sqrt(a.size)))


def binomial_z(a_positive: int, a_negative: int, b_positive: int, b_negative: int) -> float:
    """Return the two-proportion z of Khanehzar et al. (2023), which takes every event to be independent."""
    n_a, n_b = a_positive + a_negative, b_positive + b_negative
    share = (a_positive + b_positive) / max(n_a + n_b, 1)
    if not n_a or not n_b or share in (0, 1):
        return 0.0
    return (a_positive / n_a - b_positive / n_b) / sqrt(share * (1 - share) * (1 / n_a + 1 / n_b))


def _resampled_means(masses: np.ndarray, sums: np.ndarray, samples: int, seed: int) -> np.ndarray:
    # Units with equal totals are interchangeable, so drawing how many of each kind is the same bootstrap. It is far
    # cheaper on a large corpus, and does not depend on the order of the documents.
    kinds, counts = np.unique((masses + 1j * sums).round(9), return_counts=True)
    rng = np.random.default_rng(seed)
    step = max(_DRAWS_AT_ONCE // len(kinds), 1)
    means = []
    for start in range(0, samples, step):
        draws = rng.multinomial(len(masses), counts / len(masses), size=min(step, samples - start))
        means.append(draws @ kinds.imag / (draws @ kinds.real))
    return np.concatenate(means)
