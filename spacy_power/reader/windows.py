"""Cut a document into the stretches that the encoder reads at once."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from spacy_power.network.heads import MOST_WORDS

_CONTEXT = 32


class Word(Protocol):
    """All that the reader knows of a word: nothing of the parse but its sentences."""

    i: int
    text: str
    start: int
    sentence: int
    paragraph: int

    @property
    def end(self) -> int: ...


class Window(NamedTuple):
    """Positions of words. Those before `fresh` are only there as context, and belong to the window before."""

    start: int
    fresh: int
    end: int


def windows(words: Sequence[Word]) -> Iterator[Window]:
    """Cover a document's words, cutting between sentences where one fits, and between paragraphs for choice."""
    openers = [word.i for word in words[1:] if word.sentence != words[word.i - 1].sentence]
    fresh = 0
    while fresh < len(words):
        start = max(fresh - _CONTEXT, 0)
        end = min(start + MOST_WORDS, len(words))
        if end < len(words):
            cuts = openers[bisect_right(openers, fresh) : bisect_right(openers, end)]
            breaks = [i for i in cuts if i > end - _CONTEXT and words[i].paragraph != words[i - 1].paragraph]
            end = max(breaks or cuts, default=end)
        yield Window(start, fresh, end)
        fresh = end
