"""What the transformer reads of an event: its sentence, with everyone in it turned into "they"."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_power.connotation.in_context.forms import plural_form
from spacy_power.connotation.in_context.participants import participants
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree, Word
from spacy_power.frames.words import REFLEXIVES

# These go with the person whom they describe.
_DESCRIBING = frozenset({"det", "predet", "amod", "compound", "poss", "nummod", "nmod", "appos", "case"})
_SUBJECTS = frozenset({"nsubj", "nsubjpass"})
_DEEPEST_PHRASE = 6
_LONGEST_PASSAGE = 96


class Passage(NamedTuple):
    """A sentence or, of a very long one, a part.

    Attributes:
        words: In lower case, with no sign of who anyone is.
        places: Where in `words` each word of the text went. One that was left out has its phrase's place.
        clauses: The numbers of the clauses whose triggers it holds.
    """

    words: list[str]
    places: dict[Word, int]
    clauses: list[int]

    def place_of(self, word: Word, trigger: Word) -> int:
        """Return a participant's place, or its trigger's if it lies outside the passage."""
        return self.places.get(word, self.places[trigger])


def passages(tree: Tree, clauses: Sequence[Clause], hidden: Container[Word]) -> list[Passage]:
    """Return the passages that hold an event with a participant."""
    at_trigger: dict[Word, list[int]] = {}
    for number, clause in enumerate(clauses):
        if participants(clause):
            at_trigger.setdefault(clause.verb, []).append(number)
    found = []
    for _, group in groupby(tree.words, lambda word: word.sentence):
        sentence = list(group)
        if not any(word in at_trigger for word in sentence):
            continue
        shown_as = {word: _shown_as(word, hidden, at_trigger) for word in sentence}
        shown = [word for word in sentence if shown_as[word] is word]
        n_parts = -(-len(shown) // _LONGEST_PASSAGE)
        for part in range(n_parts):
            words = shown[part * len(shown) // n_parts : (part + 1) * len(shown) // n_parts]
            if numbers := [number for word in words for number in at_trigger.get(word, ())]:
                own = {word: place for place, word in enumerate(words)}
                stretch = tree.words[words[0].i : words[-1].i + 1]
                places = {word: own[shown_as[word]] for word in stretch if shown_as[word] in own}
                forms = [_form(word, word in hidden and word not in at_trigger) for word in words]
                found.append(Passage(forms, places, numbers))
    return found


def _shown_as(word: Word, hidden: Container[Word], triggers: Container[Word]) -> Word:
    """Return the head of the widest hidden phrase that a word is part of, or else the word."""
    shown = current = word
    for _ in range(_DEEPEST_PHRASE):
        if current in triggers or not _describes(current):
            break
        current = current.head
        if current in hidden and current not in triggers:
            shown = current
    return shown


def _describes(word: Word) -> bool:
    if word.dep in _DESCRIBING or word.tag == "HYPH":
        return True
    if word.dep == "pobj":
        return word.head.lower == "of"
    return (word.dep == "prep" and word.lower == "of") or (word.dep == "advmod" and word.head.dep == "amod")


def _form(word: Word, is_hidden: bool) -> str:
    if word.lower in REFLEXIVES:
        return "themselves"
    if is_hidden:
        if word.dep in ("poss", "compound", "amod", "nmod"):
            return "their"
        return "they" if word.dep in _SUBJECTS or (word.dep == "conj" and word.head.dep in _SUBJECTS) else "them"
    return plural_form(word)
