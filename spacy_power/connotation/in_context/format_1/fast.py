"""The fast model: compiled word vectors, summed within each slot, and a small network over them."""

from collections.abc import Mapping, Sequence

import numpy as np

from spacy_power.connotation.in_context.slots import Cue, Slot
from spacy_power.connotation.in_context.stored import unpack_words

_BATCH = 1024


class FastModel:
    """Runs the weights of `training.context.fast.FastNetwork` with NumPy alone."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.rows = unpack_words(weights["words"])
        self.vectors = weights["vectors"].astype(np.float32) * weights["scales"].astype(np.float32)
        self.layers = [
            (weights[f"layers.{n}.weight"].T.astype(np.float32), weights[f"layers.{n}.bias"].astype(np.float32))
            for n in range(sum(name.endswith(".bias") for name in weights))
        ]

    def predict(self, items: Sequence[Sequence[Cue]]) -> np.ndarray:
        """Return the power and agency for each list of cues. A word that has no vector is passed over."""
        return np.concatenate([self._batch(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH)])

    def _batch(self, items: Sequence[Sequence[Cue]]) -> np.ndarray:
        rows, n_slots = self.rows, len(Slot)
        known = sorted(
            (number * n_slots + slot, rows[word])
            for number, cues in enumerate(items)
            for slot, word in cues
            if word in rows
        )
        slots, words = np.array(known, int).reshape(-1, 2).T
        starts = np.flatnonzero(np.diff(slots, prepend=-1))
        state = np.zeros((len(items) * n_slots, self.vectors.shape[1]), np.float32)
        state[slots[starts]] = np.add.reduceat(self.vectors[words], starts)
        state = state.reshape(len(items), -1)
        for weight, bias in self.layers[:-1]:
            state = np.maximum(state @ weight + bias, 0)
        weight, bias = self.layers[-1]
        return state @ weight + bias
