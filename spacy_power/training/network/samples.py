"""A stretch of words with whatever is known of them, which is all that a network learns from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import srsly


@dataclass
class Sample:
    """Words and their labels. A corpus may know of some heads alone, and of some words alone.

    Attributes:
        source: Its corpus.
        words: The words' texts.
        flags: What else the network is told of each.
        tags: For a head, (n_words, n_classes): a word's probabilities, or a 1 for each class that it may have, or
            zeros if nothing is known.
        links: For a head, (n, 3): the positions of two words, and their score, which is NaN if it is not known.
        closed: For a head, the words whose score is 0 with every word that `links` leaves out.
        context: How many of the first words are only there to be referred to.
    """

    source: str
    words: list[str]
    flags: list[int]
    tags: dict[str, np.ndarray] = field(default_factory=dict)
    links: dict[str, np.ndarray] = field(default_factory=dict)
    closed: dict[str, np.ndarray] = field(default_factory=dict)
    context: int = 0

    def __len__(self) -> int:
        return len(self.words)

    def take(self, kept: Sequence[int], context: int = 0) -> Sample:
        """Return some of the words, of which the first `context` are only context."""
        places = np.full(len(self), -1)
        places[kept] = range(len(kept))
        links = {}
        for name, rows in self.links.items():
            moved = np.column_stack([places[rows[:, :2].astype(int)], rows[:, 2]]).astype(np.float32)
            links[name] = moved[(moved[:, 0] >= context) & (moved[:, 1] >= 0)]
        return Sample(
            self.source,
            [self.words[i] for i in kept],
            [self.flags[i] for i in kept],
            {name: rows[kept] * (places[kept, None] >= context) for name, rows in self.tags.items()},
            links,
            {name: places[rows][places[rows] >= context] for name, rows in self.closed.items()},
            context,
        )

    def targets(self, name: str) -> np.ndarray:
        """Return a head's score for every pair of words, with NaN where it is not known."""
        table = np.full((len(self), len(self)), np.nan, np.float32)
        table[self.closed.get(name, [])] = 0
        first, second, scores = self.links.get(name, np.zeros((0, 3))).T
        table[first.astype(int), second.astype(int)] = scores
        return table


def write_samples(path: Path, samples: Iterable[Sample]) -> None:
    """Save samples in one file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_msgpack(path, [vars(sample) for sample in samples])


def read_samples(path: Path) -> list[Sample]:
    """Read what `write_samples` saved."""
    return [Sample(**fields) for fields in srsly.read_msgpack(path)]
