"""Scores along a narrative."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.analysis.breakdown import Breakdown
from spacy_power.analysis.filtered import FilteredStudy
from spacy_power.analysis.selection import Selection
from spacy_power.analysis.stats.method import Method
from spacy_power.analysis.subjects import Of
from spacy_power.analysis.tables.scores import score_table
from spacy_power.errors import PowerError


def arc_table(filtered: FilteredStudy, of: Of, segments: int, method: Method) -> pd.DataFrame:
    """Cut every document into equal segments, and score each subject in the first ones, the second ones and so on."""
    if not isinstance(segments, int) or not 1 <= segments <= 10_000:
        raise PowerError(f"segments must be a whole number from 1 to 10,000, not {segments!r}.")
    numbers = np.arange(segments)
    levels = pd.DataFrame({"segment": numbers + 1, "position": (numbers + 0.5) / segments})
    cells = np.minimum((filtered.events["position"].to_numpy() * segments).astype(int), segments - 1)
    selection = Selection(filtered, of, Breakdown(levels, cells, None), method)
    return selection.spell_out(score_table(selection).drop(columns="n_mentions"))
