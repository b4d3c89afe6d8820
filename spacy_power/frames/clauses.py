"""Turn each trigger that the reader found into a clause."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal, cast

from spacy_power.frames.phrases import extent
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.frames.words import REFLEXIVES, words
from spacy_power.reader.heads import MODALITIES, ROLES

Trigger = Literal["verb", "noun", "state"]
Modality = Literal["actual", "hypothetical", "question"]

# A clause that hangs by these may have the subject of the one above it.
_SHARING = words("advcl conj xcomp pcomp prep acomp acl")
_LONGEST_CHAIN = 6
_OF_NOUNS = words("of by from on upon against")
_DIRECTIONS = words("up down out in away back forward")
_LIGHT_VERBS = words("make take give have do get pay carry conduct")


@dataclass(slots=True)
class Clause:
    """A trigger and the heads of its participants, before scoring. See `Frame` for the fields that they share."""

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
    preposition: str = ""  # The end of `predicate`, if the theme follows one.

    @property
    def subjects(self) -> list[Word]:
        """Its agents or, of a passive, its themes."""
        return self.themes if self.passive else self.agents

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
    clauses = {word: _verb(tree, word, phrases) for word, trigger in _triggers(tree) if trigger == "verb"}
    for clause in clauses.values():
        if not clause.subjects:
            _fill(clause, clause.subjects, _understood_subjects(tree, clause.verb, clauses))
        if by := clause.passive and clause.verb.child("agent"):
            _fill(clause, clause.agents, _heads(by.child("pobj")))
            clause.negated |= tree.lower_at(by.i + 1) in ("no", "nobody", "none")
        _fill(clause, clause.themes, _heads(clause.verb.child("dobj")))
    return list(clauses.values())


def add_nouns_and_states(tree: Tree, verbs: list[Clause]) -> list[Clause]:
    """Return these clauses with those of the nouns and states that have a participant, in order."""
    clauses = {clause.verb: clause for clause in verbs}
    for word, trigger in _triggers(tree):
        is_bare_noun = trigger == "state" and word.pos == "NOUN" and word.dep != "pobj"
        is_someone = trigger == "noun" and word.phrase and word.phrase.kinds.likeliest == "person"  # "their leader"
        if trigger != "verb" and word not in clauses and not (is_bare_noun or is_someone):
            clause = _clause(tree, word, _state(tree, word) if trigger == "state" else word.lemma, trigger)
            if clause.agents or (trigger == "noun" and clause.participants):
                clauses[word] = clause
    return sorted(clauses.values(), key=lambda clause: clause.verb.i)


def light_verbs(clauses: list[Clause]) -> set[Word]:
    """Return the verbs that only support an event of their own subject: "made (an arrest)", "felt (helpless)"."""
    at = {clause.verb: clause for clause in clauses}
    found = set()
    for word, clause in at.items():
        if clause.trigger != "verb" and (verb := at.get(word.head)) and verb.trigger == "verb":
            supports = word.dep in ("acomp", "oprd") or (word in verb.themes and verb.verb.lemma in _LIGHT_VERBS)
            own, theirs = ({head for _, head in each.participants} - {word} for each in (verb, clause))
            found |= {verb.verb} if supports and own <= theirs else set()
    return found


def stance(tree: Tree, word: Word) -> tuple[bool, Modality]:
    """Return whether what a word says is negated, and whether it is stated, supposed or asked."""
    chances = tree.reading.tags["stance"][word.i].tolist()
    if chances[0] > sum(chances[1:]):
        return False, "actual"
    negated, modality = divmod(chances.index(max(chances[1:]), 1), len(MODALITIES))
    return bool(negated), cast(Modality, MODALITIES[modality])


def _triggers(tree: Tree) -> list[tuple[Word, Trigger]]:
    return [
        (word, cast(Trigger, tree.reading.tag("trigger", word.i)))
        for word in map(tree.words.__getitem__, tree.reading.participants)
        if word.text[0].isalpha() and not word.in_heading and not (word.phrase and word.phrase.form == "NAME")
    ]


def _clause(tree: Tree, word: Word, predicate: str, trigger: Trigger) -> Clause:
    found = tree.reading.participants[word.i].items()
    roles = {phrase.head: role for i, role in found if (phrase := tree.words[i].phrase)}
    if trigger == "noun":
        guessed = ((tree.words[i].phrase, role) for i, role in tree.reading.guesses[word.i].items())
        roles |= {each.head: role for each, role in guessed if each and each.head is word.child("poss")}
        roles = {head: "target" if _is_aside(head) else role for head, role in roles.items() if _belongs_to(head, word)}
    agents, themes, targets, owners = ([head for head in roles if roles[head] == role] for role in ROLES)
    others = [theme for theme in themes if not _is_reflexive(tree, theme)]
    passive = trigger == "verb" and tree.reading.tag("voice", word.i) == "passive"
    reflexive = bool(themes) and not others
    return Clause(
        word, predicate, agents, others or themes, targets, passive, reflexive, *stance(tree, word), trigger, owners
    )


def _is_aside(head: Word) -> bool:
    """Whether a noun's participant follows a preposition that marks neither its agent nor its theme."""
    return head.dep == "pobj" and head.head.lower not in _OF_NOUNS


