"""The tables that the CSV files and the report share, each computed once."""

from __future__ import annotations

from functools import cached_property

import pandas as pd

from spacy_power.errors import PowerError
from spacy_power.study.breakdown import By
from spacy_power.study.facts import Facts
from spacy_power.study.selection import Selection
from spacy_power.study.stats.comparisons import comparison_table, contrasts
from spacy_power.study.tables.scores import score_table

COMPARED = ("power", "agency")


class Scored(Selection):
    """A selection with its scores and comparisons."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The score table, with subjects and cells as numbers."""
        return score_table(self)

    @cached_property
    def comparisons(self) -> pd.DataFrame | None:
        """The subjects against each other or, if they are broken down, each one's cells; None if there are too many."""
        try:
            pairs = contrasts(self, within=not self.breakdown.levels.columns.empty)
        except PowerError:
            return None
        tables = [comparison_table(self, dimension, pairs).assign(dimension=dimension) for dimension in COMPARED]
        table = pd.concat(tables, ignore_index=True)
        return table[["dimension", *table.columns.drop("dimension")]]


class Findings:
    """The entities, the groups if there are any, and the breakdown of the latter or else of the former."""

    def __init__(self, facts: Facts, by: By) -> None:
        self.facts, self.by = facts, by
        self.entities = Scored(facts, "entities")
        self.groups = Scored(facts, "groups") if facts.view.groups else None
        self.broken_down = Scored(facts, None, by) if by else None
