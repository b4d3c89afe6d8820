"""Pair each pronoun and noun with the mentions that it could refer back to."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from spacy_power.entities.linking.syntax import is_predicate
from spacy_power.entities.ranker.features.table import (
    Article,
    Bools,
    Family,
    Form,
    Human,
    Ints,
    MentionTable,
    Role,
    bools,
)

# The most nearby candidates that an anaphor has. A fixed number keeps the work linear in the text's length.
WIDTH = 22
_SAME_NOUNS = 3
# Further candidates, from among the bearers who were named last.
_BEARERS = 3
_BEARERS_SEARCHED = 12


class Reach(NamedTuple):
    """How many candidates an anaphor gets before it and later in its sentence, and within how many sentences."""

    before: int
    after: int
    sentences: int


_SHE_OR_HE, _THEY, _IT, _NOUN = Reach(20, 2, 40), Reach(16, 1, 6), Reach(6, 0, 2), Reach(10, 0, 12)
_NEW_NAME = Reach(4, 0, 2)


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


def nearest_and_named_candidates(t: MentionTable) -> Ints:
    """Add to the nearest mentions the last few bearers of names, and let a new name follow a description."""
    nearest = nearest_candidates(t)
    # "She is a judge" would be right to choose "judge", and would then never be told who she is.
    says_what = (t.form == Form.NOUN) & ((t.role == Role.RESTATING) | bools(map(is_predicate, t.mentions)))
    nearest[says_what[nearest] & (nearest > np.arange(len(nearest))[:, None])] = -1
    named = t.alias >= 0
    is_new = np.zeros(len(named), bool)
    is_new[np.unique(t.alias, return_index=True)[1]] = True
    descriptions = (t.form == Form.NOUN) & ~t.plural & (t.role != Role.RESTATING)
    someone = t.human == Human.SURELY
    _fill(nearest, t, _NEW_NAME, is_new & (t.form == Form.NAME) & someone, descriptions & someone & ~named)
    return np.hstack([nearest, _earlier_bearers(t, nearest)])


def _earlier_bearers(t: MentionTable, nearest: Ints) -> Ints:
    """Return for "she", "he" and definite nouns the last mentions of bearers who are not among their candidates."""
    found = np.full((len(nearest), _BEARERS), -1)
    is_pronoun = (t.family == Family.SHE) | (t.family == Family.HE)
    is_noun = (t.form == Form.NOUN) & (t.article == Article.DEFINITE) & (t.role != Role.RESTATING) & ~t.plural
    is_person = is_pronoun | (t.human == Human.SURELY)
    asks = (is_pronoun | (is_noun & (is_person | t.collective))).tolist()
    alias, gender, sentence, person = (column.tolist() for column in (t.alias, t.gender, t.sentence, is_person))
    # For people and for other bearers, the row of each one's last mention, the latest last.
    latest: dict[bool, dict[int, int]] = {True: {}, False: {}}
    for row in range(len(nearest)):
        recent = latest[person[row]]
        if asks[row]:
            offered = {alias[c] for c in nearest[row].tolist() if c >= 0}
            reach = (_SHE_OR_HE if is_pronoun[row] else _NOUN).sentences
            others = [
                c
                for c in islice(reversed(recent.values()), _BEARERS_SEARCHED)
                if alias[c] not in offered and gender[c] * gender[row] >= 0 and sentence[row] - sentence[c] <= reach
            ][:_BEARERS]
            found[row, : len(others)] = others
        if alias[row] >= 0 and not t.plural[row]:
            recent.pop(alias[row], None)
            recent[alias[row]] = row
    return found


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
    (anaphors,), (eligible,) = is_anaphor.nonzero(), is_eligible.nonzero()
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
