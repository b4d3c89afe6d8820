"""The file in which a trained model is kept: named arrays and a description, in the safetensors format."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from spacy_power.errors import PowerError

FORMAT = 1
BUNDLED = Path(__file__).with_name("bundled")
_DESCRIPTION = "description"


class Weights:
    """A model's file, held as its bytes so that a saved pipeline can embed it.

    Args:
        data: The file's content.
        model: What it must be, such as "reader".
        source: Where it came from, for an error.

    Attributes:
        description: Its settings, as JSON-ready data.
    """

    def __init__(self, data: bytes, model: str, source: str = "The saved pipeline") -> None:
        self.data = data
        try:
            self.description: dict[str, Any] = json.loads(zlib.decompress(load(data)[_DESCRIPTION].tobytes()))
        except (SafetensorError, KeyError, zlib.error) as error:
            raise PowerError(f"{source} does not hold a whole {model} ({error}). Copy or train it again.") from None
        if (found := self.description["format"]) != FORMAT:
            raise PowerError(f"{source} has a {model} of format {found!r}, not {FORMAT}. Upgrade spacy_power.")
        if (found := self.description["model"]) != model:
            raise PowerError(f"{source} holds a {found}, and not a {model}.")

    @classmethod
    def build(cls, model: str, arrays: Mapping[str, np.ndarray], **description: Any) -> Weights:
        """Pack a model."""
        packed = zlib.compress(json.dumps({"format": FORMAT, "model": model, **description}).encode())
        stored = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        return cls(save({**stored, _DESCRIPTION: np.frombuffer(packed, np.uint8)}), model)

    @classmethod
    def read(cls, path: Path, model: str) -> Weights:
        """Read a file."""
        return cls(path.read_bytes(), model, str(path))

    def arrays(self) -> dict[str, np.ndarray]:
        """Return a new copy of the arrays, with those in half precision widened."""
        stored = load(self.data)
        del stored[_DESCRIPTION]
        return {
            name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in stored.items()
        }

    @cached_property
    def checksum(self) -> str:
        """Identifies the model in a study's manifest."""
        return hashlib.sha256(self.data).hexdigest()[:16]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads a bundled model from its own copy of the package."""
        model = self.description["model"]
        return (bundled, (model,)) if self.data == bundled(model).data else (Weights, (self.data, model))


@cache
def bundled(model: str) -> Weights:
    """Return a model that the package ships."""
    return Weights.read(BUNDLED / f"{model}.safetensors", model)
