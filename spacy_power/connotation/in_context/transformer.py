"""Run a stored transformer model on the clauses of one document."""

from collections.abc import Container, Sequence

import numpy as np

from spacy_power.connotation.encoders import fork_safe, load_pretrained
from spacy_power.connotation.in_context.fast import FastModel
from spacy_power.connotation.in_context.participants import participants
from spacy_power.connotation.in_context.reader import Query, Reader
from spacy_power.connotation.in_context.slots import Cue
from spacy_power.connotation.in_context.stored import StoredModel
from spacy_power.connotation.in_context.wording import passages
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree, Word


class TransformerModel:
    """The encoder with a model's deltas and head.

    Args:
        stored: The model.
        folder: A local folder to read the encoder from, instead of the hub.
    """

    def __init__(self, stored: StoredModel, folder: str | None = None) -> None:
        tokenizer, encoder = load_pretrained(stored.meta["encoder"], folder=folder, layers=stored.meta["layers"])
        with fork_safe():
            self.reader = Reader.from_weights(tokenizer, encoder, stored.weights)
        self.fast = FastModel(weights) if (weights := stored.fast_weights) else None

    def predict(
        self, tree: Tree, clauses: Sequence[Clause], hidden: Container[Word], cues: Sequence[Sequence[list[Cue]]]
    ) -> np.ndarray:
        """Return the power and agency of all the clauses' participants, in order, given the cues of each."""
        found = passages(tree, clauses, hidden)
        asked = []
        for passage in found:
            queries = [
                Query(own, passage.places[clause.verb], passage.place_of(participant.head, clause.verb))
                for clause, of_clause in ((clauses[number], cues[number]) for number in passage.clauses)
                for participant, own in zip(participants(clause), of_clause, strict=True)
            ]
            asked.append((passage.words, queries))
        with fork_safe():
            scores = self.reader.predict(self.reader.encode(asked))
        owners = [number for passage in found for number in passage.clauses for _ in cues[number]]
        scores = scores[np.argsort(owners, kind="stable")]
        return (scores + self.fast.predict([own for each in cues for own in each])) / 2 if self.fast else scores
