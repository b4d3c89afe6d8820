"""Read a transformer's states at mentions, and its attention between anaphors and candidates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from spacy_power.connotation.encoders import fork_safe, half_precision, load_pretrained
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.blinding import blind_words
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.network import Encoded, Floats, NetworkInput
from spacy_power.entities.ranker.windows import Window, cut_windows

# Attention spans orders of magnitude, so it is read on a log scale above this floor.
_FLOOR = 1e-3
_RANK = 16
_PAIRS_AT_ONCE = 1024
# In training, windows are read together if their lengths differ by less than this.
_MOST_PADDING = 48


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
            # One window a call, so that no padding or neighbour shifts a number.
            return replace(
                inputs, encoded=_to_numpy(self._encode(inputs, [[w] for w in inputs.windows], torch.float16))
            )

    def begin_update(self, inputs: NetworkInput) -> tuple[NetworkInput, Callable[[Encoded], Floats]]:
        """Encode for training. The callback takes the gradient of what was encoded, and returns the deltas'."""
        by_length = defaultdict(list)
        for window in inputs.windows:
            by_length[len(window.pieces) // _MOST_PADDING].append(window)
        with half_precision():
            outputs = self._encode(inputs, by_length.values(), torch.float32)

        def backprop(gradient: Encoded) -> Floats:
            d_outputs = [torch.from_numpy(array).to(outputs[0].device) for array in gradient]
            d_matrices = torch.autograd.grad(outputs, self._matrices, d_outputs)
            factors = zip(d_matrices, self._factors(), strict=True)
            return torch.hstack([part for d, (down, up) in factors for part in (up @ d, down @ d.T)]).cpu().numpy()

        return replace(inputs, encoded=_to_numpy(outputs)), backprop

    def _factors(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        sizes = [size for matrix in self._matrices for size in matrix.shape[::-1]]
        parts = torch.from_numpy(self._deltas).to(self._transformer.device).split(sizes, dim=1)
        return zip(parts[::2], parts[1::2], strict=True)

    def _encode(
        self, inputs: NetworkInput, batches: Iterable[list[Window]], dtype: torch.dtype
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the arrays of `Encoded`, from one call to the transformer for each batch of windows."""
        anaphors, candidates = map(torch.from_numpy, inputs.pairs.indices())
        device = self._transformer.device
        states = torch.zeros((len(inputs.pairs.mentions), 2, self._width), dtype=dtype, device=device)
        attention = torch.zeros((len(anaphors), 2 * self._heads + 3), dtype=dtype, device=device)
        for windows in batches:
            output = self._run(windows)
            mentions, pairs = np.concatenate([w.mentions for w in windows]), np.concatenate([w.pairs for w in windows])
            states[mentions] = _states_at_heads(output.hidden_states, windows).to(dtype)
            attention[pairs, :-3] = _attention_between(output.attentions, windows).to(dtype)
            attention[pairs, -1] = 1
        units = torch.nn.functional.normalize(states.float(), dim=2)
        chunks = zip(anaphors.split(_PAIRS_AT_ONCE), candidates.split(_PAIRS_AT_ONCE), strict=True)
        attention[:, -3:-1] = torch.cat([(units[first] * units[second]).sum(dim=2) for first, second in chunks])
        return states.flatten(1), attention

    def _run(self, windows: list[Window]) -> Any:
        tokenizer, device = self._tokenizer, self._transformer.device
        rows = [torch.tensor([tokenizer.cls_token_id, *window.pieces, tokenizer.sep_token_id]) for window in windows]
        ids = pad_sequence(rows, batch_first=True, padding_value=tokenizer.pad_token_id).to(device)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True).to(device)
        return self._transformer(input_ids=ids, attention_mask=mask, output_attentions=True, output_hidden_states=True)


def _states_at_heads(layers: Sequence[torch.Tensor], windows: list[Window]) -> torch.Tensor:
    """Return the middle and the last layer's state at each mention. Positions move up by one for the opening mark."""
    numbers = np.repeat(np.arange(len(windows)), [len(window.heads) for window in windows])
    heads = np.concatenate([window.heads for window in windows]) + 1
    return torch.stack([layer[numbers, heads] for layer in (layers[len(layers) // 2], layers[-1])], dim=1)


def _attention_between(layers: Sequence[torch.Tensor], windows: list[Window]) -> torch.Tensor:
    """Return each pair's attention in both directions, summed over its candidate's pieces."""
    starts = np.cumsum([0, *(len(window.pairs) for window in windows)])
    numbers = np.repeat(np.arange(len(windows)), [window.links.shape[1] for window in windows])
    links = np.hstack([window.links for window in windows])
    rows, batch, both_ways = (
        torch.from_numpy(array).to(layers[0].device) for array in (links[0] + starts[numbers], numbers, links[1:] + 1)
    )
    weights = torch.cat([layer[batch, :, both_ways, both_ways.flip(0)] for layer in layers], dim=2)
    by_link = weights.permute(1, 2, 0).flatten(1).float()
    summed = by_link.new_zeros((starts[-1], by_link.shape[1])).index_add(0, rows, by_link)
    return torch.log1p(summed / _FLOOR) / 4


def _to_numpy(tensors: Sequence[torch.Tensor]) -> Encoded:
    return Encoded(*(tensor.detach().cpu().numpy() for tensor in tensors))
