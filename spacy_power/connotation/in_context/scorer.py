"""Score each participant of each clause for its power and agency in that sentence."""

from collections.abc import Container, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly

from spacy_power.connotation.in_context.cues import EventCues
from spacy_power.connotation.in_context.fast import FastModel
from spacy_power.connotation.in_context.participants import Participant, participants
from spacy_power.connotation.in_context.stored import BUNDLED, StoredModel
from spacy_power.errors import require
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree, Word

if TYPE_CHECKING:
    from spacy_power.connotation.in_context.transformer import TransformerModel

MODELS = ("fast", "transformer")
_DECIMALS = 3


def read_model(name: str) -> StoredModel:
    """Read one of `MODELS`, or a trained model's folder."""
    folder = Path(name).expanduser()
    if name in MODELS or not folder.is_dir():
        folder = BUNDLED / require(name, MODELS, "in-context model", " A trained model's folder does too.")
    stored = StoredModel.from_disk(folder)
    # The two err in different ways, so their mean is better than either.
    return stored.averaged_with(read_model("fast")) if name == "transformer" else stored


class InContextScorer:
    """Gives participants their scores. Nothing is read before the first use.

    Args:
        name: "fast", "transformer", or a folder written by `spacy project run train-context`.
        encoder: A local folder to read the transformer's encoder from, instead of the hub.
    """

    def __init__(self, name: str | PathLike[str] = "fast", encoder: str | PathLike[str] | None = None) -> None:
        self.name = fspath(name)
        self.encoder = None if encoder is None else fspath(encoder)

    @cached_property
    def _stored(self) -> StoredModel:
        return read_model(self.name)

    @cached_property
    def _model(self) -> "FastModel | TransformerModel":
        if self._stored.meta["model"] == "fast":
            return FastModel(self._stored.weights)
        from spacy_power.connotation.in_context.transformer import TransformerModel

        return TransformerModel(self._stored, self.encoder)

    def load(self) -> "InContextScorer":
        """Read the model now, so that a fault in it shows before any work is done."""
        _ = self._model
        return self

    def score(
        self, tree: Tree, clauses: Sequence[Clause], hidden: Container[Word]
    ) -> list[dict[tuple[str, Word], tuple[float, float]]]:
        """Return for each clause the power and agency, from -1 to 1, of each role and head.

        Args:
            tree: The parse of one document.
            clauses: Its clauses.
            hidden: The words that say who someone is.
        """
        cast = [participants(clause) for clause in clauses]
        if not any(cast):
            return [{} for _ in clauses]
        predicted = self._predict(tree, clauses, cast, hidden).astype(float)
        scores = map(tuple, (predicted.clip(-1, 1).round(_DECIMALS) + 0.0).tolist())
        return [{participant: next(scores) for participant in members} for members in cast]

    def _predict(
        self, tree: Tree, clauses: Sequence[Clause], cast: list[list[Participant]], hidden: Container[Word]
    ) -> np.ndarray:
        cues = [
            list(map(EventCues(clause, hidden).of, members)) if members else []
            for clause, members in zip(clauses, cast, strict=True)
        ]
        if isinstance(self._model, FastModel):
            return self._model.predict([own for of_clause in cues for own in of_clause])
        return self._model.predict(tree, clauses, hidden, cues)

    def describe(self) -> dict[str, Any]:
        """Return the model's kind and version, as JSON-ready data."""
        meta = self._stored.meta
        return {"model": meta["model"], "checksum": self._stored.checksum, "encoder": meta["encoder"]}

    def to_bytes(self) -> bytes:
        """Serialize the model itself, so that its path is no longer needed."""
        return srsly.msgpack_dumps(self._stored.files)

    def from_bytes(self, data: bytes) -> "InContextScorer":
        """Take the model from `to_bytes`, in place of the one that the settings name."""
        vars(self).pop("_model", None)
        self._stored = StoredModel(srsly.msgpack_loads(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_model"}
