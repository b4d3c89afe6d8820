"""What the reader's network is shown of a sample, and the ways in which a sample is varied."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from spacy_power.entities.tables import nouns
from spacy_power.reader.blinding import blind
from spacy_power.reader.genders import given_names
from spacy_power.reader.heads import HEADS
from spacy_power.training.network.samples import Sample

__all__ = ["HEADS", "inputs", "vary"]

_LONGEST_HEADLINE = 16
_LEFT_OUT_OF_HEADLINES = ("the", "a", "an", "is", "are", "was", "were", "has", "have", "been", ".")
_SLIPS = (("m", "rn"), ("l", "1"), ("h", "b"), ("e", "c"), ("s", "f"), ("i", "l"), ("n", "u"), ("'", ""))


def inputs(sample: Sample) -> tuple[list[str], list[int]]:
    """Return the words and their flags."""
    return blind(sample.words, sample.flags)


def vary(sample: Sample) -> Sample:
    """Return a sample as it is, or in another case, with other names, or with a scanner's slips."""
    if len(sample) <= _LONGEST_HEADLINE and random.random() < 0.08:
        return _headline(sample)
    chances: dict[Callable[[Sample], list[str]], float] = {_renamed: 0.2, _lower: 0.04, _upper: 0.01, _slipped: 0.04}
    for change, chance in chances.items():
        if random.random() < chance:
            sample = replace(sample, words=change(sample))
    return sample


def _headline(sample: Sample) -> Sample:
    kept = [i for i, word in enumerate(sample.words) if word.lower() not in _LEFT_OUT_OF_HEADLINES]
    sample = sample.take(kept) if kept and random.random() < 0.6 else sample
    shortest = random.choice((0, 0, 3))
    return replace(sample, words=[w[0].upper() + w[1:] if len(w) > shortest else w for w in sample.words])


def _lower(sample: Sample) -> list[str]:
    return [word.lower() for word in sample.words]


def _upper(sample: Sample) -> list[str]:
    return [word.upper() for word in sample.words]


def _slipped(sample: Sample) -> list[str]:
    def slip(word: str) -> str:
        return random.choice((word.replace(*random.choice(_SLIPS), 1) or word, f"{word}[{random.randint(1, 40)}]"))

    return [slip(word) if random.random() < 0.06 else word for word in sample.words]


def _renamed(sample: Sample) -> list[str]:
    """Replace the words of people's names by others that suggest the same gender, half of them ordinary words too."""
    if not {"form", "kind"} <= sample.tags.keys():
        return sample.words
    is_name = sample.tags["form"][:, HEADS.tags["form"].index("NAME")] > 0.9
    is_person = sample.tags["kind"][:, HEADS.tags["kind"].index("person")] > 0.9
    lasts = np.flatnonzero(is_name & is_person)
    named = {sample.words[i] for i in lasts} | {
        sample.words[i - 1] for i in lasts if sample.words[i - 1].lower() in given_names()
    }
    others = {
        word: random.choice(_names(given_names().get(word.lower(), ""), random.random() < 0.5))
        for word in sorted(named)
        if word.istitle()
    }
    return [others.get(word, word) for word in sample.words]


@cache
def _names(gender: str, ordinary: bool) -> list[str]:
    return [name.title() for name, hint in given_names().items() if hint == gender and (name in nouns()) == ordinary]
