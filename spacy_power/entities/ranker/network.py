"""The resolver's network: it ranks each anaphor's candidates.

Features are summed as embeddings and passed through two small layers. It runs on NumPy alone, so it is safe in
forked workers and gives the same numbers at any thread count.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from thinc.api import Linear, Model, NumpyOps, Relu, chain

from spacy_power.entities.ranker.features.sets import Pairs, feature_set

Floats = NDArray[np.float32]

_IMPOSSIBLE = -1e9
# Pairs are scored this many at a time, which bounds the memory that a book needs.
_CHUNK = 2**15


class NetworkInput(NamedTuple):
    """One document as numbers.

    Attributes:
        pairs: The anaphors and their candidates.
        mention_features: (n_mentions, len(vocabulary)) counts of each mention's features.
        added: What an older resolver's encoder adds to each mention's vector, and to each pair's.
    """

    pairs: Pairs
    mention_features: csr_matrix
    added: tuple[Floats, Floats] | None = None


def build_network(width: int, features: str) -> Model[NetworkInput, Floats]:
    """Return an untrained network. Its logits are (n_anaphors, n_candidates + 1), the last for having no antecedent.

    Args:
        width: Size of the hidden layers.
        features: The registered name of its set of features.
    """
    model: Model[NetworkInput, Floats] = Model(
        "power_resolver",
        _forward,
        init=_init,
        layers=[chain(Relu(width // 2, width), Linear(1, width // 2)) for _ in ("rank", "abstain")],
        params=dict.fromkeys(("mentions", "pairs")),
        attrs={"width": width, "features": features, "vocabulary": [], "dropout_rate": 0.0},
    )
    for node in model.walk():
        node.ops = NumpyOps()
    return model


def parameters(model: Model) -> Iterator[tuple[str, Model, str]]:
    """Yield each parameter's name in a file, its layer, and its name there."""
    yield from ((name, model, name) for name in model.param_names)
    for part, layers in zip(("rank", "abstain"), model.layers, strict=True):
        for place, layer in zip(("hidden", "output"), layers.layers, strict=True):
            yield from ((f"{part}.{place}.{name}", layer, name) for name in layer.param_names)


def count_features(rows: list[list[str]], vocabulary: dict[str, int]) -> csr_matrix:
    """Turn lists of feature names into a sparse matrix, leaving out those not in the vocabulary."""
    known = [[number for name in row if (number := vocabulary.get(name)) is not None] for row in rows]
    columns = np.array([number for row in known for number in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, known)])
    return csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), len(vocabulary)))


def _init(model: Model, X: NetworkInput | None = None, Y: None = None) -> None:
    assert X is not None, "the sizes come from a sample"
    width = model.attrs["width"]
    # A mention's vector has two halves: for it as an anaphor, and for it as a candidate.
    shapes = {
        "mentions": (X.mention_features.shape[1], 2 * width),
        "pairs": (feature_set(model.attrs["features"]).n_values, width),
    }
    for name, shape in shapes.items():
        model.set_param(name, np.random.normal(0, 0.01, shape).astype(np.float32))
    for layer in model.layers:
        layer.initialize()


def _forward(model: Model, inputs: NetworkInput, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]:
    rank, abstain = model.layers
    pairs, added = inputs.pairs, inputs.added
    rate = model.attrs["dropout_rate"] if is_train else 0.0
    described = _drop_sparse(inputs.mention_features, rate)
    vectors = described @ model.get_param("mentions") + (added[0] if added else 0)
    as_anaphor, as_candidate = np.split(vectors, 2, axis=1)
    links = np.full((len(pairs.anaphors), pairs.candidates.shape[1] + 1), _IMPOSSIBLE, np.float32)
    rows, columns = np.nonzero(pairs.candidates >= 0)
    a, c = pairs.anaphors[rows], pairs.candidates[rows, columns]
    steps = []
    for part in (slice(start, start + _CHUNK) for start in range(0, len(a), _CHUNK)):
        values = _drop_sparse(_one_hot(pairs.features[part], len(model.get_param("pairs"))), rate / 3)
        hidden = values @ model.get_param("pairs") + as_anaphor[a[part]] + as_candidate[c[part]]
        hidden += added[1][part] if added else 0
        scores, backprop_scores = rank(np.maximum(hidden, 0), is_train)
        links[rows[part], columns[part]] = scores[:, 0]
        if is_train:
            steps.append((part, values, hidden > 0, backprop_scores))
    alone, backprop_alone = abstain(as_anaphor[pairs.anaphors], is_train)
    links[:, -1] = alone[:, 0]

    def backprop(gradient: Floats) -> None:
        d_vectors = np.zeros_like(vectors)
        d_anaphor, d_candidate = np.split(d_vectors, 2, axis=1)
        d_anaphor[pairs.anaphors] += backprop_alone(gradient[:, -1:].copy())
        for part, values, active, backprop_scores in steps:
            d_hidden = backprop_scores(gradient[rows[part], columns[part]][:, None]) * active
            d_anaphor += _one_hot(a[part, None], len(vectors)).T @ d_hidden
            d_candidate += _one_hot(c[part, None], len(vectors)).T @ d_hidden
            model.inc_grad("pairs", values.T @ d_hidden)
        model.inc_grad("mentions", described.T @ d_vectors)

    return links, backprop


def _one_hot(values: NDArray[np.integer], size: int) -> csr_matrix:
    """(n, k) column numbers -> (n, size) with k ones a row."""
    starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
    return csr_matrix((np.ones(values.size, np.float32), values.ravel().astype(np.int32), starts), (len(values), size))


def _drop_sparse(matrix: csr_matrix, rate: float) -> csr_matrix:
    if not rate:
        return matrix
    kept = ((np.random.random(matrix.data.shape) >= rate) / (1 - rate)).astype(np.float32)
    return csr_matrix((kept, matrix.indices, matrix.indptr), matrix.shape)
