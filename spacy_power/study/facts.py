"""A study's events as its view leaves them: rescored, grouped and filtered. Every table starts here."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from spacy_power.errors import PowerError
from spacy_power.study import where
from spacy_power.study.columns import OF_FIGURES, VOCABULARY, column_names, require
from spacy_power.study.groups.matching import find_members
from spacy_power.study.ledger import Ledger
from spacy_power.study.view import View

SEPARATOR = "; "


class Facts:
    """The ledger under a view.

    Attributes:
        unfiltered: The rescored events.
        events: Those that pass the filters.
        kept: For each document, whether it passes the conditions that are about documents alone.
        whole_documents: Whether there are no other conditions.
        members: The `figure`s of each group, which is a `subject` by its position.
    """

    def __init__(self, ledger: Ledger, view: View, like: Facts | None = None) -> None:
        """Apply a view, reusing what it shares with the view of `like`."""
        self.ledger, self.view = ledger, view
        self.dimensions = tuple(dict.fromkeys([*ledger.stored.dimensions, *view.rescoring.dimensions]))
        self.members: pd.DataFrame = (
            like.members if like and like.view.groups == view.groups else find_members(ledger, view.groups)
        )
        self.unfiltered: pd.DataFrame = (
            like.unfiltered if like and like.view.rescoring is view.rescoring else view.rescoring.apply(ledger)
        )
        self.events = self.unfiltered
        self.kept = np.ones(len(ledger.documents), bool)
        self.whole_documents = True
        passes = np.ones(len(self.events), bool)
        for text in view.filters:
            where.check(text, ledger.stored.metadata, self.dimensions)
            for condition in where.parse(text):
                for name, value in where.sought(condition):
                    self._check_value(name, value)
                if where.columns_in(condition) <= set(ledger.documents):
                    self.kept &= where.holds(condition, ledger.documents.__getitem__).to_numpy()
                else:
                    self.whole_documents = False
                    passes &= where.holds(condition, self._lookup).to_numpy()
        if view.filters:
            self.events = self.events[passes & self.kept[self.events["doc"]]]

    def _check_value(self, name: str, value: str) -> None:
        """Refuse a value that would silently match nothing, although the user's metadata has what was meant."""
        documents, stored = self.ledger.documents, self.ledger.stored
        own = stored.manifest["renamed"].get(name)
        if own and value not in VOCABULARY.get(name, ()) and documents[own].isin([value]).any():
            raise PowerError(f"In a filter, {name} is a column of the results. Yours is called {own}.")
        if stored.metadata.get(name) == "text":
            known = documents[name].dropna().unique().tolist()
            if alike := [each for each in known if each.casefold().strip() == value.casefold().strip()]:
                require(value, alike, name)

    def dimension(self, name: str) -> str:
        """Return the name if events are scored on it, or raise."""
        return require(name, self.dimensions, "dimension")

    def column(self, name: str) -> pd.Series:
        """Return any column that a filter can name, for each event."""
        ledger, events = self.ledger, self.events
        require(name, column_names(ledger.stored.metadata, self.dimensions), "column")
        for table, columns, key in [
            (ledger.documents, list(ledger.documents), "doc"),
            (ledger.entities, ["entity", "kind"], "entity_id"),
            (ledger.figures, OF_FIGURES, "figure"),
        ]:
            if name in columns:
                return table[name].take(events[key].to_numpy()).set_axis(events.index)
        if name in events and not name.startswith("confidence_"):
            return events[name]
        return pd.concat([part[name] for part in self.detailed(events, [name])])

    def _lookup(self, name: str) -> pd.Series | pd.DataFrame:
        return self.in_groups(self.events) if name == "group" else self.column(name)

    def in_groups(self, events: pd.DataFrame) -> pd.DataFrame:
        """Tell for each event and group whether the event's entity belongs."""
        columns = {
            group.name: inside[events["figure"]] | inside[events["via"]]
            for group, inside in zip(self.view.groups, self._membership, strict=True)
        }
        return pd.DataFrame(columns, index=events.index)

    @cached_property
    def _membership(self) -> np.ndarray:
        inside = np.zeros((len(self.view.groups), len(self.ledger.figures)), bool)
        inside[self.members["subject"], self.members["figure"]] = True
        return inside

    def detailed(self, events: pd.DataFrame, columns: list[str]) -> Iterator[pd.DataFrame]:
        """Yield events in stored order, a part at a time, with the columns that are kept on disk."""
        stored = self.ledger.stored
        absent = {f"confidence_{name}" for name in self.dimensions if name not in stored.dimensions}
        events = events.sort_values("row", kind="stable")
        for part in stored.parts("events", ["frame_id", *(name for name in columns if name not in absent)]):
            start, stop = np.searchsorted(events["row"], [part.index.start, part.index.stop])
            chunk = events.iloc[start:stop]
            found = part.take(chunk["row"].to_numpy() - part.index.start).set_axis(chunk.index).reindex(columns=columns)
            for name in columns:
                if name in ("speaker", "counterparts"):
                    found[name] = self._names(chunk["doc"], found[name])
                elif name.startswith("confidence_") and name in chunk:
                    score = chunk[name.removeprefix("confidence_")]
                    found[name] = chunk[name].fillna(found[name]).where(score.notna())
            yield chunk.drop(columns=columns, errors="ignore").join(found)

    def _names(self, docs: pd.Series, local_ids: pd.Series) -> pd.Series:
        """Turn one or several numbers of figures into their entities' names."""
        ledger = self.ledger
        each = local_ids.reset_index(drop=True).astype(object).explode().dropna()
        figures = ledger.figure_of(docs.to_numpy()[each.index], each.to_numpy())
        named = pd.DataFrame({"at": each.index, "figure": figures}).merge(ledger.members, how="left", on="figure")
        names: dict[int, list[str]] = {}
        for at, name in zip(
            named["at"], ledger.name_of(named["member"].fillna(named["figure"]).to_numpy(int)), strict=True
        ):
            names.setdefault(at, []).append(name)
        joined = [SEPARATOR.join(names[at]) if at in names else None for at in range(len(docs))]
        return pd.Series(joined, index=docs.index, dtype="string")
