"""Check the intervals and tests on simulated corpora whose true scores are known.

Run `python -m scripts.worked.simulation` for the table in docs/statistics.md.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scripts.worked.workspace import markdown
from spacy_power.analysis.stats.estimates import MIN_EVENTS, binomial_z, difference, estimate, p_against_zero

NEUTRAL = 0.15


@dataclass(frozen=True)
class Scenario:
    """A kind of corpus.

    Attributes:
        documents: How many mention each side.
        typical: The median number of events in one; the number is log-normal, so a few are far longer.
        score: The true score of both sides.
        clustering: The correlation of two events' signs in one document.
    """

    documents: int
    typical: float
    score: float
    clustering: float


SCENARIOS = {
    "At the minimum: 10 documents, about 25 events": Scenario(10, 1.2, 0.2, 0.2),
    "Sparse: 30 documents, most with 1 or 2 events": Scenario(30, 0.8, 0.3, 0.2),
    "Sparse and lopsided: true score +0.7": Scenario(30, 0.8, 0.7, 0.1),
    "12 long documents": Scenario(12, 20, 0.4, 0.1),
    "100 documents, strongly clustered": Scenario(100, 3, 0.3, 0.4),
}


def simulate(scenario: Scenario, runs: int, seed: int = 0) -> dict[str, float]:
    """Return the percentage of runs in which intervals hold the truth, and in which tests reject a true null."""
    rng = np.random.default_rng(seed)
    return (100 * pd.DataFrame([_run(scenario, rng) for _ in range(runs)]).mean()).to_dict()


def _run(scenario: Scenario, rng: np.random.Generator) -> dict[str, bool]:
    slants, other_slants = _slants(scenario, rng), _slants(scenario, rng)
    a, beside, apart = (_events(scenario, each, rng) for each in (slants, slants, other_slants))
    large = replace(scenario, documents=100, typical=3)
    against = _events(large, _slants(large, rng), rng)
    seed = int(rng.integers(2**32))
    pooled = estimate(*a, seed=seed)
    by_document = estimate(*a, 1 / np.bincount(a[1])[a[1]], seed=seed)
    gaps = (_document_means(*a) - _document_means(*beside)) / 2
    return {
        "covers, pooled": _holds(pooled.interval(), scenario.score),
        "covers, by document": _holds(by_document.interval(), scenario.score),
        "rejects, other documents": difference(pooled, estimate(apart[0], -1 - apart[1], seed=seed))[2] < 0.05,
        "rejects, a large group": difference(pooled, estimate(against[0], -1 - against[1], seed=seed))[2] < 0.05,
        "rejects, same documents": difference(pooled, estimate(*beside, seed=seed))[2] < 0.05,
        "rejects, paired": p_against_zero(estimate(gaps, np.arange(len(gaps)), seed=seed)) < 0.05,
        "percentile bootstrap covers": _holds(_percentile(*a, rng), scenario.score),
        "z-test rejects": _z(a[0], apart[0]) > 1.96,
    }


def _slants(scenario: Scenario, rng: np.random.Generator) -> np.ndarray:
    positive, strength = (scenario.score / (1 - NEUTRAL) + 1) / 2, 1 / scenario.clustering - 1
    return rng.beta(positive * strength, (1 - positive) * strength, scenario.documents)


def _events(scenario: Scenario, slants: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    documents = np.array([], int)
    while len(documents) < MIN_EVENTS:
        sizes = np.ceil(rng.lognormal(np.log(scenario.typical), 0.9, scenario.documents)).astype(int)
        documents = np.repeat(np.arange(scenario.documents), sizes)
    signs = np.where(rng.random(len(documents)) < slants[documents], 1.0, -1.0)
    return signs * (rng.random(len(documents)) > NEUTRAL), documents


def _document_means(scores: np.ndarray, documents: np.ndarray) -> np.ndarray:
    return np.bincount(documents, scores) / np.bincount(documents)


def _holds(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def _percentile(scores: np.ndarray, documents: np.ndarray, rng: np.random.Generator) -> tuple[float, float]:
    sums, sizes = np.bincount(documents, scores), np.bincount(documents)
    draws = rng.integers(len(sizes), size=(1000, len(sizes)))
    low, high = np.quantile(sums[draws].sum(1) / sizes[draws].sum(1), [0.025, 0.975])
    return low, high


def _z(a: np.ndarray, b: np.ndarray) -> float:
    return abs(binomial_z((a > 0).sum(), (a < 0).sum(), (b > 0).sum(), (b < 0).sum()))


if __name__ == "__main__":
    table = pd.DataFrame({name: simulate(scenario, runs=2000) for name, scenario in SCENARIOS.items()})
    print(markdown(table.round(1).rename_axis("").reset_index()))
