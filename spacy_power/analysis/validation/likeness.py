"""Guess where the members of a group are that we missed, so that a sheet can look there.

A poor guess costs precision, and never tilts an estimate, since every event keeps a known chance of being drawn.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.linked import LinkedStudy

_NEARBY_EVENTS = 4
# A value that few events have says little, so each is given this many events of the corpus's own mix.
_PRIOR_EVENTS = 5
# Rounded from a logistic regression that found the members taken out of ten groups, in news and in film plots.
_WEIGHTS = pd.Series({"acts alike": 4, "same texts": 1, "nearby": 0.6, "same word": 3, "described": 2})


def likeness(linked: LinkedStudy, events: pd.DataFrame, inside: np.ndarray) -> np.ndarray:
    """Score events for how much they resemble those `inside` a group. Only the order means anything."""
    is_member = pd.Series(inside, events.index, float)
    entities = linked.local_entities.take(events["local_entity"]).set_axis(events.index)
    mentions = linked.mentions.take(events["mention_id"]).set_axis(events.index)
    words = entities["base_name"].str.lower().str.replace(r".* |s$", "", regex=True)

    def lift(*columns: str) -> pd.Series:
        """Return how typical of members the events' values are, over all the events of one word such as "cop"."""
        alike = is_member.groupby([events[column] for column in columns])
        seen = alike.transform("sum") / is_member.mean()
        each = np.log((seen + _PRIOR_EVENTS) / (alike.transform("size") + _PRIOR_EVENTS))
        of_word = (each - each[~inside].mean()).groupby(words)
        return of_word.transform("sum") / (of_word.transform("size") + _PRIOR_EVENTS)

    is_described = mentions["descriptor"].notna() | mentions["usage"].isin(["apposition"])
    signs = {
        "acts alike": lift("predicate", "role"),
        "same texts": lift("doc"),
        "nearby": is_member.rolling(2 * _NEARBY_EVENTS + 1, center=True, min_periods=1).max(),
        "same word": is_member.groupby(words).transform("max").where(entities["named_by"] != "pronoun", 0),
        "described": is_described.groupby(events["local_entity"]).transform("any"),
    }
    return (pd.DataFrame(signs).astype(float) @ _WEIGHTS).to_numpy()
