"""Draw a stratified sample of events."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.selection import Selection

EVERYONE = "all"
# Missed members are far commoner right beside a group's own events, so that stretch of text is sampled apart.
NEAR, FAR = "outside, nearby", "outside, elsewhere"
SEVERAL = "in several"
MIN_PER_STRATUM = 2

_NEARBY_EVENTS = 4
_SHARES = {NEAR: 0.75, FAR: 0.75, SEVERAL: 0.5}


def own_strata(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return the subjects' scored events, with the subject as their `stratum` if the user chose the subjects."""
    scored = selection.scored(dimension)
    names = selection.subjects.name(scored[["subject"]])["entity"] if selection.subjects.chosen else EVERYONE
    return scored.assign(stratum=names, stratum_share=1.0)


def strata_of_all(selection: Selection, dimension: str) -> pd.DataFrame:
    """Return each scored mention of anyone once, with the positions of its `subjects` and its `stratum`."""
    events = selection.with_scores(selection.everyone, dimension).drop_duplicates("row")
    credited = selection.scored(dimension).drop_duplicates(["row", "subject"]).sort_values("subject")
    subjects: dict[int, list[int]] = {}
    for row, subject in zip(credited["row"].tolist(), credited["subject"].tolist(), strict=True):
        subjects.setdefault(row, []).append(subject)
    names = selection.subjects.names["entity"].tolist()
    inside = events["row"].map({row: names[each[0]] if len(each) == 1 else SEVERAL for row, each in subjects.items()})
    nearby = np.add.outer(selection.events["row"].unique(), np.arange(-_NEARBY_EVENTS, _NEARBY_EVENTS + 1))
    strata = inside.astype(object).fillna(events["row"].isin(nearby.ravel()).map({True: NEAR, False: FAR}))
    own = [subjects.get(row, []) for row in events["row"].tolist()]
    return events.assign(subjects=own, stratum=strata, stratum_share=strata.map(_SHARES).fillna(1.0))


def allot(population: pd.DataFrame, n: int) -> dict[str, int]:
    """Share out rows by each stratum's `stratum_share`. What a small one cannot take goes to the others."""
    strata = population.groupby("stratum")["stratum_share"].agg(["size", "first"])
    left, sizes = strata["first"].sum(), {}
    for name, size, share in sorted(strata.itertuples(), key=lambda stratum: stratum[1] / stratum[2]):
        sizes[name] = min(size, int(n * share // left))
        n, left = n - sizes[name], left - share
    return sizes


def draw(population: pd.DataFrame, n: int, seed: int) -> pd.DataFrame:
    """Sample each stratum, spread over roles and forms of mention in proportion to their use, and shuffle all."""
    rng = np.random.default_rng(seed)
    strata = population.groupby("stratum")
    drawn = []
    for name, size in allot(population, n).items():
        events = strata.get_group(name)
        ordered = events.sample(frac=1, random_state=rng).sort_values(["role", "form"], kind="stable")
        evenly = ((np.arange(size) + rng.random()) * len(events) / max(size, 1)).astype(int)
        drawn.append(ordered.iloc[evenly].assign(stratum_events=len(events)))
    return pd.concat(drawn).sample(frac=1, random_state=rng).reset_index(drop=True)
