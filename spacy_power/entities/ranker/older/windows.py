"""Cut a document's word pieces into windows, and say what to read in each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spacy_power.entities.mentions.mention import Mention
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.features.table import Ints

# Each window reads on from the last, after repeating its end as context.
_WINDOW = 254
_CONTEXT = 40


class Window(NamedTuple):
    """Word pieces that the encoder reads together. Positions count from its first piece.

    Attributes:
        pieces: Their ids.
        mentions: The mentions whose states come from here.
        heads: The position of each one's head.
        pairs: The pairs whose attention comes from here.
        links: (3, n) for each piece of those pairs' candidates: the pair's index in `pairs`, the anaphor's
            position, and the piece's. A name has several pieces, which share its attention between them.
    """

    pieces: list[int]
    mentions: Ints
    heads: Ints
    pairs: Ints
    links: Ints


def cut_windows(words: Sequence[Sequence[int]], pairs: Pairs) -> list[Window]:
    """Return the windows that hold a mention, given the pieces of each word."""
    pieces = [piece for word in words for piece in word]
    first_piece = np.cumsum([0, *map(len, words)])
    heads = first_piece[[_head_of(mention) for mention in pairs.mentions]]
    starts = first_piece[[m.first.i if m.name else _head_of(m) for m in pairs.mentions]]
    ends = first_piece[[(m.last.i if m.name else _head_of(m)) + 1 for m in pairs.mentions]]
    anaphors, candidates = pairs.indices()
    by_head, by_later = _Sorted(heads), _Sorted(np.maximum(heads[anaphors], heads[candidates]))
    windows = []
    for start, fresh, end in _bounds(len(pieces)):
        inside, due = by_head.between(fresh, end), by_later.between(fresh, end)
        due = due[np.minimum(heads[anaphors[due]], heads[candidates[due]]) >= start]
        low, high = starts[candidates[due]].clip(start), ends[candidates[due]].clip(max=end)
        rows, offsets = np.nonzero(np.arange((high - low).max(initial=0)) < (high - low)[:, None])
        links = np.stack([rows, heads[anaphors[due[rows]]] - start, low[rows] + offsets - start])
        if len(inside):
            windows.append(Window(pieces[start:end], inside, heads[inside] - start, due, links))
    return windows


class _Sorted:
    def __init__(self, values: Ints) -> None:
        self._order = np.argsort(values, kind="stable")
        self._values = values[self._order]

    def between(self, low: int, high: int) -> Ints:
        """Return the indices of the values from `low` up to `high`."""
        return self._order[slice(*np.searchsorted(self._values, [low, high]))]


def _head_of(mention: Mention) -> int:
    return (mention.members[-1] if mention.members else mention).head.i


def _bounds(length: int) -> Iterator[tuple[int, int, int]]:
    """Yield each window's start, its first piece that no earlier window held, and its end."""
    end = 0
    while end < length:
        start, fresh = max(0, end - _CONTEXT), end
        end = min(length, start + _WINDOW)
        yield start, fresh, end
