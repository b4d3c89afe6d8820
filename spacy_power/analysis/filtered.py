"""A study's events as its settings leave them: rescored, grouped and filtered. Every table starts here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from spacy_power import conditions
from spacy_power.analysis import scorer_settings
from spacy_power.analysis.columns import BY_VERB, OF_LOCAL_ENTITIES, VOCABULARY, YIELDING, column_names, own_name
from spacy_power.analysis.groups.gaps import find_gaps
from spacy_power.analysis.groups.membership import Membership
from spacy_power.analysis.linked import IDENTIFYING, LinkedStudy, event_ids
from spacy_power.analysis.people.doubts import doubt_table
from spacy_power.analysis.settings import StudySettings
from spacy_power.connotation.scores import IN_CONTEXT
from spacy_power.errors import PowerError, require
from spacy_power.store.manifest import narrowed

SEPARATOR = "; "


class FilteredStudy:
    """A linked study under its groups, filters and rescoring.

    Attributes:
        unfiltered: The rescored events.
        events: Those that pass the filters.
        kept: For each document, whether its own columns let any of its events pass.
        whole_documents: Whether the conditions are about documents alone.
        membership: Who is in each group.
        leading: The power and the agency that are shown unless others are asked for.
        dimensions: What events are scored on, those two first.
        graded: Those that are no verbs' labels: the scores in context, and the user's own.
        caveats: What must be said of a dimension wherever it is used.
    """

    def __init__(self, linked: LinkedStudy, settings: StudySettings, like: FilteredStudy | None = None) -> None:
        """Apply settings, reusing what they share with those of `like`."""
        self.linked, self.settings = linked, settings
        dimensions = dict.fromkeys([*linked.stored.dimensions, *settings.rescoring.dimensions])
        # The scores in context agree best with readers. But whoever chooses or corrects verbs' labels means those.
        chose_labels = settings.rescoring.steps or scorer_settings.connotation(linked.stored.manifest).get("lexica")
        self.leading = IN_CONTEXT if IN_CONTEXT[0] in dimensions and not chose_labels else BY_VERB
        self.dimensions = tuple(sorted(dimensions, key=lambda name: (name not in self.leading, name in IN_CONTEXT)))
        self.dimensions += tuple(own.name for own in settings.own)
        self.graded = tuple(name for name in self.dimensions if name in IN_CONTEXT or name not in dimensions)
        self.caveats = {own.name: own.caveat for own in settings.own if own.caveat}
        self.membership: Membership = (
            like.membership if like and like.settings.groups == settings.groups else Membership(linked, settings.groups)
        )
        self.unfiltered: pd.DataFrame = (
            like.unfiltered
            if like and like.settings.rescoring is settings.rescoring and like.settings.own is settings.own
            else settings.scored(linked)
        )
        self.events = self.unfiltered
        self.kept = np.ones(len(linked.documents), bool)
        self.whole_documents = True
        passes = np.ones(len(self.events), bool)
        known = [*column_names(linked.stored.metadata, self.dimensions), "group"]
        for text in settings.filters:
            for condition in conditions.parse(text):
                for name in sorted(conditions.columns_in(condition) - set(known)):
                    self._explain_absence(name)
                    require(name, known, "column", " If it is a value, put it in quotes.")
                for name, value in conditions.sought(condition):
                    self._check_value(name, value)
                self.kept &= conditions.holds_for_all(condition, linked.documents).to_numpy(bool, na_value=True)
                if not conditions.columns_in(condition) <= set(linked.documents):
                    self.whole_documents = False
                    passes &= conditions.holds(condition, self._lookup).to_numpy()
        if settings.filters:
            self.events = self.events[passes & self.kept[self.events["doc"]]]
        if like and like.membership is self.membership and "gaps" in vars(like) and (like.kept == self.kept).all():
            vars(self)["gaps"] = like.gaps

    @cached_property
    def gaps(self) -> dict[str, list[str]]:
        """For each group's name, the sentences that say what it failed to find."""
        return find_gaps(self.membership, self.kept)

    @cached_property
    def manifest(self) -> Mapping[str, Any]:
        """The stored manifest, less whatever could name the documents that are not kept, or their people."""
        linked = self.linked
        if self.kept.all():
            return linked.stored.manifest
        members = linked.local_entities.loc[self.kept[linked.local_entities["doc"]], "base_name"]
        return narrowed(linked.stored.manifest, linked.documents["doc_id"][self.kept].tolist(), set(members))

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """The questions about who is who in the kept documents, with each one's `entity_id`."""
        return doubt_table(self.linked, self.kept, self.settings.moves)

    @property
    def n_copies(self) -> int:
        """How many of the kept documents are copies of others that are kept."""
        return int(self.kept.sum()) - len(np.unique(self.linked.originals[self.kept]))

    def _check_value(self, name: str, value: str) -> None:
        """Refuse a misspelt value, which would silently match nothing."""
        documents, stored = self.linked.documents, self.linked.stored
        own = stored.manifest["renamed"].get(name)
        if own and value not in VOCABULARY.get(name, ()) and documents[own].isin([value]).any():
            raise PowerError(f"In a filter, {name} is a column of the results. Yours is called {own}.")
        if name in VOCABULARY and name not in stored.metadata:
            require(value, VOCABULARY[name], name)
        if stored.metadata.get(name) == "text":
            known = documents[name].dropna().unique().tolist()
            if alike := [each for each in known if each.casefold().strip() == value.casefold().strip()]:
                require(value, alike, name)

    def dimension(self, name: str | None = None) -> str:
        """Return the name if events are scored on it, or raise. Without a name, return the lead score."""
        name = self.leading[0] if name is None else name
        if name not in self.dimensions:
            self._explain_absence(name)
        return require(name, self.dimensions, "dimension")

    def _explain_absence(self, name: str) -> None:
        if name in IN_CONTEXT:
            why = "was analysed with in_context 'none'" if self.linked.knows_usage else "is of format 1"
            raise PowerError(f"This study {why}, so it has no {name}. Analyse the texts again to get it.")

    @cached_property
    def has_sections(self) -> bool:
        """Whether any event follows a chapter's heading."""
        return bool(self.column("text_section").gt(0).any())

    def own_name(self, column: str) -> str:
        """Return what users' tables call one of our columns, which gives way to a column of theirs."""
        return own_name(column, self.linked.stored.metadata)

    def showing(self, dimension: str, table: pd.DataFrame) -> pd.DataFrame:
        """Put a column before a table that says which score it shows."""
        if caveat := self.caveats.get(dimension):
            table = table.assign(note=[f"{caveat} {note}".strip() for note in table.get("note", [""] * len(table))])
        return pd.concat([pd.Series(dimension, table.index, str, self.own_name("dimension")), table], axis=1)

    def column(self, name: str) -> pd.Series:
        """Return any column that a filter can name, for each event."""
        linked, events = self.linked, self.events
        require(name, column_names(linked.stored.metadata, self.dimensions), "column")
        if name == "entity_id":
            return linked.entities["public_id"].take(events[name].to_numpy()).set_axis(events.index)
        for table, columns, key in [
            (linked.documents, list(linked.documents), "doc"),
            (linked.entities, ["entity", "kind"], "entity_id"),
            (linked.local_entities, OF_LOCAL_ENTITIES, "local_entity"),
        ]:
            if name in columns:
                return table[name].take(events[key].to_numpy()).set_axis(events.index)
        name = YIELDING.get(name, name)
        if name in events and not name.startswith("confidence_"):
            return events[name]
        return pd.concat([part[name] for part in self.detailed(events, [name])])

    def _lookup(self, name: str) -> pd.Series | pd.DataFrame:
        return self.in_groups(self.events) if name == "group" else self.column(name)

    def in_groups(self, events: pd.DataFrame) -> pd.DataFrame:
        """Tell for each event and group whether the event's entity belongs."""
        names = [group.name for group in self.settings.groups]
        keys = events[["local_entity", "via", "mention_id"]].assign(at=np.arange(len(events)))
        inside = np.zeros((len(events), len(names)), bool)
        for key in ("local_entity", "via"):
            found = self.membership.members.attach(keys, key)
            inside[found["at"], found["subject"]] = True
        return pd.DataFrame(inside, index=events.index, columns=names)

    def detailed(self, events: pd.DataFrame, columns: list[str]) -> Iterator[pd.DataFrame]:
        """Yield events in stored order, a part at a time, with the columns that are kept on disk."""
        stored = self.linked.stored
        absent = {
            f"confidence_{name}" for name in self.dimensions if name not in stored.dimensions or name in IN_CONTEXT
        }
        events = events.sort_values("row", kind="stable")
        read = ["frame_id", *(name for name in columns if name not in (*absent, "event_id"))]
        for part in stored.parts("events", list(dict.fromkeys(read + IDENTIFYING * ("event_id" in columns)))):
            start, stop = np.searchsorted(events["row"], [part.index.start, part.index.stop])
            chunk = events.iloc[start:stop]
            rows = part.take(chunk["row"].to_numpy() - part.index.start).set_axis(chunk.index)
            found = rows.reindex(columns=columns)
            for name in columns:
                if name == "event_id":
                    found[name] = event_ids(rows)
                elif name in ("speaker", "counterparts"):
                    found[name] = self._names(chunk["doc"], found[name])
                elif name.startswith("confidence_") and name in chunk:
                    score = chunk[name.removeprefix("confidence_")]
                    found[name] = chunk[name].fillna(found[name]).where(score.notna())
            yield chunk.drop(columns=columns, errors="ignore").join(found)

    def _names(self, docs: pd.Series, local_ids: pd.Series) -> pd.Series:
        """Turn one or several numbers of local entities into their entities' names."""
        linked = self.linked
        each = local_ids.reset_index(drop=True).astype(object).explode().dropna()
        local_entities = linked.local_entity_of(docs.to_numpy()[each.index], each.to_numpy())
        named = pd.DataFrame({"at": each.index, "local_entity": local_entities}).merge(
            linked.members, how="left", on="local_entity"
        )
        names: dict[int, list[str]] = {}
        for at, name in zip(
            named["at"], linked.name_of(named["member"].fillna(named["local_entity"]).to_numpy(int)), strict=True
        ):
            names.setdefault(at, []).append(name)
        joined = [SEPARATOR.join(names[at]) if at in names else None for at in range(len(docs))]
        return pd.Series(joined, index=docs.index, dtype="string")
