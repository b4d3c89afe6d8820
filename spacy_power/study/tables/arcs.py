"""Scores along a narrative."""

from __future__ import annotations

import numpy as np
import pandas as pd

from spacy_power.errors import PowerError
from spacy_power.study.breakdown import Breakdown
from spacy_power.study.facts import Facts
from spacy_power.study.selection import Selection
from spacy_power.study.stats.method import Method
from spacy_power.study.subjects import Of
from spacy_power.study.tables.scores import score_table


def arc_table(facts: Facts, of: Of, segments: int, method: Method) -> pd.DataFrame:
    """Cut every document into equal segments, and score each subject in the first ones, the second ones and so on."""
    if not isinstance(segments, int) or not 1 <= segments <= 10_000:
        raise PowerError(f"segments must be a whole number from 1 to 10,000, not {segments!r}.")
    numbers = np.arange(segments)
    levels = pd.DataFrame({"segment": numbers + 1, "position": (numbers + 0.5) / segments})
    cells = np.minimum((facts.events["position"].to_numpy() * segments).astype(int), segments - 1)
    selection = Selection(facts, of, Breakdown(levels, cells, None), method)
    return selection.spell_out(score_table(selection).drop(columns="n_mentions"))
