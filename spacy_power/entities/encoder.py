"""Read a frozen transformer's states at mentions, and its attention between anaphors and candidates."""

from __future__ import annotations

import multiprocessing
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained

from spacy_power.connotation.encoders import Encoders, quiet
from spacy_power.entities.mentions import Mention, Scene
from spacy_power.entities.pairs import Pairs
from spacy_power.errors import PowerError

Halves = NDArray[np.float16]

# Windows of word pieces. Each reads on from the last, after repeating its end as context.
_WINDOW = 254
_CONTEXT = 40
# Attention spans orders of magnitude, so it is read on a log scale above this floor.
_FLOOR = 1e-3


class Encoder:
    """A pretrained transformer that is never changed.

    Args:
        name: Its name on the hub.
        revision: Its commit there.
        layers: How many of its layers to run, or None for all.
        folder: A local copy to read instead, or a folder that holds one under the name's last part.
    """

    def __init__(self, name: str, revision: str | None, layers: int | None, folder: str | None = None) -> None:
        source = Encoders(folder).locate(name)
        pin = {"revision": revision} if revision and source == name else {}
        settings = {"attn_implementation": "eager", **({"num_hidden_layers": layers} if layers else {}), **pin}
        try:
            with quiet():
                loaded = huggingface_from_pretrained(source, {"use_fast": True, **pin}, settings)
        except OSError as error:
            raise PowerError(
                f"Could not load the encoder {source}. Check your connection, or name a local copy with `encoder`."
            ) from error
        self._tokenizer, self._transformer = loaded.tokenizer, loaded.transformer.eval()
        config = self._transformer.config
        self._width, self._heads = config.hidden_size, config.num_hidden_layers * config.num_attention_heads

    def read(self, scene: Scene, pairs: Pairs) -> tuple[Halves, Halves]:
        """Encode a document.

        Returns:
            The middle and the last layer's state at each mention's head, (n_mentions, 2 * width); and for each
            pair every head's attention in both directions, the two states' cosines, and whether one window
            held both, (n_pairs, 2 * n_heads + 3).
        """
        if multiprocessing.parent_process() is not None:
            # OpenMP's threads do not survive a fork, and waiting for them would hang.
            torch.set_num_threads(1)
        anaphors, candidates = pairs.indices()
        states = np.zeros((len(pairs.mentions), 2 * self._width), np.float16)
        attention = np.zeros((len(anaphors), 2 * self._heads + 3), np.float16)
        pieces, first_piece = self._word_pieces(scene)
        heads = first_piece[[_head_of(mention) for mention in pairs.mentions]]
        starts = first_piece[[m.first.i if m.name else _head_of(m) for m in pairs.mentions]]
        ends = first_piece[[(m.last.i if m.name else _head_of(m)) + 1 for m in pairs.mentions]]
        later = np.maximum(heads[anaphors], heads[candidates])
        by_later = np.argsort(later, kind="stable")
        sorted_later = later[by_later]
        for start, fresh, end in _windows(len(pieces)):
            hidden, weights = self._run(pieces[start:end])
            inside = np.flatnonzero((heads >= fresh) & (heads < end))
            states[inside] = hidden[heads[inside] - start]
            due = by_later[slice(*np.searchsorted(sorted_later, [fresh, end]))]
            due = due[np.minimum(heads[anaphors[due]], heads[candidates[due]]) >= start]
            a, c = heads[anaphors[due]] - start, candidates[due]
            low, high = (starts[c] - start).clip(0), (ends[c] - start).clip(max=end - start)
            summed = np.zeros((len(due), 2 * self._heads), np.float32)
            for offset in range(int((high - low).max(initial=0))):
                # A name's pieces share its attention between them.
                rows = np.flatnonzero(low + offset < high)
                piece = low[rows] + offset
                directions = ((a[rows], piece), (piece, a[rows]))
                summed[rows] += np.vstack([layer[:, i + 1, j + 1] for i, j in directions for layer in weights]).T
            attention[due, :-3] = np.log1p(summed / _FLOOR) / 4
            attention[due, -1] = 1
        attention[:, -3:-1] = _cosines(states, anaphors, candidates)
        return states, attention

    def _word_pieces(self, scene: Scene) -> tuple[list[int], NDArray[np.int64]]:
        """Return the pieces, and where each word's start; the last entry is their number."""
        words = [word.text for word in scene.tree.words]
        distinct = list(dict.fromkeys(words))
        encoded = self._tokenizer(distinct, add_special_tokens=False, verbose=False)["input_ids"] if words else []
        split = {word: ids or [self._tokenizer.unk_token_id] for word, ids in zip(distinct, encoded, strict=True)}
        return [piece for word in words for piece in split[word]], np.cumsum([0, *(len(split[word]) for word in words)])

    def _run(self, pieces: list[int]) -> tuple[NDArray[np.float32], list[NDArray[np.float32]]]:
        """Return states (n, 2 * width), and each layer's attention (heads, n + 2, n + 2) with the special pieces.

        It reads one window a call, so no padding or neighbour shifts the numbers.
        """
        ids = [[self._tokenizer.cls_token_id, *pieces, self._tokenizer.sep_token_id]]
        with torch.inference_mode():
            ids_on_device = torch.tensor(ids, device=self._transformer.device)
            output = self._transformer(input_ids=ids_on_device, output_attentions=True, output_hidden_states=True)
            layers = output.hidden_states
            hidden = torch.cat([layers[len(layers) // 2], layers[-1]], dim=2)[0, 1:-1]
        return hidden.cpu().numpy(), [layer[0].cpu().numpy() for layer in output.attentions]


def _head_of(mention: Mention) -> int:
    return (mention.members[-1] if mention.members else mention).head.i


def _windows(length: int) -> Iterator[tuple[int, int, int]]:
    """Yield each window's start, its first piece that no earlier window held, and its end."""
    end = 0
    while end < length:
        start, fresh = max(0, end - _CONTEXT), end
        end = min(length, start + _WINDOW)
        yield start, fresh, end


def _cosines(states: Halves, first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.float32]:
    layers = states.astype(np.float32).reshape(len(states), 2, states.shape[1] // 2)
    layers /= np.linalg.norm(layers, axis=2, keepdims=True) + 1e-6
    parts = np.array_split(np.arange(len(first)), len(first) // 4096 + 1)
    return np.concatenate([np.einsum("plw,plw->pl", layers[first[part]], layers[second[part]]) for part in parts])
