"""The participants of a verb that is not repeated: "the men were held by the police, the women by the army"."""

from __future__ import annotations

from spacy_power.frames.phrases import NOMINAL
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.roles import Roles
from spacy_power.frames.tree import Tree, Word

_MODIFIERS = ("det", "amod", "compound", "poss", "case", "nummod")
_LONGEST_PHRASE = 8
_ENDS = ("", ".", ",", ";", "!")


def with_gapped(tree: Tree, verb: Word, roles: Roles) -> Roles:
    """Add the pairs that follow a complete clause. Parsers garble them, so they are read off the words in order."""
    if not roles.agents or not roles.themes:
        return roles
    last = (roles.agents if roles.passive else roles.themes)[0]
    subjects: list[Word] = []
    others: list[Word] = []
    while last.i > verb.i and (pair := _pair_after(tree, last, verb, roles.passive)):
        subjects.append(pair[0])
        others.append(last := pair[1])
    if not subjects:
        return roles
    agents, themes = (others, subjects) if roles.passive else (subjects, others)
    gapped = {*subjects, *others}
    return roles._replace(
        agents=[word for word in roles.agents if word not in gapped] + agents,
        themes=[word for word in roles.themes if word not in gapped] + themes,
    )


def _pair_after(tree: Tree, last: Word, verb: Word, passive: bool) -> tuple[Word, Word] | None:
    position = last.i + 1
    for separator in (",", "and"):
        position += tree.lower_at(position) == separator
    subject = _phrase_at(tree, position) if position > last.i + 1 else None
    if subject is None or subject.sentence != verb.sentence:
        return None
    if passive:
        other = _phrase_at(tree, subject.i + 2) if tree.lower_at(subject.i + 1) == "by" else None
        # "Was praised by the king and the queen by then" has no second agent.
        return (subject, other) if other and other.ent not in ("DATE", "TIME") and subject.dep != "nsubj" else None
    # Without "by", "and Tom the doctor" may be one person. Only a clause of its own, after ", and", counts.
    other = _phrase_at(tree, subject.i + 1) if tree.lower_at(subject.i + 1) in ("the", "his", "her") else None
    closed = other is not None and tree.lower_at(other.i + 1) in _ENDS
    if other and closed and position == last.i + 3 and subject.head is verb and not is_name(last):
        return subject, other
    return None


def _phrase_at(tree: Tree, position: int) -> Word | None:
    """Return the head of the noun phrase that starts at a position."""
    for word in tree.words[position : position + _LONGEST_PHRASE]:
        if word.dep not in _MODIFIERS:
            return word if word.pos in NOMINAL else None
    return None
