"""How well a score agrees with readers, with an interval."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

Measure = Callable[[np.ndarray, np.ndarray, np.ndarray], float]

_DRAWS = 1000


class Agreement(NamedTuple):
    """A figure and its 95% interval, times 100."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.0f} to {self.high:.0f})".replace("-", "−")


def correlation(gold: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> float:
    """Return Pearson's r."""
    covariance = np.cov(gold, scores, aweights=weights)
    return float(covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))


def auc(gold: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> float:
    """Return the chance that an item whose gold is 1 scores higher than one whose gold is 0."""
    high, low = scores[gold == 1], scores[gold == 0]
    return float(mannwhitneyu(high, low).statistic / len(high) / len(low))


def agreement(items: pd.DataFrame, column: str, measure: Measure) -> Agreement:
    """Resample whole clusters of items. An item without a score counts as the average, so silence earns nothing."""
    scores = items[column].astype(float)
    arrays = np.stack([items["gold"].astype(float), scores.fillna(scores.mean()), items["weight"]])
    clusters = list(items.groupby("cluster").indices.values())
    draws = np.random.default_rng(0).integers(len(clusters), size=(_DRAWS, len(clusters)))
    resampled = [measure(*arrays[:, np.concatenate([clusters[number] for number in draw])]) for draw in draws]
    return Agreement(100 * measure(*arrays), *(100 * np.nanpercentile(resampled, [2.5, 97.5])))
