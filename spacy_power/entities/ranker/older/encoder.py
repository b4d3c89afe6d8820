"""Read a transformer's states at mentions, and its attention between anaphors and candidates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from spacy_power.connotation.encoders import fork_safe, load_pretrained
from spacy_power.entities.mentions.mention import ParsedDocument
from spacy_power.entities.ranker.features.sets import Pairs
from spacy_power.entities.ranker.network import Floats
from spacy_power.entities.ranker.older.blinding import blind_words
from spacy_power.entities.ranker.older.windows import Window, cut_windows

# Attention spans orders of magnitude, so it is read on a log scale above this floor.
_FLOOR = 1e-3
_PAIRS_AT_ONCE = 1024


class Encoder:
    """A pretrained transformer with low-rank deltas, and the matrices that take what it reads into the network.

    Args:
        settings: Its name, its commit on the hub and how many of its layers to run.
        weights: The `deltas` are, for each matrix in turn, the factor on its inputs and that on its outputs.
        folder: A local copy to read instead of the hub.
    """

    @fork_safe()
    @torch.no_grad()
    def __init__(self, settings: Mapping[str, Any], weights: Mapping[str, Floats], folder: str | None) -> None:
        name = "@".join(filter(None, (settings["encoder"], settings["revision"])))
        self._tokenizer, model = load_pretrained(name, folder=folder, layers=settings["layers"], attention=True)
        self._model, self._weights = model.cpu(), weights
        linear = [
            each for path, each in model.named_modules() if isinstance(each, torch.nn.Linear) and "pooler" not in path
        ]
        if "deltas" in weights:
            parts = torch.tensor(weights["deltas"]).split(
                [n for each in linear for n in each.weight.shape[::-1]], dim=1
            )
            for module, down, up in zip(linear, parts[::2], parts[1::2], strict=True):
                module.weight.data = module.weight.addmm(up.T, down)

    @fork_safe()
    @torch.no_grad()
    def read(self, document: ParsedDocument, pairs: Pairs) -> tuple[Floats, Floats]:
        """Return what it adds to each mention's vector, and to each pair's."""
        tokenizer, words = self._tokenizer, blind_words(document)
        split = {
            word: tokenizer.encode(word, add_special_tokens=False) or [tokenizer.unk_token_id] for word in {*words}
        }
        anaphors, candidates = map(torch.from_numpy, pairs.indices())
        states = torch.zeros(len(pairs.mentions), 2, self._model.config.hidden_size)
        attention = torch.zeros(len(anaphors), len(self._weights["attention"]))
        for window in cut_windows([split[word] for word in words], pairs):
            ids = torch.tensor([[tokenizer.cls_token_id, *window.pieces, tokenizer.sep_token_id]])
            output = self._model(input_ids=ids, output_attentions=True, output_hidden_states=True)
            middle_and_last = (output.hidden_states[len(output.hidden_states) // 2], output.hidden_states[-1])
            states[window.mentions] = torch.stack([layer[0, window.heads + 1] for layer in middle_and_last], dim=1)
            attention[window.pairs, :-3] = _attention_between(output.attentions, window)
            attention[window.pairs, -1] = 1
        units = torch.nn.functional.normalize(states, dim=2)
        chunks = zip(anaphors.split(_PAIRS_AT_ONCE), candidates.split(_PAIRS_AT_ONCE), strict=True)
        attention[:, -3:-1] = torch.cat([(units[first] * units[second]).sum(dim=2) for first, second in chunks])
        return states.flatten(1).numpy() @ self._weights["states"], attention.numpy() @ self._weights["attention"]


def _attention_between(layers: Sequence[torch.Tensor], window: Window) -> torch.Tensor:
    """Return each pair's attention in both directions, summed over its candidate's pieces."""
    rows, both_ways = torch.from_numpy(window.links[0]), torch.from_numpy(window.links[1:] + 1)
    weights = torch.cat([layer[0, :, both_ways, both_ways.flip(0)] for layer in layers])
    by_link = weights.permute(2, 0, 1).flatten(1)
    return (
        torch.log1p(by_link.new_zeros((len(window.pairs), by_link.shape[1])).index_add(0, rows, by_link) / _FLOOR) / 4
    )
