"""Check controls, clusters, trends and the correction on simulated corpora whose true gaps are known.

Run `python -m scripts.worked.simulated_controls` for the table in docs/statistics.md.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from scripts.worked.workspace import markdown, signed
from spacy_power.analysis.stats.correction import corrected
from spacy_power.analysis.stats.regression import Slope, regress

NEUTRAL = 0.15
SLANT = 0.15


class Run(NamedTuple):
    """One corpus's true gap, and its estimates without and with the remedy."""

    truth: float
    plain: Slope
    remedied: Slope


Scenario = Callable[[np.random.Generator], Run]


def roles(rng: np.random.Generator) -> Run:
    """Both sides fare alike in each role, but one is the agent more often."""
    docs = _documents(rng, 60)
    x = rng.random(len(docs)) < 0.5
    agent = rng.random(len(docs)) < np.where(x, 0.5, 0.75)
    y = _scores(rng, np.where(agent, 0.4, -0.4) + _slants(rng, 2 * docs + x))
    return Run(0, _fit(y, x, docs), _fit(y, x, docs, agent.astype(int)))


def years(rng: np.random.Generator) -> Run:
    """Scores rise over the years, and one side's documents are later."""
    docs = _documents(rng, 80)
    year = rng.random(80)
    x = rng.random(80) < 0.15 + 0.7 * year
    y = _scores(rng, 0.8 * (year[docs] - 0.5) + _slants(rng, docs))
    return Run(0, _fit(y, x[docs], docs), _fit(y, x[docs], docs, year[docs]))


def matched_pairs(rng: np.random.Generator) -> Run:
    """Pairs of documents share a level, and one side's documents are longer where it is high."""
    levels = np.repeat(rng.uniform(-0.4, 0.4, 30), 2)
    sides = np.arange(60) % 2
    docs = np.repeat(np.arange(60), np.ceil(rng.lognormal(2 + 2 * levels * (2 * sides - 1), 0.5)).astype(int))
    y = _scores(rng, levels[docs] + _slants(rng, docs))
    return Run(0, _fit(y, sides[docs], docs), _fit(y, sides[docs], docs, docs // 2))


def authors(rng: np.random.Generator, count: int) -> Run:
    """Each author has a slant, a side and an uneven number of documents."""
    author_of = np.repeat(np.arange(count), np.ceil(rng.lognormal(1.5, 0.6, count)).astype(int))
    docs = _documents(rng, len(author_of))
    author = author_of[docs]
    y = _scores(rng, 0.1 + _slants(rng, author) + _slants(rng, docs))
    return Run(0, _fit(y, author % 2, docs), _fit(y, author % 2, author))


def trend(rng: np.random.Generator) -> Run:
    """A true slope, over the documents of twenty authors who follow each other."""
    docs = _documents(rng, 100)
    x, author = docs / 100, docs // 5
    y = _scores(rng, 0.3 * x + _slants(rng, author))
    return Run(0.3, _fit(y, x, docs), _fit(y, x, author))


def uneven_errors(rng: np.random.Generator, rows: int) -> Run:
    """The groups truly differ by 0.1. One gains strangers and loses its weaker members; the other hardly does."""
    docs = _documents(rng, 400)
    group = rng.choice(3, len(docs), p=[0.3, 0.3, 0.4])  # The third is everyone else.
    rating = _scores(rng, np.array([0.0, -0.1, 0.5])[group] + _slants(rng, 3 * docs + group))
    chance = rng.random(len(docs))
    found = np.where((group == 2) & (chance < 0.3), 0, np.where((group == 2) & (chance > 0.98), 1, group))
    found[chance < np.select([(group == 0) & (rating < 0), group < 2], [0.3, 0.05], 0)] = 2
    misread = rng.random(len(docs)) < np.where(found == 0, 0.3, 0.15)
    score = np.where(misread, _scores(rng, np.full(len(docs), 0.3)), rating)

    weights = np.zeros(len(docs))
    for stratum in range(3):
        members = np.flatnonzero(found == stratum)
        weights[rng.choice(members, rows // 3, replace=False)] = len(members) / (rows // 3)

    def gap(y: np.ndarray, sides: np.ndarray, weight: np.ndarray) -> Slope:
        inside = (sides < 2) & (weight > 0)
        return _fit(y[inside], sides[inside] == 0, docs[inside], weight=weight[inside])

    ours = gap(score, found, np.ones(len(docs)))
    return Run(0.1, ours, corrected(ours, gap(score, found, weights), gap(rating, group, weights), rows // 3)[0])


SCENARIOS: dict[str, Scenario] = {
    'One side is the agent more often: `controls="role"`': roles,
    'One side\'s documents are later: `controls="date"`': years,
    '30 matched pairs: `controls="pair"`': matched_pairs,
    '14 authors: `cluster="author"`': partial(authors, count=14),
    '40 authors: `cluster="author"`': partial(authors, count=40),
    'A trend over 20 authors: `cluster="author"`': trend,
    "Errors fall on one group: `checked`, 150 rows": partial(uneven_errors, rows=150),
    "Errors fall on one group: `checked`, 600 rows": partial(uneven_errors, rows=600),
}


def simulate(scenario: Scenario, runs: int, seed: int = 0) -> dict[str, float]:
    """Return the mean error of each estimate, and the percentage of runs in which its interval holds the truth."""
    rng = np.random.default_rng(seed)
    rows = []
    for truth, plain, remedied in (scenario(rng) for _ in range(runs)):
        row: dict[str, float] = {}
        for name, slope in (("without", plain), ("with", remedied)):
            low, high, _ = slope.test()
            row |= {f"bias {name}": slope.value - truth, f"covers {name}": 100 * (low <= truth <= high)}
        rows.append(row)
    return pd.DataFrame(rows).mean().to_dict()


def _documents(rng: np.random.Generator, count: int) -> np.ndarray:
    return np.repeat(np.arange(count), np.ceil(rng.lognormal(2, 0.8, count)).astype(int))


def _slants(rng: np.random.Generator, owners: np.ndarray) -> np.ndarray:
    return rng.uniform(-SLANT, SLANT, owners.max() + 1)[owners] * np.sqrt(3)


def _scores(rng: np.random.Generator, means: np.ndarray) -> np.ndarray:
    signs = np.where(rng.uniform(-1, 1, len(means)) < means / (1 - NEUTRAL), 1.0, -1.0)
    return signs * (rng.random(len(means)) > NEUTRAL)


def _fit(
    y: np.ndarray, x: np.ndarray, clusters: np.ndarray, *controls: np.ndarray, weight: np.ndarray | float = 1.0
) -> Slope:
    events = pd.DataFrame({"y": y, "x": x.astype(float), "cluster": clusters, "weight": weight})
    slope = regress(events, pd.DataFrame(dict(enumerate(controls)), index=events.index))
    assert slope is not None
    return slope


if __name__ == "__main__":
    table = pd.DataFrame({name: simulate(scenario, runs=1000) for name, scenario in SCENARIOS.items()}).T
    table = table.apply(lambda column: column.map(signed if "bias" in column.name else "{:.1f}".format))
    print(markdown(table.rename_axis("").reset_index()))
