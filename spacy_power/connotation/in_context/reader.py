"""The transformer model: an encoder reads a passage once, and a head scores each participant in it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from spacy_power.connotation.in_context.slots import Cue, Slot
from spacy_power.connotation.in_context.stored import unpack_words

_MOST_PIECES = 256
_MOST_FACTS = 12
_BATCH_PIECES = 768


class Query(NamedTuple):
    """A participant to score: its cues, and the places of its trigger and of itself among a passage's words."""

    cues: Sequence[Cue]
    trigger: int
    place: int


class Encoded(NamedTuple):
    """A passage's word pieces, and for each query the pieces of its trigger and of itself, then its facts."""

    pieces: list[int]
    queries: np.ndarray


class Reader(nn.Module):
    """Scores participants from the states of their trigger and of their own word, and the facts of the grammar.

    Args:
        tokenizer: The encoder's.
        encoder: A pretrained transformer.
        facts: The cues of `Slot.FACTS` that it knows, numbered from 1.
        n_targets: How many scores to give.
    """

    def __init__(self, tokenizer: Any, encoder: nn.Module, facts: Sequence[str], n_targets: int) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.tokenizer, self.encoder = tokenizer, encoder
        self.fact_numbers = {fact: number for number, fact in enumerate(facts, 1)}
        self.facts = nn.Embedding(len(facts) + 1, width, padding_idx=0)
        nn.init.zeros_(self.facts.weight)
        self.hidden = nn.Linear(3 * width, width)
        self.output = nn.Linear(width, n_targets)
        self.to(encoder.device)

    @classmethod
    def from_weights(cls, tokenizer: Any, encoder: nn.Module, weights: Mapping[str, np.ndarray]) -> "Reader":
        """Add stored deltas to an encoder, and put the stored head on it."""
        reader = cls(tokenizer, encoder, list(unpack_words(weights["words"])), len(weights["output.bias"]))
        stored = {name: torch.tensor(array, device=encoder.device).float() for name, array in weights.items()}
        for name, tensor in reader.state_dict().items():
            if f"{name}.up" in stored:
                tensor += stored[f"{name}.up"] @ stored[f"{name}.down"]
            elif name in stored:
                tensor.copy_(stored[name])
        return reader.eval()

    def encode(self, passages: Sequence[tuple[list[str], Sequence[Any]]]) -> list[Encoded]:
        """Turn passages, each with its words and its queries, into numbers."""
        pieces = self.tokenizer(
            [words for words, _ in passages], is_split_into_words=True, truncation=True, max_length=_MOST_PIECES
        )
        encoded = []
        for number, (_, queries) in enumerate(passages):
            first_piece = {word: piece for piece, word in reversed(list(enumerate(pieces.word_ids(number))))}
            rows = np.zeros((len(queries), 2 + _MOST_FACTS), dtype=np.int64)
            for row, query in zip(rows, queries, strict=True):
                facts = [self.fact_numbers.get(word, 0) for slot, word in query.cues if slot == Slot.FACTS]
                # A word without pieces is read from the passage's opening mark.
                numbers = [first_piece.get(query.trigger, 0), first_piece.get(query.place, 0), *facts[:_MOST_FACTS]]
                row[: len(numbers)] = numbers
            encoded.append(Encoded(pieces["input_ids"][number], rows))
        return encoded

    def forward(self, batch: Sequence[Encoded]) -> torch.Tensor:
        """Return the scores of all the queries, in order."""
        lengths = np.array([len(passage.pieces) for passage in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        pieces = np.full(mask.shape, self.tokenizer.pad_token_id)
        pieces[mask] = np.concatenate([passage.pieces for passage in batch])
        owners = np.repeat(np.arange(len(batch)), [len(passage.queries) for passage in batch])
        queries = np.concatenate([passage.queries for passage in batch])
        ids, attended, owner, query = (
            torch.from_numpy(array).to(self.encoder.device) for array in (pieces, mask, owners, queries)
        )
        states = self.encoder(input_ids=ids, attention_mask=attended).last_hidden_state
        trigger, own = states[owner, query[:, 0]], states[owner, query[:, 1]]
        hidden = self.hidden(torch.cat([trigger, own, trigger * own], dim=1)) + self.facts(query[:, 2:]).sum(1)
        return self.output(nn.functional.gelu(hidden))

    @torch.no_grad()
    def predict(self, encoded: Sequence[Encoded], batch_pieces: int = _BATCH_PIECES) -> np.ndarray:
        """Return the scores of all the queries, in order, reading passages of like length together."""
        starts = np.cumsum([0, *(len(passage.queries) for passage in encoded)])
        scores = np.empty((starts[-1], self.output.out_features), dtype=np.float32)
        for batch in batches_by_length([len(passage.pieces) for passage in encoded], batch_pieces):
            rows = np.concatenate([np.arange(starts[number], starts[number + 1]) for number in batch])
            scores[rows] = self([encoded[number] for number in batch]).float().cpu().numpy()
        return scores


def batches_by_length(lengths: Sequence[float], size: int) -> list[list[int]]:
    """Group indices, shortest first, so that no batch has more than `size` pieces with its padding."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > size:
            batches.append([])
        batches[-1].append(index)
    return batches
