"""The resolver's network: it says what each mention is, and ranks each anaphor's candidates.

Features are summed as embeddings and passed through two small layers. It runs on NumPy alone, so it is safe in
forked workers and gives the same numbers at any thread count.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from thinc.api import Linear, Model, NumpyOps, Relu, chain

from spacy_power.entities.ranker.features.sets import FIRST_FEATURES, Pairs, feature_set
from spacy_power.entities.ranker.windows import Window

Floats = NDArray[np.float32]

KINDS = ("thing", "person", "organization")
_IMPOSSIBLE = -1e9
# Pairs are scored this many at a time, which bounds the memory that a book needs.
_CHUNK = 2**15


class Encoded(NamedTuple):
    """What the encoder makes of a document, or its gradient.

    Attributes:
        states: (n_mentions, 2 * width) the middle and the last layer's state at each mention's head.
        attention: (n_pairs, 2 * n_heads + 3) every head's attention in both directions, the two states' cosines,
            and whether one window held both mentions.
    """

    states: NDArray[np.floating]
    attention: NDArray[np.floating]


@dataclass(frozen=True)
class NetworkInput:
    """One document as numbers.

    Attributes:
        pairs: The anaphors and their candidates.
        mention_features: (n_mentions, len(vocabulary)) counts of each mention's features.
        windows: What the encoder reads, if there is one.
        encoded: What it made of them.
    """

    pairs: Pairs
    mention_features: csr_matrix
    windows: Sequence[Window] = ()
    encoded: Encoded | None = None


class Scores(NamedTuple):
    """Logits, or their gradients.

    Attributes:
        kinds: (n_mentions, len(KINDS)).
        links: (n_anaphors, WIDTH + 1); the last column is for having no antecedent.
    """

    kinds: Floats
    links: Floats


def build_network(
    width: int = 64,
    encoder: str | None = None,
    revision: str | None = None,
    layers: int | None = None,
    features: str = FIRST_FEATURES,
) -> Model[NetworkInput, Scores]:
    """Return an untrained network.

    Args:
        width: Size of the hidden layers.
        encoder: Name of a transformer whose states and attention are further features.
        revision: The encoder's commit on the hub.
        layers: How many of the encoder's layers to run, or None for all.
        features: The registered name of its set of features.
    """
    model: Model[NetworkInput, Scores] = Model(
        "power_resolver",
        _forward,
        init=_init,
        layers=[
            chain(Relu(width // 2, width // 2), Linear(len(KINDS), width // 2)),
            chain(Relu(width // 2, width), Linear(1, width // 2)),
            chain(Relu(width // 2, width), Linear(1, width // 2)),
        ],
        params=dict.fromkeys(("mentions", "pairs", "states", "attention", "deltas")),
        attrs={
            "width": width,
            "encoder": encoder,
            "revision": revision,
            "layers": layers,
            "features": features,
            "vocabulary": [],
            "dropout_rate": 0.0,
        },
    )
    for node in model.walk():
        node.ops = NumpyOps()
    return model


def count_features(rows: list[list[str]], vocabulary: dict[str, int]) -> csr_matrix:
    """Turn lists of feature names into a sparse matrix, leaving out those not in the vocabulary."""
    known = [[number for name in row if (number := vocabulary.get(name)) is not None] for row in rows]
    columns = np.array([number for row in known for number in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, known)])
    return csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(vocabulary)))


def _init(model: Model, X: NetworkInput | None = None, Y: None = None) -> None:
    assert X is not None, "the sizes come from a sample"
    width = model.attrs["width"]
    # A mention's vector has three parts: for its kind, for it as an anaphor, and for it as a candidate.
    total = width // 2 + 2 * width
    shapes = {
        "mentions": (X.mention_features.shape[1], total),
        "pairs": (feature_set(model.attrs["features"]).n_values, width),
        "states": (X.encoded.states.shape[1] if X.encoded else 0, total),
        "attention": (X.encoded.attention.shape[1] if X.encoded else 0, width),
    }
    for name, shape in shapes.items():
        model.set_param(name, np.random.normal(0, 0.01, shape).astype(np.float32))
    for layer in model.layers:
        layer.initialize()


def _forward(model: Model, inputs: NetworkInput, is_train: bool) -> tuple[Scores, Callable[[Scores], Encoded | None]]:
    classify, rank, abstain = model.layers
    pairs, encoded, width = inputs.pairs, inputs.encoded, model.attrs["width"]
    rate = model.attrs["dropout_rate"] if is_train else 0.0
    described = _drop_sparse(inputs.mention_features, rate)
    vectors = described @ model.get_param("mentions")
    if encoded:
        from_states, backprop_states = _project(model, "states", encoded.states, rate)
        vectors += from_states
    for_kind, as_anaphor, as_candidate = np.split(vectors, [width // 2, width // 2 + width], axis=1)
    kinds, backprop_kinds = classify(np.ascontiguousarray(for_kind), is_train)
    links = np.full((len(pairs.anaphors), pairs.candidates.shape[1] + 1), _IMPOSSIBLE, np.float32)
    rows, columns = np.nonzero(pairs.candidates >= 0)
    a, c = pairs.anaphors[rows], pairs.candidates[rows, columns]
    steps = []
    for start in range(0, len(a), _CHUNK):
        part = slice(start, start + _CHUNK)
        values = _drop_sparse(_one_hot(pairs.features[part], len(model.get_param("pairs"))), rate / 3)
        hidden = values @ model.get_param("pairs") + as_anaphor[a[part]] + as_candidate[c[part]]
        backprop_attention = None
        if encoded:
            from_attention, backprop_attention = _project(model, "attention", encoded.attention[part], rate / 3)
            hidden += from_attention
        scores, backprop_scores = rank(np.maximum(hidden, 0), is_train)
        links[rows[part], columns[part]] = scores[:, 0]
        if is_train:
            steps.append((part, values, hidden > 0, backprop_attention, backprop_scores))
    if len(a):
        alone, backprop_alone = abstain(as_anaphor[pairs.anaphors], is_train)
        links[:, -1] = alone[:, 0]

    def backprop(gradient: Scores) -> Encoded | None:
        d_attention = np.zeros(encoded.attention.shape if encoded else 0, np.float32)
        d_vectors = np.zeros_like(vectors)
        d_kind, d_anaphor, d_candidate = np.split(d_vectors, [width // 2, width // 2 + width], axis=1)
        d_kind += backprop_kinds(gradient.kinds)
        if len(a):
            d_anaphor[pairs.anaphors] += backprop_alone(gradient.links[:, -1:].copy())
        for part, values, active, backprop_attention, backprop_scores in steps:
            d_hidden = backprop_scores(gradient.links[rows[part], columns[part]][:, None]) * active
            d_anaphor += _one_hot(a[part, None], len(vectors)).T @ d_hidden
            d_candidate += _one_hot(c[part, None], len(vectors)).T @ d_hidden
            model.inc_grad("pairs", values.T @ d_hidden)
            if backprop_attention:
                d_attention[part] = backprop_attention(d_hidden)
        model.inc_grad("mentions", described.T @ d_vectors)
        return Encoded(backprop_states(d_vectors), d_attention) if encoded else None

    return Scores(kinds, links), backprop


def _project(
    model: Model, name: str, inputs: NDArray[np.floating], rate: float
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Multiply by the parameter of this name, with some of the columns dropped."""
    weights, keep = model.get_param(name), _keep(inputs.shape[1:], rate) if rate else np.float32(1)
    kept = inputs.astype(np.float32) * keep

    def backprop(gradient: Floats) -> Floats:
        model.inc_grad(name, model.ops.gemm(kept, gradient, trans1=True))
        return model.ops.gemm(gradient, weights, trans2=True) * keep

    return model.ops.gemm(kept, weights), backprop


def _one_hot(values: NDArray[np.integer], size: int) -> csr_matrix:
    """(n, k) column numbers -> (n, size) with k ones a row."""
    starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
    return csr_matrix((np.ones(values.size, np.float32), values.ravel().astype(np.int32), starts), (len(values), size))


def _keep(shape: tuple[int, ...], rate: float) -> Floats:
    return ((np.random.random(shape) >= rate) / (1 - rate)).astype(np.float32)


def _drop_sparse(matrix: csr_matrix, rate: float) -> csr_matrix:
    return csr_matrix((_keep(matrix.data.shape, rate), matrix.indices, matrix.indptr), matrix.shape) if rate else matrix