def _belongs_to(head: Word, noun: Word) -> bool:
    """Whether it is in a noun's own phrase or clause. Beyond those, the reader's choices are mostly wrong."""
    while head.dep in ("conj", "appos") and head.head is not noun:
        head = head.head
    above = head.head.head if head.dep == "pobj" else head.head
    if above.dep == "pobj" and head.dep == "pobj" and not above.child("det"):  # "of thousands of migrants"
        above = above.head.head if above is not noun else above
    return above is noun or (
        head.dep != "pobj" and above.pos in ("VERB", "AUX") and above in (noun.head, noun.head.head)
    )


def _verb(tree: Tree, word: Word, phrases: Container[str]) -> Clause:
    particle = word.child("prt")
    clause = _clause(tree, word, f"{word.lemma} {particle.lower}" if particle else word.lemma, "verb")
    if clause.themes:
        clause.preposition = _preposition(tree, particle or word, extent(clause.themes[0])[0])
        clause.predicate += clause.preposition
    for preposition in () if clause.themes else word.children:
        if f"{clause.predicate} {preposition.lower}" in phrases and (noun := preposition.child("pobj")):
            clause.predicate += f" {preposition.lower}"
            clause.themes = [noun.phrase.head if noun.phrase else noun]
            clause.targets = [target for target in clause.targets if target not in clause.themes]
            break
    return clause


def _fill(clause: Clause, role: list[Word], heads: list[Word]) -> None:
    """Let the parse fill a role that the reader left empty."""
    if heads and not role:
        taken = {head for _, head in clause.participants}
        role += [head for head in heads if head not in taken]


def _heads(word: Word | None) -> list[Word]:
    return [word.phrase.head] if word and word.phrase and word.tag[0] != "W" else []


def _understood_subjects(tree: Tree, verb: Word, clauses: dict[Word, Clause]) -> list[Word]:
    """Return who leaves in "Before leaving, she wept", by the parse. The reader's corpora seldom mark such subjects."""
    word = verb
    for _ in range(_LONGEST_CHAIN):
        if word is not verb and word in clauses and clauses[word].subjects:
            return clauses[word].subjects
        if subject := word.child("nsubj", "nsubjpass", "poss"):
            subject = word.head if subject.tag[0] == "W" and word.dep == "relcl" else subject
            if subject.phrase and (subject.lower != "it" or word is verb):
                return [subject.phrase.head]
        if subject or word.dep not in _SHARING:
            break
        word = word.head
    guesses = (tree.words[i] for i, role in tree.reading.guesses[verb.i].items() if role == "agent")
    return [] if clauses[verb].passive else _heads(next(guesses, None))


def _preposition(tree: Tree, verb: Word, theme: Word) -> str:
    """Return " at" for "laughed at her" and for "she was laughed at", and " down on" for "looked down on her"."""
    follows = theme.i > verb.i
    word = tree.words[theme.i - 1 if follows else min(verb.i + 1, len(tree.words) - 1)]
    if word is verb or word.pos != "ADP" or word.dep == "agent" or (not follows and word.child("pobj", "pcomp")):
        return ""
    between = tree.words[verb.i + 1]
    return f" {between.lower}" * (between.i + 1 == word.i and between.lower in _DIRECTIONS) + f" {word.lower}"


def _state(tree: Tree, word: Word) -> str:
    """Return "be helpless", or "be in custody" for "in police custody"."""
    if word.dep == "pobj":
        return f"be {'out ' * (tree.lower_at(word.head.i - 1) == 'out')}{word.head.lower} {word.lower}"
    return f"be {word.lemma if word.tag in ('JJR', 'JJS') else word.lower}"


def _is_reflexive(tree: Tree, word: Word) -> bool:
    return word.lower in REFLEXIVES or (tree.lower_at(word.i - 1), word.lower) in (
        ("each", "other"),
        ("one", "another"),
    )
