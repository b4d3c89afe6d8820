"""Choose the few people who may speak or hear each turn, and count where each has turned up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

# Every turn has two strangers among its candidates, so that people whom the text never places can take turns too.
NOBODY = -1
STRANGERS = (-2, -3)
N_STRANGERS = len(STRANGERS)
N_CANDIDATES = 14

# Each source is searched this many items deep, and gives at most so many people.
_DEPTH = 60
_FROM_TALK_BEFORE, _FROM_TALK_AFTER, _FROM_NARRATION_BEFORE, _FROM_NARRATION_AFTER = 4, 3, 5, 2


def choose_candidates(cued: dict[str, list[tuple[int, int]]], narrated: list[int], at_turn: list[int]) -> Ints:
    """Return a row of people for each turn, padded with NOBODY.

    Args:
        cued: The (person, turn) pairs of each cue.
        narrated: The person of each narrated mention.
        at_turn: How many of those mentions come before each turn.
    """
    talking = defaultdict(list)
    for cue in ("tagged", "told", "called", "called_alone", "introduced"):
        for person, turn in cued[cue]:
            talking[turn].append(person)
    talk = [person for turn in range(len(at_turn)) for person in talking[turn]]
    rows = np.full((len(at_turn), N_CANDIDATES), NOBODY)
    said = 0
    for turn, told in enumerate(at_turn):
        talk_before, narration_before = talk[max(0, said - _DEPTH) : said], narrated[max(0, told - _DEPTH) : told]
        said += len(talking[turn])
        chosen = (
            *STRANGERS,
            *talking[turn],
            *_first(_FROM_NARRATION_BEFORE, reversed(narration_before)),
            *_first(_FROM_TALK_BEFORE, reversed(talk_before)),
            *_first(_FROM_NARRATION_AFTER, narrated[told : told + _DEPTH]),
            *_first(_FROM_TALK_AFTER, talk[said : said + _DEPTH]),
            *reversed(narration_before),
        )
        row = _first(N_CANDIDATES, chosen)
        rows[turn, : len(row)] = row
    return rows


def _first(count: int, people: Iterable[int]) -> list[int]:
    return list(islice(dict.fromkeys(people), count))


class Occurrences:
    """Where on a line each person turns up. Its methods take and return arrays.

    Args:
        pairs: A person and a place for each occurrence.
        length: The number of places.
    """

    def __init__(self, pairs: list[tuple[int, int]], length: int) -> None:
        self._stride = length + 1
        keys = sorted({person * self._stride + place for person, place in pairs})
        self._keys = np.array([-np.inf, *keys, np.inf])

    def _search(self, people: Ints, places: Ints) -> Ints:
        return np.searchsorted(self._keys, people * self._stride + places.clip(0, self._stride - 1))

    def count(self, people: Ints, start: Ints, end: Ints) -> Ints:
        """How often each turns up from `start` to just before `end`."""
        return self._search(people, end) - self._search(people, start)

    def since_last(self, people: Ints, places: Ints) -> NDArray[np.float64]:
        """How far back each last turned up: 1 for the place before, and infinity for never."""
        last = self._keys[self._search(people, places) - 1] - people * self._stride
        return np.where(last >= 0, places - last, np.inf)

    def until_next(self, people: Ints, places: Ints) -> NDArray[np.float64]:
        """How far ahead each next turns up: 1 for this very place, and infinity for never."""
        following = self._keys[self._search(people, places)] - people * self._stride
        return np.where(following < self._stride, following - places + 1, np.inf)
