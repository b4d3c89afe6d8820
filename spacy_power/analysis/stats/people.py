"""A group of many people is a sample of people, as well as of documents.

Whoever has much power in one document tends to have it in the next, which resampling documents does not see. So each
person has a level of their own, and the variance that these levels give an estimate is added to that of the documents.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.groups import Group, patterns
from spacy_power.analysis.groups.wordings import plain_words
from spacy_power.analysis.subjects import GROUP_KIND, Subjects
from spacy_power.entities.names.parsing import parse_name

MANY = 10


def is_sampled(filtered: FilteredStudy, subjects: Subjects, events: pd.DataFrame) -> np.ndarray:
    """Tell for each event of some subjects whether its entity is one of many that a group might have held.

    A noun that a word admits ("police") is what was asked about, and so is whoever a short list names.
    """
    sampled = np.zeros(len(events), bool)
    groups = {group.name: group for group in filtered.settings.groups}
    is_named = filtered.linked.local_entities["named_by"].eq("name").to_numpy()
    for subject, name in subjects.names["entity"][subjects.names["kind"] == GROUP_KIND].items():
        members = subjects.members.of(subject, 0).entities
        pooled = members["local_entity"][members["by_word"] & ~is_named[members["local_entity"]]]
        inside = events["subject"].eq(subject) & ~events["local_entity"].isin(pooled)
        names = filtered.linked.entities["plain_name"][events["entity_id"][inside].unique()]
        names = names[~named_by(groups[name], names.tolist())] if _is_short(groups[name]) else names
        if len(names) >= MANY:
            sampled |= (inside & events["entity_id"].isin(names.index)).to_numpy()
    return sampled


def named_by(group: Group, names: list[str]) -> np.ndarray:
    """Tell for each entity's name whether a group's words, patterns or list have a part of it, titles aside."""
    terms = {word for rule in group.rules for term in (*rule.words, *rule.entities) for word in plain_words(term)}
    expressions = [pattern for rule in group.rules for pattern in rule.regex]
    if not (terms or expressions):
        return np.zeros(len(names), bool)
    untitled = [" ".join(parse_name(name).words) for name in names]
    found = np.array([not terms.isdisjoint(plain_words(name)) for name in untitled], bool)
    for pattern in expressions:
        found[patterns.search(pattern, untitled)] = True
    return found


def _is_short(group: Group) -> bool:
    return sum(len(rule.words) + len(rule.entities) + len(rule.regex) for rule in group.rules) < MANY


def person_sds(events: pd.DataFrame, everyone: pd.DataFrame, score: str) -> np.ndarray:
    """Return for each event the standard deviation of people's levels, or 0 if its entity is not `sampled`.

    Few of a group's people recur, so their own spread is a rough figure. That of everyone is the least that is taken.
    """
    sampled = events[events["sampled"]]
    if sampled.empty:
        return np.zeros(len(events))
    least = _spread(everyone, score)
    sds = {subject: np.sqrt(max(_spread(own, score), least, 0)) for subject, own in sampled.groupby("subject")}
    return np.where(events["sampled"], events["subject"].map(sds), 0.0)


def _spread(events: pd.DataFrame, score: str) -> float:
    """Return the covariance of one entity's scores in different documents."""
    deviations = events[score] - events[score].mean()
    cells = deviations.groupby([events["entity_id"], events["original"]]).agg(["sum", "size"])
    people = cells.groupby("entity_id")
    weights = people.size() - 1
    products = (people.sum() ** 2 - (cells**2).groupby("entity_id").sum())[weights > 0]
    return float(np.average(products["sum"] / products["size"], weights=weights[weights > 0])) if len(products) else 0.0


def recurrence(events: pd.DataFrame, shares: np.ndarray, cluster: str = "original") -> float:
    """Return the variance that people add, by recurring in several clusters, to a weighted sum of events' scores."""
    pulls = events["person_sd"].to_numpy() * shares
    if not pulls.any():
        return 0.0
    cells = pd.Series(pulls).groupby([events["entity_id"].to_numpy(), events[cluster].to_numpy()]).sum()
    return max(float((cells.groupby(level=0).sum() ** 2).sum() - (cells**2).sum()), 0.0)
