"""Train the fast model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import nn

from spacy_power.connotation.in_context.slots import Slot
from spacy_power.connotation.in_context.stored import pack_words, unpack_words
from spacy_power.training.context.fitting import Targets, fit
from spacy_power.training.context.records import N_KEPT, TARGETS, Item

_MOST_CUES = 40
_INT8 = 127
_TRIGGERS = (Slot.OWN_ACT, Slot.OTHERS_ACT)


def choose_words(items: Sequence[Item], size: int) -> list[str]:
    """Return the words that get vectors: the labelled triggers first, then the commonest."""
    counts = Counter(word for item in items for _, word in item.cues if "\n" not in word)
    triggers = {word for item in items for slot, word in item.cues if slot in _TRIGGERS and item.targets}
    return sorted(sorted(counts, key=lambda word: (word not in triggers, -counts[word], word))[:size])


def embed_words(words: Sequence[str], tokenizer: Any, encoder: nn.Module) -> torch.Tensor:
    """Return the encoder's mean state for each word, standardised. Marks such as "<agent>" get zeros."""
    order = sorted(range(len(words)), key=lambda number: len(words[number]))
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for batch in torch.tensor(order).split(256):
        pieces = tokenizer([words[n] for n in batch], padding=True, truncation=True, return_tensors="pt")
        with torch.no_grad():
            states = encoder(**pieces.to(encoder.device)).last_hidden_state
        mask = pieces["attention_mask"][..., None].to(states.device)
        vectors[batch] = ((states * mask).sum(1) / mask.sum(1)).cpu()
    is_word = torch.tensor([not word.startswith("<") for word in words])
    return (vectors - vectors[is_word].mean(0)) / vectors[is_word].std(0) * is_word[:, None]


class FastNetwork(nn.Module):
    """A word's vector is a function of what the encoder makes of it, plus a part of its own.

    Args:
        words: The vocabulary.
        embedded: From `embed_words`.
        sizes: The width of a vector, of each hidden layer and of the output.
        dropout: In training, the share of the hidden units and of the cues that are dropped.
    """

    def __init__(self, words: list[str], embedded: torch.Tensor, sizes: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.words, self.dropout = words, dropout
        width, *later = sizes
        self.embedded = nn.Buffer(embedded)
        self.project = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(embedded.shape[1], 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        is_mark = torch.tensor([word.startswith("<") for word in words])
        self.own = nn.Parameter(torch.randn(len(words), width) * 0.2 * is_mark[:, None])
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise([len(Slot) * width, *later]))

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray], dropout: float) -> "FastNetwork":
        """Rebuild a stored model, to go on training it. Its compiled vectors become the words' own parts."""
        words = list(unpack_words(weights["words"]))
        layers = {name: torch.tensor(array).float() for name, array in weights.items() if name.startswith("layers.")}
        sizes = [len(layers[f"layers.{n}.bias"]) for n in range(len(layers) // 2)]
        network = cls(words, torch.zeros(len(words), 1), [weights["vectors"].shape[1], *sizes], dropout)
        own = torch.tensor(weights["vectors"]) * torch.tensor(weights["scales"]).float()
        network.load_state_dict({**layers, "own": own}, strict=False)
        for parameter in network.project.parameters():
            parameter.requires_grad_(False).zero_()
        return network

    def encode(self, items: Sequence[Item]) -> torch.Tensor:
        """Return each item's slots and words as numbers, padded with -1."""
        rows = {word: number for number, word in enumerate(self.words)}
        numbers = np.full((len(items), _MOST_CUES, 2), -1, dtype=np.int32)
        for padded, item in zip(numbers, items, strict=True):
            known = [(slot, rows[word]) for slot, word in item.cues if word in rows][:_MOST_CUES]
            padded[: len(known)] = known
        return torch.from_numpy(numbers).to(self.own.device)

    def vectors(self, rows: torch.Tensor) -> torch.Tensor:
        """Return some words' vectors."""
        return self.project(self.embedded[rows]) + self.own[rows]

    def forward(self, encoded: torch.Tensor) -> torch.Tensor:
        """Predict the targets of encoded items."""
        slots, words = encoded.long().unbind(-1)
        kept = slots >= 0
        if self.training:
            kept &= (slots <= Slot.OBJECT) | (torch.rand_like(slots, dtype=torch.float) > self.dropout)
        item, cue = kept.nonzero(as_tuple=True)
        distinct, which = words[item, cue].unique(return_inverse=True)
        state = self.own.new_zeros(len(encoded) * len(Slot), self.own.shape[1])
        state = state.index_add(0, item * len(Slot) + slots[item, cue], self.vectors(distinct)[which])
        state = state.view(len(encoded), -1)
        for layer in self.layers[:-1]:
            state = nn.functional.dropout(layer(state).relu(), self.dropout, self.training)
        return self.layers[-1](state)

    @torch.no_grad()
    def predict(self, items: Sequence[Item]) -> np.ndarray:
        """Return the items' power and agency."""
        return torch.cat([self(batch)[:, :N_KEPT] for batch in self.encode(items).split(4096)]).cpu().numpy()

    @torch.no_grad()
    def compile(self) -> dict[str, np.ndarray]:
        """Return the weights that `FastModel` runs: a byte for each number of a vector, and half-precision layers."""
        vectors = self.vectors(torch.arange(len(self.words), device=self.own.device))
        scales = (vectors.abs().amax(1, keepdim=True) / _INT8).clamp(min=1e-4)
        weights = {"vectors": (vectors / scales).round().to(torch.int8), "scales": scales.half()}
        for number, layer in enumerate(self.layers):
            kept = N_KEPT if layer is self.layers[-1] else None
            weights[f"layers.{number}.weight"] = layer.weight[:kept].half()
            weights[f"layers.{number}.bias"] = layer.bias[:kept].half()
        return {"words": pack_words(self.words), **{name: array.cpu().numpy() for name, array in weights.items()}}


def new_fast(words: list[str], embedded: torch.Tensor, settings: Mapping[str, Any]) -> FastNetwork:
    """Return an untrained network of the size that the settings give."""
    return FastNetwork(words, embedded, [settings["width"], *settings["hidden"], len(TARGETS)], settings["dropout"])


def train_fast(network: FastNetwork, items: Sequence[Item], settings: Mapping[str, Any]) -> None:
    """Train a network on the device that it is on."""
    device = network.own.device
    encoded, targets = network.encode(items), Targets(items, device)
    orders = (torch.randperm(len(items)).to(device) for _ in range(settings["epochs"]))
    batches = [batch for order in orders for batch in order.split(settings["batch_size"])]
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [{"params": trained, "lr": settings["learn_rate"], "weight_decay": settings["weight_decay"]}]
    fit(network, groups, batches, lambda rows: targets.loss(network(encoded[rows]), rows))
