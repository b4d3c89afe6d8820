"""Say which of a group's words, names and documents found nobody, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np
from lemminflect import getInflection

from spacy_power.analysis.groups.definitions import Group, Rule
from spacy_power.analysis.groups.membership import Membership
from spacy_power.analysis.groups.wordings import plain_words
from spacy_power.files.cells import some
from spacy_power.phrasing import counted

_WORD = re.compile(r"\w+")


def find_gaps(membership: Membership, kept: np.ndarray) -> dict[str, list[str]]:
    """Return for each group's name the sentences that say what it failed to find in the documents that are kept."""
    search = _Search(membership, kept)
    return {group.name: list(dict.fromkeys(search.gaps(at, group))) for at, group in enumerate(membership.groups)}


def documents_named(ids: list[str]) -> str:
    """Write "2 documents ('a', 'b')"."""
    return f"{counted(len(ids), 'document')} ({some(ids)})"


class _Search:
    def __init__(self, membership: Membership, kept: np.ndarray) -> None:
        self.membership, self.linked, self.kept = membership, membership.linked, kept
        self.docs = self.linked.local_entities["doc"].to_numpy()
        self.is_here = kept[self.docs]
        self.wordings = membership.admission.wordings
        self.is_kept = kept[membership.admission.phrases["doc"]]
        self.present = set(self.wordings.of_phrase[self.is_kept].tolist())
        words = {word for group in membership.groups for rule in group.rules for word in rule.words}
        self.found = {word: self.present.intersection(self.wordings.headed_by(word)) for word in words}
        self.in_texts = self._in_texts({word for word in words if not self.found[word]})

    def gaps(self, subject: int, group: Group) -> Iterator[str]:
        members = self.membership.members.of(subject, 0).entities["local_entity"].to_numpy()
        name = f"the group {group.name!r}"
        if not self.is_here[members].any():
            yield f"The group {group.name!r} matched nothing."
        for rule in group.rules:
            unmatched = [word for word in rule.words if not self.found[word]]
            if names := [w for w in unmatched if self.present.intersection(self.wordings.headed_by(w.title()))]:
                yield f"In {name}, {some(names)} matched nothing but people's names. To count those, write a capital."
            absent = [word for word in unmatched if word not in self.in_texts]
            absent += [pattern for pattern in rule.regex if self.present.isdisjoint(self.wordings.matching(pattern))]
            if absent:
                yield f"In {name}, {some(absent)} matched nothing."
            if never := [word for word in unmatched if word in self.in_texts and word not in names]:
                yield (
                    f"In {name}, {some(never)} matched nothing: in the texts, but never an entity. "
                    "To count a noun as people, analyse again with it in people_words (--people-words)."
                )
            if refused := self._refused(rule):
                yield (
                    f"In {name}, {some(refused)} admitted nobody, since under match {rule.match!r} the texts do not "
                    "use it of anyone firmly enough. Try match 'described' or 'mentions'."
                )
            if unknown := [each for each in rule.entities if not self.is_here[self.membership.listed(each)].any()]:
                near = get_close_matches(unknown[0], set(self.linked.name_of(np.flatnonzero(self.is_here))), 1)
                hint = f" Did you mean {near[0]!r}?" if near else ""
                yield f"In {name}, no entity is called {some(unknown)}.{hint}"
            if rule.column and (missed := self._without_member(rule, members)):
                yield f"In {name}, whoever {rule.column!r} names was not found in {documents_named(missed)}."

    def _refused(self, rule: Rule) -> list[str]:
        """Return the words that match mentions, none of which admits its entity."""
        if not rule.words:
            return []
        admitting = self.membership.admission.admitting(self.membership.matched(rule) & self.is_kept, rule.match)
        numbers = set(self.wordings.of_phrase[admitting.index])
        return [word for word in rule.words if self.found[word] and numbers.isdisjoint(self.found[word])]

    def _without_member(self, rule: Rule, members: np.ndarray) -> list[str]:
        expected = self.kept & self.membership.documents_of(rule)
        expected &= self.membership.column(rule.column).notna().to_numpy()
        expected[self.docs[members]] = False
        return self.linked.documents["doc_id"][expected].tolist()

    def _in_texts(self, phrases: set[str]) -> set[str]:
        """Return the phrases that some document holds, in the singular or the plural."""
        found: set[str] = set()
        for part in self.linked.stored.parts("documents", ["text"]) if phrases else ():
            texts = part["text"][self.kept[part.index]].str.lower()
            vocabulary = set(_WORD.findall(" ".join({word for text in texts for word in text.split()})))
            for phrase in phrases - found:
                *first, last = (word.lower() for word in plain_words(phrase))
                for form in vocabulary.intersection([last, *getInflection(last, "NNS")]):
                    if not first or texts.str.contains(r"\W+".join([*first, form])).any():
                        found.add(phrase)
        return found
