"""What the report, the figures and the command line call scores, entities, documents and periods."""

from __future__ import annotations

from typing import Any

import pandas as pd

from spacy_power.analysis.breakdown import label
from spacy_power.analysis.columns import BY_VERB
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.stats.estimates import MIN_UNITS
from spacy_power.phrasing import short

_TENTH = 0.1


def dimension_title(dimension: str) -> str:
    """Name a dimension so that the two kinds of score cannot be taken for each other."""
    words = short(dimension.replace("_", " "))
    return f"{words[:1].upper()}{words[1:]}{' by verb label' if dimension in BY_VERB else ''}"


def unnamed(linked: LinkedStudy) -> pd.Series:
    """Tell for each entity whether it is only some document's "we" or "they", which means nothing in a ranking.

    The narrators of a few texts are main characters, and do not count as unnamed.
    """
    local = linked.local_entities
    is_main = local["narrator"] & (len(linked.documents) < MIN_UNITS)
    return (local["named_by"].eq("pronoun").fillna(False) & ~is_main).groupby(local["entity_id"]).all()


def column_named(linked: LinkedStudy, *names: str) -> str | None:
    """Return the first metadata column that has one of some names, in any case."""
    return next((column for column in linked.stored.metadata if column.lower() in names), None)


def value_label(value: Any, column: str) -> str:
    """Write one value of a breakdown's column, such as "Jan 2019", "2019 Q1", "1940s" or "10–20%"."""
    if isinstance(value, pd.Period):
        formats = {"M": "%b %Y", "Q": "%Y Q%q"}
        form = formats.get(value.freqstr[0])
        return value.strftime(form) if form else label(value.start_time)
    if column == "position" and isinstance(value, float):
        return f"{100 * value:.0f}–{value + _TENTH:.0%}"
    is_decade = column == "decade" and pd.api.types.is_integer(value)
    return f"{value}s" if is_decade else label(value)
