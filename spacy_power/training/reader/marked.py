"""A text with labels at character offsets, which every corpus is turned into before it is cut into words."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import permutations

import numpy as np

from spacy_power.frames.tree import Tree
from spacy_power.reader.blinding import layout
from spacy_power.reader.heads import HEADS, MODALITIES
from spacy_power.training.network.samples import Sample

UNKNOWN = float("nan")


class Marked:
    """Collects labels. A word is named by the offset of any of its characters.

    Attributes:
        tags: For a head, the classes that each word may have.
        otherwise: For a head, those of every other word.
        links: For a head, the scores of pairs.
        closed: For a head, the words that have no links but those.
    """

    def __init__(self, source: str, text: str) -> None:
        self.source, self.text = source, text
        self.tags: dict[str, dict[int, Collection[str]]] = defaultdict(dict)
        self.otherwise: dict[str, Collection[str]] = {}
        self.links: dict[str, dict[tuple[int, int], float]] = defaultdict(dict)
        self.closed: dict[str, set[int]] = defaultdict(set)

    def link(self, head: str, word: int, others: Iterable[int], unsure: Iterable[int] = ()) -> None:
        """Give all of a word's links."""
        self.closed[head].add(word)
        self.links[head] |= {(word, other): UNKNOWN for other in unsure} | {(word, other): 1 for other in others}

    def entity(self, mentions: Collection[int]) -> None:
        """Give all the mentions of one entity."""
        self.closed["same"].update(mentions)
        self.links["same"] |= dict.fromkeys(permutations(mentions, 2), 1)  # type: ignore[arg-type]

    def sample(self, tree: Tree) -> Sample:
        """Put the labels on the words of the same text."""
        starts = [word.start for word in tree.words]
        sample = Sample(self.source, [word.text for word in tree.words], layout(tree.words))

        def at(offset: int) -> int:
            return max(bisect_right(starts, offset) - 1, 0)

        for name in {*self.tags, *self.otherwise}:
            rows = sample.tags[name] = np.zeros((len(starts), len(HEADS.tags[name])), np.float16)
            rows[:] = [each in self.otherwise.get(name, ()) for each in HEADS.tags[name]]
            for offset, classes in self.tags[name].items():
                rows[at(offset)] = [each in classes for each in HEADS.tags[name]]
        for name, scores in self.links.items():
            sample.links[name] = np.array([(at(a), at(b), p) for (a, b), p in scores.items()], np.float32).reshape(
                -1, 3
            )
            sample.closed[name] = np.array(sorted(set(map(at, self.closed[name]))), np.int64)
        return sample


def stances(modalities: Iterable[str] = MODALITIES, negated: Iterable[bool] = (False, True)) -> set[str]:
    """Return the classes of stance that fit what is known."""
    return {"negated " * denied + modality for modality in modalities for denied in negated}
