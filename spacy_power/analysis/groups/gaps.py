"""Say which of a group's words, names and documents found nobody, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

import numpy as np
from lemminflect import getInflection

from spacy_power.analysis.groups.definitions import Group, Rule
from spacy_power.analysis.groups.wordings import plain_words
from spacy_power.analysis.linked import LinkedStudy
from spacy_power.files.cells import some
from spacy_power.phrasing import counted

if TYPE_CHECKING:
    from spacy_power.analysis.groups.membership import Membership

_WORD = re.compile(r"\w+")


def find_gaps(membership: Membership) -> dict[str, list[str]]:
    """Return for each group's name the sentences that say what it failed to find."""
    words = {word for group in membership.groups for rule in group.rules for word in rule.words}
    unmatched = {word for word in words if not membership.admission.wordings.headed_by(word)}
    in_texts = _in_texts(membership.linked, unmatched)
    return {
        group.name: list(dict.fromkeys(_gaps(membership, subject, group, unmatched, in_texts)))
        for subject, group in enumerate(membership.groups)
    }


def _gaps(membership: Membership, subject: int, group: Group, unmatched: set[str], in_texts: set[str]) -> Iterator[str]:
    members = membership.members.of(subject, 0).entities["local_entity"]
    name = f"the group {group.name!r}"
    if members.empty:
        yield f"The group {group.name!r} matched nothing."
    for rule in group.rules:
        absent = [word for word in rule.words if word in unmatched and word not in in_texts]
        absent += [pattern for pattern in rule.regex if not membership.admission.wordings.matching(pattern)]
        if absent:
            yield f"In {name}, {some(absent)} matched nothing."
        if never := [word for word in rule.words if word in in_texts]:
            yield (
                f"In {name}, {some(never)} matched nothing: in the texts, but never an entity. "
                "To count a noun as people, analyse again with it in people_words (--people-words)."
            )
        if refused := _refused(membership, rule):
            yield (
                f"In {name}, {some(refused)} admitted nobody, since under match {rule.match!r} the texts do not "
                "use it of anyone firmly enough. Try match 'described' or 'mentions'."
            )
        if unknown := [each for each in rule.entities if not len(membership.listed(each))]:
            near = get_close_matches(unknown[0], membership.linked.entities["entity"].tolist(), 1)
            yield f"In {name}, no entity is called {some(unknown)}." + (f" Did you mean {near[0]!r}?" if near else "")
        if rule.column and (missed := _without_member(membership, rule, members.to_numpy())):
            yield f"In {name}, whoever {rule.column!r} names was not found in {documents_named(missed)}."


def documents_named(ids: list[str]) -> str:
    """Write "2 documents ('a', 'b')"."""
    return f"{counted(len(ids), 'document')} ({some(ids)})"


def _refused(membership: Membership, rule: Rule) -> list[str]:
    """Return the words that match mentions, none of which admits its entity."""
    if not rule.words:
        return []
    admission = membership.admission
    admitting = set(admission.wordings.of_phrase[admission.admitting(membership.matched(rule), rule.match).index])
    found = {word: admission.wordings.headed_by(word) for word in rule.words}
    return [word for word, numbers in found.items() if numbers and admitting.isdisjoint(numbers)]


def _without_member(membership: Membership, rule: Rule, members: np.ndarray) -> list[str]:
    linked = membership.linked
    expected = membership.documents_of(rule) & membership.column(rule.column).notna().to_numpy()
    expected[linked.local_entities["doc"].to_numpy()[members]] = False
    return linked.documents["doc_id"][expected].tolist()


def _in_texts(linked: LinkedStudy, phrases: set[str]) -> set[str]:
    """Return the phrases that some document holds, in the singular or the plural."""
    found: set[str] = set()
    for part in linked.stored.parts("documents", ["text"]) if phrases else ():
        texts = part["text"].str.lower()
        vocabulary = set(_WORD.findall(" ".join({word for text in texts for word in text.split()})))
        for phrase in phrases - found:
            *first, last = (word.lower() for word in plain_words(phrase))
            for form in vocabulary.intersection([last, *getInflection(last, "NNS")]):
                if not first or texts.str.contains(r"\W+".join([*first, form])).any():
                    found.add(phrase)
    return found
