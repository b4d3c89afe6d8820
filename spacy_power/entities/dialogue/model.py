"""The learned model of who speaks each turn, and to whom."""

from __future__ import annotations

from collections.abc import Mapping
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_power.entities.dialogue.candidates import NOBODY
from spacy_power.entities.dialogue.chain import Array, pair_probabilities
from spacy_power.entities.dialogue.features import FEATURE_SET, Dialogue
from spacy_power.errors import PowerError
from spacy_power.network.weights import Weights

# Scores are squashed into this range before they are exponentiated, so that no evidence is beyond doubt.
_LARGEST_SCORE = 8.0


class Inputs(NamedTuple):
    """Features and candidates, with the turns on the first axis and the dialogues on the second."""

    of_turns: Array
    of_candidates: Array
    candidates: Array


def stack_features(dialogue: Dialogue, turn_features: list[str], candidate_features: list[str]) -> Inputs:
    """Lay a dialogue's features out in the order of these names."""
    return Inputs(
        np.stack([dialogue.of_turns[name] for name in turn_features], axis=-1)[:, None],
        np.stack([dialogue.of_candidates[name] for name in candidate_features], axis=-1)[:, None],
        dialogue.candidates[:, None],
    )


def run_network(xp: ModuleType, weights: Mapping[str, Array], inputs: Inputs) -> tuple[Array, Array]:
    """Return each candidate's probability of being the speaker, and of being the hearer."""

    def layer(name: str, values: Array) -> Array:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def positive(scores: Array) -> Array:
        return xp.exp(_LARGEST_SCORE * xp.tanh(scores / _LARGEST_SCORE))

    real = (inputs.candidates != NOBODY)[..., None]
    alone = (layer("candidate", inputs.of_candidates) + layer("turn", inputs.of_turns)[..., None, :]).clip(0, None)
    rivals = xp.amax(alone * real, -2)
    compared = (layer("hidden", alone) + layer("rivals", rivals)[..., None, :]).clip(0, None)
    roles = positive(layer("roles", compared)) * real
    moves = positive(layer("moves", layer("pause", inputs.of_turns).clip(0, None)))
    different = inputs.candidates[..., :, None] != inputs.candidates[..., None, :]
    pairs = roles[..., :, None, 0] * roles[..., None, :, 1] * different
    probabilities = pair_probabilities(xp, pairs, moves, inputs.candidates)
    return probabilities.sum(-1), probabilities.sum(-2)


class SpeakerModel:
    """Networks whose probabilities are averaged.

    Args:
        weights: Each array has the networks on its first axis. The description names the features of its rows.
    """

    def __init__(self, weights: Weights) -> None:
        if (found := weights.description["features"]) != FEATURE_SET:
            raise PowerError(
                f"The model of speakers reads feature set {found}, not {FEATURE_SET}. Upgrade spacy_power."
            )
        self.weights, arrays = weights, weights.arrays()
        self._networks = [dict(zip(arrays, own, strict=True)) for own in zip(*arrays.values(), strict=True)]

    def predict(self, dialogue: Dialogue) -> tuple[NDArray, NDArray]:
        """Return, for each turn and candidate, the probability of speaking and that of hearing."""
        return self.run(stack_features(dialogue, *map(self.weights.description.__getitem__, ("turn", "candidate"))))

    def run(self, inputs: Inputs) -> tuple[NDArray, NDArray]:
        """Do the same for features that are already laid out."""
        speakers, hearers = np.mean([run_network(np, network, inputs) for network in self._networks], axis=0)[:, :, 0]
        return speakers, hearers
