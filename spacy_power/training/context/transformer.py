"""Train the transformer model as small deltas over its encoder."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parametrize

from spacy_power.connotation.in_context.reader import Reader, batches_by_length
from spacy_power.connotation.in_context.slots import Slot
from spacy_power.connotation.in_context.stored import pack_words
from spacy_power.training.context.fitting import Targets, fit
from spacy_power.training.context.records import N_KEPT, Example, items_of

_FEWEST_USES = 20
# Lengths are blurred by this share, so that each epoch has other batches.
_LENGTH_JITTER = 0.3
_PREDICTED_PIECES = 32_768


class LowRank(nn.Module):
    """Adds the product of two thin matrices to a weight (Hu et al. 2022)."""

    def __init__(self, weight: torch.Tensor, rank: int) -> None:
        super().__init__()
        n_out, n_in = weight.shape
        self.up = nn.Parameter(weight.new_zeros(n_out, rank))
        self.down = nn.Parameter(weight.new_empty(rank, n_in).normal_(std=n_in**-0.5))

    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        """Return the changed weight."""
        return torch.addmm(weight, self.up, self.down)


def common_facts(examples: Sequence[Example]) -> list[str]:
    """Return the facts of the grammar that occur often enough to learn."""
    counts = Counter(word for item in items_of(examples) for slot, word in item.cues if slot == Slot.FACTS)
    return sorted(fact for fact, count in counts.items() if count >= _FEWEST_USES)


def add_deltas(reader: Reader, rank: int, start: Mapping[str, np.ndarray] | None = None) -> None:
    """Freeze the encoder's matrices, and give each a low-rank delta to train, afresh or from stored weights."""
    for parameter in reader.encoder.parameters():
        parameter.requires_grad_(parameter.ndim == 1)
    for name, module in list(reader.encoder.named_modules()):
        if isinstance(module, nn.Linear) and not name.startswith("pooler"):
            parametrize.register_parametrization(module, "weight", LowRank(module.weight, rank))
    if start:
        for name, parameter in _trained(reader).items():
            parameter.data.copy_(torch.tensor(start[name]))


def _trained(reader: Reader) -> dict[str, nn.Parameter]:
    """Return what is not frozen, by its stored name."""
    named = reader.named_parameters()
    return {name.replace("parametrizations.weight.0", "weight"): each for name, each in named if each.requires_grad}


def deltas_of(reader: Reader) -> dict[str, np.ndarray]:
    """Return the weights that `Reader.from_weights` takes."""
    weights = {name: parameter.detach().half().cpu().numpy() for name, parameter in _trained(reader).items()}
    outputs = {name: weights[name][:N_KEPT] for name in ("output.weight", "output.bias")}
    return {"words": pack_words(list(reader.fact_numbers)), **weights, **outputs}


def train_reader(reader: Reader, examples: Sequence[Example], settings: Mapping[str, Any]) -> None:
    """Train whatever is not frozen, on the device that the reader is on."""
    device = reader.encoder.device
    encoded, targets = reader.encode(examples), Targets(items_of(examples), device)
    lengths = np.array([len(passage.pieces) for passage in encoded])
    starts = np.cumsum([0, *(len(example.items) for example in examples)])
    batches = []
    for _ in range(settings["epochs"]):
        blurred = lengths * (1 + _LENGTH_JITTER * torch.rand(len(lengths)).numpy())
        epoch = batches_by_length(blurred.tolist(), settings["batch_pieces"])
        batches += [epoch[number] for number in torch.randperm(len(epoch))]

    def loss(batch: list[int]) -> torch.Tensor:
        rows = np.concatenate([np.arange(starts[number], starts[number + 1]) for number in batch])
        with _mixed_precision(device):
            predicted = reader([encoded[number] for number in batch])
        return targets.loss(predicted, torch.from_numpy(rows).to(device))

    trained = _trained(reader)
    groups = [
        {"params": [p for name, p in trained.items() if name.startswith("encoder")], "lr": settings["learn_rate"]},
        {"params": [p for name, p in trained.items() if not name.startswith("encoder")], "lr": settings["head_rate"]},
    ]
    fit(reader, groups, batches, loss)


def read_all(reader: Reader, examples: Sequence[Example]) -> np.ndarray:
    """Return the power and agency of all the examples' items."""
    with _mixed_precision(reader.encoder.device):
        return reader.predict(reader.encode(examples), _PREDICTED_PIECES)[:, :N_KEPT]


def _mixed_precision(device: torch.device) -> torch.autocast:
    supported = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=supported)
