"""The events behind a table, each with its subject and its cell."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import Breakdown, By, split
from spacy_power.analysis.columns import AGENT_SHARE
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.stats import people
from spacy_power.analysis.stats.method import Method
from spacy_power.analysis.subjects import Of, choose

KEYS = ["subject", "cell"]
_PLACE = ["event", "row", "doc", "original", "passage"]
Key = tuple[int, int]


class Selection:
    """Subjects, broken down, under a method.

    Attributes:
        everyone: The events of all entities, with their `cell`, and their position among these (`event`).
        events: Those of the subjects, once for each `subject`.
    """

    def __init__(
        self, filtered: FilteredStudy, of: Of = None, by: By | Breakdown = None, method: Method | None = None
    ) -> None:
        self.filtered = filtered
        self.method = method or Method()
        self.subjects = choose(filtered, of)
        self.breakdown = by if isinstance(by, Breakdown) else split(filtered, by)
        self.everyone = filtered.events.assign(cell=self.breakdown.of_event, event=range(len(filtered.events)))
        self.events = self.subjects.credit(self.everyone)
        if self.method.min_mentions_per_document:
            self.events = self.events.merge(self.presence[["subject", "doc"]], on=["subject", "doc"])

    @cached_property
    def presence(self) -> pd.DataFrame:
        """The `n_mentions` of each `subject` in each `doc` that counts for it."""
        found = self.subjects.members.attach(self.filtered.linked.mentions[["local_entity", "doc", "mention_id"]])
        found = (
            found[self.filtered.kept[found["doc"]]].groupby(["subject", "doc"]).size().reset_index(name="n_mentions")
        )
        return found[found["n_mentions"] >= self.method.min_mentions_per_document]

    def scored(self, dimension: str) -> pd.DataFrame:
        """Return the events that have a score on a dimension."""
        return self.with_scores(self.events, dimension)

    def tested(self, dimension: str) -> pd.DataFrame:
        """Return those events with just the columns that intervals and tests need."""
        scored = self.with_scores(self.events.assign(sampled=self.sampled), dimension)
        scored = scored[[*KEYS, *_PLACE, "role", "entity_id", "sampled", dimension]]
        everyone = self.with_scores(self.everyone, dimension) if self.sampled.any() else scored
        return scored.assign(person_sd=people.person_sds(scored, everyone, dimension))

    @cached_property
    def sampled(self) -> np.ndarray:
        """For each event, whether its entity is one of a sample of people."""
        # Passages support a claim about these texts alone, and so about their people.
        if self.method.unit == "passage" or self.filtered.linked.stored.first_format < 3:
            return np.zeros(len(self.events), bool)
        return people.is_sampled(self.filtered, self.subjects, self.events)

    def with_scores(self, events: pd.DataFrame, dimension: str) -> pd.DataFrame:
        """Return those of any events that have a score. On `agent_share`, an agent scores 1 and all others 0."""
        if dimension == AGENT_SHARE:
            return events.assign(**{AGENT_SHARE: events["role"].eq("agent").astype(float)})
        return events[events[self.filtered.dimension(dimension)].notna()]

    def spell_out(self, table: pd.DataFrame) -> pd.DataFrame:
        """Replace a table's subjects and cells by their names and values."""
        return self.breakdown.spell_out(self.subjects.name(table)).reset_index(drop=True)
