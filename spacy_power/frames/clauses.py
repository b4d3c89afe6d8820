"""Turn each trigger that the reader found into a clause."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal, cast

from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.frames.words import REFLEXIVES
from spacy_power.reader.heads import MODALITIES, ROLES

Trigger = Literal["verb", "noun", "state"]
Modality = Literal["actual", "hypothetical", "question"]


@dataclass(slots=True)
class Clause:
    """A trigger and the heads of its participants, before scoring. See `Frame` for the fields that they share.

    Attributes:
        preposition: The one that a verb's theme follows, which is part of the predicate if the pair has a label.
    """

    verb: Word
    predicate: str
    agents: list[Word]
    themes: list[Word]
    targets: list[Word]
    passive: bool
    reflexive: bool
    negated: bool
    modality: Modality
    trigger: Trigger = "verb"
    owners: list[Word] = field(default_factory=list)
    preposition: str = ""

    @property
    def participants(self) -> list[tuple[str, Word]]:
        """Each role and head, in the order of the roles."""
        heads = (self.agents, self.themes, self.targets, self.owners)
        return [(role, head) for role, own in zip(ROLES, heads, strict=True) for head in own]


def find_clauses(tree: Tree, phrases: Container[str] = frozenset()) -> list[Clause]:
    """Return a clause for every verb but "be" and the auxiliaries, in order.

    Args:
        tree: The text, as it was parsed and read.
        phrases: A lexicon's verbs with a preposition, whose object is then a theme whatever the reader says.
    """
    return [_verb(tree, word, phrases) for word, trigger in _triggers(tree) if trigger == "verb"]


def add_nouns_and_states(tree: Tree, verbs: list[Clause]) -> list[Clause]:
    """Return these clauses with those of the nouns and states that have a participant, in order."""
    clauses = {clause.verb: clause for clause in verbs}
    for word, trigger in _triggers(tree):
        if trigger != "verb" and word not in clauses:
            clause = _clause(tree, word, _state(tree, word) if trigger == "state" else word.lemma, trigger)
            if clause.agents or (trigger == "noun" and clause.participants):
                clauses[word] = clause
    return sorted(clauses.values(), key=lambda clause: clause.verb.i)


def stance(tree: Tree, word: Word) -> tuple[bool, Modality]:
    """Return whether what a word says is negated, and whether it is stated, supposed or asked."""
    chances = tree.reading.tags["stance"][word.i].tolist()
    if chances[0] > sum(chances[1:]):
        return False, "actual"
    negated, modality = divmod(chances.index(max(chances[1:]), 1), len(MODALITIES))
    return bool(negated), cast(Modality, MODALITIES[modality])


def _triggers(tree: Tree) -> list[tuple[Word, Trigger]]:
    words = (tree.words[i] for i in tree.reading.participants)
    return [
        (word, cast(Trigger, tree.reading.tag("trigger", word.i)))
        for word in words
        if word.text[0].isalpha() and not word.in_heading and not (word.phrase and word.phrase.form == "NAME")
    ]


def _clause(tree: Tree, word: Word, predicate: str, trigger: Trigger) -> Clause:
    found = tree.reading.participants[word.i].items()
    roles = {phrase.head: role for i, role in found if (phrase := tree.words[i].phrase)}
    agents, themes, targets, owners = ([head for head in roles if roles[head] == role] for role in ROLES)
    others = [theme for theme in themes if not _is_reflexive(tree, theme)]
    passive = trigger == "verb" and tree.reading.tag("voice", word.i) == "passive"
    reflexive = bool(themes) and not others
    return Clause(word, predicate, agents, others or themes, targets, passive, reflexive, *stance(tree, word), trigger, owners)


def _verb(tree: Tree, word: Word, phrases: Container[str]) -> Clause:
    particle = word.child("prt")
    clause = _clause(tree, word, f"{word.lemma} {particle.lower}" if particle else word.lemma, "verb")
    if clause.themes:
        first = extent(clause.themes[0])[0]
        before = tree.words[first.i - 1 if first.i > word.i else min((particle or word).i + 1, len(tree.words) - 1)]
        is_stranded = first.i < word.i and not before.child("pobj", "pcomp")
        if before.tag in ("IN", "TO") and before is not particle and (first.i > word.i or is_stranded):
            clause.preposition = before.lower
        return clause
    for preposition in word.children:
        if f"{clause.predicate} {preposition.lower}" in phrases and (noun := preposition.child("pobj")):
            clause.themes, clause.preposition = [noun.phrase.head if noun.phrase else noun], preposition.lower
            clause.targets = [target for target in clause.targets if target not in clause.themes]
            break
    return clause


def _state(tree: Tree, word: Word) -> str:
    """Return "be helpless", or "be in custody" for "in police custody"."""
    if word.dep == "pobj":
        return f"be {'out ' * (tree.lower_at(word.head.i - 1) == 'out')}{word.head.lower} {word.lower}"
    return f"be {word.lemma if word.tag in ('JJR', 'JJS') else word.lower}"


def _is_reflexive(tree: Tree, word: Word) -> bool:
    return word.lower in REFLEXIVES or (tree.lower_at(word.i - 1), word.lower) in (("each", "other"), ("one", "another"))
