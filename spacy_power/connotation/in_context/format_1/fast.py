"""The "fast" network of format 1: word vectors, summed within each slot, and a few layers over them."""

from collections.abc import Mapping

import numpy as np

from spacy_power.connotation.in_context.format_1.cues import Cue, Slot


def unpack_words(packed: np.ndarray) -> dict[str, int]:
    """Return the number of each word of a stored list."""
    return {word: number for number, word in enumerate(packed.tobytes().decode().split("\n"))}


class FastModel:
    """Runs with NumPy alone."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.rows = unpack_words(weights["words"])
        self.vectors = weights["vectors"].astype(np.float32) * weights["scales"].astype(np.float32)
        self.layers = [
            (weights[f"layers.{n}.weight"].T.astype(np.float32), weights[f"layers.{n}.bias"].astype(np.float32))
            for n in range(sum(name.endswith(".bias") for name in weights))
        ]

    def predict(self, tree: object, clauses: object, hidden: object, cues: list[list[Cue]]) -> np.ndarray:
        """Return the power and agency for each list of cues. A word that has no vector is passed over."""
        known = [
            (item, slot, self.rows[word]) for item, own in enumerate(cues) for slot, word in own if word in self.rows
        ]
        items, slots, words = np.array(known, int).reshape(-1, 3).T
        summed = np.zeros((len(cues), len(Slot), self.vectors.shape[1]), np.float32)
        np.add.at(summed, (items, slots), self.vectors[words])
        state = summed.reshape(len(cues), -1)
        for weight, bias in self.layers[:-1]:
            state = np.maximum(state @ weight + bias, 0)
        weight, bias = self.layers[-1]
        return state @ weight + bias
