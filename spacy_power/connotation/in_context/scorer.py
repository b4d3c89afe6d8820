"""Score each participant of each clause for its power and agency in that sentence."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from spacy_power.connotation.in_context.format_1.model import OlderModel
from spacy_power.connotation.in_context.heads import HEADS, SCORES
from spacy_power.connotation.in_context.wording import hidden_words, passages
from spacy_power.errors import require
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word
from spacy_power.network.encoder import load_encoder
from spacy_power.network.weights import Weights, bundled

MODEL = "context"
FILE = f"{MODEL}.safetensors"
# Either names the bundled model.
_NAMES = ("fast", "transformer")
_DECIMALS = 3


class InContextScorer:
    """Gives participants their scores. Nothing is read before the first use.

    Args:
        name: "fast" for the bundled model, or the folder of a trained one.
        encoder: For a model of format 1, a local folder to read its encoder from, instead of the hub.
    """

    def __init__(self, name: str | PathLike[str] = "fast", encoder: str | PathLike[str] | None = None) -> None:
        self.name = fspath(name)
        self.encoder = None if encoder is None else fspath(encoder)

    @cached_property
    def _model(self) -> Weights | OlderModel:
        folder = Path(self.name).expanduser()
        if self.name in _NAMES or not folder.is_dir():
            require(self.name, _NAMES, "in-context model", " A trained model's folder does too.")
            return bundled(MODEL)
        return (
            Weights.read(folder / FILE, MODEL) if (folder / FILE).is_file() else OlderModel.read(folder, self.encoder)
        )

    def score(
        self, tree: Tree, clauses: Sequence[Clause], people_words: Container[str] = frozenset()
    ) -> list[list[list[float]]]:
        """Return for each clause the power and agency, from -1 to 1, of each of its `participants`."""
        if not any(clause.participants for clause in clauses):
            return [[] for _ in clauses]
        hidden, model = hidden_words(tree, people_words), self._model
        found = (
            _predict(model, tree, clauses, hidden)
            if isinstance(model, Weights)
            else model.predict(tree, clauses, hidden)
        )
        scores = iter((found.astype(float).clip(-1, 1).round(_DECIMALS) + 0.0).tolist())
        return [[next(scores) for _ in clause.participants] for clause in clauses]

    def describe(self) -> dict[str, Any]:
        """Return the model's kind and version, as JSON-ready data."""
        description = self._model.description
        return {"model": description["model"], "checksum": self._model.checksum, "encoder": description["encoder"]}

    def to_bytes(self) -> bytes:
        """Serialize the model itself, so that its path is no longer needed."""
        return srsly.msgpack_dumps({FILE: self._model.data} if isinstance(self._model, Weights) else self._model.files)

    def from_bytes(self, data: bytes) -> InContextScorer:
        """Take the model from `to_bytes`, in place of the one that the settings name."""
        files = srsly.msgpack_loads(data)
        self._model = Weights(files[FILE], MODEL) if FILE in files else OlderModel(files, self.encoder)
        return self


def _predict(weights: Weights, tree: Tree, clauses: Sequence[Clause], hidden: Container[Word]) -> np.ndarray:
    asked = {clause.verb: clause.participants for clause in clauses if clause.participants}
    due = [passage for passage in passages(tree, clauses, hidden) if not asked.keys().isdisjoint(passage.places)]
    scores: dict[Word, list[list[float]]] = {}
    for (_, _, places), (_, vectors) in zip(due, load_encoder(weights).read_all(each[:2] for each in due), strict=True):
        triggers = [word for word in places if word in asked]
        rows = np.array([places[word] for word in triggers])
        roles = {role for word in triggers for role, _ in asked[word]}
        tables = {role: [HEADS.pair(f"{score} {role}", vectors, rows) for score in SCORES] for role in roles}
        for row, word in enumerate(triggers):
            # A participant that lies outside the passage is read at the trigger.
            scores[word] = [
                [each[row, places.get(head, rows[row])] for each in tables[role]] for role, head in asked[word]
            ]
    return np.array([pair for word in asked for pair in scores[word]])
