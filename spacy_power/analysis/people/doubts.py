"""Find what a reader should check about who is who, from the stored mentions alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from spacy_power.analysis.linked import LinkedStudy
from spacy_power.analysis.people.rules import NOBODY, Move, plain, with_pronouns
from spacy_power.analysis.sentences import sentences_of
from spacy_power.entities.names.parsing import Name, parse_name
from spacy_power.frames.words import PRONOUNS

COLUMNS = ["entity", "wording", "n_events", "reason", "sentence", "suggestion", "to"]
_LARGEST = 150
# Two entities are in one passage if they are named within this many words' worth of characters.
_PASSAGE = 1500
# Two may be one if this share of the smaller's passages has the other, and at most this share of its events does.
_TOGETHER, _MET = 0.5, 0.02
_SOME = 5
_MIXED = 0.2
_MENTIONS_FOR_A_NAME = 30
_PLACE_WORDS = r"(?i)\b(?:in|at|near|into|inside|around)\s+$"

Counts = dict[int, dict[int, float]]


class Doubt(NamedTuple):
    """A question about an entity or, if there is a `wording`, about those of its mentions."""

    entity_id: int
    wording: str | None
    reason: str
    suggestion: str | None = None


def doubt_table(linked: LinkedStudy, kept: np.ndarray, moves: Sequence[Move]) -> pd.DataFrame:
    """Return the doubts about the largest entities, with their `entity_id`, but for those that a rule has answered."""
    people = _People(linked, kept)
    answered = {(plain(move.rule.get("wording") or ""), move.to) for move in moves}
    confirmed = {(plain(m.rule.get("entity") or ""), m.rule["to"]) for m in moves if "wording" not in m.rule}
    rows = {}
    for doubt in (
        *people.places(),
        *people.shared_names(),
        *people.twins(),
        *people.nameless(),
        *people.barely_named(),
        *people.mixed(),
    ):
        name, own = people.names[doubt.entity_id], people.of[doubt.entity_id]
        is_settled = (
            (plain(doubt.wording), linked.entities["public_id"][doubt.entity_id]) in answered
            if doubt.wording
            else (plain(name), name) in confirmed
        )
        if doubt[:2] not in rows and not is_settled:
            chosen = at_stake = own
            if doubt.wording:
                is_chosen = own["plain"].eq(plain(doubt.wording))
                chosen, at_stake = own[is_chosen], own[with_pronouns(own, is_chosen)]
            n_events, example = at_stake["n_events"].sum(), chosen["mention_id"][chosen["rank"].idxmin()]
            rows[doubt[:2]] = {**doubt._asdict(), "entity": name, "n_events": n_events, "sentence": example}
    table = pd.DataFrame(list(rows.values()), columns=[*COLUMNS, "entity_id"], dtype=object)
    table = table.astype({"n_events": int, "entity_id": int}).query("n_events > 0").assign(to=None)
    sentences = sentences_of(linked, table["sentence"].to_numpy(int))
    table["sentence"] = ["{}[{}]{}".format(*pieces) for pieces in sentences]
    return table.sort_values("n_events", ascending=False, kind="stable", ignore_index=True)


class _People:
    """The largest single persons of a study, and what its text shows of them."""

    def __init__(self, linked: LinkedStudy, kept: np.ndarray) -> None:
        self.linked = linked
        local = linked.local_entities
        self.names = linked.entities["entity"]
        self.events = linked.events[kept[linked.events["doc"]]]
        traits = local[kept[local["doc"]] & ~local["joint"]].groupby("entity_id")
        self.traits = (
            traits[["kind", "pronouns", "named_by", "narrator", "in_cast"]]
            .first()
            .assign(n_documents=traits["doc"].nunique())
        )
        self.traits["size"] = self.events["entity_id"].value_counts().reindex(self.traits.index, fill_value=0)
        # A noun pools across documents, and claims to be no one person.
        is_one = self.traits["kind"].eq("person") & (
            self.traits["named_by"].eq("name") | self.traits["n_documents"].eq(1)
        )
        self.traits = self.traits[is_one].nlargest(_LARGEST, "size")
        self.size, self.pronouns = self.traits["size"].to_dict(), self.traits["pronouns"].fillna("").to_dict()
        mentions = linked.mentions.assign(entity_id=local["entity_id"].to_numpy()[linked.mentions["local_entity"]])
        mentions = mentions[mentions["entity_id"].isin(self.traits.index) & kept[mentions["doc"]]]
        counts = self.events["mention_id"].value_counts().reindex(mentions["mention_id"], fill_value=0).to_numpy()
        self.mentions = mentions.assign(n_events=counts, plain=mentions["wording"].map(plain))
        # The best example has the commonest wording that is no pronoun and, if one has any, an event.
        uses = self.mentions.groupby(["entity_id", "plain"])["plain"].transform("size")
        self.mentions["rank"] = np.lexsort((counts == 0, -uses, mentions["form"].eq("PRONOUN"))).argsort()
        self.of = dict(list(self.mentions.groupby("entity_id")))
        named = {entity: own["wording"][own["form"] == "NAME"].value_counts() for entity, own in self.of.items()}
        self.wordings = {entity: {each: parse_name(each) for each in uses.index} for entity, uses in named.items()}

    def places(self) -> Iterator[Doubt]:
        """A person whom others are often in or at."""
        names = self.mentions[self.mentions["form"] == "NAME"]
        for part in self.linked.stored.parts("documents", ["text"]) if len(names) else ():
            own = names[names["doc"].isin(part.index)]
            texts = part["text"].to_dict()
            before = [texts[doc][max(at - 12, 0) : at] for doc, at in zip(own["doc"], own["start_char"], strict=True)]
            is_there = pd.Series(before, own.index, object).str.contains(_PLACE_WORDS).astype(bool)
            for entity, uses in is_there.groupby(own["entity_id"]):
                if uses.sum() > 1 and uses.mean() > _MIXED and not self.traits["in_cast"][entity]:
                    yield Doubt(entity, None, "may be a place", NOBODY)

    def shared_names(self) -> Iterator[Doubt]:
        """A name of one word, with or without a title, that another person of those documents could bear."""
        for entity, wordings in self.wordings.items():
            if len({each.core for each in wordings.values()}) < 2:
                continue
            short = {wording: name for wording, name in wordings.items() if len(name.core) == 1}
            for wording, name in short.items():
                for other in self._others(entity, name.gender):
                    if any(self._could_bear(other, theirs, name) for theirs in self.wordings[other].values()):
                        yield Doubt(entity, wording, "could be two people", self.names[other])
                        break

    def twins(self) -> Iterator[Doubt]:
        """Two who never meet, and share a word of their names, or many passages and each have half of a name."""
        for entity in (each for each in self.traits.index if self.wordings[each]):
            own, halves = self._words(entity), self._halves(entity)
            for other in self._same_candidates(entity):
                theirs = self._halves(other)
                is_larger = (self.size[other], other) > (self.size[entity], entity)
                is_alike = (
                    bool(own & self._words(other)) and len(halves) + len(theirs) < 4 and not self._differ(entity, other)
                )
                completes = len(halves) == len(theirs) == 1 and halves != theirs and self._is_together(entity, other)
                if is_larger and self.wordings[other] and (is_alike or completes):
                    yield Doubt(entity, None, "could be one person with another", self.names[other])
                    break

    def nameless(self) -> Iterator[Doubt]:
        """Someone who does much and has no name."""
        for entity, own in self.traits[(self.traits["size"] >= _SOME) & self.traits["named_by"].ne("name")].iterrows():
            if self.names[entity].partition(" ")[0] != "you":
                fitting = (each for each in self._same_candidates(entity) if self._is_together(entity, each))
                others = (each for each in fitting if self.wordings[each] or self.size[each] > own["size"])
                yield Doubt(
                    entity, None, "has no name", None if own["narrator"] else next(map(self.names.get, others), None)
                )

    def barely_named(self) -> Iterator[Doubt]:
        """Someone who does much under a name that the text hardly uses, which may be another's or none."""
        for entity, own in self.of.items():
            n_named = own["form"].eq("NAME").sum()
            if 0 < n_named <= min(_SOME, len(own) / _MENTIONS_FOR_A_NAME) and not self.traits["in_cast"][entity]:
                yield Doubt(entity, None, "is seldom called by this name")

    def mixed(self) -> Iterator[Doubt]:
        """Someone who is often "she" and often "he"."""
        family = self.mentions["plain"].map(PRONOUNS)
        counts = pd.DataFrame({each: family.eq(each) for each in ("she", "he")}).groupby(self.mentions["entity_id"])
        for entity, she, he in counts.sum().itertuples():
            if min(she, he) >= max(_SOME, _MIXED * (she + he)):
                yield Doubt(entity, None, 'is both "she" and "he"')

    def _others(self, entity: int, gender: str | None = None) -> list[int]:
        """Return those who share a document with someone and could have their pronouns, the largest first."""
        pronouns = {"f": "she", "m": "he"}.get(gender or "", self.pronouns[entity])
        opposite = {"she": "he", "he": "she"}.get(pronouns)
        near = self._documents[entity]
        return [other for other in self.size if other != entity and near[other] and self.pronouns[other] != opposite]

    def _same_candidates(self, entity: int) -> list[int]:
        """Return those of the others who hardly ever share an event with someone, the most often nearby first."""
        meetings, size, passages = self._meetings[entity], self.size, self._passages
        found = [each for each in self._others(entity) if meetings[each] <= _MET * min(size[entity], size[each])]
        return sorted(found, key=lambda each: -passages[entity][each] / passages[each][each] ** 0.5)

    def _is_together(self, entity: int, other: int) -> bool:
        return self._passages[entity][other] >= max(2, _TOGETHER * self._passages[entity][entity])

    def _could_bear(self, other: int, theirs: Name, name: Name) -> bool:
        titles = {title for each in self.wordings[other].values() for title in each.standard_titles}
        clashes = name.titles and titles and titles.isdisjoint(name.standard_titles)
        is_surname = name.core[0] == theirs.core[-1] and (
            len(theirs.core) > 1 or theirs.standard_titles == name.standard_titles
        )
        return (is_surname or (name.core[0] == theirs.core[0] and len(theirs.core) > 1)) and not clashes

    def _words(self, entity: int) -> set[str]:
        return {word for name in self.wordings[entity].values() for word in name.core if len(word) > 1}

    def _halves(self, entity: int) -> set[str]:
        """Tell whether someone has a given name, a surname or both."""
        names = self.wordings[entity].values()
        if any(len(name.core) > 1 for name in names):
            return {"given", "surname"}
        return {"surname"} if any(name.titles for name in names) else {"given"}

    def _differ(self, entity: int, other: int) -> bool:
        """Whether each has titles, and none is the other's."""
        own, theirs = (
            {t for name in self.wordings[each].values() for t in name.standard_titles} for each in (entity, other)
        )
        return bool(own and theirs and own.isdisjoint(theirs))

    @cached_property
    def _documents(self) -> Counts:
        return self._shared(self.mentions, ["doc"])

    @cached_property
    def _passages(self) -> Counts:
        return self._shared(self.mentions.assign(passage=self.mentions["start_char"] // _PASSAGE), ["doc", "passage"])

    @cached_property
    def _meetings(self) -> Counts:
        return self._shared(self.events[self.events["entity_id"].isin(self.traits.index)], ["doc", "frame_id"])

    def _shared(self, rows: pd.DataFrame, keys: list[str]) -> Counts:
        """Count for each two people the values of `keys` that both have."""
        rows, people = rows.drop_duplicates([*keys, "entity_id"]), self.traits.index
        cells = rows.groupby(keys).ngroup(), people.get_indexer(rows["entity_id"])
        has = sparse.csr_array((np.ones(len(rows)), cells), shape=(len(rows), len(people)))
        return pd.DataFrame((has.T @ has).toarray(), people, people).to_dict()
