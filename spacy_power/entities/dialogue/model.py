"""The learned model of who speaks each turn, and to whom."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from spacy_power.entities.dialogue.candidates import NOBODY
from spacy_power.entities.dialogue.chain import Array, pair_probabilities
from spacy_power.entities.dialogue.features import FEATURE_SET, Dialogue
from spacy_power.entities.tables import BUNDLED
from spacy_power.errors import PowerError

BUNDLED_SPEAKERS = BUNDLED / "speakers.safetensors"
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


@dataclass(frozen=True)
class SpeakerModel:
    """Networks whose probabilities are averaged, and the names of the features that they read.

    Attributes:
        turn_features: In the order of the weights' rows.
        candidate_features: Likewise.
        weights: Each array has the networks on its first axis.
    """

    turn_features: list[str]
    candidate_features: list[str]
    weights: dict[str, NDArray]

    def predict(self, dialogue: Dialogue) -> tuple[NDArray, NDArray]:
        """Return, for each turn and candidate, the probability of speaking and that of hearing."""
        return self.run(stack_features(dialogue, self.turn_features, self.candidate_features))

    def run(self, inputs: Inputs) -> tuple[NDArray, NDArray]:
        """Do the same for features that are already laid out."""
        networks = (dict(zip(self.weights, arrays, strict=True)) for arrays in zip(*self.weights.values(), strict=True))
        speakers, hearers = np.mean([run_network(np, network, inputs) for network in networks], axis=0)[:, :, 0]
        return speakers, hearers

    def to_disk(self, path: Path) -> None:
        """Save it in half precision."""
        features = {"set": FEATURE_SET, "turn": self.turn_features, "candidate": self.candidate_features}
        weights = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_file(weights, path, metadata={"features": json.dumps(features)})

    @classmethod
    def from_disk(cls, path: Path) -> SpeakerModel:
        """Read what `to_disk` wrote."""
        with safe_open(path, "numpy") as file:
            features = json.loads(file.metadata()["features"])
            weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        if features["set"] != FEATURE_SET:
            raise PowerError(f"{path} reads feature set {features['set']}, not {FEATURE_SET}. Train it again.")
        return cls(features["turn"], features["candidate"], weights)


@cache
def bundled_model() -> SpeakerModel:
    """Return the model that `spacy project run speakers` trains."""
    return SpeakerModel.from_disk(BUNDLED_SPEAKERS)
