"""The facts about a document's mentions as arrays, so that all pairs can be described at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.speech_tags import Tag
from spacy_power.entities.mentions.mention import Mention, ParsedDocument
from spacy_power.frames.word import Word
from spacy_power.frames.words import REFLEXIVES
from spacy_power.reader.genders import given_names

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Form = IntEnum("Form", ["NAME", "NOUN", "PRONOUN", "JOINED"], start=0)
Family = IntEnum("Family", ["NONE", "SHE", "HE", "THEY", "IT", "I", "WE", "YOU"], start=0)
Role = IntEnum("Role", ["OTHER", "SUBJECT", "OBJECT", "OWNER", "GOVERNED", "RESTATING", "CONJUNCT"], start=0)
Human = IntEnum("Human", ["NO", "MAYBE", "SURELY"], start=0)
Article = IntEnum("Article", ["NONE", "DEFINITE", "INDEFINITE"], start=0)

# WordNet's share of a noun's uses, in fifths, from which it mostly means a person, or a group.
MOSTLY = 3
GENDER_SIGNS = {"": 0, "f": 1, "m": -1}

_ROLES = {
    **dict.fromkeys(("nsubj", "nsubjpass"), Role.SUBJECT),
    **dict.fromkeys(("dobj", "dative"), Role.OBJECT),
    **dict.fromkeys(("appos", "attr"), Role.RESTATING),
    "poss": Role.OWNER,
    "pobj": Role.GOVERNED,
    "conj": Role.CONJUNCT,
}
_INDEFINITE = ("a", "an", "another", "any")
_MOST_STEPS_TO_VERB = 4


class MentionTable:
    """Each property has a value for each mention. A column that points at a mention holds -1 for none.

    Saved resolvers depend on what these mean, so a new meaning needs a new column.
    """

    def __init__(self, document: ParsedDocument, mentions: list[Mention], tags: list[Tag]) -> None:
        self.document, self.mentions, self.tags = document, mentions, tags
        self.heads = [mention.head for mention in mentions]
        self._index: dict[Mention | None, int] = {mention: i for i, mention in enumerate(mentions)}
        self._numbers: dict[Hashable, int] = {"": 0}

        self.form = ints(Form[m.form] for m in mentions)
        self.family = ints(Family[m.family.upper() or "NONE"] for m in mentions)
        self.plural = bools(m.plural for m in mentions)
        self.gender = ints(GENDER_SIGNS[m.gender] for m in mentions)
        self.hint = ints(GENDER_SIGNS[m.hint] for m in mentions)
        self.alias = ints(m.alias for m in mentions)
        self.human = ints(map(_humanity, mentions))
        self.collective = bools(not m.personal and (m.noun.group > 0 or m.form == "NAME") for m in mentions)
        self.article = ints(map(_article, self.heads))
        self.role = ints(_ROLES.get(head.dep, Role.OTHER) for head in self.heads)
        self.reflexive = bools(head.lower in REFLEXIVES for head in self.heads)
        self.word = ints(head.i for head in self.heads)
        self.sentence = ints(head.sentence for head in self.heads)
        self.paragraph = ints(head.paragraph for head in self.heads)
        self.quote = ints(head.quote for head in self.heads)

    def number(self, values: Iterable[Hashable]) -> Ints:
        """Give equal values one number, the same in every column, and "" the number 0."""
        return ints(self._numbers.setdefault(value, len(self._numbers)) for value in values)

    def locate(self, mentions: Iterable[Mention | None]) -> Ints:
        """Return the row of each mention."""
        return ints(self._index.get(mention, -1) for mention in mentions)

    @cached_property
    def key(self) -> Ints:
        """Its noun, or for a personal name the noun that it comes with: "singer Madonna"."""
        return self.number(_descriptor(self.document, m) if m.personal else m.key for m in self.mentions)

    @cached_property
    def modifiers(self) -> Ints:
        """Its adjectives, nouns and numbers."""
        kept = ("amod", "compound", "nummod")
        return self.number(" ".join([c.lower for c in head.children if c.dep in kept]) for head in self.heads)

    @cached_property
    def owner(self) -> Ints:
        """The key of its possessor."""
        determiners = (head.child("det", "poss") for head in self.heads)
        owners = (self.document.at.get(word) if word else None for word in determiners)
        return self.number(owner.key if owner else "" for owner in owners)

    @cached_property
    def previous(self) -> Ints:
        """The last noun or name before it that has its key and number."""
        latest: dict[tuple[int, bool], int] = {}
        found = []
        for i, (mention, key) in enumerate(zip(self.mentions, self.key.tolist(), strict=True)):
            found.append(latest.get((key, mention.plural), -1))
            if key and mention.form != "PRONOUN":
                latest[key, mention.plural] = i
        return ints(found)

    @cached_property
    def member(self) -> Bools:
        """Whether it is one of several, like "Helen" in "Helen and Thomas"."""
        members = {member for mention in self.mentions for member in mention.members}
        return bools(mention in members for mention in self.mentions)

    @cached_property
    def speaker(self) -> Ints:
        """The tagged speaker of its quotation."""
        return self.locate(self.tags[head.quote].speaker if head.quote >= 0 else None for head in self.heads)

    @cached_property
    def hearer(self) -> Ints:
        """The tagged hearer of its quotation."""
        return self.locate(self.tags[head.quote].hearer if head.quote >= 0 else None for head in self.heads)

    @cached_property
    def governors(self) -> list[tuple[Word, int]]:
        """The nearest verb above it, and how many steps up that is."""
        return [_governor(head) for head in self.heads]

    @cached_property
    def verb(self) -> Ints:
        """The position of its verb."""
        return ints(verb.i for verb, _ in self.governors)

    @cached_property
    def verb_lemma(self) -> Ints:
        """The lemma of its verb."""
        return self.number(verb.lemma for verb, _ in self.governors)

    @cached_property
    def depth(self) -> Ints:
        """How far below its verb it is."""
        return ints(steps for _, steps in self.governors)

    @cached_property
    def verb_subject(self) -> Ints:
        """The subject of its verb."""
        subjects = {
            clause.verb: self.document.at.get(heads[0])
            for clause in self.document.clause_of.values()
            if (heads := clause.themes if clause.passive else clause.agents)
        }
        return self.locate(subjects.get(verb) for verb, _ in self.governors)

    @cached_property
    def phrase(self) -> Ints:
        """(n, 2) the first and the last word below it."""
        return _extents(self.heads)

    @cached_property
    def scope(self) -> Ints:
        """(n, 2) the first and the last word of the phrase that it is part of, which it c-commands."""
        anchors = (head.head if head.dep in ("poss", "appos", "conj") else head for head in self.heads)
        return _extents([anchor.head.head if anchor.dep == "pobj" else anchor.head for anchor in anchors])


def ints(values: Iterable[int]) -> Ints:
    """Return a column of numbers."""
    return np.fromiter(values, np.int64)


def bools(values: Iterable[object]) -> Bools:
    """Return a column of truth values."""
    return np.fromiter(map(bool, values), np.bool_)


def _extents(words: list[Word]) -> Ints:
    return np.stack([ints(word.left for word in words), ints(word.right for word in words)], axis=1)


def _article(head: Word) -> Article:
    determiner = head.child("det", "poss")
    if determiner is None:
        return Article.NONE
    return Article.INDEFINITE if determiner.lower in _INDEFINITE else Article.DEFINITE


def _humanity(mention: Mention) -> Human:
    noun = mention.noun
    if mention.personal or noun.person >= MOSTLY:
        return Human.SURELY
    if mention.name:
        return Human(not mention.known_as or mention.name.words[0] in given_names())
    # A singular thing gets this far only if it may be someone, as in a fable.
    speaks = not (noun.group or mention.plural)
    return Human(mention.form != "NOUN" or noun.person > 0 or noun.category in ("animal", "unknown") or speaks)


def _governor(word: Word) -> tuple[Word, int]:
    steps = 0
    while steps < _MOST_STEPS_TO_VERB and word.head is not word:
        word, steps = word.head, steps + 1
        if word.pos in ("VERB", "AUX"):
            break
    return word, steps


def _descriptor(document: ParsedDocument, mention: Mention) -> str:
    if mention.name and mention.name.titles:
        # A vice president is not "the president".
        return "" if {"vice", "deputy"}.intersection(mention.name.titles) else mention.name.titles[-1]
    before = document.tree.words[mention.first.i - 1]
    return before.lemma if before.dep in ("compound", "nmod") and before.head is mention.head else ""
