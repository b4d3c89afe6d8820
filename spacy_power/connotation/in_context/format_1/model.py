"""The files of a model of format 1: a description and weights, for one of two kinds of network."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from spacy_power.connotation.in_context.format_1.cues import EventCues
from spacy_power.connotation.in_context.format_1.fast import FastModel
from spacy_power.errors import PowerError
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word

_META, _WEIGHTS = "model.json", "weights.safetensors"


class OlderModel:
    """A "fast" network, a "transformer", or the mean of both.

    Args:
        files: The content of each.
        encoder: A local folder to read the transformer's encoder from, instead of the hub.
    """

    def __init__(self, files: Mapping[str, bytes], encoder: str | None) -> None:
        self.files, self.encoder = dict(files), encoder
        self.description: dict[str, Any] = json.loads(files[_META])
        if (found := self.description["format"]) != 1:
            raise PowerError(f"The in-context model has format {found!r}. Upgrade spacy_power.")
        self.checksum = hashlib.sha256(files[_WEIGHTS]).hexdigest()[:16]
        self._weights = load(files[_WEIGHTS])

    @classmethod
    def read(cls, folder: Path, encoder: str | None) -> OlderModel:
        """Read a model's folder."""
        try:
            return cls({name: (folder / name).read_bytes() for name in (_META, _WEIGHTS)}, encoder)
        except (OSError, KeyError, json.JSONDecodeError, SafetensorError) as error:
            raise PowerError(f"There is no in-context model in {str(folder)!r} ({error}). Check the path.") from None

    @cached_property
    def _networks(self) -> list[Any]:
        if self.description["model"] == "fast":
            return [FastModel(self._weights)]
        from spacy_power.connotation.in_context.format_1.transformer import TransformerModel

        fast = {name.removeprefix("fast."): array for name, array in self._weights.items() if name.startswith("fast.")}
        return [TransformerModel(self.description, self._weights, self.encoder), *([FastModel(fast)] if fast else [])]

    def predict(self, tree: Tree, clauses: Sequence[Clause], hidden: Container[Word]) -> np.ndarray:
        """Return the power and agency of all the clauses' participants, in order."""
        cues = [own for clause in clauses for own in map(EventCues(clause, hidden).of, clause.participants)]
        return np.mean([network.predict(tree, clauses, hidden, cues) for network in self._networks], axis=0)

    def __reduce__(self) -> tuple[Any, ...]:
        return OlderModel, (self.files, self.encoder)
