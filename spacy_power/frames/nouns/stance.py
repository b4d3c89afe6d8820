"""Whether the event that a noun names is negated, and whether it is stated as fact."""

from __future__ import annotations

from spacy_power.frames.factuality.negation import is_negative
from spacy_power.frames.nouns.support import Support, first_conjunct
from spacy_power.frames.nouns.words import AVERTING, UNREAL_ADJECTIVES, UNREAL_GOVERNORS
from spacy_power.frames.stance import Stance, verb_stance
from spacy_power.frames.tree import Tree, Word

_GOVERNING_PREPOSITIONS = ("of", "for", "with")


def noun_stance(tree: Tree, noun: Word, support: Support | None) -> Stance:
    """A noun takes its event for granted ("she did not regret her refusal"), unless a word near it says otherwise."""
    first = first_conjunct(noun)
    governor = _governor(first)
    lemma = governor.lemma if governor else ""
    unreal = lemma in UNREAL_GOVERNORS or any(child.lower in UNREAL_ADJECTIVES for child in noun.children)
    if support and support.light:
        stance = verb_stance(tree, support.verb)
    elif governor and governor.pos == "VERB" and not _is_definite(noun):
        stance = verb_stance(tree, governor)
    else:
        stance = Stance(is_negative(first), "actual")
    negated = stance.negated != (lemma in AVERTING or (first.dep == "pobj" and first.head.lower == "without"))
    return Stance(negated, "hypothetical" if unreal and stance.modality == "actual" else stance.modality)


def _governor(noun: Word) -> Word | None:
    """Return the verb or noun whose object a noun is: "call" in "calls for her arrest"."""
    if noun.dep in ("dobj", "nsubjpass"):
        return noun.head
    if noun.dep == "pobj" and noun.head.lower in _GOVERNING_PREPOSITIONS:
        return noun.head.head
    return None


def _is_definite(noun: Word) -> bool:
    return noun.child("poss") is not None or noun.has("det", ("the", "this", "that", "these", "those"))
