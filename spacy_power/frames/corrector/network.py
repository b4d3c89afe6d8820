"""The corrector's network: summed embeddings of the features, then two small layers, in NumPy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from spacy_power.frames.corrector.features import Choices

Floats = NDArray[np.float32]

BUNDLED = Path(__file__).with_name("weights.msgpack")
ROLES = ("agent", "theme")


class Network(NamedTuple):
    """The weights, and the number of each feature's embedding."""

    vocabulary: dict[str, int]
    embeddings: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats

    def probabilities(self, choices: Choices) -> Floats:
        """Return (n_pairs, len(ROLES)): how likely each candidate is to fill each role of its verb."""
        sizes = [len(candidates) for candidates in choices.candidates]
        summed = count_features(choices.pair_features, self.vocabulary) @ self.embeddings
        summed += (count_features(choices.word_features, self.vocabulary) @ self.embeddings)[choices.word_rows]
        summed += (count_features(choices.verb_features, self.vocabulary) @ self.embeddings).repeat(sizes, axis=0)
        logits = np.maximum(np.maximum(summed, 0) @ self.hidden + self.hidden_bias, 0) @ self.output
        starts = np.cumsum(sizes) - sizes
        odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(sizes, axis=0))
        return odds / np.add.reduceat(odds, starts).repeat(sizes, axis=0)

    def to_disk(self, path: Path) -> None:
        """Write the weights, at half precision."""
        arrays = [array.astype(np.float16) for array in self[1:]]  # type: ignore[attr-defined]
        srsly.write_msgpack(path, {"features": list(self.vocabulary), "arrays": arrays})


@cache
def read_network(path: Path = BUNDLED) -> Network:
    """Read the weights that `Network.to_disk` wrote."""
    stored = srsly.read_msgpack(path)
    vocabulary = {name: number for number, name in enumerate(stored["features"])}
    return Network(vocabulary, *(array.astype(np.float32) for array in stored["arrays"]))


def count_features(rows: Sequence[Sequence[str]], vocabulary: Mapping[str, int]) -> csr_matrix:
    """Turn lists of features into a sparse matrix. Unknown ones count as the vocabulary's first, which is blank."""
    columns = np.array([vocabulary.get(name, 0) for row in rows for name in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(vocabulary)))
