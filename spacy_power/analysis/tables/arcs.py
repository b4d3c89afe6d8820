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

MAX_SEGMENTS = 10_000


def arc_table(
    filtered: FilteredStudy, of: Of, segments: int | str, method: Method, dimension: str | None
) -> pd.DataFrame:
    """Score each subject in the first part of every document, the second and so on: equal `segments`, or "sections"."""
    parts = _sections(filtered) if segments == "sections" else _segments(filtered, segments)
    selection = Selection(filtered, of, parts, method)
    return selection.spell_out(score_table(selection, dimension).drop(columns="n_mentions"))


def _segments(filtered: FilteredStudy, segments: int | str) -> Breakdown:
    if not isinstance(segments, int) or not 1 <= segments <= MAX_SEGMENTS:
        raise PowerError(f"segments must be 'sections' or a whole number from 1 to {MAX_SEGMENTS:,}, not {segments!r}.")
    numbers = np.arange(segments)
    levels = pd.DataFrame({"segment": numbers + 1, "position": (numbers + 0.5) / segments})
    return Breakdown(
        levels, np.minimum((filtered.events["position"].to_numpy() * segments).astype(int), segments - 1), None
    )


def _sections(filtered: FilteredStudy) -> Breakdown:
    """Number the cells by section. A section has a title if all documents give it the same one."""
    if not filtered.has_sections:
        raise PowerError(
            "This study has no sections. Analyse the texts again, with a regex for their headings in `sections` "
            "(--sections) if need be, or give a number of segments."
        )
    numbers = filtered.column("text_section")
    titles = filtered.column("text_section_title").groupby(numbers)
    levels = titles.first().where(titles.nunique() == 1).rename_axis("section").reset_index(name="section_title")
    return Breakdown(levels, np.searchsorted(levels["section"], numbers), None)
