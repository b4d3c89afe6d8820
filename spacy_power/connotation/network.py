"""The head's own layers, from the frozen states to a calibrated choice among three classes.

    states -> basis -> readout -> calibration -> probabilities, shaped (predicates, tasks, 3)

The basis has a linear part, which generalises, and a narrow bump around each training verb, which takes up
what is peculiar to that verb's label. So the readout can fit the lexicon without bending to its noise.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.special import softmax
from thinc.api import Model, NumpyOps

from spacy_power.connotation.head import Prediction

LABELS = (-1, 0, 1)
# A confidence of 1 is kept for a lexicon's own values.
_MAX_CONFIDENCE = 0.99


def build_network(*, rank: int, sharpness: float, height: float, balance: float) -> Model:
    """Build the layers. Calling the model runs the basis and the readout; `decide` also calibrates.

    Args:
        rank: How many principal components the bumps live in.
        sharpness: How fast a bump falls with the cosine distance from its verb.
        height: The height of the bumps. It regularises the linear part as a ridge penalty of height² would.
        balance: How far the choice favours rare classes: 0 not at all, 1 as if all were equally common.
    """
    basis = _layer("basis", _expand, ("mean", "scale", "projection", "centres"), init=_fit_basis)
    basis.attrs.update(rank=rank, sharpness=sharpness, height=height)
    readout = _layer("readout", _read_out, ("W",), init=_init_readout)
    calibration = _layer("calibration", _calibrate, ("W", "b", "priors"))
    calibration.attrs["balance"] = balance
    layers = [basis, readout, calibration]
    refs: dict[str, Model | None] = {layer.name: layer for layer in layers}
    return Model("network", _forward, init=_init, layers=layers, refs=refs, ops=NumpyOps())


def decide(network: Model, states: np.ndarray) -> list[list[Prediction]]:
    """Return the label and the confidence of each task, for each row of states."""
    return choose(network, network.predict(states))


def choose(network: Model, outputs: np.ndarray) -> list[list[Prediction]]:
    """Return the label and the confidence of each task, for each row of the readout's outputs."""
    calibration = network.get_ref("calibration")
    chances = calibration.predict(outputs)
    classes = (chances / calibration.get_param("priors") ** calibration.attrs["balance"]).argmax(axis=-1)
    return [
        [
            Prediction(LABELS[best], min(round(float(task[best]), 2), _MAX_CONFIDENCE))
            for task, best in zip(*row, strict=True)
        ]
        for row in zip(chances, classes, strict=True)
    ]


def save_weights(network: Model) -> bytes:
    """Serialize the parameters as safetensors."""
    weights = {f"{layer.name}.{name}": layer.get_param(name) for layer in network.layers for name in layer.param_names}
    # The two large matrices were rounded when they were fitted, so halving them loses nothing.
    halved = {name: weights[name].astype("float16") for name in ("basis.projection", "basis.centres")}
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in (weights | halved).items()})


def load_weights(network: Model, data: bytes) -> Model:
    """Set the parameters from `save_weights`."""
    for key, array in safetensors.numpy.load(data).items():
        layer, name = key.split(".")
        network.get_ref(layer).set_param(name, array.astype(np.float32))
    return network


def _layer(name: str, forward: Callable, params: tuple[str, ...], init: Callable | None = None) -> Model:
    # These layers are too small to gain from a GPU.
    return Model(name, forward, init=init, params=dict.fromkeys(params), ops=NumpyOps())


def _forward(model: Model, states: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    return model.get_ref("readout")(model.get_ref("basis").predict(states), is_train)


def _init(model: Model, X: np.ndarray, Y: np.ndarray) -> None:
    basis = model.get_ref("basis").initialize(X=X)
    model.get_ref("readout").initialize(X=basis.predict(X[:1]), Y=Y)


def _fit_basis(model: Model, X: Any, Y: Any = None) -> None:
    from sklearn.utils.extmath import randomized_svd

    model.set_param("mean", X.mean(axis=0))
    model.set_param("scale", X.std(axis=0) + np.float32(1e-4))
    rows = _standardize(model, X)
    _, _, components = randomized_svd(rows, min(model.attrs["rank"], *rows.shape), random_state=0)
    model.set_param("projection", _rounded(components.T))
    model.set_param("centres", _rounded(_unit(rows @ model.get_param("projection"))))


def _expand(model: Model, states: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    rows = _standardize(model, states)
    cosines = _unit(rows @ model.get_param("projection")) @ model.get_param("centres").T
    bumps = model.attrs["height"] * np.exp(model.attrs["sharpness"] * (cosines - 1))
    return np.hstack([rows, bumps]), frozen


def _init_readout(model: Model, X: np.ndarray, Y: np.ndarray) -> None:
    # From zero, gradient descent finds the smallest weights that fit, which is what the calibration assumes.
    model.set_param("W", model.ops.alloc2f(X.shape[1], Y.shape[1]))


def _read_out(model: Model, features: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    def backprop(d_outputs: np.ndarray) -> None:
        # Divided by the batch's greatest curvature, no learning rate below 2 diverges, however alike the verbs are.
        curvature = np.linalg.eigvalsh(features @ features.T)[-1]
        model.inc_grad("W", features.T @ (d_outputs / curvature))

    return features @ model.get_param("W"), backprop


def _calibrate(model: Model, outputs: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
    logits = outputs @ model.get_param("W") + model.get_param("b")
    return softmax(logits.reshape(len(outputs), -1, len(LABELS)), axis=-1), frozen


def frozen(gradient: Any) -> None:
    """The backward pass of a layer that gradients do not train."""


def _standardize(model: Model, states: np.ndarray) -> np.ndarray:
    return _unit((states - model.get_param("mean")) / model.get_param("scale"))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-8)


def _rounded(array: np.ndarray) -> Any:
    return np.ascontiguousarray(array.astype(np.float16), dtype=np.float32)
