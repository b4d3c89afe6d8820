"""The "transformer" of format 1: an encoder with low-rank deltas, and a head on a trigger, a participant and facts."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from spacy_power.connotation.encoders import fork_safe, load_pretrained
from spacy_power.connotation.in_context.format_1.cues import Cue, Slot
from spacy_power.connotation.in_context.format_1.fast import unpack_words
from spacy_power.connotation.in_context.wording import passages
from spacy_power.frames.clauses import Clause
from spacy_power.frames.tree import Tree
from spacy_power.frames.word import Word

_MOST_PIECES, _MOST_FACTS = 256, 12


class TransformerModel:
    """Reads each passage once, and scores each participant in it."""

    @fork_safe()
    def __init__(self, description: Mapping[str, Any], weights: Mapping[str, np.ndarray], folder: str | None) -> None:
        self.tokenizer, self.encoder = load_pretrained(
            description["encoder"], folder=folder, layers=description["layers"]
        )
        self.facts = {fact: number + 1 for fact, number in unpack_words(weights["words"]).items()}
        self.weights = own = {name: torch.tensor(array).float() for name, array in weights.items()}
        for name, tensor in self.encoder.cpu().state_dict(prefix="encoder.").items():
            tensor.copy_(
                tensor + own[f"{name}.up"] @ own[f"{name}.down"] if f"{name}.up" in own else own.get(name, tensor)
            )

    @fork_safe()
    @torch.no_grad()
    def predict(
        self, tree: Tree, clauses: Sequence[Clause], hidden: Container[Word], cues: list[list[Cue]]
    ) -> np.ndarray:
        """Return the scores of all the clauses' participants, given the cues of each."""
        states: dict[Word, np.ndarray] = {}
        for words, _, places in passages(tree, clauses, hidden):
            pieces = self.tokenizer(words, is_split_into_words=True, truncation=True, max_length=_MOST_PIECES)
            firsts = {word: piece for piece, word in reversed(list(enumerate(pieces.word_ids())))}
            read = self.encoder(input_ids=torch.tensor([pieces["input_ids"]])).last_hidden_state[0]
            states |= {word: read[firsts.get(place, 0)] for word, place in places.items()}
        pairs = [(clause.verb, head) for clause in clauses for _, head in clause.participants]
        trigger = torch.stack([states[verb] for verb, _ in pairs])
        own = torch.stack([states.get(head, states[verb]) for verb, head in pairs])
        facts = ([self.facts.get(word, 0) for slot, word in each if slot == Slot.FACTS][:_MOST_FACTS] for each in cues)
        weights = self.weights
        inner = torch.cat([trigger, own, trigger * own], dim=1) @ weights["hidden.weight"].T + weights["hidden.bias"]
        inner += torch.stack([weights["facts.weight"][numbers].sum(0) for numbers in facts])
        return (torch.nn.functional.gelu(inner) @ weights["output.weight"].T + weights["output.bias"]).numpy()
