"""What the rules for verbs, nouns and states all find: a predicate and the heads of its arguments."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from spacy_power.frames.phrases import NOMINAL, is_time, referents
from spacy_power.frames.proper_names import is_name
from spacy_power.frames.subjects import antecedent
from spacy_power.frames.tree import Word

_ARGUMENT_POS = NOMINAL | {"ADJ", "DET", "X", "SYM"}


class Roles(NamedTuple):
    """A predicate and its participants."""

    predicate: str
    agents: list[Word]
    themes: list[Word]
    targets: list[Word]
    passive: bool = False


def heads_of(arguments: Iterable[Word]) -> list[Word]:
    """Return the nouns that some arguments stand for, each once."""
    heads = (antecedent(head) for argument in arguments for head in referents(argument))
    return list(dict.fromkeys(head for head in heads if head.pos in _ARGUMENT_POS or is_name(head)))


def prepositional_objects(word: Word) -> list[tuple[str, Word]]:
    """Return each preposition that hangs on a word, with its object. Times are left out."""
    return [
        (child.lower, noun)
        for child in word.children
        if child.dep in ("prep", "agent", "dative") and (noun := child.child("pobj")) and not is_time(noun)
    ]
