"""An in-context model as it is stored: a description and its weights."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from spacy_power.errors import PowerError

FORMAT = 1
BUNDLED = Path(__file__).with_name("bundled")
META, WEIGHTS = "model.json", "weights.safetensors"
_FAST = "fast."


class StoredModel:
    """The files that `spacy project run train-context` writes, held in memory so that a pipeline can embed them."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = dict(files)
        self.meta: dict[str, Any] = json.loads(files[META])
        if self.meta["format"] != FORMAT:
            raise PowerError(
                f"The in-context model has format {self.meta['format']!r} and this spacy_power reads format {FORMAT}. "
                "Upgrade spacy_power or train the model again."
            )
        self.weights: dict[str, np.ndarray] = load(files[WEIGHTS])

    @classmethod
    def build(cls, meta: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> "StoredModel":
        """Assemble a model from its description and its weights."""
        description = json.dumps({"format": FORMAT, **meta}, indent=1) + "\n"
        arrays = {name: np.ascontiguousarray(array) for name, array in weights.items()}
        return cls({META: description.encode(), WEIGHTS: save(arrays)})

    @classmethod
    def from_disk(cls, folder: Path) -> "StoredModel":
        """Read a model's folder."""
        try:
            return cls({name: (folder / name).read_bytes() for name in (META, WEIGHTS)})
        except (OSError, KeyError, json.JSONDecodeError, SafetensorError) as error:
            raise PowerError(
                f"There is no in-context model in {str(folder)!r} ({error}). "
                "Give a folder that `spacy project run train-context` wrote, such as training/context/fast."
            ) from None

    def to_disk(self, folder: Path) -> None:
        """Write the model's folder."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)

    def averaged_with(self, fast: "StoredModel") -> "StoredModel":
        """Return a transformer model that also holds a fast one, and gives the mean of their scores."""
        return self.build(self.meta, self.weights | {_FAST + name: array for name, array in fast.weights.items()})

    @property
    def fast_weights(self) -> dict[str, np.ndarray]:
        """Those of the model from `averaged_with`, if there is one."""
        return {name.removeprefix(_FAST): array for name, array in self.weights.items() if name.startswith(_FAST)}

    @property
    def checksum(self) -> str:
        """Identifies the weights."""
        return hashlib.sha256(self.files[WEIGHTS]).hexdigest()[:16]


def pack_words(words: list[str]) -> np.ndarray:
    """Return a vocabulary as bytes, to be stored among the weights."""
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def unpack_words(packed: np.ndarray) -> dict[str, int]:
    """Return the number of each word of `pack_words`."""
    return {word: number for number, word in enumerate(packed.tobytes().decode().split("\n"))}
