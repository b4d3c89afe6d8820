"""Between a network in torch and its file, in which each row of a matrix is small whole numbers and a scale."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from spacy_power.network.weights import Weights
from spacy_power.training.network.model import GAIN, WordNetwork

# A processor with AVX2 alone adds two 8-bit products in 16 bits. Larger weights would overflow there and not elsewhere.
_LARGEST = 63


def store(network: WordNetwork, tokenizer: Any, model: str, encoder: str) -> Weights:
    """Pack a network that began as `encoder`, which is of BERT's kind."""
    config, arrays = network.config, {}
    for name, parameters, gain in _parameters(network):
        array = gain * torch.cat(parameters).detach().cpu().numpy()
        if name.endswith(".weight") and array.ndim == 2:
            scale = arrays[name.replace("weight", "scale")] = abs(array).max(1).clip(1e-9) / _LARGEST
            array = (array / scale[:, None]).round().astype(np.int8)
        arrays[name] = array
    arrays["positions"] = (arrays["positions"] + _segment(network).detach().cpu().numpy()).astype(np.float16)
    return Weights.build(
        model,
        arrays,
        encoder=encoder,
        layers=config.num_hidden_layers,
        heads=config.num_attention_heads,
        tokenizer=tokenizer.backend_tokenizer.to_str(),
    )


@torch.no_grad()
def restore(network: WordNetwork, path: Path, model: str) -> None:
    """Give a network with as many layers the weights that `store` packed."""
    arrays = Weights.read(path, model).arrays()
    narrow(network, [range(len(arrays["0.widen.bias"]))] * network.config.num_hidden_layers)
    _segment(network).zero_()
    for name, parameters, gain in _parameters(network):
        array = arrays[name] * (
            arrays[name.replace("weight", "scale")][:, None] if arrays[name].dtype == np.int8 else 1
        )
        for parameter, part in zip(parameters, np.split(array / gain, len(parameters)), strict=True):
            parameter.copy_(torch.from_numpy(part))


def narrow(network: WordNetwork, kept: list[Any]) -> None:
    """Keep only these units of each layer's wide part."""
    for layer, units in zip(network.encoder.encoder.layer, kept, strict=True):
        widen, back = layer.intermediate.dense, layer.output.dense
        widen.weight, widen.bias = (nn.Parameter(each.data[units]) for each in (widen.weight, widen.bias))
        back.weight = nn.Parameter(back.weight.data[:, units].contiguous())
    network.config.intermediate_size = len(kept[0])


def _segment(network: WordNetwork) -> torch.Tensor:
    return network.encoder.embeddings.token_type_embeddings.weight[0]


def _parameters(network: WordNetwork) -> Iterator[tuple[str, list[Any], int]]:
    """Yield each stored array's name, the parameters that are joined in it, and their factor."""
    embeddings = network.encoder.embeddings
    yield "pieces.weight", [embeddings.word_embeddings.weight], 1
    yield "positions", [embeddings.position_embeddings.weight], 1
    yield "flags", [network.flags], 1
    modules = {"norm": [embeddings.LayerNorm], "inner": [network.inner], "outer": [network.outer]}
    for number, layer in enumerate(network.encoder.encoder.layer):
        attention = layer.attention
        modules |= {
            f"{number}.asking": [attention.self.query, attention.self.key, attention.self.value],
            f"{number}.attended": [attention.output.dense],
            f"{number}.attended_norm": [attention.output.LayerNorm],
            f"{number}.widen": [layer.intermediate.dense],
            f"{number}.narrow": [layer.output.dense],
            f"{number}.narrow_norm": [layer.output.LayerNorm],
        }
    for name, joined in modules.items():
        for part in ("weight", "bias"):
            yield f"{name}.{part}", [getattr(each, part) for each in joined], GAIN if name in ("inner", "outer") else 1
