"""A quicker pass through spaCy's convolutional encoder of words, for prediction only."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from spacy_power.entities.ranker.network import Floats

# The layers of `MultiHashEmbed` without static vectors, and one step of `MaxoutWindowEncoder`.
_EMBEDDING = re.compile(
    r"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)"
    r">>with_array\(maxout>>layernorm>>dropout\)>>ragged2list"
)
_CONVOLUTION = "residual(expand_window>>maxout>>layernorm>>dropout)"
_EPSILON = 1e-8  # As in thinc's LayerNorm.


def lighten(model: Model) -> None:
    """Replace the layers that are known here. The model can no longer be trained."""
    for node in list(model.walk()):
        if _EMBEDDING.fullmatch(node.name):
            model.replace_node(node, Model("distinct_words", _embed_distinct, attrs={"layers": node.layers}))
        elif node.name == _CONVOLUTION and _find(node, "expand_window").attrs["window_size"] == 1:
            model.replace_node(node, _convolution(_find(node, "maxout"), _find(node, "layernorm")))


def _find(model: Model, name: str) -> Model:
    return next(node for node in model.walk() if node.name == name)


def _embed_distinct(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats], Any]:
    """Embed each distinct word of a batch once. They are about a third of its words."""
    extract, *layers = model.attrs["layers"]
    words = np.ascontiguousarray(np.concatenate(extract.predict(docs)))
    _, first, places = np.unique(words.view(f"V{words.strides[0]}").ravel(), return_index=True, return_inverse=True)
    state = [words[first]]
    for layer in layers:
        state = layer.predict(state)
    return np.split(state[0][places], np.cumsum([len(doc) for doc in docs[:-1]], dtype=int)), None


def _convolution(maxout: Model, norm: Model) -> Model:
    """Order the weights by piece, so that a maximum is taken between whole blocks, and work in place."""
    width, n_pieces, _ = maxout.get_param("W").shape
    weights = np.ascontiguousarray(maxout.get_param("W").transpose(1, 2, 0))
    biases, gain, shift = maxout.get_param("b").T.copy(), norm.get_param("G"), norm.get_param("b")

    def forward(model: Model, words: Floats, is_train: bool) -> tuple[Floats, Any]:
        windows = maxout.ops.seq2col(words, 1)
        state = windows @ weights[0]
        state += biases[0]
        for piece in range(1, n_pieces):
            other = windows @ weights[piece]
            other += biases[piece]
            np.maximum(state, other, out=state)
        state -= np.einsum("ij->i", state)[:, None] / width
        state /= np.sqrt(np.einsum("ij,ij->i", state, state) / width + _EPSILON)[:, None]
        state *= gain
        state += shift
        state += words
        return state, None

    return Model("convolution", forward)
