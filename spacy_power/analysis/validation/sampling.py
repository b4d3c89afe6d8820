"""Draw a stratified sample of events."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.selection import Selection
from spacy_power.analysis.validation.likeness import likeness

EVERYONE = "all"
# Events outside the groups are sampled the more thickly, the more they look like missed members.
LIKELY, POSSIBLE, FAR = "outside, likely", "outside, possible", "outside, elsewhere"
SEVERAL = "in several"
MIN_PER_STRATUM = 2

_SHARES = {LIKELY: 0.5, POSSIBLE: 0.5, FAR: 0.5, SEVERAL: 0.5}
# For each group, a stratum takes up to so many times its events, and up to this share of all that are outside.
_REACH = {POSSIBLE: (10, 0.5), LIKELY: (2, 0.2)}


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
    is_outside = inside.isna().to_numpy()
    outside = pd.Series(FAR, events.index[is_outside], object)
    ranks = []
    for _, rows in credited.groupby("subject")["row"] if is_outside.any() else ():
        scores = likeness(selection.filtered.linked, events, events["row"].isin(rows).to_numpy())
        ranks.append((len(rows), pd.Series(-scores[is_outside], outside.index).rank(method="first")))
    for name, (times, share) in _REACH.items():
        for size, rank in ranks:
            outside[rank <= min(times * size, share * len(outside) / len(ranks))] = name
    strata = inside.astype(object).fillna(outside)
    own = [subjects.get(row, []) for row in events["row"].tolist()]
    return events.assign(subjects=own, stratum=strata, stratum_share=strata.map(_SHARES).fillna(1.0))


def sizes(population: pd.DataFrame) -> pd.DataFrame:
    """Return each stratum's `size` and its `share` of a sheet."""
    return population.groupby("stratum")["stratum_share"].agg(size="size", share="first")


def allot(strata: pd.DataFrame, n: int) -> dict[str, int]:
    """Share out rows among strata. What a small one cannot take goes to the others."""
    left, taken = strata["share"].sum(), {}
    for name, size, share in sorted(strata.itertuples(), key=lambda stratum: stratum[1] / stratum[2]):
        taken[name] = min(size, int(n * share // left))
        n, left = n - taken[name], left - share
    return taken


def draw(population: pd.DataFrame, n: int, seed: int) -> pd.DataFrame:
    """Sample each stratum, spread over roles and forms of mention in proportion to their use, and shuffle all."""
    rng = np.random.default_rng(seed)
    strata = population.groupby("stratum")
    drawn = []
    for name, size in allot(sizes(population), n).items():
        events = strata.get_group(name)
        ordered = events.sample(frac=1, random_state=rng).sort_values(["role", "form"], kind="stable")
        evenly = ((np.arange(size) + rng.random()) * len(events) / max(size, 1)).astype(int)
        drawn.append(ordered.iloc[evenly].assign(stratum_events=len(events)))
    return pd.concat(drawn).sample(frac=1, random_state=rng).reset_index(drop=True)
