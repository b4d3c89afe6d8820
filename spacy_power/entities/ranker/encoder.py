"""Read a transformer's states at mentions, and its attention between anaphors and candidates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from spacy_power.connotation.encoders import fork_safe, half_precision, load_pretrained
from spacy_power.entities.mentions.finding import ParsedDocument
from spacy_power.entities.ranker.blinding import blind_words
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.network import Encoded, Floats, NetworkInput
from spacy_power.entities.ranker.windows import Window, cut_windows

# Attention spans orders of magnitude, so it is read on a log scale above this floor.
_FLOOR = 1e-3
_RANK = 16
_PAIRS_AT_ONCE = 1024


class Encoder:
    """A pretrained transformer, changed only by low-rank deltas to its layers' matrices (Hu et al. 2021).

    The deltas are one array, (rank, n): for each matrix in turn, the factor on its inputs and that on its outputs.

    Args:
        name: Its name on the hub.
        revision: Its commit there.
        layers: How many of its layers to run, or None for all.
        folder: A local copy to read instead, or a folder that holds one under the name's last part.
    """

    def __init__(self, name: str, revision: str | None, layers: int | None, folder: str | None = None) -> None:
        pinned = f"{name}@{revision}" if revision else name
        self._tokenizer, transformer = load_pretrained(pinned, folder=folder, layers=layers, attention=True)
        self._transformer = transformer.requires_grad_(False)
        config = self._transformer.config
        self._width, self._heads = config.hidden_size, config.num_hidden_layers * config.num_attention_heads
        self._matrices = [
            module.weight.requires_grad_()
            for path, module in self._transformer.named_modules()
            if isinstance(module, torch.nn.Linear) and "pooler" not in path
        ]
        self._pretrained = [matrix.data for matrix in self._matrices]
        self._deltas: Floats | None = None

    def new_deltas(self) -> Floats:
        """Return deltas that change nothing yet."""
        factors = [
            factor
            for n_out, n_in in (matrix.shape for matrix in self._matrices)
            for factor in (np.random.normal(0, n_in**-0.5, (_RANK, n_in)), np.zeros((_RANK, n_out)))
        ]
        return np.hstack(factors).astype(np.float32)

    @fork_safe()
    def adapt(self, deltas: Floats) -> None:
        """Add the deltas to the pretrained matrices, so that they cost nothing to run."""
        if self._deltas is None or not np.array_equal(deltas, self._deltas):
            self._deltas = deltas.copy()
            for matrix, pretrained, (down, up) in zip(self._matrices, self._pretrained, self._factors(), strict=True):
                matrix.data = pretrained.addmm(up.T, down)

    def cut(self, document: ParsedDocument, pairs: Pairs) -> list[Window]:
        """Split a document into word pieces, and those into windows."""
        words = blind_words(document)
        distinct = list(dict.fromkeys(words))
        encoded = self._tokenizer(distinct, add_special_tokens=False, verbose=False)["input_ids"] if words else []
        split = {word: ids or [self._tokenizer.unk_token_id] for word, ids in zip(distinct, encoded, strict=True)}
        return cut_windows([split[word] for word in words], pairs)

    def read(self, inputs: NetworkInput) -> NetworkInput:
        """Return the inputs with their windows encoded."""
        with fork_safe(), torch.inference_mode():
            return _with(inputs, self._encode(inputs, torch.float16))

    def begin_update(self, batch: Sequence[NetworkInput]) -> tuple[list[NetworkInput], Callable[[Encoded], Floats]]:
        """Encode for training. The callback takes the gradient of all the batch's rows, and returns the deltas'."""
        with half_precision():
            outputs = [self._encode(inputs, torch.float32) for inputs in batch]

        def backprop(gradient: Encoded) -> Floats:
            joined = [torch.cat(parts) for parts in zip(*outputs, strict=True)]
            d_joined = [torch.from_numpy(array).to(joined[0].device) for array in gradient]
            d_matrices = torch.autograd.grad(joined, self._matrices, d_joined)
            factors = zip(d_matrices, self._factors(), strict=True)
            return torch.hstack([part for d, (down, up) in factors for part in (up @ d, down @ d.T)]).cpu().numpy()

        return list(map(_with, batch, outputs)), backprop

    def _factors(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        sizes = [size for matrix in self._matrices for size in matrix.shape[::-1]]
        parts = torch.from_numpy(self._deltas).to(self._transformer.device).split(sizes, dim=1)
        return zip(parts[::2], parts[1::2], strict=True)

    def _encode(self, inputs: NetworkInput, dtype: torch.dtype) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the arrays of `Encoded`. It reads one window a call, so no padding or neighbour shifts a number."""
        anaphors, candidates = map(torch.from_numpy, inputs.pairs.indices())
        device = self._transformer.device
        states = torch.zeros((len(inputs.pairs.mentions), 2, self._width), dtype=dtype, device=device)
        attention = torch.zeros((len(anaphors), 2 * self._heads + 3), dtype=dtype, device=device)
        for window in inputs.windows:
            ids = torch.tensor([[self._tokenizer.cls_token_id, *window.pieces, self._tokenizer.sep_token_id]])
            output = self._transformer(input_ids=ids.to(device), output_attentions=True, output_hidden_states=True)
            layers = output.hidden_states
            at_heads = [layer[0, window.heads + 1] for layer in (layers[len(layers) // 2], layers[-1])]
            states[window.mentions] = torch.stack(at_heads, dim=1).to(dtype)
            rows, *ends = torch.from_numpy(window.links).to(device)
            both_ways = torch.stack(ends) + 1
            weights = torch.cat([layer[0, :, both_ways, both_ways.flip(0)] for layer in output.attentions])
            summed = torch.zeros((len(window.pairs), 2 * self._heads), device=device)
            summed = summed.index_add(0, rows, weights.flatten(0, 1).T.float())
            attention[window.pairs, :-3] = (torch.log1p(summed / _FLOOR) / 4).to(dtype)
            attention[window.pairs, -1] = 1
        units = torch.nn.functional.normalize(states.float(), dim=2)
        chunks = zip(anaphors.split(_PAIRS_AT_ONCE), candidates.split(_PAIRS_AT_ONCE), strict=True)
        attention[:, -3:-1] = torch.cat([(units[first] * units[second]).sum(dim=2) for first, second in chunks])
        return states.flatten(1), attention


def _with(inputs: NetworkInput, tensors: Sequence[torch.Tensor]) -> NetworkInput:
    return replace(inputs, encoded=Encoded(*(tensor.detach().cpu().numpy() for tensor in tensors)))
