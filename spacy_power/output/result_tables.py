"""The tables that the CSV files and the report share, each computed once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import pandas as pd

from spacy_power.analysis.breakdown import By
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.comparisons import comparison_table
from spacy_power.analysis.stats.contrasts import contrasts
from spacy_power.analysis.tables.scores import score_table
from spacy_power.errors import PowerError


class ScoredSelection(Selection):
    """A selection with its scores and comparisons."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The score table, with subjects and cells as numbers."""
        return score_table(self)

    @cached_property
    def between_subjects(self) -> pd.DataFrame | None:
        """The subjects against each other, within each cell; None if that makes too many tests."""
        return self._compare(across_cells=False)

    @cached_property
    def between_cells(self) -> pd.DataFrame | None:
        """Each subject's cells against each other; None if that makes too many tests."""
        return self._compare(across_cells=True)

    def _compare(self, across_cells: bool) -> pd.DataFrame | None:
        try:
            pairs = contrasts(self, across_cells)
        except PowerError:
            return None
        tables = (comparison_table(self, dimension, pairs) for dimension in self.filtered.dimensions)
        return pd.concat(tables, ignore_index=True)

    def per_dimension(self, build: Callable[[Selection, str], pd.DataFrame]) -> pd.DataFrame:
        """Stack a table for each dimension."""
        tables = (self.filtered.showing(name, self.spell_out(build(self, name))) for name in self.filtered.dimensions)
        return pd.concat(tables, ignore_index=True)


class ResultTables:
    """The entities, the groups if there are any, and the breakdown of the latter or else of the former."""

    def __init__(self, filtered: FilteredStudy, by: By) -> None:
        self.filtered, self.by = filtered, by
        self.entities = ScoredSelection(filtered, "entities")
        self.groups = ScoredSelection(filtered, "groups") if filtered.settings.groups else None
        self.broken_down = ScoredSelection(filtered, None, by) if by else None
