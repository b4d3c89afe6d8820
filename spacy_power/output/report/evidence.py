"""The events that the page holds. It holds them all if they fit, and else a random sample of each subject's."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.output.report.subjects import first_entity
from spacy_power.output.result_tables import ResultTables

_GROUP_WEIGHT = 20  # A group keeps this many times the events of an entity, since the question is about it.


def credits(results: ResultTables) -> pd.DataFrame:
    """Return each `subject`'s `event`s, with a `cost` that rises as a reader would miss them less."""
    filtered = results.filtered
    parts = [(results.entities, first_entity(filtered), 1)]
    parts += [(results.groups, 0, _GROUP_WEIGHT)] if results.groups else []
    table = pd.concat(
        each.events[["event"]].assign(subject=each.events["subject"] + first, weight=weight)
        for each, first, weight in parts
    )
    # A fixed shuffle, so that a sample comes from all over the corpus and is the same in every run.
    table = table.sample(frac=1, random_state=0, ignore_index=True)
    return table.assign(cost=(table.groupby("subject").cumcount() + 1) / table["weight"])


def sample(credited: pd.DataFrame, limit: int) -> pd.DataFrame:
    """Keep the credits of about `limit` events, by cutting the longest lists to one length."""
    costs = np.sort(credited.groupby("event")["cost"].min().to_numpy())
    return credited if len(costs) <= limit else credited[credited["cost"] <= costs[limit - 1]]


def quoting_order(filtered: FilteredStudy, credited: pd.DataFrame) -> np.ndarray:
    """Order events so that the first few give an example of each common verb of each common subject."""
    uses = filtered.events[["predicate", "role"]].take(credited["event"].to_numpy()).set_axis(credited.index)
    verbs = credited.join(uses).groupby(["subject", "predicate", "role"])
    size = verbs["event"].transform("size")
    cost = (verbs.cumcount() + 1) / np.sqrt(size * credited["weight"])
    return cost.groupby(credited["event"]).min().sort_values(kind="stable").index.to_numpy()


def gaps(events: pd.DataFrame, keys: list[str], kept: np.ndarray) -> pd.Series:
    """List for each value of `keys` its `event`s among the `kept`, as the steps from one to the next."""
    events = events[events["event"].isin(kept)].sort_values([*keys, "event"])
    numbers = pd.Series(np.searchsorted(kept, events["event"]), events.index)
    columns = [events[key] for key in keys]
    steps = numbers - numbers.groupby(columns).shift(fill_value=0)
    return steps.groupby(columns).agg(list).rename("events")
