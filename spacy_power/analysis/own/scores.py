"""A dimension that the user added, and how its scores are read and checked."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from spacy_power.connotation.scores import parse_label
from spacy_power.errors import PowerError
from spacy_power.files.cells import as_text, some
from spacy_power.files.user_sheets import read_sheet
from spacy_power.store.schema import OWN_SCORES

Table: TypeAlias = str | PathLike[str] | pd.DataFrame
Scores: TypeAlias = Table | Callable[[pd.DataFrame], Any]

# What tables call their own columns, beside those that a filter can name.
_TAKEN = frozenset(
    "a above agent agent_share before below cell contribution difference dimension event group high low n note other "
    "other_role p person_sd rank rating sampled score share stratum subject unit weight x y".split()
)
_DERIVED = re.compile(r"(?:n|confidence)_.*|.*_(?:low|high|sd|unit|pooled|by_document|rate|baseline|between_people)")


@dataclass(frozen=True, eq=False)
class OwnScore:
    """One more dimension.

    Attributes:
        name: Its column.
        source: Where its scores came from, in words.
        table: The `doc_id` and `score` of each `event_id`. A taught model's marks have its `held_out` guess too.
        accuracy: If it was taught, the rows of `Study.taught`.
    """

    name: str
    source: str
    table: pd.DataFrame
    accuracy: list[dict[str, Any]] | None = None

    @property
    def caveat(self) -> str:
        """What must be said wherever the score is used, or ""."""
        if not self.accuracy or (self.accuracy[0]["gain_low"] or 0) > 0:
            return ""
        return f"On held-out documents, the taught model of {self.name} does no better than grammatical role alone."

    @cached_property
    def file(self) -> str:
        """The name of its stored table, which no other scores have."""
        content = self.table.reindex(columns=OWN_SCORES.names).to_csv(index=False)
        return f"scores-{hashlib.sha256(content.encode()).hexdigest()[:16]}"

    def to_arrow(self) -> pa.Table:
        """Return the table as it is stored."""
        return pa.Table.from_pandas(self.table.reindex(columns=OWN_SCORES.names), OWN_SCORES, preserve_index=False)

    def to_dict(self) -> dict[str, Any]:
        """Return its entry in the manifest."""
        return {"name": self.name, "source": self.source, "file": self.file, "accuracy": self.accuracy}

    def of(self, event_ids: pd.Series, column: str = "score") -> pd.Series:
        """Return the scores of some events."""
        return event_ids.map(self.table.reindex(columns=OWN_SCORES.names).set_index("event_id")[column]).astype(float)


def require_free(name: str, columns: Collection[str]) -> None:
    """Refuse a name that cannot be a new dimension's."""
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d_]\w{0,59}", name):
        raise PowerError(f"A score's name has only letters, digits and underscores, as 'blame' does, not {name!r}.")
    if name.lower() in {*map(str.lower, columns), *_TAKEN} or _DERIVED.fullmatch(name):
        raise PowerError(
            f"The name {name!r} is taken by a score or a column. Choose another, such as 'my_{name}_score'."
        )


def read_scores(name: str, table: Table, known: pd.Series) -> tuple[pd.Series, str]:
    """Return the mean score of each event that a table or a file scores, and what to call that."""
    if isinstance(table, pd.DataFrame):
        rows, where = table.rename(columns=lambda column: str(column).strip().lower()), "a table"
    elif isinstance(table, str | PathLike):
        rows, where = pd.DataFrame(read_sheet(Path(table).expanduser(), "event_id")), f"the file {Path(table).name}"
    else:
        raise PowerError(
            f"Give the scores as a DataFrame or a file with 'event_id' and {name!r}, not a {type(table).__name__}."
        )
    # A user's own column "event_id" keeps its name in the events, and ours is then "text_event_id".
    ids = "text_event_id" if "text_event_id" in rows else "event_id"
    for column in (ids, name.lower()):
        if column not in rows:
            raise PowerError(f"There is nothing under {column!r} in {where}, which has {some(list(rows), 12)}.")
    return checked_scores(name, rows[ids].map(as_text).astype(object).str.strip(), rows[name.lower()], known), where


def checked_scores(name: str, event_ids: pd.Series, cells: pd.Series, known: pd.Series) -> pd.Series:
    """Return the mean of each event's scores, or raise if any is not a score or not a `known` event's."""
    texts = pd.Series(
        [as_text(int(c) if isinstance(c, bool | np.bool_) else c) for c in cells], event_ids.to_numpy(), object
    ).dropna()
    if texts.empty:
        raise PowerError(f"No event has a score for {name}. Fill in numbers from -1 to 1.")
    if unknown := texts.index[~texts.index.isin(known)].unique().tolist():
        raise PowerError(
            f"No event of this study has the event_id {some(list(map(str, unknown)))}. "
            "Take the ids from `to_label` or `events` of a study of the same texts."
        )
    scores = texts.map(lambda text: parse_label(text) if re.search(r"\d", text) else None).astype(float)
    for wrong, why in ((scores.isna(), "is no number"), (scores.abs() > 1, "lies outside -1 to 1")):
        if wrong.any():
            raise PowerError(
                f"The {name} of {texts.index[wrong][0]} is {some([texts[wrong].iloc[0]])}, which {why}. "
                f"Give numbers from -1 to 1, or leave the cell empty. Such cells: {wrong.sum():,}."
            )
    return scores.groupby(level=0, sort=False).mean()


def from_function(name: str, function: Callable[[pd.DataFrame], Any], events: pd.DataFrame, ids: str) -> pd.Series:
    """Ask a function for the scores of a study's events: one for each row, or a table with their ids."""
    event_ids, found = events[ids].copy(), function(events)
    if isinstance(found, pd.DataFrame):
        return read_scores(name, found, event_ids)[0]
    if isinstance(found, pd.Series) and found.index.is_unique and found.index.isin(event_ids.index).all():
        found = found.reindex(event_ids.index)
    if isinstance(found, str | Mapping) or not isinstance(found, Collection) or len(found) != len(event_ids):
        raise PowerError(f"The function must return one score for each of the {len(event_ids):,} events, in order.")
    return checked_scores(name, event_ids, pd.Series(list(found), dtype=object), event_ids)
