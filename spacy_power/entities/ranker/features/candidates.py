"""Pair each pronoun and noun with the mentions that it could refer back to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spacy_power.entities.ranker.features.table import Article, Bools, Family, Form, Human, Ints, MentionTable, Role

# The most candidates that an anaphor has. A fixed number keeps the work linear in the text's length.
WIDTH = 22
_SAME_NOUNS = 3


class Reach(NamedTuple):
    """How many candidates an anaphor gets before it and later in its sentence, and within how many sentences."""

    before: int
    after: int
    sentences: int


_SHE_OR_HE, _THEY, _IT, _NOUN = Reach(20, 2, 40), Reach(16, 1, 6), Reach(6, 0, 2), Reach(10, 0, 12)


def nearest_candidates(t: MentionTable) -> Ints:
    """Return (n_mentions, WIDTH) the nearest mentions that agree with each, padded with -1."""
    candidates = np.full((len(t.mentions), WIDTH), -1)
    for reach, pronouns, eligible in _pronoun_classes(t):
        _fill(candidates, t, reach, pronouns, eligible)
    phrase = (t.form <= Form.NOUN) & ((t.human > Human.NO) | t.collective)
    nouns = phrase & (t.form == Form.NOUN) & (t.article != Article.INDEFINITE) & (t.role != Role.RESTATING)
    # Only a definite noun can restate another: "the chief", but not "migrants" after "workers".
    definite = nouns & (t.article == Article.DEFINITE)
    _fill(candidates, t, _NOUN, definite & ~t.plural, phrase & ~t.plural)
    _fill(candidates, t, _NOUN, definite & t.plural, (phrase | (t.form == Form.JOINED)) & t.plural)
    _add_same_nouns(candidates, t, np.flatnonzero(nouns))
    return candidates


def _pronoun_classes(t: MentionTable) -> Iterable[tuple[Reach, Bools, Bools]]:
    """Return each family's reach, a mask of its pronouns and a mask of what they can refer to."""
    she, he, they, it = (t.family == family for family in (Family.SHE, Family.HE, Family.THEY, Family.IT))
    worded = t.family == Family.NONE
    single = worded & ~t.plural
    person, body = single & (t.human > Human.NO), single & t.collective
    # After "Helen and Thomas", "they" is not Helen alone.
    singular_they = (body | (single & (t.human == Human.SURELY) & (t.gender == 0))) & ~t.member
    return [
        (_SHE_OR_HE, she, she | (person & (t.gender >= 0))),
        (_SHE_OR_HE, he, he | (person & (t.gender <= 0))),
        (_THEY, they, they | (worded & t.plural) | singular_they),
        (_IT, it, it | body),
    ]


def _fill(candidates: Ints, t: MentionTable, reach: Reach, is_anaphor: Bools, is_eligible: Bools) -> None:
    anaphors, eligible = np.flatnonzero(is_anaphor), np.flatnonzero(is_eligible)
    if not len(anaphors) or not len(eligible):
        return
    before = np.searchsorted(eligible, anaphors)[:, None] - 1 - np.arange(reach.before)
    after = np.searchsorted(eligible, anaphors, side="right")[:, None] + np.arange(reach.after)
    slots = np.hstack([before, after])
    found = eligible[slots.clip(0, len(eligible) - 1)]
    gap = t.sentence[anaphors, None] - t.sentence[found]
    valid = (slots >= 0) & (slots < len(eligible)) & (gap >= 0) & (gap <= reach.sentences)
    valid[:, reach.before :] &= t.family[found[:, reach.before :]] == Family.NONE
    candidates[anaphors, : slots.shape[1]] = np.where(valid, found, -1)


def _add_same_nouns(candidates: Ints, t: MentionTable, nouns: Ints) -> None:
    """Give the last columns to the last few uses of each noun's lemma, however far back, and only those."""
    nearest = candidates[nouns]
    candidates[nouns] = np.where(t.key[nearest] == t.key[nouns, None], -1, nearest)
    earlier = nouns
    for column in range(WIDTH - _SAME_NOUNS, WIDTH):
        earlier = np.where(earlier >= 0, t.previous[earlier], -1)
        candidates[nouns, column] = earlier
