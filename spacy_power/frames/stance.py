"""Whether a verb is negated, and whether it is stated as fact."""

from __future__ import annotations

from typing import Literal, NamedTuple

from spacy_power.frames.factuality.modality import is_asked, settled_reality
from spacy_power.frames.factuality.model import happens, read_weights
from spacy_power.frames.factuality.negation import is_negated, is_negative
from spacy_power.frames.tree import Tree, Word

__all__ = ["Modality", "Stance", "is_negated", "is_negative", "modality_of", "verb_stance"]

Modality = Literal["actual", "hypothetical", "question"]


class Stance(NamedTuple):
    """What a text says of whether an event happens."""

    negated: bool
    modality: Modality


def verb_stance(tree: Tree, verb: Word) -> Stance:
    """Return whether a verb is negated, and whether it is asked about, supposed or stated."""
    negated = is_negated(tree, verb)
    if is_asked(tree, verb):
        return Stance(negated, "question")
    real = settled_reality(verb, negated)
    if real is None:
        real = happens(verb, read_weights())
    return Stance(negated, "actual" if real else "hypothetical")


def modality_of(tree: Tree, verb: Word) -> Modality:
    """Return whether a verb is asked about, supposed or stated."""
    return verb_stance(tree, verb).modality
