"""How the vector that a network gives each word is read, as classes of words and as scores of pairs of words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

MOST_WORDS = 168
_STEPS = [1, 2, 3, 4, 5, 7, 10, 15, 24, 40, 70]
_APART = np.arange(MOST_WORDS) - np.arange(MOST_WORDS)[:, None]
# For each pair of positions, which of the first word's biases for distance applies.
_BINS = len(_STEPS) + np.sign(_APART) * np.searchsorted(_STEPS, abs(_APART), side="right")
_N_BINS = 2 * len(_STEPS) + 1


@dataclass(frozen=True)
class Heads:
    """The parts of a word's vector. The methods take NumPy's arrays or torch's, shaped (n_words, size).

    Attributes:
        tags: The classes of each head that classifies words.
        pairs: For each head that scores pairs, the width of its query and of its key.
        regress: Whether a pair's score is the answer itself, and not the logit of a link.
    """

    tags: Mapping[str, Sequence[str]]
    pairs: Mapping[str, int]
    regress: bool = False

    @cached_property
    def _parts(self) -> dict[str, slice]:
        sizes = {name: len(classes) for name, classes in self.tags.items()}
        sizes |= {name: 2 * width + _N_BINS for name, width in self.pairs.items()}
        ends = np.cumsum(list(sizes.values())).tolist()
        return {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}

    @property
    def size(self) -> int:
        """The length of a word's vector."""
        return max(part.stop for part in self._parts.values())

    def tag(self, name: str, vectors: Any) -> Any:
        """Return the logits of a head's classes, (n_words, n_classes)."""
        return vectors[:, self._parts[name]]

    def pair(self, name: str, vectors: Any, rows: Any) -> Any:
        """Return the scores from some words to every word, (len(rows), n_words)."""
        width, own = self.pairs[name], vectors[:, self._parts[name]]
        asking = own[rows]
        biases = asking[np.arange(len(rows))[:, None], 2 * width + _BINS[rows, : len(vectors)]]
        return asking[:, :width] @ own[:, width : 2 * width].T / width**0.5 + biases
