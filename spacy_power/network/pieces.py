"""Turn words into an encoder's word pieces."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

# Beside its spelling, a word has a number whose bits say more of it, such as whether it has a capital.
N_FLAGS = 6
_LONGEST_WORD = 60


class Pieces(NamedTuple):
    """The id and the flags of each piece, and the position of each word's first."""

    ids: NDArray[np.int64]
    flags: NDArray[np.int64]
    firsts: NDArray[np.int64]


class Splitter:
    """Gives each word one to three pieces, so that `MOST_WORDS` words always fit an encoder."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A text's own "[SEP]" is only text.
        self._tokenizer = tokenizer
        self._opening, self._blank, self._closing = tokenizer.encode(" -").ids
        self._split = lru_cache(2**16)(self._split_word)

    def __call__(self, words: Sequence[str], flags: Sequence[int]) -> Pieces:
        """Return the pieces of a window, between the encoder's opening and closing marks."""
        split = [(self._opening,), *map(self._split, words), (self._closing,)]
        lengths = np.fromiter(map(len, split), np.int64)
        ids = np.fromiter(chain.from_iterable(split), np.int64)
        return Pieces(ids, np.repeat([0, *flags, 0], lengths), lengths.cumsum()[:-2])

    def _split_word(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(f" {word[:_LONGEST_WORD]}", add_special_tokens=False).ids or [self._blank]
        return (*ids[:2], *ids[2:][-1:])
